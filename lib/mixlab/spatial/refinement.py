"""Refining GAMMICS: a posterior over partitions into singletons and clusters."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from mixlab._progress import progress
from mixlab._validation import Floats, Integers, Seed, as_generator, true_or_false
from mixlab.bayes import binder_partition
from mixlab.spatial._bootstrap import bootstrap_intervals
from mixlab.spatial._pattern import prepare
from mixlab.spatial._strips import Strips
from mixlab.spatial.gamma_clusters import DistanceMixture, Variant
from mixlab.spatial.guard import guard
from mixlab.spatial.measures import QUANTITIES, measure, number_clusters
from mixlab.spatial.partition_model import Partition, Spread, tally, update_positive
from mixlab.spatial.results import (
    SampledClusters,
    by_chain,
    median_estimates,
    sampled_fields,
    unclustered_fields,
)

_METHOD = "Partition model"
_BACKGROUND_NEIGHBOURS = 15
_MOST_RUNS = 3


def refine_clusters(
    points: Any,
    *,
    window: Any = None,
    intervals: bool = True,
    resolution: float | None = None,
    rng: Seed = None,
) -> SampledClusters:
    """Start from the clusters of GAMMICS, and sample partitions from a model of the whole pattern.

    Singletons are a Poisson background, and each cluster is a round normal cloud with its own
    centre and variance. A partition's probability is the product of its blocks' weights::

        a singleton i:          lambda * s_i
        a block of m >= 2:      kappa * m! * P(m) * M

    Here lambda and kappa are the intensities of singletons and of blocks, s_i is the local density
    of the background, P is a negative binomial law of sizes, and M is the likelihood of the
    block's points. Blocks of three or more count as clusters. The estimates are medians over the
    draws, and ``labels`` is the draw with the least Binder loss, corrected where most draws
    disagree with it on whether a point is clustered.

    The options and the guard are those of `gammics`.

    Examples
    --------
    >>> from mixlab.spatial import double_matern
    >>> pattern = double_matern(proportion=0.6, mean_size=10, radius=20, rng=0)
    >>> fit = refine_clusters(pattern.points, intervals=False, rng=0)
    >>> abs(fit.mean_size / pattern.mean_size - 1) < 0.05
    True
    """
    intervals, rng = true_or_false(intervals, "intervals"), as_generator(rng)
    pattern = prepare(points, window, resolution, rng)
    test = guard(pattern, rng)
    if test.verdict == "unclustered":
        return SampledClusters(_METHOD, **unclustered_fields(pattern, test))
    probed = pattern.window if test.verdict == "no background" else None
    # With free shapes, GAMMICS sometimes takes whole metaclusters for clusters.
    variant = Variant(fixed_shapes=True)
    first_guess = DistanceMixture(pattern.strips, variant, probed, rng)
    state = np.median(first_guess.sample(), axis=0, keepdims=True)
    chain = _chain(pattern.points, first_guess.measure(state)[1], 50, 4, rng)
    for _ in range(_MOST_RUNS):
        partitions = np.array([next(chain) for _ in progress(range(50), "Sampling partitions")])
        if not _drifting(partitions):
            break
    draws = pd.DataFrame(
        [measure(pattern.points, labels) for labels in partitions], columns=QUANTITIES
    )
    probabilities = (partitions >= 0).mean(axis=0)
    labels = _by_majority(pattern.points, binder_partition(partitions), partitions)

    def refit(copy: Floats) -> Floats:
        start = DistanceMixture(Strips(copy), variant, probed, rng).measure(state)[1]
        short = _chain(copy, start, 12, 3, rng)
        return np.median([measure(copy, next(short)) for _ in range(7)], axis=0)

    limits = None
    if intervals:
        replicates = int(np.clip(80_000 / len(labels), 5, 8))
        limits = bootstrap_intervals(
            pattern, labels, median_estimates(draws), refit, replicates, rng
        )
    fields = sampled_fields(pattern, by_chain(draws, 1), labels, probabilities, test, limits)
    return SampledClusters(_METHOD, **fields)


def _chain(
    points: Floats, start: Integers, burn_in: int, thinning: int, rng: np.random.Generator
) -> Iterator[Integers]:
    """Settle with one variance for all clusters, then give each its own and yield draws."""
    partition = Partition(points, start)
    for shared_variance in (True, False):
        partition.reset(partition.labels)
        sweeps = _sweeps(partition, rng, shared_variance)
        for _ in progress(range(burn_in), "Settling"):
            next(sweeps)
    while True:
        for _ in range(thinning):
            next(sweeps)
        yield partition.labels


def _drifting(partitions: Integers) -> bool:
    """Whether the number of clusters in the first draws is far from that in the later ones."""
    counts = partitions.max(axis=1) + 1
    early, late = counts[:10], counts[len(counts) // 2 :]
    return bool(abs(early.mean() - late.mean()) > max(0.03 * late.mean(), 3 * late.std()))


def _by_majority(points: Floats, labels: Integers, partitions: Integers) -> Integers:
    """Take the accidents out of one draw.

    Points that are singletons in most draws leave their cluster. A singleton joins the cluster of
    a neighbour with which it is together in most draws.
    """
    mostly_clustered = (partitions >= 0).mean(axis=0) > 0.5
    labels = np.where(mostly_clustered, labels, -1)
    strays = np.flatnonzero(mostly_clustered & (labels < 0))
    near = Strips(points, stable=True).nearest(13, points[strays])[1]
    own = partitions[:, strays, None]
    together = ((partitions[:, near] == own) & (own >= 0)).mean(axis=0) * (labels[near] >= 0)
    companions = near[np.arange(len(strays)), together.argmax(axis=1)]
    labels[strays] = np.where(together.max(axis=1) > 0.5, labels[companions], -1)
    return number_clusters(labels)


def _sweeps(
    partition: Partition, rng: np.random.Generator, shared_variance: bool
) -> Iterator[None]:
    """Update the model's parameters given the partition, then the partition, for ever."""
    n, (sizes, squares) = len(partition.points), partition.groups
    typical = float(np.median(squares / (2 * (sizes - 1)))) if len(sizes) else 0.01
    spread, law = Spread(typical, shared=shared_variance), SizeLaw(sizes)
    background = _local_background(partition.points, partition.labels < 0)
    while True:
        sizes, squares = partition.groups
        spread.update(sizes, squares, rng)
        law.update(sizes, rng)
        singleton_rate = rng.gamma(1 + n - sizes.sum()) / (n + 1)
        law.intensity = rng.gamma(1 + len(sizes)) / (n + 1)
        partition.sweep(spread.weights(law.log_prior, singleton_rate * background, sizes), rng)
        yield


class SizeLaw:
    """Blocks arise with an ``intensity``, and their size less two is negative binomial."""

    def __init__(self, sizes: Floats) -> None:
        self.mean = max(1.0, float(sizes.mean()) - 2) if len(sizes) else 1.0
        self.dispersion, self.intensity = 20.0, 1.0

    def update(self, sizes: Floats, rng: np.random.Generator) -> None:
        def log_likelihood(mean: float, dispersion: float) -> float:
            return float(counts @ _log_negative_binomial(distinct - 2, mean, dispersion))

        distinct, counts = tally(sizes)
        step = 1 / math.sqrt(len(sizes) + 1)
        self.mean = update_positive(
            self.mean, 6, lambda mean: log_likelihood(mean, self.dispersion), step, rng
        )
        self.dispersion = update_positive(
            self.dispersion, 20, lambda size: log_likelihood(self.mean, size), 4 * step, rng
        )

    def log_prior(self, sizes: Floats) -> Floats:
        law = _log_negative_binomial(sizes - 2, self.mean, self.dispersion)
        return math.log(self.intensity) + gammaln(sizes + 1) + law


def _log_negative_binomial(k: Floats, mean: float, dispersion: float) -> Floats:
    ways = gammaln(k + dispersion) - math.lgamma(dispersion) - gammaln(k + 1)
    return ways - dispersion * math.log1p(mean / dispersion) - k * math.log1p(dispersion / mean)


def _local_background(points: Floats, alone: np.ndarray) -> Floats:
    """The density of singletons near each point over their mean density, and at least 1.

    Without it, the singletons of a metacluster would pass for one large cluster.
    """
    k, singletons = _BACKGROUND_NEIGHBOURS, int(alone.sum())
    if singletons <= k:
        return np.ones(len(points))
    distances = Strips(points[alone]).nearest(k + 1, points)[0]
    reach = np.where(alone, distances[:, k], distances[:, k - 1])
    return np.maximum(1, (k - 1) / (np.pi * reach**2) * len(points) / singletons)
