"""What the clustering methods return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixlab._result import Result
from mixlab._validation import Floats, Integers
from mixlab.bayes import summarise_draws
from mixlab.spatial._pattern import Pattern
from mixlab.spatial.guard import ClusteringTest
from mixlab.spatial.measures import QUANTITIES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Result):
    """A partition of ``points`` and what it says. Without clusters, size and radius are NaN.

    ``labels`` numbers the clusters from 0, and gives singletons -1.
    """

    method: str
    points: Floats
    labels: Any
    proportion: float
    mean_size: float
    mean_radius: float

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    def summary(self) -> pd.DataFrame:
        """The proportion of clustered points, and the clusters' mean size and mean radius."""
        return pd.DataFrame({"estimate": {name: getattr(self, name) for name in QUANTITIES}})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the points and outline the clusters."""
        from mixlab.spatial.plots import plot_points

        return plot_points(self.points, np.asarray(self.labels), ax=ax)

    def _headline(self) -> str:
        return f"{self.method} on {len(self.points):,} points: {self.n_clusters:,} clusters"


@dataclass(frozen=True, eq=False, repr=False)
class SampledClusters(Clusters):
    """Clusters from a Markov chain. The three estimates are the medians of ``draws``.

    Attributes
    ----------
    draws
        The kept states, by chain and draw; empty if the test found no clustering.
    probabilities
        Each point's posterior probability of being clustered.
    intervals
        ``low`` and ``high``, if they were asked for. Unlike the spread of ``draws``, they allow
        for the method's bias. They have no nominal level.
    test
        The guard's Monte Carlo test, if it was run.
    merged, resolution
        The number of repeated rows that were merged, and the rounding step that was undone.
    """

    draws: pd.DataFrame
    probabilities: Any
    intervals: pd.DataFrame | None
    test: ClusteringTest | None
    merged: int
    resolution: float

    @property
    def verdict(self) -> str:
        """``"clustered"``, ``"unclustered"``, ``"no background"`` or ``"untested"``."""
        return "untested" if self.test is None else self.test.verdict

    def summary(self) -> pd.DataFrame:
        """The estimates, with their intervals."""
        table = super().summary()
        return table if self.intervals is None else table.join(self.intervals)

    def diagnostics(self) -> pd.DataFrame:
        """R-hat and the effective sample size of the three quantities."""
        return summarise_draws(self._require_draws()[QUANTITIES])[["r_hat", "ess"]]

    def plot_trace(self, ax: "Axes | None" = None, *, quantity: str = "proportion") -> "Axes":
        """Draw one column of ``draws``, with a line for each chain."""
        from mixlab.spatial.plots import plot_trace

        return plot_trace(self._require_draws(), quantity, ax)

    def _require_draws(self) -> pd.DataFrame:
        if self.draws.empty:
            raise ValueError(
                "Nothing was fitted, because the test found no clustering. "
                "Look at .test, or pass guard=False to fit regardless."
            )
        return self.draws

    def _headline(self) -> str:
        line = super()._headline()
        if self.test is not None and self.verdict == "unclustered":
            line += f", no evidence of clustering (p = {self.test.p_value:.2f})"
        if self.verdict == "clustered" and not self.n_clusters:
            line += ", only an uneven background"
        if self.verdict == "no background":
            line += ", no uniform background"
        if self.merged:
            line += f"; {self.merged:,} repeated row(s) merged"
        return line


@dataclass(frozen=True, eq=False, repr=False)
class GammicsFit(SampledClusters):
    """A GAMMICS fit. ``draws`` also holds the gammas, on the scale of squared distances.

    ``distances`` are those to the second neighbour. In a draw whose ``crossed`` is False the
    densities never met, and the cutoff came from the geometric mean of their means.
    """

    distances: Any

    @property
    def cutoff(self) -> float:
        """The distance within which points are linked; NaN if there is no clustering."""
        return np.nan if self.draws.empty else float(self.draws["cutoff"].median())

    def plot_gammas(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the two fitted densities and the cutoff over the second-neighbour distances."""
        from mixlab.spatial.plots import plot_gammas

        return plot_gammas(np.asarray(self.distances), self._require_draws(), ax)


Draws = dict[str, Floats]


def as_draws(measured: Floats) -> Draws:
    """Name the columns of a table that has the three quantities of one draw in each row."""
    return dict(zip(QUANTITIES, measured.T, strict=True))


def sampled_fields(
    pattern: Pattern,
    draws: Draws,
    labels: Integers,
    probabilities: Floats,
    test: ClusteringTest | None = None,
    limits: Floats | None = None,
    chains: int = 1,
) -> dict[str, Any]:
    """The fields of `SampledClusters`, back in the caller's unit and order of rows.

    The ``chains`` follow one another in the ``draws``. ``limits`` has a row for each quantity.
    """
    if pattern.resolution > 0.75 * pattern.unit * median_estimates(draws)[2]:
        raise ValueError(
            f"The coordinates are rounded to steps of {pattern.resolution:.3g}, which is too "
            "coarse to measure clusters this small. Export them with more digits, or pass "
            "resolution=0 if they are exact."
        )
    draws = draws | {"mean_radius": pattern.radius_in_callers_unit(draws["mean_radius"])}
    intervals, count = None, len(draws["mean_radius"])
    if limits is not None:
        limits = np.vstack([limits[:2], pattern.radius_in_callers_unit(limits[2])])
        intervals = pd.DataFrame(limits, QUANTITIES, ["low", "high"])
    levels, places = [range(chains), range(count // chains)], np.indices((chains, count // chains))
    index = pd.MultiIndex(levels, places.reshape(2, -1), names=["chain", "draw"])
    medians = median_estimates(draws).tolist() if count else [0.0, np.nan, np.nan]
    return dict(zip(QUANTITIES, medians, strict=True)) | {
        "points": pattern.coordinates,
        "labels": pattern.by_row(labels, "cluster"),
        "draws": pd.DataFrame(draws, index if count else None),
        "probabilities": pattern.by_row(probabilities, "probability"),
        "intervals": intervals,
        "test": test,
        "merged": len(pattern.rows) - len(pattern.points),
        "resolution": pattern.resolution,
    }


def unclustered_fields(pattern: Pattern, test: ClusteringTest) -> dict[str, Any]:
    n, nothing = len(pattern.points), as_draws(np.empty((0, len(QUANTITIES))))
    return sampled_fields(pattern, nothing, np.full(n, -1), np.zeros(n), test)


def median_estimates(draws: Draws) -> Floats:
    defined = [draws[name][~np.isnan(draws[name])] for name in QUANTITIES]
    return np.array([np.median(values) if len(values) else np.nan for values in defined])


def limits_around(estimates: Floats, reach: Floats | float) -> Floats:
    """A low and a high limit for each quantity, as far as ``reach`` on the log scale."""
    with np.errstate(over="ignore"):  # limits of 0 and infinity say that nothing is known
        factor = np.exp(reach)
    return np.column_stack(
        [estimates / factor, np.minimum(estimates * factor, [1, np.inf, np.inf])]
    )
