"""Checks for lesson 13, GAMMICS."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit, gamma

from mixlab import datasets, spatial
from mixlab._validation import Floats, Integers
from mixlab.spatial.two_gammas import log_odds_terms
from mixlab.workbook.checking import Lesson, expect_calls, expect_choice, expect_value

lesson = Lesson()


def _squares(points: Floats, k: int) -> Floats:
    return np.sort(cdist(points, points, "sqeuclidean"), axis=1)[:, k]


@lesson.exercise(
    from_scratch=True,
    hints=[
        "`cdist(points, points)` has one row of distances for each point.",
        "Sort each row. What stands in its first column?",
        "Take column `k` of `np.sort(..., axis=1)`, and square it.",
    ],
)
def squared_distances(squared_distances: Callable[..., Any]) -> None:
    scattered = np.random.default_rng(1).uniform(0, 50, (30, 2))
    expect_calls(
        squared_distances,
        _squares,
        [(np.array([[0.0, 0], [1, 0], [1, 2], [5, 5]]), 2), (scattered, 1), (scattered, 5)],
        {
            "These are the distances. Square them.": lambda *given: np.sqrt(_squares(*given)),
            "Each point is counted as its own nearest neighbour. Go one further.": (
                lambda points, k: _squares(points, k - 1)
            ),
            "You always take the second neighbour. Use `k`.": lambda points, _: _squares(points, 2),
        },
    )


@lesson.exercise(
    hints=[
        "First get the gamma's rate from its mean and its shape.",
        "The mean is shape / rate, and the rate is π times the intensity.",
        "That intensity is per nm². A µm² holds a million times as many points.",
    ]
)
def read_a_rate(points_per_square_micrometre: Any) -> None:
    right = 2 / 8000 / np.pi * 1e6
    expect_value(
        "`points_per_square_micrometre`",
        points_per_square_micrometre,
        right,
        {
            "That would be right for the first neighbour. The mean is **2** over the rate.": (
                right / 2
            ),
            "That is the rate. Divide it by π to get the intensity.": right * np.pi,
            "That is per nm². Convert it to points per µm².": right / 1e6,
        },
        rtol=0.01,
    )


def _probability(y: Floats, w: float, shapes: Floats, rates: Floats) -> Floats:
    constant, per_log, per_unit = log_odds_terms(w, shapes[0], rates[0], shapes[1], rates[1])
    return expit(constant + per_log * np.log(y) + per_unit * y)


def _shifted(y: Floats, w: float, shapes: Floats, rates: Floats) -> Floats:
    """What comes of passing the scale where SciPy expects a shift."""
    beyond = np.maximum(y[:, None] - 1 / rates, 0)
    joint = np.array([w, 1 - w]) * beyond ** (shapes - 1) * np.exp(-beyond) / gamma(shapes)
    with np.errstate(invalid="ignore"):  # Both densities are 0 below both shifts.
        return joint[:, 0] / joint.sum(axis=1)


@lesson.exercise(
    from_scratch=True,
    hints=[
        "Multiply each component's density by its weight. The answer is component 0's share "
        "of their sum.",
        "SciPy's gamma takes a scale, which is one over the rate.",
        "Component 0's product is `w * stats.gamma.pdf(y, shapes[0], scale=1 / rates[0])`.",
    ],
)
def clustered_probability(clustered_probability: Callable[..., Any]) -> None:
    expect_calls(
        clustered_probability,
        _probability,
        [
            (np.array([0.2, 1.0]), 0.3, np.array([2.5, 1.5]), np.array([6.0, 0.8])),
            (np.geomspace(0.05, 9, 12), 0.8, np.array([1.7, 3.0]), np.array([3.0, 0.5])),
        ],
        {
            "The rates are used as scales. The scale is **one over** the rate.": (
                lambda y, w, shapes, rates: _probability(y, w, shapes, 1 / rates)
            ),
            "SciPy reads a third argument without a name as a shift. Write `scale=`.": _shifted,
            "The weights are missing. Multiply the densities by `w` and `1 - w`.": (
                lambda y, _, *gammas: _probability(y, 0.5, *gammas)
            ),
            "That is the probability of being a singleton.": lambda *given: (
                1 - _probability(*given)
            ),
            "Both shapes are still 2. Use `shapes`.": (
                lambda y, w, _, rates: _probability(y, w, np.full(2, 2.0), rates)
            ),
        },
    )


def _squared_cutoff(w: float, b0: float, b1: float) -> float:
    return float(np.log(w * b0**2 / ((1 - w) * b1**2)) / (b0 - b1))


def _cutoff(w: float, b0: float, b1: float) -> float:
    return float(np.sqrt(spatial.gamma_crossing([2, 2], [b0, b1], weight=w)))


@lesson.exercise(
    from_scratch=True,
    hints=[
        "Cancel y, and take the logarithm of both sides.",
        "Collect the terms: (b0 - b1) y = log(w / (1 - w)) + 2 log(b0 / b1).",
        "y is a squared distance. Return its root if it is positive, and `np.nan` if not.",
    ],
)
def weighted_cutoff(weighted_cutoff: Callable[..., Any]) -> None:
    expect_calls(
        weighted_cutoff,
        _cutoff,
        [(0.2, 10, 1), (0.7, 0.02, 0.0003), (0.05, 3, 1)],
        {
            "That is the squared distance. Take its root.": lambda *given: _cutoff(*given) ** 2,
            "That is the squared distance, which is negative if the densities do not cross. "
            "Return its root if it is positive, and `np.nan` if not.": _squared_cutoff,
            "A negative y means that the densities do not cross. Return `np.nan` for it, and do "
            "not drop the sign.": lambda *given: np.sqrt(abs(_squared_cutoff(*given))),
            "That is the unweighted cutoff. Keep `w` and `1 - w` in the equation.": (
                lambda _, b0, b1: _cutoff(0.5, b0, b1)
            ),
            "The weights are swapped. `w` goes with the first density, so a small `w` shortens "
            "the cutoff.": lambda w, b0, b1: _cutoff(1 - w, b0, b1),
            "When the densities do not cross, return `np.nan`, not 0.": (
                lambda *given: np.nan_to_num(_cutoff(*given))
            ),
        },
    )


def _three(
    points: Floats, labels: Integers, *, factor: Callable[[Any], Any] = lambda sizes: 1
) -> tuple[float, float, float]:
    """``factor`` spoils each cluster's radius, given its size."""
    table = spatial.cluster_table(points, labels)
    radii = table["radius"] * factor(table["size"])
    return float(np.mean(labels >= 0)), table["size"].mean(), radii.mean()


@lesson.exercise(
    from_scratch=True,
    hints=[
        "`np.unique(labels[labels >= 0])` lists the clusters, and `points[labels == j]` is one.",
        "`pdist(cluster)` holds the distance of each pair of different points.",
        "Collect a size and a radius for each cluster, and average each list. The proportion is "
        "`np.mean(labels >= 0)`.",
    ],
)
def three_numbers(three_numbers: Callable[..., Any]) -> None:
    points = np.random.default_rng(2).uniform(0, 40, (30, 2))
    expect_calls(
        three_numbers,
        _three,
        [
            (points[:9].round(), np.array([0, 0, 0, -1, 1, 1, 1, 1, -1])),
            (points, np.tile([4, -1, 9, 4, 0, -1, 4, 9, -1, 4], 3)),
        ],
        {
            "The singletons are treated as one more cluster. Leave out the label -1.": (
                lambda points, labels: (np.mean(labels >= 0), *_three(points, labels + 1)[1:])
            ),
            "The factor 45π/128 is missing from the radius.": (
                lambda *given: _three(*given, factor=lambda _: 128 / (45 * np.pi))
            ),
            "The mean distance includes each point's zero distance to itself. Use `pdist`.": (
                lambda *given: _three(*given, factor=lambda sizes: 1 - 1 / sizes)
            ),
            "Large clusters count for more in your mean radius. Each should count once.": (
                lambda *given: _three(*given, factor=lambda sizes: sizes / sizes.mean())
            ),
        },
    )


@lesson.exercise(
    hints=[
        "What differs from one draw to the next, and what is the same in all of them?",
        "If two clusters touch, does any draw tell them apart?",
    ]
)
def narrow_interval(remedy: Any) -> None:
    expect_choice(
        remedy,
        "d",
        {
            "a": "Longer chains locate the same interval more exactly. They do not widen it.",
            "b": "More data shrink the interval, and leave the bias of the linking as it was.",
            "c": "An interval that is meant to hold the truth can always be tried on data whose "
            "truth is known.",
        },
    )


@functools.cache
def _ratios() -> dict[str, float]:
    square = datasets.load("clathrin_localisations").query(
        "16300 < x < 17300 and 15000 < y < 16000"
    )
    whole, half = (
        spatial.gammics(points, guard=False, intervals=False, rng=0)
        for points in (square, square[::2])
    )
    return {name: getattr(half, name) / getattr(whole, name) for name in ("cutoff", "mean_radius")}


@lesson.exercise(
    hints=[
        "`spatial.gammics(square, rng=0)` takes the whole table, and picks out x and y.",
        "A fit has `.cutoff` and `.mean_radius`, as well as `.summary()` and `.plot()`.",
    ],
    model_answer="A model answer: halving the intensity stretches all neighbour distances by √2, "
    "and the cutoff grows by a little more. But the radius grows with it, from 16 to 25 nm, "
    "where it should have stayed put, and the size falls only from 34 to 28. These blobs have no "
    "edge, so a longer cutoff takes in more fringe and joins neighbours. Only the proportion, "
    "0.80 and 0.85, is steady enough to compare between cells of different intensity.",
)
def half_the_data(cutoff_ratio: Any, radius_ratio: Any) -> None:
    for name, answer, right in (
        ("`cutoff_ratio`", cutoff_ratio, _ratios()["cutoff"]),
        ("`radius_ratio`", radius_ratio, _ratios()["mean_radius"]),
    ):
        mistakes = {
            f"{name} is upside down. The value for `half` goes on top.": 1 / right,
            f"{name} is 1. Was the same table fitted twice?": 1.0,
        }
        # The tolerance allows for other seeds.
        expect_value(name, answer, right, mistakes, rtol=0.08)
