"""Input checks for every public call. Each refusal names the cause and the cure."""

import math
import numbers
import sys
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Seed: TypeAlias = int | np.random.Generator | None


def as_floats(values: Any, name: str, *, allow_missing: bool = False) -> Floats:
    """Return ``values`` as a read-only array of finite floats, of any shape."""
    array = _to_floats(values, name).view()
    # Often this is a view of the caller's data, which no function here may change.
    array.flags.writeable = False
    if not np.isfinite(array).all():
        if infinite := int(np.isinf(array).sum()):
            raise ValueError(
                f"{name} holds {infinite:,} infinite value(s), perhaps from the logarithm of 0 "
                "or a division by 0. Remove or replace them."
            )
        if not allow_missing:
            raise ValueError(
                f"{name} holds {int(np.isnan(array).sum()):,} missing value(s) (NaN). "
                "Remove them first, for example with .dropna()."
            )
    return array


def _to_floats(values: Any, name: str) -> Floats:
    try:
        if isinstance(values, np.ma.MaskedArray):
            return np.ma.filled(values.astype(float), np.nan)
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = np.where(pd.isna(array), np.nan, array)
        if array.dtype.kind not in "cmM":
            return array.astype(float, copy=False)
        problem = f"its values are of type {array.dtype}"
    except (TypeError, ValueError, OverflowError) as error:
        problem = str(error)
    raise ValueError(
        f"{name} must be real numbers, in rows of equal length ({problem}). "
        "Select the numeric columns, and move any labels into the index."
    )


def as_vector(values: Any, name: str, *, at_least: int = 1, allow_missing: bool = False) -> Floats:
    """Return one column of numbers as a read-only, one-dimensional array."""
    array = as_floats(values, name, allow_missing=allow_missing)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(
            f"{name} must be one column of numbers, but has shape {array.shape}. "
            "Pass a list, a one-dimensional array or a single column, such as table['name']."
        )
    _require_rows(len(array), at_least, name, "value")
    return array


def as_table(
    table: Any, name: str, *, at_least: int = 1, allow_missing: bool = False
) -> tuple[Floats, pd.Index, pd.Index]:
    """Return a table's read-only values, row labels and column labels.

    A flat list is one column. Without labels, rows and columns are numbered from 0.
    """
    if isinstance(table, pd.Series):
        table = table.to_frame()
    array = as_floats(table, name, allow_missing=allow_missing)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(
            f"{name} must be a table, but has shape {array.shape}. "
            "Put one observation in each row and one variable in each column."
        )
    _require_rows(len(array), at_least, name, "row")
    if isinstance(table, pd.DataFrame):
        return array, table.index, table.columns
    return array, pd.RangeIndex(array.shape[0]), pd.RangeIndex(array.shape[1])


def as_cluster_labels(labels: Any, name: str) -> Integers:
    """Return labels of any shape as integers: clusters from 0, and -1 for a singleton."""
    whole = type(labels) is np.ndarray and labels.dtype.kind == "i"
    values = labels if whole else as_floats(labels, name)
    in_range = values.min(initial=0) >= -1 and int(values.max(initial=0)) < 2**53
    if not in_range or not (whole or (values == np.floor(values)).all()):
        raise ValueError(
            f"{name} must hold cluster labels: whole numbers from 0, or -1 for a singleton. "
            "Number the clusters first, for example with pandas.factorize."
        )
    return values.astype(np.int64)


def _require_rows(found: int, at_least: int, name: str, unit: str) -> None:
    if found < at_least:
        raise ValueError(
            f"{name} has {found} {unit}(s), and this needs at least {at_least}. "
            "Supply more data, and check that no filter removed them."
        )


def row_labels(values: Any) -> pd.Index | None:
    """The index of a pandas object; ``None`` for whatever has no labels."""
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def matched(values: Any, name: str, *, to: Any, to_name: str) -> Any:
    """Return ``values`` in the row order of ``to``.

    Rows are matched by label where both have labels, and by position otherwise.
    """
    labels, wanted = row_labels(values), row_labels(to)
    if labels is None or wanted is None:
        is_list = hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0
        if not is_list or len(values) != len(to):
            found = len(values) if is_list else 1
            raise ValueError(
                f"{name} has {found:,} value(s), but {to_name} has {len(to):,}. Give one for each."
            )
        return values
    if labels.equals(wanted):
        return values
    if labels.has_duplicates or wanted.has_duplicates:
        cause = "some labels are repeated"
    elif len(strays := labels.symmetric_difference(wanted, sort=False)):
        cause = f"{len(strays):,} label(s), such as {strays.tolist()[0]!r}, occur in only one"
    else:
        return values.loc[wanted]
    raise ValueError(
        f"{name} and {to_name} cannot be matched by label: {cause}. Give both the same index, "
        f"or pass {name} as a plain array to match by position."
    )


def matched_cells(values: Any, name: str, *, to: Any, to_name: str) -> Any:
    """As `matched`, and where both are DataFrames also in the column order of ``to``."""
    values = matched(values, name, to=to, to_name=to_name)
    if isinstance(values, pd.DataFrame) and isinstance(to, pd.DataFrame):
        return matched(values.T, name, to=to.T, to_name=to_name).T
    return values


def first_labelled(inputs: Mapping[str, Any]) -> str:
    """The name of the input whose order the others follow: the first with labels, if any."""
    with_labels = [name for name, values in inputs.items() if row_labels(values) is not None]
    return next(iter(with_labels or inputs))


def are_shares(values: Floats) -> bool:
    """Whether none is negative and they sum to 1, but for rounding."""
    # The largest is tested first, as huge values would overflow in the sum.
    return bool(values.min() >= 0 and values.max() <= 1 + 1e-6 and abs(values.sum() - 1) <= 1e-6)


def whole_number(value: Any, name: str, *, at_least: int = 1) -> int:
    """Return an option that counts something."""
    if not _is_number(value) or value != int(value) or value < at_least:
        raise ValueError(f"{name} is {value!r}. Give a whole number of at least {at_least}.")
    if value > sys.maxsize:
        raise ValueError(f"{name} is {value:.3g}, past the limit of any count. Give a smaller one.")
    return int(value)


def number(
    value: Any, name: str, *, low: float = -math.inf, high: float = math.inf, strict: bool = False
) -> float:
    """Return a finite option from ``low`` to ``high``; ``strict`` rules out the ends."""
    if _is_number(value) and (low < value < high if strict else low <= value <= high):
        return float(value)
    above, below = ("above", "below") if strict else ("at least", "at most")
    limits = [
        f"{word} {end:g}" for word, end in ((above, low), (below, high)) if math.isfinite(end)
    ]
    wanted = f"a number that is {' and '.join(limits)}" if limits else "a finite number"
    raise ValueError(f"{name} is {value!r}. Give {wanted}.")


def _is_number(value: Any) -> bool:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        return False
    return abs(int(value)) < 1e308 if isinstance(value, numbers.Integral) else math.isfinite(value)


def true_or_false(value: Any, name: str) -> bool:
    """Return an option that is on or off. Python would take the word "no" for True."""
    if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} is {value!r}. Give True or False.")
    return bool(value)


def one_of(value: Any, name: str, choices: Collection[str]) -> str:
    """Return an option that must be one of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"Unknown {name} {value!r}. Use one of: {', '.join(map(repr, choices))}.")
    return value


def as_generator(rng: Seed) -> np.random.Generator:
    """Return the source of random numbers that an ``rng`` option stands for."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng is {rng!r}. Give a whole number from 0 as a seed, or a NumPy Generator."
        ) from None


def within_limit(size: int, limit: int, what: str, cure: str) -> None:
    """Refuse a job past a stated size, before any of its work is done."""
    if size > limit:
        raise ValueError(f"{size:,} {what} are more than the limit of {limit:,}. {cure}")
