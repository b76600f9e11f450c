"""Distances between rows of measurements or counts."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from mixlab._units import power_of_two
from mixlab._validation import Floats
from mixlab.distances._tiles import Tile
from mixlab.distances.scaling import middle_row, sphering, z_scores

_FEW_COLUMNS = 6
# |a|^2 + |b|^2 - 2 a.b has lost four of its sixteen digits when it is this share of its terms.
_CANCELLED = 1e-4
# Within this factor of 1, differences can be squared and summed without overflow or underflow.
_SAFE = 1e80


def from_scipy(values: Any, metric: str, weights: Floats | None) -> Tile:
    """SciPy's distances, with each pair computed once."""
    values = np.ascontiguousarray(values)

    def tile(rows: slice, columns: slice) -> Floats:
        if rows == columns and values.shape[1] > _FEW_COLUMNS:
            return squareform(pdist(values[rows], metric, w=weights))
        return cdist(values[rows], values[columns], metric, w=weights)

    return tile


def manhattan(values: Floats, weights: Floats | None) -> Tile:
    if weights is not None or max(values.max(), -values.min()) > _SAFE:
        _refuse_overflow(values, weights, np.add)
    return from_scipy(values, "cityblock", weights)


def euclidean(values: Floats, weights: Floats | None) -> Tile:
    if _hard_to_square(values) or (weights is not None and _hard_to_square(weights)):
        return _without_squares(values, None if weights is None else np.sqrt(weights))
    if values.shape[1] <= _FEW_COLUMNS:
        return from_scipy(values, "euclidean", weights)
    return _by_matrix_product(values, weights)


def mahalanobis(values: Floats) -> Tile:
    coordinates = values[:, :0]
    if len(values) > 1:
        standard = z_scores(values)
        coordinates = standard.scores @ sphering(standard)
    size, directions = coordinates.shape
    if directions == 0:
        return euclidean(np.zeros((size, 1)), None)
    if directions >= size - 1:
        raise ValueError(
            f"With {size:,} rows and {directions:,} independent column(s), all Mahalanobis "
            "distances are equal, whatever the data. It needs many more rows than columns: keep "
            "fewer columns, or use 'euclidean' on standardise(table)."
        )
    return euclidean(coordinates, None)


def chi_square(counts: Floats, labels: Any) -> Tile:
    if counts.min() < 0:
        raise ValueError(
            "The chi-square distance compares counts, but table holds negative values. "
            "Pass the counts before any centring or logarithm."
        )
    largest = counts.max(axis=1, keepdims=True)
    if len(empty := labels[largest[:, 0] == 0]):
        raise ValueError(
            f"{len(empty):,} row(s), such as {empty.tolist()[0]!r}, hold only zeros, so they have "
            "no profile to compare. Remove them: table[table.sum(axis=1) > 0]."
        )
    profiles = counts / largest
    profiles /= profiles.sum(axis=1, keepdims=True)
    totals = (counts / largest.max()).sum(axis=0)
    used = counts.any(axis=0)
    if totals[used].min() < 1e-300:
        raise ValueError(
            "The column totals of table differ by a factor of more than 1e300. "
            "Check that it holds counts, and remove the columns that are all but empty."
        )
    return euclidean(profiles[:, used] / np.sqrt(totals[used] / totals.sum()), None)


def _hard_to_square(values: Floats) -> bool:
    sizes = np.abs(values)
    tiny = np.count_nonzero(sizes < 1 / _SAFE) - np.count_nonzero(sizes == 0)
    return bool(tiny or sizes.max() > _SAFE)


def _refuse_overflow(values: Floats, factors: Floats | None, combine: np.ufunc) -> None:
    with np.errstate(over="ignore"):
        widest = combine.reduce(np.ptp(values, axis=0) * (1 if factors is None else factors))
    if not np.isfinite(widest):
        raise ValueError(
            "The distances could pass 1e308, the largest number that a computer holds. "
            "Divide the table or the weights by a constant first."
        )


def _without_squares(values: Floats, factors: Floats | None) -> Tile:
    """Euclidean distances of values so large or so small that their squares do not exist."""
    _refuse_overflow(values, factors, np.hypot)
    factors = np.ones(values.shape[1]) if factors is None else factors
    moved = (values - middle_row(values)) * factors
    unit = power_of_two(np.abs(moved).max())
    rough = from_scipy(moved / unit, "euclidean", None)

    def tile(rows: slice, columns: slice) -> Floats:
        block = rough(rows, columns)
        close = block < _CANCELLED
        block *= unit
        for row in np.flatnonzero(close.any(axis=1)):
            differences = (values[columns][close[row]] - values[rows][row]) * factors
            block[row, close[row]] = np.hypot.reduce(np.abs(differences), axis=1)
        return block

    return tile


def _by_matrix_product(values: Floats, weights: Floats | None) -> Tile:
    """Expand the square, then redo from the differences each pair where that loses digits."""
    values = np.ascontiguousarray(values)
    centred = values - middle_row(values)
    if weights is not None:
        centred *= np.sqrt(weights)
    squares = np.einsum("ij,ij->i", centred, centred)
    exact = from_scipy(values, "euclidean", weights)

    def tile(rows: slice, columns: slice) -> Floats:
        terms = squares[rows, None] + squares[columns]
        block = centred[rows] @ centred[columns].T
        block *= -2
        block += terms
        terms *= _CANCELLED
        cancelled = block < terms
        if rows == columns:
            np.fill_diagonal(cancelled, False)
            np.fill_diagonal(block, 0)
        count = np.count_nonzero(cancelled)
        if count > block.size // 10 or count * values.shape[1] > 4_000_000:
            return exact(rows, columns)
        if count:
            first, second = np.divmod(np.flatnonzero(cancelled), block.shape[1])
            squared = (values[rows][first] - values[columns][second]) ** 2
            block[first, second] = (squared if weights is None else squared * weights).sum(axis=1)
        return np.sqrt(block, out=block)

    return tile
