"""From a partition to a mixture, and whether the partition is so plain that no search is needed."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np

from mixlab._validation import Floats, Integers
from mixlab.clustering import _em, _search, _transfers

# The two halves of one normal are 2.7 of their sds apart, and hold 0.64 of its variance.
_LEAST_GAP, _MOST_SPLIT = 4.0, 0.72
_MOST_TAIL = 1.5
_ROWS_A_COLUMN = 5


class Groups(NamedTuple):
    """Each group's total weight, mean, and sums of products about the mean."""

    sizes: Floats
    means: Floats
    scatter: Floats

    def mixture(self, borrowed: float, floor: Floats) -> Floats:
        """Pack them, after adding some rows' worth of the pooled variances to each."""
        pooled = np.diag(np.einsum("kii->i", self.scatter) / self.sizes.sum() + floor)
        covariances = (self.scatter + borrowed * pooled) / (self.sizes + borrowed)[:, None, None]
        return _em.pack(self.sizes + borrowed, self.means, np.linalg.cholesky(covariances))


def summarise(points: Floats, weights: Floats, labels: Integers, k: int) -> Groups:
    means, sizes, _ = _transfers.means(points, weights, labels, k)
    scatter = []
    for group, mean in enumerate(means):
        rows = np.flatnonzero(labels == group)
        residuals = points.take(rows, axis=0)
        residuals -= mean
        residuals *= np.sqrt(weights[rows])[:, None]
        scatter.append(residuals.T @ residuals)
    return Groups(sizes, means, np.array(scatter))


def plain_centres(
    points: Floats, weights: Floats, partitions: list[Integers], k: int
) -> Floats | None:
    """The tightest partition's centres, if its groups are large, far apart and single clouds.

    Another maximum would have to join two such groups and cut a third, which can only lose.
    """
    tried = (_transfers.means(points, weights, labels, k) for labels in partitions)
    labels = _search.descend(points, weights, min(tried, key=itemgetter(2))[0], 1e-3).labels
    if np.bincount(labels, minlength=k).min() < _ROWS_A_COLUMN * (points.shape[1] + 1):
        return None
    sizes, means, scatter = summarise(points, weights, labels, k)
    lines = means[:, None] - means
    squares = np.vecdot(lines, lines)
    # Each group's variance along the line to each other one, times the line's squared length.
    widths = np.vecdot(lines @ scatter, lines) / sizes[:, None]
    if (squares**2 < _LEAST_GAP**2 * (widths + widths.T) / 2).any():
        return None
    clouds = (points[labels == group] for group in range(k))
    return means if all(map(_is_one_cloud, clouds, scatter)) else None


def _is_one_cloud(points: Floats, scatter: Floats) -> bool:
    """Whether the tails are about normal, and no view shows two groups.

    The views are the columns, the long axis, and the directions of most skew and least kurtosis.
    """
    variances, axes = np.linalg.eigh(scatter)
    if not variances[0] > 1e-6 * variances[-1]:
        return False
    (n, columns), centred = points.shape, points - points.mean(axis=0)
    z = centred @ (axes / np.sqrt(variances))
    squares = np.vecdot(z, z)
    # Chi-square has a variance of 2 / columns times its squared mean.
    if squares.var() > _MOST_TAIL * 2 / columns * squares.mean() ** 2:
        return False
    flattest = np.linalg.eigh((z.T * squares) @ z)[1][:, 0]
    views = np.sort(np.vstack([centred.T, z[:, -1], z @ (squares @ z), z @ flattest]))
    below = np.arange(1, n)
    between = views.cumsum(axis=1)[:, :-1] ** 2 * (n / (below * (n - below)))
    return bool((between.max(axis=1) < _MOST_SPLIT * np.vecdot(views, views)).all())
