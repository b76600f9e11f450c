"""Intervals from the errors that GAMMICS makes on patterns like the one it has just fitted."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.special import stdtrit

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.spatial._pattern import FEWEST_POINTS, Pattern
from mixlab.spatial.measures import QUANTITIES, cluster_centres, cluster_radii, radius_noise
from mixlab.spatial.results import limits_around
from mixlab.spatial.simulation import SimulatedPattern, assemble
from mixlab.spatial.window import Window, convex_hull

_REPLICATES = 12
_POINTS_IN_A_TILE, _CLUSTERS_IN_A_TILE = 700, 40
_MOST_SPREAD_SEEN = 0.4


def bootstrap_intervals(
    pattern: Pattern,
    labels: Integers,
    estimates: Floats,
    estimator: Callable[[Floats, Window | None], Floats],
    probed: Window | None,
    rng: np.random.Generator,
) -> Floats | None:
    """Refit look-alike patterns, and widen each estimate by the log errors that this shows.

    A look-alike is built from clusters that the method could find, so it is easier than the
    data, and its bias only hints at the size of the real one. The interval therefore reaches
    ``2 |mean error| + t sd`` to both sides, with the factor 2 chosen by simulation.

    Of a large pattern, each replicate refits one tile, and the sd is scaled down to the whole.
    The ``estimator`` is given the points, and the window in which to probe, if that is needed.
    """
    if labels.max() < 0:
        return None
    tiles = _tiling(pattern.window, labels)
    errors, look_alikes = [], _look_alikes(pattern, labels, tiles, rng)
    for _ in progress(range(_REPLICATES), "Bootstrap"):
        copy = next(look_alikes)
        if len(copy.points) >= FEWEST_POINTS / 2 and len(copy.radii):
            window = convex_hull(copy.points) if probed and len(tiles) > 1 else probed
            found = estimator(copy.points, window)
            if (found > 0).all():
                errors.append(np.log(found / [getattr(copy, name) for name in QUANTITIES]))
    if len(errors) < _REPLICATES / 2:
        # The method lost the clusters in most of the look-alikes.
        return limits_around(estimates, np.inf)
    spread = np.std(errors, axis=0, ddof=1) * np.sqrt(1 / len(tiles) + 1 / len(errors))
    bias = np.abs(np.mean(errors, axis=0))
    return limits_around(estimates, 2 * bias + stdtrit(len(errors) - 1, 0.975) * spread)


def _tiling(window: Window, labels: Integers) -> Floats:
    """As many nearly square tiles as the pattern can fill, each with an equal share of clusters.

    A tile is a range of the clusters' quantiles in y, and within that a range of those in x.
    """
    count = max(1, min(len(labels) // _POINTS_IN_A_TILE, (labels.max() + 1) // _CLUSTERS_IN_A_TILE))
    width, height = window.high - window.low
    rows = int(np.clip(np.sqrt(count * height / width), 1, count))
    return np.array(
        [
            [(first / count, last / count), (part / (last - first), (part + 1) / (last - first))]
            for first, last in pairwise(count * row // rows for row in range(rows + 1))
            for part in range(last - first)
        ]
    )


def _look_alikes(
    pattern: Pattern, labels: Integers, tiles: Floats, rng: np.random.Generator
) -> Iterator[SimulatedPattern]:
    """Move singletons and clusters by about their spacing, and refill the clusters' discs.

    Short moves keep the dense and sparse regions of the data, metaclusters included.
    """
    points, window = pattern.points, pattern.window
    sizes = np.bincount(labels[labels >= 0])
    places = np.vstack([cluster_centres(points, labels), points[labels < 0]])
    radii = _before_the_cutoff(_without_noise(cluster_radii(points, labels), sizes))
    while True:
        moved = places + rng.normal(0, 0.7 * np.sqrt(window.area / len(places)), places.shape)
        centres, singletons = np.split(
            np.where(window.contains(moved)[:, None], moved, places), [len(sizes)]
        )
        for tile in rng.permutation(tiles):
            own, alone = np.arange(len(sizes)), singletons
            for axis, shares in zip((1, 0), tile, strict=True):
                along = centres[own, axis]
                borders = np.concatenate([[-np.inf], np.sort(along)[1:], [np.inf]])
                low, high = borders[(shares * len(own)).astype(int)]
                own = own[(low <= along) & (along < high)]
                alone = alone.compress((low <= alone[:, axis]) & (alone[:, axis] < high), axis=0)
            yield assemble(alone, centres[own], radii[own], sizes[own], window, rng)


def _without_noise(radii: Floats, sizes: Integers) -> Floats:
    """Shrink measured radii towards their mean, until they vary only as the true ones do."""
    noise, deviations = radius_noise(sizes), radii / radii.mean() - 1
    real = max(np.mean(deviations**2) - noise.mean(), 0) / (1 + noise.mean())
    return radii.mean() * (1 + deviations * np.sqrt(real / (real + noise * (1 + real))))


def _before_the_cutoff(radii: Floats) -> Floats:
    """Stretch the log radii, up to twofold, since one cutoff trims or loses the widest clusters.

    In simulations, an sd of 0.25 of the mean radius is seen as 0.24, and one of 0.5 as 0.35.
    """
    stretch = 1 + min(radii.std() / radii.mean() / _MOST_SPREAD_SEEN, 1) ** 2
    typical = np.median(radii)
    return typical * (radii / typical) ** stretch
