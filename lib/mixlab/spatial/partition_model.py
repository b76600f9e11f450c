"""Posteriors over partitions whose probability is a product of one weight for each block.

A block of m >= 2 points is a round normal cloud. With its centre (uniform) and its variance
(inverse gamma, shape a, scale b = a v) integrated out, and S the sum of squared distances from
the points' mean, its likelihood is::

    M = Gamma(a + m - 1) / (Gamma(a) m (2 pi b)^(m - 1)) * (1 + S / 2b)^-(a + m - 1)
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixlab._validation import Floats, Integers
from mixlab.spatial._strips import Strips
from mixlab.spatial.measures import cluster_numbers

# The places of the parameters in `Laws`.
VARIANCE, SHAPE, MEAN, DISPERSION = range(4)

_MOST_TRIES = 40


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


class Visits(NamedTuple):
    """The points at which a sweep tries each move. Any choice that ignores the state is valid."""

    reassigned: Integers
    gathered: Integers
    pairs: Integers


class Partition:
    """A partition that can be moved point by point, and by splits and merges.

    ``doubt`` sums, for each point, how open its choice was when reassigned and when gathered.
    """

    def __init__(self, strips: Strips, labels: Integers, neighbours: int) -> None:
        self.points, n = np.array(strips.points, order="C"), len(labels)
        self._gaps, nearest = (found[:, 1:] for found in strips.nearest(min(neighbours + 1, n)))
        self.neighbours, self._near = nearest.astype(np.uint32), np.full(n, nearest.shape[1])
        self.block, self.doubt = np.empty(n, np.int64), np.zeros((2, n))
        self._rows = np.empty((0, 4))
        self.reset(labels)

    def reset(self, labels: Integers) -> None:
        """Start from these clusters, with every other point in a block of its own."""
        n = len(labels)
        self.block[:] = np.where(labels >= 0, labels, n + np.arange(n))
        self._make_room(2 * n)
        self._tabulate(2 * n)

    def look_within(self, distance: float) -> None:
        """Spare the moves of single points all the neighbours that are further away."""
        self._near[:] = np.count_nonzero(self._gaps <= distance, axis=1)

    @property
    def labels(self) -> Integers:
        """Blocks of three or more are clusters."""
        return cluster_numbers(self.stats[:, 0]).take(self.block)

    @property
    def groups(self) -> tuple[Floats, Floats]:
        """The size m and sum of squares S of each block of two or more."""
        several = (self.stats[:, 0] > 1).nonzero()[0]
        return self.stats[:, 0][several], self.stats[:, 3][several]

    def sweep(self, weights: Weights, visits: Visits, rng: np.random.Generator) -> None:
        from mixlab.spatial import _partition_moves as moves

        (reassigned, gathered, pairs), model, used = visits, tuple(weights), len(self.stats)
        names = len(reassigned) + moves.MOST_GATHERED * len(gathered) + 2 * len(pairs)
        self._make_room(used + names + 1)
        state, luck = self._state, rng.random(len(reassigned))
        used = moves.reassign_points(state, used, model, reassigned, self.doubt[0], luck)
        luck = rng.random(len(gathered))
        used = moves.gather_points(state, used, model, gathered, self.doubt[1], luck)
        self._tabulate(moves.split_and_merge(state, used, model, pairs, rng))

    def _make_room(self, rows: int) -> None:
        """Make sure that the tables can hold this many names of blocks."""
        if rows > len(self._rows):
            self._rows, kept = np.empty((rows + len(self.block), 4)), self._rows
            self._rows[: len(kept)] = kept
            work = np.empty((4, len(self._rows)), np.int64), np.empty(self.neighbours.shape[1] + 1)
            self._state = self.points, self.neighbours, self._near, self.block, self._rows, *work

    def _tabulate(self, used: int) -> None:
        from mixlab.spatial._partition_moves import tabulate

        self.stats = self._rows[: tabulate(self._state, used)]


class Laws:
    """The parameters that all blocks share. Only the ``free`` ones are ever updated.

    They are the typical variance v, the shape a that says how alike the variances are, and the
    mean and dispersion of the sizes less two.
    """

    def __init__(self, variance: float, free: list[int], mean: float = 6.0) -> None:
        # With a shape this large, all blocks have nearly the same variance.
        self.parameters = np.array([variance, 10 if SHAPE in free else 1000, mean, 20])
        self._centres, self._free = np.array([variance, 10, 6, 20]), np.array(free, np.int64)

    @property
    def shape_and_scale(self) -> tuple[float, float]:
        variance, shape = self.parameters[:MEAN].tolist()
        return shape, shape * variance

    def update(self, sizes: Floats, squares: Floats, rng: np.random.Generator) -> None:
        from mixlab.spatial._partition_laws import draw_parameters

        counts = np.bincount(sizes.astype(int))
        distinct = counts.nonzero()[0]
        blocks = sizes, squares, distinct.astype(float), counts[distinct]
        draw_parameters(
            self.parameters, self._centres, self._free, blocks, rng.random((4, _MOST_TRIES))
        )

    def log_size_weights(self, sizes: Floats) -> Floats:
        """The log of m! P(m), where P is the negative binomial law of the sizes."""
        from mixlab.spatial._partition_laws import size_terms

        return size_terms(sizes, self.parameters[MEAN], self.parameters[DISPERSION])

    def weights(
        self, log_prior: Callable[[Floats], Floats], alone: Floats, sizes: Floats
    ) -> Weights:
        """Multiply the likelihood M by a prior weight for each size.

        The sizes listed reach far beyond what blocks of these ``sizes`` grow to in one sweep.
        """
        from mixlab.spatial._partition_laws import cloud_terms

        listed, (shape, scale) = np.arange(2.0, 4 * sizes.max(initial=0) + 50), self.shape_and_scale
        by_size, one_more = np.zeros((2, len(listed) + 2))
        by_size[2:] = log_prior(listed) + cloud_terms(listed, shape, scale)
        one_more[:-1] = 2 * scale * np.exp(by_size[1:] - by_size[:-1])
        return Weights(by_size, one_more, alone, shape, scale)
