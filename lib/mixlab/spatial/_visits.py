"""Where the sampler over partitions spends its effort.

Most points and most clusters are beyond doubt, and a move tried there changes nothing. Each plan
is fixed when it is made, so that following it leaves the posterior as it is.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from mixlab._validation import Floats, Integers
from mixlab.spatial._strips import Strips
from mixlab.spatial.measures import SMALLEST_CLUSTER
from mixlab.spatial.partition_model import Partition, Visits

_POINTS_PER_PAIR, _POINTS_PER_CHOSEN_PAIR = 5, 8
# A reassignment is cheap, so a point with a doubt of only 1 in 25 has one in every sweep.
_EAGERNESS = 5
_LEAST_RATE = 0.04
SWEEPS_AT_ONCE = 4


def evenly(partition: Partition, rng: np.random.Generator) -> Visits:
    """Reassign every point, and pair every fifth with one of its neighbours."""
    n, reach = partition.neighbours.shape
    points = np.arange(n, dtype=np.int64)
    first = points[rng.integers(_POINTS_PER_PAIR) :: _POINTS_PER_PAIR]
    second = partition.neighbours[first, rng.integers(reach, size=len(first))]
    return Visits(points, points[:0], np.column_stack([first, second]))


def survey(partition: Partition, rng: np.random.Generator) -> Iterator[Visits]:
    """Visit all points alike, which measures their doubt.

    Any member can gather a small cluster, so half of the points will do in each sweep.
    """
    points = np.arange(len(partition.points), dtype=np.int64)
    halves = itertools.cycle([points[::2].copy(), points[1::2].copy()])
    return map(Visits, itertools.repeat(points), halves, _pairs(partition, rng))


def by_doubt(partition: Partition, doubt: Floats, rng: np.random.Generator) -> Iterator[Visits]:
    """Visit each point in proportion to the root of its doubt, which makes a count most precise."""
    roots = np.sqrt(doubt)
    reassigned, gathered = _turns(_EAGERNESS * roots.max(axis=0), rng), _turns(roots[1], rng)
    return map(Visits, reassigned, gathered, _pairs(partition, rng))


def _turns(rates: Floats, rng: np.random.Generator) -> Iterator[Integers]:
    """The points of each sweep. Each takes part in its share of them, at even intervals."""
    # A turn is due whenever a counter of 16 bits runs over.
    steps = (rates.clip(_LEAST_RATE, 1) * (2**16 - 1)).astype(np.uint16)
    counters = rng.integers(2**16, size=len(rates), dtype=np.uint16)
    while True:
        counters += steps
        yield (counters < steps).nonzero()[0]


def _pairs(partition: Partition, rng: np.random.Generator) -> Iterator[Integers]:
    """For each sweep, random pairs of points from the present clusters that may split or merge."""
    sizes, members = partition.stats[:, 0].astype(np.int64), partition.block.argsort(stable=True)
    starts, (blocks, tries) = np.cumsum(sizes) - sizes, _candidates(partition.stats)
    while True:
        counts = (SWEEPS_AT_ONCE * tries + rng.random(len(tries))).astype(int)
        chosen = blocks.repeat(counts, axis=0)
        pairs = members[starts[chosen] + (rng.random(chosen.shape) * sizes[chosen]).astype(int)]
        pairs = pairs.compress(pairs[:, 0] != pairs[:, 1], axis=0)
        for sweep in range(SWEEPS_AT_ONCE):
            yield pairs[sweep::SWEEPS_AT_ONCE].copy()


def _candidates(stats: Floats) -> tuple[Integers, Floats]:
    """Each cluster with itself, and with the nearest two if they touch it; and their tries a sweep.

    Two clusters taken for one have several times the usual sum of squares, so those are tried most.
    """
    clusters = np.flatnonzero(stats[:, 0] >= SMALLEST_CLUSTER)
    if not len(clusters):
        return np.empty((0, 2), np.int64), np.empty(0)
    sizes, centres, squares = stats[clusters, 0], stats[clusters, 1:3], stats[clusters, 3]
    gaps, nearest = Strips(centres, stable=True).nearest(min(3, len(clusters)))
    sds = np.sqrt(squares / (2 * (sizes - 1)))
    touching = gaps < 3 * (sds[:, None] + sds[nearest])
    points = touching * np.minimum((sizes[:, None] + sizes[nearest]) / 2, 100)
    points[:, 0] = sizes * np.minimum(0.03 + (squares**2 / np.mean(squares**2)) ** 2 / 4, 6)
    first, rank = points.nonzero()
    blocks = clusters[np.column_stack([first, nearest[first, rank]])]
    return blocks, points[first, rank] / _POINTS_PER_CHOSEN_PAIR
