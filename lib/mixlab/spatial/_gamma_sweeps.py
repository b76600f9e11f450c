"""The sweeps of the sampler for two gammas. Each depends on the last, so they are compiled."""

import math
from typing import Any

import numpy as np
from numba import njit

from mixlab.spatial.two_gammas import (
    POISSON_SHAPE,
    RATE_PRIOR_RATE,
    RATE_PRIOR_SHAPE,
    log_odds_terms,
)

_MOST_EXPECTED = 500
_log_odds_terms = njit(log_odds_terms)


@njit(cache=True)
def sweep(counts: Any, bins: Any, start: Any, log_shape_sd: float, states: Any, rng: Any) -> None:
    """Fill each row of ``states``: draw every value's group, then the weight, then the gammas."""
    w, a0, b0, a1, b1 = start[0], start[1], start[2], start[3], start[4]
    sums = np.empty((2, 3))  # of 1, log y and y, in each group
    for state in states:
        constant, per_log, per_unit = _log_odds_terms(w, a0, b0, a1, b1)
        sums.fill(0.0)
        for i in range(len(counts)):
            log_odds = constant + per_log * bins[1, i] + per_unit * bins[2, i]
            few = _binomial(counts[i], math.exp(-abs(log_odds)), rng)
            clustered = counts[i] - few if log_odds > 0 else few
            for term in range(3):
                sums[0, term] += clustered * bins[term, i]
                sums[1, term] += (counts[i] - clustered) * bins[term, i]
        w = rng.beta(1 + sums[0, 0], 1 + sums[1, 0])
        a0, b0 = _update_gamma(a0, sums[0], log_shape_sd, rng)
        a1, b1 = _update_gamma(a1, sums[1], log_shape_sd, rng)
        # The gamma with the smaller mean is the clustered one, whichever side it started on.
        if a0 / b0 > a1 / b1:
            w, a0, b0, a1, b1 = 1 - w, a1, b1, a0, b0
        state[0], state[1], state[2], state[3], state[4] = w, a0, b0, a1, b1


@njit(cache=True, inline="always")
def _binomial(trials: int, odds: float, rng: Any) -> int:
    """Inversion, in parts so that no chance underflows. Mostly a bound shows that it is 0."""
    total = 0
    while trials:
        n = trials if trials * odds < _MOST_EXPECTED else int(_MOST_EXPECTED / odds)
        left, successes = rng.random(), 0
        if left > 1 - n * odds:
            chance = math.exp(-n * math.log(1 + odds))
            while left > chance and successes < n:
                left -= chance
                successes += 1
                chance *= odds * (n + 1 - successes) / successes
        total, trials = total + successes, trials - n
    return total


@njit(cache=True)
def _update_gamma(shape: float, sums: Any, sd: float, rng: Any) -> tuple[float, float]:
    """A Metropolis step for the shape with the rate integrated out, then the rate given it."""
    m, total = sums[0], sums[2]
    if sd:
        proposal = shape * math.exp(2.4 / math.sqrt(m / 2 + sd**-2) * rng.standard_normal())
        gain = _log_posterior(proposal, sums, sd) - _log_posterior(shape, sums, sd)
        if -rng.standard_exponential() < gain:
            shape = proposal
    return shape, rng.standard_gamma(RATE_PRIOR_SHAPE + m * shape) / (RATE_PRIOR_RATE + total)


@njit(cache=True)
def _log_posterior(shape: float, sums: Any, sd: float) -> float:
    """The density of the log of a shape, up to a constant."""
    m, sum_logs, total = sums[0], sums[1], sums[2]
    pooled = RATE_PRIOR_SHAPE + m * shape
    return (
        -((math.log(shape / POISSON_SHAPE) / sd) ** 2) / 2
        + (shape - 1) * sum_logs
        - m * math.lgamma(shape)
        + math.lgamma(pooled)
        - pooled * math.log(RATE_PRIOR_RATE + total)
    )
