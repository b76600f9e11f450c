"""Posteriors over partitions whose probability is a product of one weight for each block.

A block of m >= 2 points is a round normal cloud. With its centre (uniform) and its variance
(inverse gamma, shape a, scale b = a v) integrated out, and S the sum of squared distances from
the points' mean, its likelihood is::

    M = Gamma(a + m - 1) / (Gamma(a) m (2 pi b)^(m - 1)) * (1 + S / 2b)^-(a + m - 1)
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from mixlab._validation import Floats, Integers
from mixlab.bayes import metropolis_step
from mixlab.spatial._strips import Strips
from mixlab.spatial.measures import number_clusters

_NEIGHBOURS = 12


class Weights(NamedTuple):
    """The log weight of a block by its size, before the term in S; the weight of each point alone.

    ``one_more`` is 2b times the ratio of the next size's weight to this one's. It ends with 0,
    so no block grows beyond the sizes listed.
    """

    by_size: Floats
    one_more: Floats
    alone: Floats
    shape: float
    scale: float


class Partition:
    """A partition that can be moved point by point, and by splits and merges, among neighbours."""

    def __init__(self, points: Floats, labels: Integers, neighbours: int = _NEIGHBOURS) -> None:
        self.points = np.array(points, order="C")
        nearest = Strips(points, stable=True).nearest(min(neighbours + 1, len(points)))[1]
        self.neighbours = nearest[:, 1:].astype(np.uint32)
        rows = 3 * len(points) + 4  # with room for a sweep's new blocks
        self.block, self._rows = np.empty(len(points), np.int64), np.zeros((rows, 4))
        work = np.empty((4, rows), np.int64), np.empty(neighbours)
        self._state = self.points, self.neighbours, self.block, self._rows, *work
        self.reset(labels)

    def reset(self, labels: Integers) -> None:
        """Start from these clusters, with every other point in a block of its own."""
        n = len(labels)
        self.block[:] = np.where(labels >= 0, labels, n + np.arange(n))
        self._tabulate(2 * n)

    @property
    def labels(self) -> Integers:
        """Blocks of three or more are clusters."""
        return number_clusters(self.block)

    @property
    def groups(self) -> tuple[Floats, Floats]:
        """The size m and sum of squares S of each block of two or more."""
        several = self.stats.compress(self.stats[:, 0] > 1, axis=0)
        return several[:, 0], several[:, 3]

    def sweep(self, weights: Weights, rng: np.random.Generator) -> None:
        from mixlab.spatial._partition_moves import reassign_points, split_and_merge

        used = len(self.stats)
        for move in (reassign_points, split_and_merge):
            used = move(self._state, used, tuple(weights), rng)
        self._tabulate(used)

    def _tabulate(self, used: int) -> None:
        from mixlab.spatial._partition_moves import tabulate

        self.stats = self._rows[: tabulate(self._state, used)]


class Spread:
    """The blocks' typical variance v, and the shape a that says how alike their variances are."""

    def __init__(self, variance: float, *, shared: bool = False) -> None:
        self.shared, self._centre = shared, variance
        # With a shape this large, all blocks have nearly the same variance.
        self.variance, self.shape = variance, 1000.0 if shared else 10.0

    def update(self, sizes: Floats, squares: Floats, rng: np.random.Generator) -> None:
        def log_likelihood(variance: float, shape: float) -> float:
            scale = shape * variance
            in_s = (shape + sizes - 1) @ np.log1p(squares / (2 * scale))
            return float(counts @ _log_size_terms(distinct, shape, scale) - in_s)

        distinct, counts = tally(sizes)
        step = 1 / math.sqrt(len(sizes) + 1)
        self.variance = update_positive(
            self.variance, self._centre, lambda v: log_likelihood(v, self.shape), step, rng
        )
        if not self.shared:
            self.shape = update_positive(
                self.shape, 10, lambda a: log_likelihood(self.variance, a), 3 * step, rng
            )

    def weights(
        self, log_prior: Callable[[Floats], Floats], alone: Floats, sizes: Floats
    ) -> Weights:
        """Multiply the likelihood M by a prior weight for each size.

        The sizes listed reach far beyond what blocks of these ``sizes`` grow to in one sweep.
        """
        listed = np.arange(2.0, 4 * sizes.max(initial=0) + 100)
        scale = self.shape * self.variance
        by_size = np.append([0, 0], log_prior(listed) + _log_size_terms(listed, self.shape, scale))
        one_more = 2 * scale * np.exp(np.diff(by_size, append=-np.inf))
        return Weights(by_size, one_more, alone, self.shape, scale)


def tally(sizes: Floats) -> tuple[Floats, Floats]:
    """The distinct sizes, and how many blocks have each."""
    counts = np.bincount(sizes.astype(int))
    distinct = counts.nonzero()[0]
    return distinct.astype(float), counts[distinct].astype(float)


def update_positive(
    value: float,
    centre: float,
    log_likelihood: Callable[[float], float],
    step: float,
    rng: np.random.Generator,
    prior_sd: float = 1.0,
) -> float:
    """A Metropolis step on the log of a parameter whose prior is log-normal around ``centre``."""

    def log_posterior(log_value: float) -> float:
        z = (log_value - math.log(centre)) / prior_sd
        return log_likelihood(math.exp(log_value)) - z * z / 2

    return math.exp(metropolis_step(math.log(value), log_posterior, step=step, rng=rng)[0])


def _log_size_terms(sizes: Floats, shape: float, scale: float) -> Floats:
    return (
        gammaln(shape + sizes - 1)
        - math.lgamma(shape)
        - np.log(sizes)
        - (sizes - 1) * math.log(2 * math.pi * scale)
    )
