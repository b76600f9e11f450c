"""Refining GAMMICS: a posterior over partitions into singletons and clusters."""

from itertools import islice
from typing import Any

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, Integers, Seed, as_generator, true_or_false
from mixlab.bayes import binder_partition
from mixlab.spatial._bootstrap import bootstrap_intervals
from mixlab.spatial._partition_chain import Chain
from mixlab.spatial._pattern import prepare
from mixlab.spatial._strips import Strips
from mixlab.spatial.gamma_clusters import DistanceMixture, Variant
from mixlab.spatial.guard import guard
from mixlab.spatial.measures import measure, number_clusters
from mixlab.spatial.results import (
    Draws,
    SampledClusters,
    as_draws,
    median_estimates,
    sampled_fields,
    unclustered_fields,
)
from mixlab.spatial.window import Window

_METHOD = "Partition model"
_BURN_IN, _KEPT, _THINNINGS = 8, 50, (1, 4, 12)
_MOST_CORRELATION = 0.7
_REPLICATES, _REFIT_BURN_IN, _REFIT_KEPT = 8, 3, 5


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
    state = first_guess.quick_state()
    partitions, draws = _sample(Chain(pattern.strips, first_guess.labels(state), _BURN_IN, rng))
    probabilities = (partitions >= 0).mean(axis=0)
    labels = _by_majority(pattern.strips, binder_partition(partitions), partitions, probabilities)

    def refit(points: Floats, outline: Window | None) -> Floats:
        # In the order of space, as the pattern's own points are.
        copy = Strips(points[Strips(points).rows])
        start = DistanceMixture(copy, variant, outline, rng).labels(state)
        short = islice(Chain(copy, start, _REFIT_BURN_IN, rng).draws(1), _REFIT_KEPT)
        return np.median([measure(copy.points, drawn) for drawn in short], axis=0)

    limits = None
    if intervals:
        estimates = median_estimates(draws)
        limits = bootstrap_intervals(pattern, labels, estimates, refit, probed, _REPLICATES, rng)
    fields = sampled_fields(pattern, draws, labels, probabilities, test, limits)
    return SampledClusters(_METHOD, **fields)


def _sample(chain: Chain) -> tuple[Integers, Draws]:
    """Partitions and their measures. While they are slow to mix, go on with more sweeps between."""
    for thinning in _THINNINGS:
        if thinning > 1:
            chain.settle()
        draws = chain.draws(thinning)
        partitions = np.array([next(draws) for _ in progress(range(_KEPT), "Sampling partitions")])
        measured = np.array([measure(chain.partition.points, labels) for labels in partitions])
        if not _slow_to_mix(measured):
            break
    return partitions, as_draws(measured)


def _slow_to_mix(draws: Floats) -> bool:
    """Whether, in any column, each draw is too like the last, or the halves are an sd apart."""
    (early, late), variances = np.array_split(draws, 2), draws.var(axis=0)
    # If successive draws correlate by r, a squared step averages 2 (1 - r) variances.
    sticky = np.mean(np.diff(draws, axis=0) ** 2, axis=0) < 2 * (1 - _MOST_CORRELATION) * variances
    return bool((sticky | ((early.mean(axis=0) - late.mean(axis=0)) ** 2 > variances)).any())


def _by_majority(
    strips: Strips, labels: Integers, partitions: Integers, probabilities: Floats
) -> Integers:
    """Take the accidents out of one draw.

    Points that are singletons in most draws leave their cluster. A singleton joins the cluster of
    a neighbour with which it is together in most draws.
    """
    mostly_clustered = probabilities > 0.5
    labels = np.where(mostly_clustered, labels, -1)
    strays = np.flatnonzero(mostly_clustered & (labels < 0))
    near = strips.nearest(13, Strips(strips.points[strays]))[1]
    own = partitions[:, strays, None]
    together = ((partitions[:, near] == own) & (own >= 0)).mean(axis=0) * (labels[near] >= 0)
    companions = near[np.arange(len(strays)), together.argmax(axis=1)]
    labels[strays] = np.where(together.max(axis=1) > 0.5, labels[companions], -1)
    return number_clusters(labels)
