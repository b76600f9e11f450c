"""The search for the best k-means partition: many starts on a sample, the best on all rows."""

from dataclasses import dataclass

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.clustering import _transfers

_MAX_SWEEPS = 1_000
# A descent that only has to rank a start stops when a sweep gains less than this share.
_ROUGH = 1e-3
_SAMPLE_GROWTH = 12


@dataclass(frozen=True)
class Descent:
    """The last labels, and the centres and sum of squares at the start and after each sweep."""

    labels: Integers
    path: list[tuple[Floats, float]]
    converged: bool

    @property
    def centres(self) -> Floats:
        return self.path[-1][0]

    @property
    def within_ss(self) -> float:
        return self.path[-1][1]


def best_partition(points: Floats, k: int, rng: np.random.Generator, starts: int | None) -> Descent:
    """Try many starts, move centres of the best to better places, and polish the finalists."""
    ones = np.ones(len(points))
    seeds = distinct_seeds(points, k, rng)
    if k in (1, len(points)):
        return descend(points, ones, points[seeds], 0)
    size = max(600, 40 * k, min(20 * points.shape[1], 2_000))
    chances = sampling_chances(points, seeds) if len(points) > 2 * size else ones
    rows, weights = weighted_sample(chances, size, rng)
    sample = points[rows]
    if starts is None:
        # Small tables have the most rugged landscapes, and the cheapest descents.
        starts = int(np.clip(1_000_000 / (len(points) * k * (points.shape[1] + 8)), 10, 250))
    tolerance = 0 if len(sample) <= 200 else _ROUGH
    # The first descent may have to compile, which would spoil a progress bar's forecast.
    tried = [descend(sample, weights, points[seeds], tolerance)]
    for _ in progress(range(starts - 1), "k-means starts"):
        start = sample[_transfers.spread_out(sample, weights, rng.random(k))]
        tried.append(descend(sample, weights, start, tolerance))
    tried += relocations(sample, weights, min(tried, key=cost), max(8, starts // 4), tolerance, rng)
    finalists = _leaders(tried, 6, 0.08)
    while len(rows) < len(points):
        size *= _SAMPLE_GROWTH
        rows, weights = weighted_sample(chances, size, rng)
        sample = points[rows]
        polished = [
            descend(sample, weights, each.centres, _ROUGH / 5)
            for each in progress(finalists, "k-means")
        ]
        finalists = _leaders(polished, 3, 0.01)
    best = finalists[0]
    last = descend(points, ones, best.centres, 0)
    return Descent(last.labels, best.path + last.path[1:], last.converged)


def distinct_seeds(points: Floats, k: int, rng: np.random.Generator) -> Integers:
    """The positions of k well-spread rows, no two of them equal."""
    seeds = _transfers.spread_out(points, np.ones(len(points)), rng.random(min(k, len(points))))
    if len(seeds) < k:
        raise ValueError(
            f"k is {k:,}, but table has only {len(seeds):,} row(s) that can be told apart. "
            "Ask for fewer clusters."
        )
    return seeds


def descend(points: Floats, weights: Floats, centres: Floats, tolerance: float) -> Descent:
    """Give each point to its nearest centre, then transfer points while that helps."""
    labels, squared, _ = _transfers.nearest(points, centres)
    path = [(centres, float(weights @ squared))]
    centres, sizes, within_ss = _transfers.means(points, weights, labels, len(centres))
    for _ in range(_MAX_SWEEPS):
        if moved := _transfers.sweep(points, weights, labels, centres, sizes):
            centres, sizes, within_ss = _transfers.means(points, weights, labels, len(centres))
        gain = path[-1][1] - within_ss
        path.append((centres, within_ss))
        if not moved or gain <= tolerance * within_ss:
            return Descent(labels, path, True)
    return Descent(labels, path, False)


def relocations(
    points: Floats,
    weights: Floats,
    best: Descent,
    patience: int,
    tolerance: float,
    rng: np.random.Generator,
) -> list[Descent]:
    """Move a little-needed centre to a badly served point, until that keeps failing.

    This mends two centres in one group and one across two, which restarts rarely avoid at large k.
    """
    tried: list[Descent] = []
    failures, k = 0, len(best.centres)
    while failures < patience and best.within_ss > 0:
        if failures == 0:
            labels, first, second = _transfers.nearest(points, best.centres)
            need = np.bincount(labels, weights * (second - first), k)
            burden = np.bincount(labels, weights * first, k)
        # The obvious move first, and more random ones as the failures mount.
        noise = np.exp(rng.normal(size=(2, k)) * min(failures, 4) / 4)
        crowded = int(np.argmax(burden * noise[0]))
        chances = np.cumsum(weights * first * (labels == crowded))
        row = np.searchsorted(chances, rng.random() * chances[-1])
        centres = best.centres.copy()
        centres[np.argmin(need * noise[1])] = points[row]
        tried.append(descend(points, weights, centres, tolerance))
        gain = 1 - tried[-1].within_ss / best.within_ss
        best, failures = (tried[-1], 0) if gain > tolerance + 1e-9 else (best, failures + 1)
    return tried


def cost(descent: Descent) -> float:
    return descent.within_ss


def _leaders(tried: list[Descent], most: int, slack: float) -> list[Descent]:
    """The best descents that end in clearly different partitions."""
    leaders: list[Descent] = []
    for each in sorted(tried, key=cost)[: 5 * most]:
        if len(leaders) == most or (leaders and cost(each) > (1 + slack) * cost(leaders[0])):
            break
        if all(_differ(each, leader) for leader in leaders):
            leaders.append(each)
    return leaders


def _differ(one: Descent, other: Descent) -> bool:
    partner = _transfers.nearest(one.centres, other.centres)[0]
    same = np.count_nonzero(partner[one.labels] == other.labels) / len(one.labels)
    return bool(same < 0.95) or len(set(partner.tolist())) < len(partner)


def sampling_chances(points: Floats, seeds: Integers) -> Floats:
    """Each row's share of a sample that cannot overlook a few far rows.

    A row counts for more if it is far from every seed, or if few rows share its seed.
    """
    labels, squared, _ = _transfers.nearest(points, points[seeds])
    rarity = 1 / (len(seeds) * np.bincount(labels)[labels])
    chances = (2 / len(points) + rarity + squared / (squared.sum() or 1)) / 4
    chances[seeds] = 1
    return chances


def weighted_sample(
    chances: Floats, size: int, rng: np.random.Generator
) -> tuple[Integers, Floats]:
    """About ``size`` rows, and how many each stands for. All rows, if they are not many more."""
    if len(chances) <= 2 * size:
        return np.arange(len(chances)), np.ones(len(chances))
    included = np.minimum(1, size * chances)
    rows = np.flatnonzero(rng.random(len(chances)) < included)
    return rows, 1 / included[rows]
