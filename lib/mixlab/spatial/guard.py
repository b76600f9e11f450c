"""The cases in which there are not two groups: no point is clustered, hardly any, or every one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixlab._progress import progress
from mixlab._result import Result
from mixlab._validation import Floats, Seed, as_generator
from mixlab.spatial._linking import connected, links
from mixlab.spatial._pairs import pairs_within
from mixlab.spatial._pattern import Pattern, prepare
from mixlab.spatial._strips import Strips
from mixlab.spatial.window import Window

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIMULATIONS = 99
_MOST_TESTED, _POINTS_AT_ONCE = 25_000, 6_000
# Among 6 sqrt(n) of n random points, about 55 pairs are within the spacing.
_LOOKS, _FEWEST_FOR_LOOKS, _BEYOND_DOUBT = (6, 18), 2000, 2
_DISTANCES = np.linspace(0.05, 1, 20)  # in units of the spacing, sqrt(area / n)
_PROBES = 2000
_LEAST_BACKGROUND = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class ClusteringTest(Result):
    """The largest excess of L in the data, and in each of 99 uniform patterns.

    ``background_share`` is a rough estimate, made without a model, of the share of singletons.
    It is 1 if the test finds no clustering.
    """

    statistic: float
    simulated: Floats
    background_share: float

    @property
    def p_value(self) -> float:
        return float((1 + (self.simulated >= self.statistic).sum()) / (1 + len(self.simulated)))

    @property
    def verdict(self) -> str:
        """``"unclustered"`` unless p is 0.01; else ``"clustered"`` or ``"no background"``."""
        if self.p_value > 0.01:
            return "unclustered"
        return "clustered" if self.background_share >= _LEAST_BACKGROUND else "no background"

    def summary(self) -> pd.DataFrame:
        """The statistic beside the largest that chance gave."""
        values = {
            "statistic": self.statistic,
            "largest simulated": self.simulated.max(),
            "background share": self.background_share,
        }
        return pd.DataFrame({"value": values})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Mark the observed statistic on a histogram of the simulated ones."""
        from mixlab.spatial.plots import plot_test

        return plot_test(self, ax)

    def _headline(self) -> str:
        return f"Monte Carlo test: {self.verdict} (p = {self.p_value:.2f})"


def clustering_test(
    points: Any, *, window: Any = None, resolution: float | None = None, rng: Seed = None
) -> ClusteringTest:
    """Test whether points have more close neighbours than uniform points would.

    L is computed at 20 distances up to the spacing sqrt(area / n), for the data and for 99
    uniform patterns in the same window. Each pattern's statistic is its largest excess over the
    mean of all 100 curves, in which the edge effect cancels. Then::

        p = (1 + number of simulated statistics >= the observed one) / 100

    From 2,000 points, a random 6 sqrt(n) are tested first, and then 18 sqrt(n) if that is under a
    third. A statistic over twice the largest simulated one settles it, since chance all but never
    gives that. If not, all are tested, or a random 25,000 at most. The options are those of
    `gammics`.

    Examples
    --------
    >>> from mixlab.spatial import double_matern
    >>> clustering_test(double_matern(rng=0).points, rng=0).verdict
    'clustered'
    """
    rng = as_generator(rng)
    return guard(prepare(points, window, resolution, rng), rng)


def guard(pattern: Pattern, rng: np.random.Generator) -> ClusteringTest:
    n = min(len(pattern.points), _MOST_TESTED)
    parts = [round(look * len(pattern.points) ** 0.5) for look in _LOOKS if n >= _FEWEST_FOR_LOOKS]
    for size in [*(part for part in parts if 3 * part <= n), n]:
        observed, simulated = _statistics(pattern, size, rng)
        if observed > _BEYOND_DOUBT * simulated.max():
            break
    if (simulated >= observed).any():
        return ClusteringTest(observed, simulated, 1.0)
    return ClusteringTest(observed, simulated, _background_within_cell(pattern, rng))


def _statistics(pattern: Pattern, n: int, rng: np.random.Generator) -> tuple[float, Floats]:
    """The largest excess of L in n of the points, and in each uniform pattern of n."""
    points, window = pattern.points, pattern.window
    # Dropping points at random leaves K as it was.
    pairs = [pairs_within(points[rng.choice(len(points), (1, n), replace=False)], _DISTANCES)]
    at_once = max(1, _POINTS_AT_ONCE // n)
    for done in progress(range(0, _SIMULATIONS, at_once), "Testing"):
        uniform = window.sample(n, rng, patterns=min(at_once, _SIMULATIONS - done))
        pairs.append(pairs_within(uniform.reshape(-1, n, 2), _DISTANCES))
    curves = np.sqrt(window.area * np.vstack(pairs) / (np.pi * n * (n - 1)))
    statistics = (curves - curves.mean(axis=0)).max(axis=1) * pattern.unit
    return float(statistics[0]), statistics[1:]


def probe_distances(strips: Strips, window: Window, n: int, rng: np.random.Generator) -> Floats:
    """Second-neighbour distances from ``n`` random spots: what a singleton would see."""
    return strips.nearest(2, Strips(window.sample(n, rng)))[0][:, 1]


def unevenness(distances: Floats, longest: float) -> float:
    """The variance of log d^2, up to ``longest``. Random points in any window give about 0.65."""
    within = distances[distances <= longest]
    return float(np.var(2 * np.log(within))) if len(within) else 0.0


def refuse_chance_clusters(pattern: Pattern, cutoff: float) -> None:
    """Where clusters are rare or faint, a cutoff mostly catches singletons that happen to be close.

    Singletons are within the cutoff as often as random spots are, so those beyond it tell how many.
    """
    # The spots only measure an area, so they need none of the caller's luck.
    spots = probe_distances(pattern.strips, pattern.window, _PROBES, as_generator(0))
    by_chance, caught = (np.mean(d <= cutoff) for d in (spots, pattern.strips.second_neighbours))
    if (1 - caught) * by_chance > (1 - by_chance) * caught / 2:
        raise ValueError(
            "The clusters are too rare or too faint for GAMMICS: most of the points within its "
            "cutoff would be that close by chance. Use refine_clusters, or pass guard=False to see "
            "the fit regardless."
        )


def _background(own: Floats, spots: Floats) -> float:
    """Half the singletons, and hardly any other points, are lonelier than the median spot."""
    return float(min(2 * np.mean(own > np.median(spots)), 1))


def _background_within_cell(pattern: Pattern, rng: np.random.Generator) -> float:
    """The share of background, allowing for a window that reaches beyond the cell.

    A spot is void if it is twice as lonely as nearly every point. Voids between many small
    patches of points are the gaps between clusters. Around one large patch, they are the outside
    of the cell, which makes even random points fail the test.
    """
    strips, n = pattern.strips, len(pattern.points)
    own = strips.second_neighbours
    spots = probe_distances(strips, pattern.window, _PROBES, rng)
    share, reach = _background(own, spots), 2 * np.quantile(own, 0.99, method="lower")
    occupied = spots[spots <= reach]
    if len(occupied) > 0.99 * _PROBES:
        return share
    largest_patch = np.bincount(connected(n, links(strips, reach)[0])).max() / n
    if largest_patch < 0.3:
        return share
    if largest_patch > 0.75 and len(occupied) >= 50:
        share = _background(own, occupied)
    uneven = unevenness(own, reach) > 0.8 + 5 / np.sqrt(n)
    if uneven and share >= _LEAST_BACKGROUND:
        return share
    raise ValueError(
        f"{1 - len(occupied) / _PROBES:.0%} of the window is empty, and the points lie in a few "
        "large patches, which could be cells or clusters. Drop stray points, take one cell at a "
        "time, and pass its outline as window."
    )
