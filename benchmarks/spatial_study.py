"""Score every method of mixlab.spatial on simulated patterns, and write the table for lesson 13.

Takes about two minutes. With --report, only prints the tables of the study on file.
With --large, only tries the intervals on large patterns.
"""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table
from scipy.spatial import KDTree
from tqdm import tqdm

from mixlab import spatial
from mixlab.spatial.measures import QUANTITIES

SEED = 90_417  # No default was tuned on these patterns.
WINDOW = (0, 3000, 0, 3000)
GRID = list(itertools.product([0.2, 0.4, 0.6, 0.8], [5, 10, 15], [10, 20, 30], [0, 0.5]))
SETTINGS = [(*cell, 0) for cell in 2 * GRID] + [(*cell, 0.5) for cell in GRID if cell[1] != 10]
VARIANTS = {
    "GAMMICS, no splitting": {"split": False},
    "GAMMICS, weighted cutoff": {"cutoff": "weighted"},
    "GAMMICS, half the diameter": {"radius": "diameter"},
    "GAMMICS, fixed shapes": {"shapes": "fixed"},
}
ERRORS = [*QUANTITIES, "misclassified"]
TARGETS = {"GAMMICS": [4, 5, 6, 3], "Partition model": [1.5, 2, 3, 2]}


def simulate(window: tuple, setting: tuple, rng: np.random.Generator) -> spatial.SimulatedPattern:
    names = "proportion", "mean_size", "radius", "meta_share", "radius_cv"
    return spatial.double_matern(window, **dict(zip(names, setting, strict=True)), rng=rng)


def best_dbscan(truth: spatial.SimulatedPattern, choices: range) -> tuple[float, int]:
    """The eps and min_points that misclassify the fewest points."""
    distances, neighbours = KDTree(truth.points).query(truth.points, k=max(choices))
    candidates = []
    for least in choices:
        # A point is clustered from the eps at which a neighbour is both core and within reach.
        from_eps = np.maximum(distances, distances[neighbours, least - 1]).min(axis=1)
        for eps in np.geomspace(2, 150, 60):
            candidates.append((np.mean((from_eps <= eps) != (truth.labels >= 0)), eps, least))
    return min(candidates)[1:]


def fits(
    truth: spatial.SimulatedPattern, everything: bool, rng: np.random.Generator
) -> Iterator[tuple[str, spatial.Clusters]]:
    points, options = truth.points, {"window": WINDOW, "rng": rng}
    eps = best_dbscan(truth, range(3, 4))[0]
    other_eps, least = best_dbscan(truth, range(3, 7))
    yield "GAMMICS", spatial.gammics(points, **options)
    yield "Partition model", spatial.refine_clusters(points, **options)
    yield "DBSCAN, best eps", spatial.dbscan(points, eps)
    yield "DBSCAN, best eps and min_points", spatial.dbscan(points, other_eps, min_points=least)
    yield "DBSCAN, eps doubled", spatial.dbscan(points, 2 * eps)
    if everything:
        for name, variant in VARIANTS.items():
            yield name, spatial.gammics(points, guard=False, intervals=False, **variant, **options)
        yield "Dirichlet process", spatial.dirichlet_process_clusters(points, **options)
        yield "Bayesian DBSCAN", spatial.bayesian_dbscan(points, **options)


def coverage(fit: spatial.Clusters, truth: spatial.SimulatedPattern, method: str) -> dict:
    if method not in TARGETS:
        return {}
    columns = {}
    for name in QUANTITIES:
        limits = {
            "posterior": fit.draws[name].quantile([0.025, 0.975]),
            "bootstrap": (np.nan, np.nan) if fit.intervals is None else fit.intervals.loc[name],
        }
        for kind, (low, high) in limits.items():
            columns[f"{kind}_covers_{name}"] = int(low <= getattr(truth, name) <= high)
    return columns


def run() -> pd.DataFrame:
    rows = []
    for number, (p, size, radius, meta_share, cv) in enumerate(tqdm(SETTINGS)):
        rng = np.random.default_rng([SEED, number])
        truth = simulate(WINDOW, (p, size, radius, meta_share, cv), rng)
        setting = {
            "pattern": number,
            "true_proportion": p,
            "true_size": size,
            "true_radius": radius,
            "meta_share": meta_share,
            "radius_cv": cv,
        }
        for method, fit in fits(truth, not cv, rng):
            errors = spatial.percent_errors(fit, truth).to_dict()
            rows.append(setting | {"method": method} | errors | coverage(fit, truth, method))
        peak = spatial.ripley(truth.points, np.arange(1, 201), window=WINDOW).radius
        error = 100 * (peak / truth.mean_radius - 1)
        rows.append(setting | {"method": "H function", "mean_radius": error})
    return pd.DataFrame(rows)


def report(study: pd.DataFrame) -> None:
    for cv, part in study.groupby("radius_cv"):
        print(
            f"{part['pattern'].nunique()} patterns, radius_cv {cv}: median absolute errors in %\n"
        )
        # No estimate counts as the worst error.
        medians = part[ERRORS].abs().fillna(np.inf).groupby(part["method"], sort=False).median()
        rows = []
        for method, errors in medians.iterrows():
            cells = [f"{error:.1f}" if error < np.inf else "" for error in errors]
            target = " / ".join(map(str, TARGETS[method])) if method in TARGETS and not cv else ""
            missed = " **missed**" if target and (errors > TARGETS[method]).any() else ""
            rows.append([method, *cells, target + missed])
        print_table(["method", *ERRORS, "target"], rows)
        covered = part.groupby("method").mean()
        rows = [
            [
                method,
                "`.intervals`" if kind == "bootstrap" else kind,
                *(f"{covered.loc[method, f'{kind}_covers_{q}']:.0%}" for q in QUANTITIES),
            ]
            for method, kind in itertools.product(TARGETS, ["posterior", "bootstrap"])
        ]
        print_table(["coverage", "interval", *QUANTITIES], rows)


def large_patterns() -> None:
    """The coverage of the intervals on large patterns, of about 12,500 points."""
    window, rng, rows = (0, 10_000, 0, 10_000), np.random.default_rng(61_203), []
    for radii, cv in (("equal", 0), ("unequal", 0.5)):
        held = {spatial.gammics: [], spatial.refine_clusters: []}
        for cell in GRID:
            truth = simulate(window, (*cell, cv), rng)
            for method, record in held.items():
                limits = method(truth.points, window=window, rng=rng).intervals
                record.append(truth.summary()["truth"].between(limits["low"], limits["high"]))
        for method, record in held.items():
            rows.append([method.__name__, radii, *(f"{x:.0%}" for x in np.mean(record, axis=0))])
    print_table(["12,500 points", "radii", *QUANTITIES], rows)


if __name__ == "__main__":
    if "--large" in sys.argv:
        large_patterns()
        sys.exit()
    if "--report" not in sys.argv:
        path = Path(spatial.__file__).with_name("study.csv")
        run().round(2).to_csv(path, index=False, float_format="%g", lineterminator="\n")
    report(spatial.comparison_study())
