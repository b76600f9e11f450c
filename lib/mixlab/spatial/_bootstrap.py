"""Intervals from the errors that a method makes on patterns like the one it has just fitted."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.spatial._pattern import FEWEST_POINTS, Pattern
from mixlab.spatial.measures import QUANTITIES, cluster_centres, cluster_radii
from mixlab.spatial.simulation import SimulatedPattern, assemble


def bootstrap_intervals(
    pattern: Pattern,
    labels: Integers,
    estimates: Floats,
    estimator: Callable[[Floats], Floats],
    replicates: int,
    rng: np.random.Generator,
) -> pd.DataFrame | None:
    """Refit look-alike patterns, and widen each estimate by the log errors that this shows.

    A look-alike is built from clusters that the method could find, so it is easier than the
    data, and its bias only hints at the size of the real one. The interval therefore reaches
    ``2 |mean error| + t sd`` to both sides, with the factor 2 chosen by simulation.
    """
    if labels.max() < 0:
        return None
    errors, look_alikes = [], _look_alikes(pattern, labels, rng)
    for _ in progress(range(replicates), "Bootstrap"):
        copy = next(look_alikes)
        if len(copy.points) >= FEWEST_POINTS / 2 and len(copy.radii):
            found = estimator(copy.points)
            if (found > 0).all():
                errors.append(np.log(found / [getattr(copy, name) for name in QUANTITIES]))
    if len(errors) < max(3, replicates / 2):
        # The method lost the clusters in most of the look-alikes.
        return pd.DataFrame({"low": 0.0, "high": [1, np.inf, np.inf]}, index=QUANTITIES)
    spread = np.std(errors, axis=0, ddof=1) * np.sqrt(1 + 1 / len(errors))
    reach = np.exp(2 * np.abs(np.mean(errors, axis=0)) + stdtrit(len(errors) - 1, 0.975) * spread)
    high = np.minimum(estimates * reach, [1, np.inf, np.inf])
    return pd.DataFrame({"low": estimates / reach, "high": high}, index=QUANTITIES)


def _look_alikes(
    pattern: Pattern, labels: Integers, rng: np.random.Generator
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
        yield assemble(singletons, centres, radii, sizes, window, rng)


def _without_noise(radii: Floats, sizes: Integers) -> Floats:
    """Shrink measured radii towards their mean, until they vary only as the true ones do."""
    # The variance of a mean pairwise distance in a disc, over its square.
    noise = (0.088 * (sizes - 2) + 0.440) / (sizes * (sizes - 1))
    deviations = radii / radii.mean() - 1
    real = max(np.mean(deviations**2) - noise.mean(), 0) / (1 + noise.mean())
    return radii.mean() * (1 + deviations * np.sqrt(real / (real + noise * (1 + real))))
