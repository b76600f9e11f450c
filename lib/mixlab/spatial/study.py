"""Scoring a method against simulated truth, and the recorded comparison of all the methods."""

from importlib import resources

import numpy as np
import pandas as pd

from mixlab.spatial.measures import QUANTITIES
from mixlab.spatial.results import Clusters
from mixlab.spatial.simulation import SimulatedPattern


def percent_errors(fit: Clusters, truth: SimulatedPattern) -> pd.Series:
    """The signed relative error of each estimate, and the share of points misclassified, in %.

    A point is misclassified if it is clustered in one of the two and a singleton in the other.

    Examples
    --------
    >>> from mixlab.spatial import dbscan, double_matern
    >>> pattern = double_matern(rng=0)
    >>> float(percent_errors(dbscan(pattern.points, 0.001), pattern)["proportion"])
    -100.0
    """
    in_order = isinstance(fit, Clusters) and isinstance(truth, SimulatedPattern)
    if not in_order or not np.array_equal(fit.points, truth.points):
        raise ValueError("Give a fit first, and then the simulated pattern that it was fitted to.")
    if not truth.proportion:
        raise ValueError(
            "The pattern has no clusters, so there are no relative errors. Look at fit.proportion."
        )
    errors = {name: getattr(fit, name) / getattr(truth, name) - 1 for name in QUANTITIES}
    errors["misclassified"] = np.mean((np.asarray(fit.labels) >= 0) != (truth.labels >= 0))
    return 100 * pd.Series(errors, name=fit.method)


def comparison_study() -> pd.DataFrame:
    """The `percent_errors` of every method on every pattern of the full study.

    ``true_proportion``, ``true_size``, ``true_radius``, ``meta_share`` and ``radius_cv`` are the
    settings of `double_matern`. A NaN error means that the method gave no estimate. The columns
    ``posterior_covers_*`` and ``bootstrap_covers_*`` are 1 where the central 95% of the draws, or
    the fit's ``intervals``, held the truth; only those of GAMMICS come from a bootstrap.
    ``benchmarks/spatial_study.py`` writes the table.

    Examples
    --------
    >>> int(comparison_study().query("radius_cv == 0")["pattern"].nunique())
    144
    """
    with resources.files("mixlab.spatial").joinpath("study.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)
