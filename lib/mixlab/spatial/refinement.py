"""Refining GAMMICS: a posterior over partitions into singletons and clusters."""

from typing import Any

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, Integers, Seed, as_generator, true_or_false
from mixlab.bayes import binder_partition
from mixlab.spatial._partition_chain import Chain
from mixlab.spatial._pattern import prepare
from mixlab.spatial._strips import Strips
from mixlab.spatial.gamma_clusters import DistanceMixture, Variant
from mixlab.spatial.guard import guard, unevenness
from mixlab.spatial.measures import (
    QUANTITIES,
    cluster_radii,
    measure,
    number_clusters,
    radius_noise,
)
from mixlab.spatial.results import (
    Draws,
    SampledClusters,
    as_draws,
    limits_around,
    median_estimates,
    sampled_fields,
    unclustered_fields,
)
from mixlab.spatial.window import Window

_METHOD = "Partition model"
_KEPT, _THINNINGS = 50, (1, 2, 4, 8, 16)
_MOST_CORRELATION = 0.7
# The next three were chosen by simulation.
_ONE_DENSITY = 0.8  # the most `unevenness`
_LONGEST_LINK = 0.32  # in units of the spacing
_BIAS_PER_DOUBT = 0.75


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
    draws. Of every second draw, ``labels`` is the one with the least Binder loss, corrected where
    most draws disagree with it on whether a point is clustered.

    The options and the guard are those of `gammics`, but the intervals need no bootstrap. They
    reach two posterior sds, and further by an allowance for the share of points in doubt.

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
    partitions, draws = _sample(Chain(pattern.strips, _start(pattern.strips, probed, rng), rng))
    probabilities = (partitions >= 0).mean(axis=0)
    labels = _by_majority(
        pattern.strips, binder_partition(partitions[1::2]), partitions, probabilities
    )
    limits = None
    if intervals and labels.max() >= 0:
        reach = _reach(pattern.points, labels, draws, probabilities)
        limits = limits_around(median_estimates(draws), reach)
    fields = sampled_fields(pattern, draws, labels, probabilities, test, limits)
    return SampledClusters(_METHOD, **fields)


def _start(strips: Strips, probed: Window | None, rng: np.random.Generator) -> Integers:
    """The clusters of GAMMICS, with shorter links if it joined points of different densities.

    Such points are clusters and the singletons of their metaclusters. Joined at the start, those
    singletons would be missing from the local background for good. But short links would break up
    wide clusters of one density, and leave them to the background.
    """
    # With free shapes, GAMMICS more often takes whole metaclusters for clusters.
    model = DistanceMixture(strips, Variant(fixed_shapes=True), probed, rng)
    distances, cutoff = strips.second_neighbours, model.cutoff(model.quick_state())[0]
    if unevenness(distances, cutoff) > _ONE_DENSITY:
        lonely = max(float(np.mean(distances > _LONGEST_LINK)), 1e-6)
        cutoff = min(cutoff, _LONGEST_LINK / lonely**0.5)
    return model.labels(cutoff)


def _reach(points: Floats, labels: Integers, draws: Draws, probabilities: Floats) -> Floats:
    """How far each estimate may be off, on the log scale.

    The draws show the error that the model knows of. Where it is wrong about the clusters' shape,
    it errs among the points in doubt, and more points do not average that away.
    """
    variances = np.nanvar([draws[name] for name in QUANTITIES], axis=1)
    variances /= median_estimates(draws) ** 2
    radii, sizes = cluster_radii(points, labels), np.bincount(labels[labels >= 0])
    variances[-1] += radius_noise(sizes) @ radii**2 / radii.sum() ** 2
    in_doubt = probabilities @ (1 - probabilities)
    return 2 * np.sqrt(variances) + (1 + _BIAS_PER_DOUBT * in_doubt) / probabilities.sum()


def _sample(chain: Chain) -> tuple[np.ndarray, Draws]:
    """Partitions and their measures. While slow to mix, the chain doubles in length."""
    points, half = chain.partition.points, _KEPT // 2
    partitions = np.empty((_KEPT, len(points)), np.int32)
    measured = np.empty((_KEPT, len(QUANTITIES)))
    for thinning in _THINNINGS:
        if thinning > 1:
            partitions[:half], measured[:half] = partitions[1::2], measured[1::2]
            chain.settle()
        draws = chain.draws(thinning)
        for row in progress(range(half if thinning > 1 else 0, _KEPT), "Sampling partitions"):
            partitions[row] = labels = next(draws)
            measured[row] = measure(points, labels)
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
