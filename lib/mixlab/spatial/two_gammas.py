"""The mixture of two gammas at the heart of GAMMICS: its sampler, and where its densities cross."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mixlab._validation import Floats, as_vector, number

# A state of the sampler, in this order. The first gamma is the clustered points'.
PARAMETERS = ["weight", "shape_clustered", "rate_clustered", "shape_singleton", "rate_singleton"]
POISSON_SHAPE = 2.0
# Theory gives a shape of 2. A looser prior lets the singletons' gamma swallow clustered points.
LOG_SHAPE_SD = 0.1
RATE_PRIOR_SHAPE, RATE_PRIOR_RATE = 0.5, 0.01
_PRIOR_SIZE = 2000
_BIN_WIDTH = 0.1
_HALVINGS = 28
_KNOTS = 600


def sample_two_gammas(
    y: Floats, start: Floats, iterations: int, fixed_shapes: bool, rng: np.random.Generator
) -> Floats:
    """Draw from the posterior of y ~ w Gamma(a0, b0) + (1 - w) Gamma(a1, b1), one state a row.

    The priors are w ~ Uniform(0, 1), log a ~ N(log 2, 0.1^2) and b ~ Gamma(0.5, rate 0.01).
    Above 2,000 values the prior on the shapes narrows, so that it keeps its share of the say:
    an uneven background bends a shape however many points there are.
    """
    from mixlab.spatial._gamma_sweeps import sweep

    counts, bins = _bin(y)
    log_shape_sd = 0 if fixed_shapes else LOG_SHAPE_SD * min(1, math.sqrt(_PRIOR_SIZE / len(y)))
    states = np.empty((iterations, len(PARAMETERS)))
    sweep(counts, bins, np.array(start), float(log_shape_sd), states, rng)
    return states


def starting_state(y: Floats, weight: float) -> Floats:
    """Call the smallest values clustered, and give both gammas the shape of random points."""
    low, high = np.split(np.sort(y), [round(weight * len(y))])
    rates = POISSON_SHAPE / low.mean(), POISSON_SHAPE / high.mean()
    return np.array([weight, POISSON_SHAPE, rates[0], POISSON_SHAPE, rates[1]])


def log_odds_terms(w: float, a0: float, b0: float, a1: float, b1: float) -> tuple[float, ...]:
    """The log odds of being clustered are linear in (1, log y, y). These are the coefficients."""
    constant = a0 * math.log(b0) - math.lgamma(a0) - a1 * math.log(b1) + math.lgamma(a1)
    return constant + math.log(w) - math.log1p(-w), a0 - a1, b1 - b0


def clustered_probability(y: Floats, states: Floats) -> Floats:
    """The chance that each value belongs to the first gamma, averaged over the states.

    It is a smooth curve in log y, so it is worked out on a fine grid and interpolated.
    """
    logs = np.log(y)
    grid = np.linspace(logs.min(), logs.max(), _KNOTS)
    terms = np.array([log_odds_terms(*state) for state in states.tolist()])
    # Several times as fast as SciPy's expit. Odds that overflow give a chance of 0, as they should.
    with np.errstate(over="ignore"):
        chances = 1 / (1 + np.exp(-terms @ [np.ones(_KNOTS), grid, np.exp(grid)]))
    return np.interp(logs, grid, chances.mean(axis=0))


def gamma_crossing(shapes: Any, rates: Any, *, weight: float = 0.5) -> float:
    """The value at which the first of two gamma densities falls below the second.

    Their log ratio is C + (a0 - a1) log y - (b0 - b1) y. It has at most one turning point, so it
    falls through zero at most once. If it never does, the answer is NaN.

    Parameters
    ----------
    shapes, rates
        Two of each; first those of the gamma with the smaller mean.
    weight
        The first density is multiplied by this, and the second by one minus it.

    Examples
    --------
    >>> round(gamma_crossing([2, 2], [10, 1]), 4)  # 2 log(10) / 9
    0.5117
    >>> gamma_crossing([2, 2], [10, 1], weight=0.001)
    nan
    """
    a, b = as_vector(shapes, "shapes"), as_vector(rates, "rates")
    both = np.append(a, b)
    if len(a) != 2 or len(b) != 2 or both.min() < 1e-100 or both.max() > 1e100:
        raise ValueError("Give two shapes and two rates, all from 1e-100 to 1e100.")
    if a[0] / b[0] > a[1] / b[1]:
        raise ValueError("The first gamma has the larger mean, shape / rate. Swap the two.")
    return crossing(number(weight, "weight", low=0, high=1, strict=True), a[0], b[0], a[1], b[1])


def crossing(w: float, a0: float, b0: float, a1: float, b1: float) -> float:
    constant, per_log, per_unit = map(float, log_odds_terms(w, a0, b0, a1, b1))

    def log_ratio(log_y: float) -> float:
        return constant + per_log * log_y + per_unit * math.exp(log_y)

    low, high = math.log(a0 / b0) - 20, math.log(a1 / b1) + 5
    if per_log * per_unit < 0:
        turn = math.log(-per_log / per_unit)
        low, high = (max(low, turn), high) if per_log > 0 else (low, min(high, turn))
    if not (low < high and log_ratio(low) > 0 > log_ratio(high)):
        return math.nan
    # A fit needs a hundred crossings, and a call of SciPy's brentq costs more than this whole loop.
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if log_ratio(middle) > 0 else (low, middle)
    # So short a stretch of the curve is straight, to the last digits.
    above, below = log_ratio(low), log_ratio(high)
    return math.exp(low + (high - low) * above / (above - below))


def _bin(y: Floats) -> tuple[np.ndarray, Floats]:
    """Pool values within about 10% of each other, so that an iteration costs the same for any n.

    Returns each bin's count, and its means of 1, log y and y.
    """
    logs = np.log(y)
    bin_of = pd.factorize(np.floor(logs / _BIN_WIDTH))[0]
    counts = np.bincount(bin_of)
    return counts, np.array([counts, np.bincount(bin_of, logs), np.bincount(bin_of, y)]) / counts
