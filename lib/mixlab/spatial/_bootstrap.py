"""Intervals from the errors that a method makes on patterns like the one it has just fitted."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.spatial._pattern import FEWEST_POINTS, Pattern
from mixlab.spatial._strips import Strips
from mixlab.spatial.measures import QUANTITIES, cluster_centres, cluster_radii
from mixlab.spatial.simulation import SimulatedPattern, assemble
from mixlab.spatial.window import Window, convex_hull

_POINTS_IN_A_TILE, _CLUSTERS_IN_A_TILE = 700, 40


def bootstrap_intervals(
    pattern: Pattern,
    labels: Integers,
    estimates: Floats,
    estimator: Callable[[Strips, Window | None], Floats],
    probed: Window | None,
    replicates: int,
    rng: np.random.Generator,
) -> pd.DataFrame | None:
    """Refit look-alike patterns, and widen each estimate by the log errors that this shows.

    A look-alike is built from clusters that the method could find, so it is easier than the
    data, and its bias only hints at the size of the real one. The interval therefore reaches
    ``2 |mean error| + t sd`` to both sides, with the factor 2 chosen by simulation.

    Of a large pattern, each replicate refits one tile, and the sd is scaled down to the whole.
    The ``estimator`` is given the points, and the window in which to probe, if that is needed.
    """
    if labels.max() < 0:
        return None
    rows, columns = _tiling(pattern.window, labels)
    errors, look_alikes = [], _look_alikes(pattern, labels, rows, columns, rng)
    for _ in progress(range(replicates), "Bootstrap"):
        copy = next(look_alikes)
        if len(copy.points) >= FEWEST_POINTS / 2 and len(copy.radii):
            window = convex_hull(copy.points) if probed and rows * columns > 1 else probed
            # In the order of space, as the pattern's own points are.
            found = estimator(Strips(copy.points[Strips(copy.points).rows]), window)
            if (found > 0).all():
                errors.append(np.log(found / [getattr(copy, name) for name in QUANTITIES]))
    if len(errors) < max(3, replicates / 2):
        # The method lost the clusters in most of the look-alikes.
        return pd.DataFrame({"low": 0.0, "high": [1, np.inf, np.inf]}, index=QUANTITIES)
    spread = np.std(errors, axis=0, ddof=1) * np.sqrt(1 / (rows * columns) + 1 / len(errors))
    reach = np.exp(2 * np.abs(np.mean(errors, axis=0)) + stdtrit(len(errors) - 1, 0.975) * spread)
    high = np.minimum(estimates * reach, [1, np.inf, np.inf])
    return pd.DataFrame({"low": estimates / reach, "high": high}, index=QUANTITIES)


def _tiling(window: Window, labels: Integers) -> tuple[int, int]:
    """The rows and columns of as many nearly square tiles as the pattern can fill."""
    tiles = max(1, min(len(labels) // _POINTS_IN_A_TILE, (labels.max() + 1) // _CLUSTERS_IN_A_TILE))
    width, height = window.high - window.low
    rows = int(np.clip(np.sqrt(tiles * height / width), 1, tiles))
    return rows, int(tiles // rows)


def _look_alikes(
    pattern: Pattern, labels: Integers, rows: int, columns: int, rng: np.random.Generator
) -> Iterator[SimulatedPattern]:
    """Move singletons and clusters by about their spacing, and refill the clusters' discs.

    Short moves keep the dense and sparse regions of the data, metaclusters included.
    """
    points, window = pattern.points, pattern.window
    sizes = np.bincount(labels[labels >= 0])
    places = np.vstack([cluster_centres(points, labels), points[labels < 0]])
    radii = _without_noise(cluster_radii(points, labels), sizes)
    while True:
        moved = places + rng.normal(0, 0.7 * np.sqrt(window.area / len(places)), places.shape)
        centres, singletons = np.split(
            np.where(window.contains(moved)[:, None], moved, places), [len(sizes)]
        )
        for tile in rng.permutation(rows * columns):
            own, alone = np.arange(len(sizes)), singletons
            # Cut so that the tiles hold equally many clusters.
            for axis, parts, part in ((1, rows, tile // columns), (0, columns, tile % columns)):
                borders = np.sort(centres[own, axis])[np.arange(1, parts) * len(own) // parts]
                own = own[borders.searchsorted(centres[own, axis]) == part]
                alone = alone[borders.searchsorted(alone[:, axis]) == part]
            yield assemble(alone, centres[own], radii[own], sizes[own], window, rng)


def _without_noise(radii: Floats, sizes: Integers) -> Floats:
    """Shrink measured radii towards their mean, until they vary only as the true ones do."""
    # The variance of a mean pairwise distance in a disc, over its square.
    noise = (0.088 * (sizes - 2) + 0.440) / (sizes * (sizes - 1))
    deviations = radii / radii.mean() - 1
    real = max(np.mean(deviations**2) - noise.mean(), 0) / (1 + noise.mean())
    return radii.mean() * (1 + deviations * np.sqrt(real / (real + noise * (1 + real))))
