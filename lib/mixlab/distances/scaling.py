"""Put the columns of a table on a common footing, whatever their units and origins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mixlab._units import power_of_two
from mixlab._validation import Floats, as_table

EPSILON = float(np.finfo(float).eps)
# A direction with less spread than this, in standard deviations, is a column that repeats
# others. The figure leaves room for a sum that was stored in single precision.
_LEAST_SPREAD = 1e-6


def standardise(table: Any) -> pd.DataFrame:
    """Give every column mean 0 and standard deviation 1: z = (x - mean) / sd.

    The standard deviation divides by n - 1, as R's ``scale`` does. A constant column becomes 0,
    so it adds nothing to any distance.

    Examples
    --------
    >>> standardise([[20, 7], [40, 7], [60, 7]]).to_numpy().tolist()
    [[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]
    """
    values, rows, columns = as_table(table, "table", at_least=2)
    return pd.DataFrame(z_scores(values).scores, index=rows, columns=columns)


@dataclass(frozen=True)
class ZScores:
    """``values = means + sds * scores``; ``rounding`` is each column's float error, in sds."""

    scores: Floats
    means: Floats
    sds: Floats
    rounding: Floats


def z_scores(values: Floats) -> ZScores:
    """Standardise without overflow. A column that varies only by rounding counts as constant."""
    centred = np.array(values, order="F")  # NumPy is much faster down columns stored whole
    unit = power_of_two(_largest(centred))
    centred /= unit
    # Taking off one row first is exact, which keeps the digits of a column far from 0.
    first = centred[0].copy()
    centred -= first
    rest = centred.mean(axis=0)
    centred -= rest
    sds = np.sqrt(np.einsum("ij,ij->j", centred, centred) / (len(values) - 1))
    varies = _largest(centred) > 2 * EPSILON
    divisor = np.where(varies, sds, np.inf)
    centred /= divisor
    centred += 0.0  # no -0.0
    with np.errstate(over="ignore"):
        return ZScores(centred, (first + rest) * unit, sds * varies * unit, EPSILON / divisor)


def _largest(values: Floats) -> Floats:
    return np.maximum(values.max(axis=0), -values.min(axis=0))


def sphering(standardised: ZScores) -> Floats:
    """The matrix that takes the scores to unit variance and no correlation.

    It has a column for each independent direction.
    """
    scores = standardised.scores
    # The sums of products are quick, but lose the digits of a direction with little spread.
    tall = len(scores) > scores.shape[1]
    if tall and (found := np.linalg.eigh(scores.T @ scores))[0][0] > 1e-3 * len(scores):
        lengths, directions = np.sqrt(found[0]), found[1].T
    else:
        lengths, directions = np.linalg.svd(scores, full_matrices=False)[1:]
    sds = lengths / np.sqrt(len(scores) - 1)
    kept = sds > np.maximum(_LEAST_SPREAD, 2 * np.abs(directions) @ standardised.rounding)
    return directions[kept].T / sds[kept]


def middle_row(values: Floats) -> Floats:
    """A typical value of each column that occurs in it, so whole numbers minus it stay whole."""
    some = values[:: max(1, len(values) // 32)]
    return np.sort(some, axis=0)[len(some) // 2]
