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
        ``low`` and ``high`` from the bootstrap, if it was run. Unlike the spread of ``draws``,
        they allow for the method's bias. They have no nominal level.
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
        """The estimates, with their bootstrap intervals."""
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


def sampled_fields(
    pattern: Pattern,
    draws: pd.DataFrame,
    labels: Integers,
    probabilities: Floats,
    test: ClusteringTest | None = None,
    intervals: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """The fields of `SampledClusters`, back in the caller's unit and order of rows."""
    radii = draws["mean_radius"].dropna()
    if len(radii) and pattern.resolution > 0.75 * pattern.unit * radii.median():
        raise ValueError(
            f"The coordinates are rounded to steps of {pattern.resolution:.3g}, which is too "
            "coarse to measure clusters this small. Export them with more digits, or pass "
            "resolution=0 if they are exact."
        )
    draws = draws.assign(
        mean_radius=pattern.radius_in_callers_unit(draws["mean_radius"].to_numpy())
    )
    if intervals is not None:
        intervals = intervals.copy()
        limits = intervals.loc["mean_radius"].to_numpy()
        intervals.loc["mean_radius"] = pattern.radius_in_callers_unit(limits)
    medians = [0.0, np.nan, np.nan] if draws.empty else median_estimates(draws).tolist()
    return dict(zip(QUANTITIES, medians, strict=True)) | {
        "points": pattern.coordinates,
        "labels": pattern.by_row(labels, "cluster"),
        "draws": draws,
        "probabilities": pattern.by_row(probabilities, "probability"),
        "intervals": intervals,
        "test": test,
        "merged": len(pattern.rows) - len(pattern.points),
        "resolution": pattern.resolution,
    }


def unclustered_fields(pattern: Pattern, test: ClusteringTest) -> dict[str, Any]:
    n, nothing = len(pattern.points), pd.DataFrame(columns=QUANTITIES, dtype=float)
    return sampled_fields(pattern, nothing, np.full(n, -1), np.zeros(n), test)


def median_estimates(draws: pd.DataFrame) -> Floats:
    defined = [values[~np.isnan(values)] for values in draws[QUANTITIES].to_numpy().T]
    return np.array([np.median(values) if len(values) else np.nan for values in defined])


def by_chain(draws: pd.DataFrame, chains: int) -> pd.DataFrame:
    """Label draws that are stacked one chain after another."""
    levels = [range(chains), range(len(draws) // chains)]
    return draws.set_axis(pd.MultiIndex.from_product(levels, names=["chain", "draw"]))
