"""The Markov chain of `refine_clusters`."""

import math
from collections.abc import Iterator

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.spatial._strips import Strips
from mixlab.spatial._visits import SWEEPS_AT_ONCE, by_doubt, survey
from mixlab.spatial.measures import cluster_centres
from mixlab.spatial.partition_model import (
    DISPERSION,
    MEAN,
    SHAPE,
    VARIANCE,
    Laws,
    Partition,
    Weights,
)

_NEIGHBOURS, _BACKGROUND_NEIGHBOURS = 8, 15
_BURN_IN = 8
# No point of a cluster is this many sds, and also the mean spacing of 1, from all the others.
_REACH = 8


class Chain:
    """It settles with one variance for all clusters, and again after giving each its own."""

    def __init__(self, strips: Strips, start: Integers, rng: np.random.Generator) -> None:
        self.partition, self.rng = Partition(strips, start, _NEIGHBOURS), rng
        for free in ([VARIANCE, MEAN, DISPERSION], [VARIANCE, SHAPE, MEAN, DISPERSION]):
            labels = self.partition.labels
            self.partition.reset(labels)
            sizes, squares = self.partition.groups
            variance = float(np.median(squares / (2 * (sizes - 1)))) if len(sizes) else 0.01
            self.laws = Laws(variance, free, max(1.0, sizes.mean() - 2) if len(sizes) else 1.0)
            self.partition.look_within(max(1, _REACH * math.sqrt(variance)))
            self.background = _local_background(strips.points, labels)
            self.settle()

    def settle(self) -> None:
        """Burn in. Only here may the plan of the sweeps follow the state of the chain."""
        self.partition.doubt[:] = 0
        for sweep in progress(range(_BURN_IN), "Settling"):
            if sweep % SWEEPS_AT_ONCE == 0:
                plan = survey(self.partition, self.rng)
            self.partition.sweep(self._weights(), next(plan), self.rng)

    def draws(self, thinning: int) -> Iterator[Integers]:
        """Yield the labels after every few sweeps, which dwell on the points in doubt."""
        tries = np.array([[_BURN_IN], [_BURN_IN / 2]])  # of each point by each move, in `survey`
        doubt = self.partition.doubt / tries
        for sweep, visits in enumerate(by_doubt(self.partition, doubt, self.rng)):
            # A sweep changes too little for the parameters to need drawing after each.
            if sweep % 2 == 0:
                weights = self._weights()
            self.partition.sweep(weights, visits, self.rng)
            if (sweep + 1) % thinning == 0:
                yield self.partition.labels

    def _weights(self) -> Weights:
        """Draw the model's parameters given the partition."""
        n, (sizes, squares), rng = len(self.background), self.partition.groups, self.rng
        self.laws.update(sizes, squares, rng)
        alone = rng.gamma(1 + n - sizes.sum()) / (n + 1) * self.background
        log_intensity = math.log(rng.gamma(1 + len(sizes)) / (n + 1))
        return self.laws.weights(
            lambda listed: log_intensity + self.laws.log_size_weights(listed), alone, sizes
        )


def _local_background(points: Floats, labels: Integers) -> Floats:
    """The density of singletons near each point over their mean density, and at least 1.

    Without it, the singletons of a metacluster would pass for one large cluster.
    """
    k, alone = _BACKGROUND_NEIGHBOURS, labels < 0
    if (count := int(alone.sum())) <= k:
        return np.ones(len(points))
    # At the mean density, k - 1 singletons lie within this. A search need go no further.
    usual = math.sqrt((k - 1) / math.pi * len(points) / count)
    singletons, distances = Strips(points[alone]), np.empty(len(points))
    distances[alone] = singletons.nearest(k + 1, within=usual)[0][:, k]
    centres = Strips(cluster_centres(points, labels))
    distances[~alone] = singletons.nearest(k, centres, usual)[0][labels[~alone], -1]
    return (usual / distances) ** 2
