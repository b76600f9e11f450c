"""Mixtures of multivariate normal distributions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixlab._e_step import e_step
from mixlab._result import Result
from mixlab._validation import Floats, Seed, as_generator, whole_number, within_limit
from mixlab.clustering import _em
from mixlab.clustering._points import as_new_rows, as_observations
from mixlab.distances.scaling import sphering, z_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_COMPONENTS = 100
MAX_COLUMNS = 200
_MOST_DRAWN = 100_000_000


@dataclass(frozen=True, eq=False, repr=False)
class MultivariateMixture(Result):
    """A fitted mixture, with its components in order of the mean of the first column.

    ``covariances`` has shape (k, columns, columns). ``trace`` is the log-likelihood during the
    last stage of the search.
    """

    weights: Floats
    means: pd.DataFrame
    covariances: Floats
    log_likelihood: float
    converged: bool
    trace: Floats
    table: pd.DataFrame

    @property
    def bic(self) -> float:
        """-2 log L + parameters * log n. Lower is better."""
        k, columns = self.means.shape
        parameters = k * (1 + columns + columns * (columns + 1) // 2) - 1
        return float(-2 * self.log_likelihood + parameters * np.log(len(self.table)))

    @property
    def labels(self) -> pd.Series:
        """The most probable component of each fitted row."""
        best = self.posterior(self.table).to_numpy().argmax(axis=1)
        return pd.Series(best, index=self.table.index, name="cluster")

    def posterior(self, table: Any) -> pd.DataFrame:
        """The probability that each row came from each component."""
        posterior, _, rows = self._evaluate(table)
        return pd.DataFrame(posterior.T, index=rows, columns=self.means.index)

    def logpdf(self, table: Any) -> pd.Series:
        """The logarithm of the mixture's density at each row."""
        _, log_density, rows = self._evaluate(table)
        return pd.Series(log_density, index=rows, name="log density")

    def rvs(self, size: int, *, rng: Seed = None) -> pd.DataFrame:
        """Simulate rows: draw a component, then a point from it."""
        rng = as_generator(rng)
        size = whole_number(size, "size")
        within_limit(size * self.means.shape[1], _MOST_DRAWN, "values", "Draw them in batches.")
        components = rng.choice(len(self.weights), size, p=self.weights)
        points = rng.normal(size=(len(components), self.means.shape[1]))
        for component, factor in enumerate(np.linalg.cholesky(self.covariances)):
            points[components == component] = points[components == component] @ factor.T
        return pd.DataFrame(points + self.means.to_numpy()[components], columns=self.means.columns)

    def summary(self) -> pd.DataFrame:
        """The weight and the mean of each component."""
        weights = pd.Series(self.weights, index=self.means.index, name="weight")
        return pd.concat([weights, self.means], axis=1)

    def plot(self, ax: "Axes | None" = None, *, columns: Any = None) -> "Axes":
        """Draw the rows in two ``columns``, with an ellipse round 95% of each component."""
        from mixlab.clustering.plots import plot_mixture

        return plot_mixture(self, ax, columns)

    def _evaluate(self, table: Any) -> tuple[Floats, Floats, pd.Index]:
        values, rows = as_new_rows(table, "table", self.means.columns)
        origin, unit = self.means.to_numpy()[0], np.sqrt(self.covariances[0].diagonal())
        with np.errstate(over="ignore"):
            scores = (values - origin) / unit
        if np.abs(scores).max() > 1e100:
            raise ValueError("table lies over 1e100 sds from the fit. Give it the fitted units.")
        factors = np.linalg.cholesky(self.covariances) / unit[:, None]
        means = (self.means.to_numpy() - origin) / unit
        log_joint = np.empty((len(means), len(scores)))
        for row, mean, factor in zip(log_joint, means, factors, strict=True):
            z = (scores - mean) @ np.linalg.inv(factor).T
            log_volume = np.log((2 * np.pi) ** 0.5 * factor.diagonal()).sum()
            row[:] = -np.einsum("ij,ij->i", z, z) / 2 - log_volume
        posterior, log_density = e_step(log_joint + np.log(self.weights)[:, None], axis=0)
        return posterior, log_density - np.log(unit).sum(), rows

    def _headline(self) -> str:
        return (
            f"Mixture of {len(self.weights)} multivariate normals for {len(self.table):,} rows: "
            f"log-likelihood {self.log_likelihood:,.1f}, BIC {self.bic:,.1f}"
            + ("" if self.converged else " (not converged)")
        )


def fit_multivariate_mixture(
    table: Any, k: int, *, starts: int = 30, rng: Seed = None
) -> MultivariateMixture:
    """Fit the density sum of weight_j * N(mean_j, covariance_j) by EM from many starts.

    Each component has its own full covariance, so the units and origins of the columns do not
    matter. A start that collapses on to a few rows or on to tied values is dropped, and no floor
    bends the others.

    Parameters
    ----------
    table
        One observation in each row, with continuous measurements in the columns.
    k
        The number of components. Compare several by ``.bic``.
    starts
        The most starting partitions to try. Fewer are used if they agree, or if one shows k
        normal groups far apart.
    rng
        A seed or a generator.

    Examples
    --------
    >>> from mixlab import datasets
    >>> fit = fit_multivariate_mixture(datasets.load("faithful"), 2, rng=0)
    >>> fit.weights.round(2).tolist(), round(fit.log_likelihood, 2)
    ([0.36, 0.64], -1130.26)
    """
    from mixlab.clustering._mixture_search import best_mixture

    values, rows, columns = as_observations(table)
    k, starts = whole_number(k, "k"), whole_number(starts, "starts")
    _require_enough_rows(len(rows), len(columns), k)
    standard = z_scores(values)
    to_sphere = sphering(standard)
    _require_spread(standard.sds, to_sphere.shape[1], columns)
    best = best_mixture(standard.scores, to_sphere, k, starts, as_generator(rng))
    if best is None:
        raise ValueError(
            f"In every fit with k = {k}, a component collapsed on to a few rows or on to tied "
            "values. Try a smaller k, and remove outliers and columns with few distinct values. "
            "For presence and absence, use hierarchical on Jaccard distances."
        )
    # At the top, EM's next step gains nothing but clears what single precision or a start left.
    packed = best.ahead if best.converged else best.packed
    weights, means, factors = _em.unpack(packed[np.argsort(packed[:, 1, 0])])
    factors = standard.sds[:, None] * factors
    trace = np.array(best.trace) - len(rows) * np.log(standard.sds).sum()
    components = pd.RangeIndex(k, name="component")
    return MultivariateMixture(
        weights=weights,
        means=pd.DataFrame(standard.means + standard.sds * means, components, columns),
        covariances=factors @ factors.swapaxes(-1, -2),
        log_likelihood=float(trace[-1]),
        converged=best.converged,
        trace=trace,
        table=pd.DataFrame(values, index=rows, columns=columns, copy=True),
    )


def _require_enough_rows(rows: int, columns: int, k: int) -> None:
    fewer = "Keep a few columns or principal components, or use kmeans."
    within_limit(k, MAX_COMPONENTS, "components", "Ask for fewer, or use kmeans.")
    within_limit(columns, MAX_COLUMNS, "columns", fewer)
    if rows < k * (columns + 1):
        raise ValueError(
            f"{k} covariance(s) of {columns} column(s) need at least {k * (columns + 1):,} rows, "
            f"but table has {rows:,}. Lower k. {fewer}"
        )


def _require_spread(sds: Floats, directions: int, columns: pd.Index) -> None:
    if len(constant := columns[sds == 0]):
        raise ValueError(
            f"Column {constant.tolist()[0]!r} is constant, so it has no normal density. Remove it."
        )
    if sds.min() < 1e-130 or sds.max() > 1e150:
        raise ValueError(
            "The variances of table are beyond what a computer can hold. "
            "Change the units, or use standardise(table)."
        )
    if directions < len(columns):
        raise ValueError(
            f"The {len(columns)} columns vary in only {directions} direction(s): some are sums or "
            "multiples of others, as with shares that add up to 1, or one far row dwarfs the "
            "rest. Remove such columns or rows."
        )
