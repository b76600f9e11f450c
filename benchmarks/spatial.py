"""Time mixlab.spatial, and count its false alarms on noise. Accuracy is in spatial_study.py."""

import functools
import itertools
import time
from collections.abc import Callable

import numpy as np
from harness import RACE_HEADER, Timing, peak_megabytes, print_table, race_row, timed
from sklearn.cluster import DBSCAN, HDBSCAN

from mixlab import datasets, spatial

# HDBSCAN passes 0.1 s at about the first of these, and its time grows faster than ours.
NEAR_THE_AIM = (4000, 5000, 7000, 10_000)


def pattern_of(n: int) -> spatial.SimulatedPattern:
    side = np.sqrt(n / 125e-6)
    return spatial.double_matern((0, side, 0, side), meta_share=0.5, rng=n)


def scaling() -> None:
    """One run each, since the largest take a while. Tracing their memory slows them a little."""
    spatial.refine_clusters(pattern_of(300).points, intervals=False, rng=0)  # compiles
    inputs = {f"{n:,}": pattern_of(n).points for n in (1000, 10_000, 100_000)}
    rows = []
    for method in (spatial.gammics, spatial.refine_clusters, spatial.ripley):
        rows.append([method.__name__])
        for name, points in inputs.items():
            job, start = functools.partial(method, points, rng=0), time.process_time()
            if name == "100,000":
                megabytes = peak_megabytes(job)
            else:
                job()
            rows[-1].append(f"{time.process_time() - start:.2f} s")
        rows[-1].append(f"{megabytes:.0f} MB")
    print_table(["call", *inputs, "memory at 100,000"], rows)


def real_data() -> None:
    clathrin, rows = datasets.load("clathrin_localisations"), []
    for method in (spatial.gammics, spatial.refine_clusters):
        start = time.process_time()
        fit = method(clathrin, intervals=False, rng=0)
        estimates = (f"{value:.3g}" for value in fit.summary()["estimate"])
        rows.append([method.__name__, *estimates, f"{time.process_time() - start:.1f} s"])
    print_table(["clathrin, without intervals", "proportion", "size", "radius", "time"], rows)


def races() -> None:
    rows = []
    for n in (1000, 100_000):
        points = pattern_of(n).points
        ours, peer = timed(
            functools.partial(spatial.dbscan, points, 20),
            functools.partial(DBSCAN(eps=20, min_samples=3).fit_predict, points),
        )
        agree = np.mean((ours.answer.labels < 0) == (peer.answer < 0))
        rows.append(race_row(f"dbscan, {n:,}", ours, peer, 2, f"{agree:.0%} of noise calls agree"))
    for method, n in itertools.product((spatial.gammics, spatial.refine_clusters), NEAR_THE_AIM):
        rows.append(against_hdbscan(method, n))
    print_table(RACE_HEADER, rows)


def against_hdbscan(method: Callable[..., spatial.Clusters], n: int) -> list[str]:
    """The mean over ten seeds, since a chain is longer for some than for others."""
    truth = pattern_of(n)
    ours, peer = timed(
        lambda: [method(truth.points, rng=seed).labels for seed in range(10)],
        lambda: HDBSCAN(min_cluster_size=3, copy=True).fit_predict(truth.points),
    )
    wrong = [np.mean((np.array(run.answer) < 0) != (truth.labels < 0)) for run in (ours, peer)]
    job, answers = (
        f"{method.__name__} against HDBSCAN, {len(truth.points):,}",
        "{:.1%} and {:.1%} misclassified",
    )
    return race_row(job, Timing(ours.seconds / 10, None), peer, 2, answers.format(*wrong))


def false_alarms(patterns: int = 100) -> None:
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    square, disc = (0, 2000, 0, 2000), 1100 * np.column_stack([np.cos(angles), np.sin(angles)])
    cases = {
        "square, window given": (square, square, lambda points: points),
        "round cell, no window": (disc, None, lambda points: points),
        "round cell, rounded to 20 nm": (disc, None, lambda points: np.round(points / 20) * 20),
        "round cell, a fifth of rows repeated": (disc, None, lambda p: np.vstack([p, p[:100]])),
    }
    rng, rows = np.random.default_rng(2027), []
    for name, (cell, window, record) in cases.items():
        noise = (record(spatial.uniform_points(500, cell, rng=rng)) for _ in range(patterns))
        verdicts = [spatial.clustering_test(x, window=window, rng=rng).verdict for x in noise]
        rows.append([name, f"{verdicts.count('unclustered')} of {patterns}"])
    print_table(["500 random points", "called unclustered"], rows)


if __name__ == "__main__":
    races()
    false_alarms()
    scaling()
    real_data()
