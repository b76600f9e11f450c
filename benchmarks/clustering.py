"""Clustering beside scikit-learn, SciPy and, where Rscript is on the path, mclust.

Name the parts to run: seeds, kmeans, mixtures, others (the default four), or large.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from harness import RACE_HEADER, Timing, print_table, race_row, timed
from sklearn.metrics import silhouette_score

from mixlab import datasets
from mixlab.clustering import fit_multivariate_mixture, hierarchical, kmeans, silhouette
from mixlab.distances import distance_matrix, standardise

SEEDS = range(3)


def groups(rows: int, columns: int, k: int, spread: float) -> np.ndarray:
    """Normal groups of unequal size and width, whose centres have the given standard deviation."""
    rng = np.random.default_rng([rows, columns, k])
    labels = rng.choice(k, rows, p=rng.dirichlet(np.full(k, 4)))
    noise = rng.normal(size=(rows, columns)) * rng.uniform(0.6, 1.4, (k, columns))[labels]
    return rng.normal(0, spread, (k, columns))[labels] + noise


def cells() -> np.ndarray:
    return datasets.load("gvhd").query("sample == 'positive'").iloc[:, 1:].to_numpy(float)


def per_seed(timing: Timing) -> Timing:
    return Timing(timing.seconds / len(SEEDS), np.mean(timing.answer))


def seeds() -> None:
    path = Path(__file__).parents[1] / "tests" / "cases" / "usarrests.csv"
    table = standardise(pd.read_csv(path, index_col=0)).to_numpy()
    rows = []
    for k, best in {3: 78.3233, 4: 56.4032, 5: 48.9443, 6: 42.8331}.items():
        ours = sum(kmeans(table, k, rng=seed).within_ss <= best for seed in range(500))
        peer = sum(peers.kmeans_within_ss(table, k, seed) <= best for seed in range(100))
        rows.append((k, f"{ours} of 500", f"{peer} of 100"))
    print_table(("k", "mixlab", "KMeans(n_init=10)"), rows)
    rows = []
    for k in (4, 5, 7):
        found = [fit_multivariate_mixture(cells(), k, rng=s).log_likelihood for s in range(20)]
        behind = max(found) - np.array(found)
        rows.append((k, f"{np.sum(behind < 0.1)} of 20", f"{behind.max():.0f}"))
    print_table(("components", "seeds at the best maximum", "worst shortfall in log L"), rows)


def race_kmeans(name: str, table: np.ndarray, k: int, repeats: int = 2) -> list[str]:
    ours, peer = map(per_seed, timed(
        lambda: [kmeans(table, k, rng=seed).within_ss for seed in SEEDS],
        lambda: [peers.kmeans_within_ss(table, k, seed) for seed in SEEDS],
        repeats=repeats,
    ))  # fmt: skip
    job = f"{name}, {len(table):,} x {table.shape[1]}, k = {k}"
    return race_row(job, ours, peer, 2, f"sum of squares {ours.answer / peer.answer - 1:+.3%}")


def kmeans_races() -> None:
    print_table(RACE_HEADER, [
        race_kmeans("separate groups", groups(10_000, 2, 4, 12), 4),
        race_kmeans("separate groups", groups(10_000, 10, 8, 4), 8),
        race_kmeans("overlapping groups", groups(10_000, 2, 5, 2), 5),
        race_kmeans("overlapping groups", groups(10_000, 50, 10, 0.5), 10),
        race_kmeans("many groups", groups(10_000, 5, 30, 5), 30),
        race_kmeans("no groups", groups(10_000, 10, 1, 0), 8),
        race_kmeans("no groups", groups(10_000, 2, 1, 0), 12),
        race_kmeans("GvHD cells", cells(), 5),
        race_kmeans("overlapping groups", groups(1_000, 5, 4, 2), 4),
    ])  # fmt: skip


def mclust(table: np.ndarray, k: int) -> Timing:
    runs = [peers.mclust(table, k, seed + 1) for seed in SEEDS]
    return per_seed(Timing(sum(run.seconds for run in runs), [run.answer for run in runs]))


def race_mixture(name: str, table: np.ndarray, k: int) -> list[list[str]]:
    def scikit_learn(**options: float) -> list[float]:
        return [peers.gaussian_mixture(table, k, seed, max_iter=5_000, **options) for seed in SEEDS]

    ours, tight, default = map(per_seed, timed(
        lambda: [fit_multivariate_mixture(table, k, rng=seed).log_likelihood for seed in SEEDS],
        lambda: scikit_learn(tol=1e-6),
        scikit_learn,
        repeats=1,
    ))  # fmt: skip
    rivals = {"scikit-learn, tol=1e-6": tight, "scikit-learn, defaults": default}
    if shutil.which("Rscript"):
        rivals["mclust"] = mclust(table, k)
    job = f"{name}, {len(table):,} x {table.shape[1]}, k = {k}"
    return [
        race_row(f"{job}: {peer}", ours, timing, 2, f"log L {ours.answer - timing.answer:+,.2f}")
        for peer, timing in rivals.items()
    ]


def mixtures() -> None:
    rows = race_mixture("Old Faithful", datasets.load("faithful").to_numpy(), 2)
    rows += race_mixture("GvHD cells", cells(), 5)
    rows += race_mixture("overlapping groups", groups(10_000, 3, 4, 1.5), 4)
    rows += race_mixture("separate groups", groups(10_000, 10, 6, 3), 6)
    print_table(RACE_HEADER, rows)


def others() -> None:
    table = cells()
    labels = kmeans(table, 5, rng=0).labels
    ours, peer = timed(
        lambda: silhouette(table, labels).mean, lambda: silhouette_score(table, labels), repeats=1
    )
    same = "equal" if np.isclose(ours.answer, peer.answer) else "different"
    rows = [race_row("silhouette, 9,083 cells", ours, peer, 2, same)]
    distances = distance_matrix(table[:4_000], "euclidean").to_numpy()
    ours, peer = timed(
        lambda: hierarchical(distances).heights,
        lambda: peers.scipy_heights(distances),
    )
    same = "equal" if np.allclose(ours.answer, peer.answer) else "different"
    print_table(RACE_HEADER, [*rows, race_row("tree, 4,000 cells", ours, peer, 2, same)])


def large() -> None:
    rows = [race_kmeans("overlapping groups", groups(100_000, 5, 6, 2), 6, repeats=1)]
    rows += race_mixture("overlapping groups", groups(100_000, 4, 5, 2), 5)
    rows += race_mixture("heavily overlapping groups", groups(100_000, 2, 5, 2), 5)
    rows += race_mixture("separate groups", groups(50_000, 20, 5, 2), 5)
    rows += race_mixture("separate groups", groups(20_000, 60, 3, 1), 3)
    rows += race_mixture("overlapping groups", groups(20_000, 60, 3, 0.4), 3)
    rows += race_mixture("four groups", groups(20_000, 30, 4, 1), 5)
    print_table(RACE_HEADER, rows)


if __name__ == "__main__":
    parts = {"seeds": seeds, "kmeans": kmeans_races, "mixtures": mixtures, "others": others}
    for part in sys.argv[1:] or parts:
        (parts | {"large": large})[part]()
