"""What a table may hold that would spoil an analysis without anyone noticing."""

import re

import numpy as np
import pandas as pd

SUMMARY = re.compile(
    r"(grand |sub)?totals?\b.*|sum(me)?|gesamt|(row|col(umn)?)[ _]?(sums?|totals?)"
    r"|mean|average|mittelwert|durchschnitt|moyenne|promedio|standard (deviation|error)",
    re.I,
)
# These may be data, as the gene MAX is. They count only under a row that is surely a summary.
_STATISTIC = re.compile(r"s\.?d\.?|sem?|std?\.? ?(dev|err)?|n|count|median|min|max|cv|var", re.I)
_EXCEL_DATE = re.compile(
    r"\n(\d{4}-\d\d-\d\d 00:00:00|\d\d?-(?:Mar|Sep|Oct|Dec|Feb|Nov|Apr))(?=\n)"
)


def refuse_bad_identifiers(labels: pd.Index, what: str, file: str, cure: str) -> None:
    names = np.asarray(labels).tolist()
    if "" in names:
        raise ValueError(f"In {file}, {what} {names.index('') + 1} has no name. Give it one{cure}.")
    dates = _EXCEL_DATE.findall("\n".join(["", *names, ""]))
    # Columns that are all dates are samples, beside a first one that names the rows.
    if 0 < len(dates) < len(names) - (what == "column"):
        raise ValueError(
            f"In {file}, the {what} name {dates[0]!r} is a date: a spreadsheet may have "
            f"converted a gene such as SEPT2 or MARCH1. Restore the name as text{cure}."
        )
    if labels.has_duplicates:
        raise ValueError(
            f"In {file}, more than one {what} is named {labels[labels.duplicated()][0]!r}. "
            f"Rename or merge them{cure}."
        )


def refuse_totals(table: pd.DataFrame, file: str) -> None:
    """A row or column that sums up the others is no observation."""
    numeric = table.select_dtypes("number")
    if numeric.empty:
        return
    values = numeric.to_numpy(float)
    if len(table) > 1:
        if name := _summary_name(table):
            raise ValueError(_totals_message(file, f"the row {name!r}"))
        for position, which in [(0, "the first row"), (-1, "the last row")]:
            if _sums_the_others(values, position):
                raise ValueError(_totals_message(file, which))
    last = numeric.columns[-1]
    if SUMMARY.fullmatch(str(last)) and _sums_the_others(values.T, -1, at_least=3):
        raise ValueError(_totals_message(file, f"the column {last!r}"))


def _summary_name(table: pd.DataFrame) -> str | None:
    """A word such as Total in the first row, the last, or the one above closing statistics."""
    # Where rows have names, a word in another column is a category, such as "Total resection".
    has_names = pd.api.types.is_string_dtype(table.index)
    texts = table.index.to_frame() if has_names else table.select_dtypes(exclude="number")

    def named(position: int, pattern: re.Pattern[str]) -> list[str]:
        return [word for word in texts.iloc[position] if pattern.fullmatch(str(word).rstrip(":"))]

    end = len(table) - 1
    above_statistics = next((p for p in range(end, 0, -1)[:10] if not named(p, _STATISTIC)), end)
    return next((word for p in (0, above_statistics, end) for word in named(p, SUMMARY)), None)


def _sums_the_others(values: np.ndarray, position: int, at_least: int = 6) -> bool:
    row = values[position]
    known = np.isfinite(row)
    if len(values) < at_least and (known.sum() < 2 or len(values) < 3):
        return False
    others = values[1:] if position == 0 else values[:-1]
    with np.errstate(all="ignore"):
        # A spreadsheet's totals often leave a column out, but never get one wrong.
        for column in np.flatnonzero(known):
            if not np.isclose(np.nansum(others[:, column]), row[column], rtol=1e-4, atol=0):
                return False
        others = others[:, known]
        # Centred data, or a single count among zeros, add up by accident.
        substantial = np.abs(row[known]) > 1.2 * np.nanmax(np.abs(others), axis=0, initial=0)
    return bool(substantial.any() and (others >= 0).any())


def _totals_message(file: str, which: str) -> str:
    return (
        f"In {file}, {which} looks like a total or summary of the others, not like data. "
        "Delete it and any like it, or pass keep_totals=True to read it as it is."
    )
