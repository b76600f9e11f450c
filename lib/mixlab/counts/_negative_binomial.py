"""Probabilities and derivatives of the negative binomial, with the Poisson as its limit.

The textbook formula subtracts log-gamma values that are far larger than their difference, and so
loses its digits at large counts and near the Poisson limit. Here the large terms of Stirling's
series are cancelled by hand, and only the remainders are computed.
"""

import math
from typing import Any

import numpy as np
from scipy import special

from mixlab._validation import Floats

_SERIES_FROM = 30.0


def is_poisson(size: float) -> bool:
    return size > 1e40  # no count can tell such a size from infinity


def log_zero(mu: float, size: float) -> float:
    """log P(X = 0)."""
    return -mu if is_poisson(size) else -size * math.log1p(mu / size)


def positive_share(mu: float, size: float) -> float:
    """P(X > 0)."""
    return -math.expm1(log_zero(mu, size))


def log_pmf(counts: Floats, mu: float, size: float) -> Floats:
    """log P(X = k) for whole k of at least 0."""
    k = np.maximum(counts, 1)
    log_p = -0.5 * np.log(2 * np.pi * k) - _log_gamma_remainder(k)
    if is_poisson(size):
        log_p -= k * _gap_to_log((mu - k) / k, mu / k)
    else:
        shift, ratio = (k - mu) / (size + mu), (k + size) / (size + mu)
        log_p += _log_gamma_remainder(k + size) - _log_gamma_remainder(size)
        log_p -= 0.5 * np.log1p(k / size) + size * _gap_to_log(shift, ratio)
        log_p -= k * _gap_to_log(-shift * size / k, ratio * mu / k)
    return np.where(counts == 0, log_zero(mu, size), log_p)


def above(k: Any, mu: float, size: float) -> Any:
    """P(X > k) for whole k of at least 0."""
    if is_poisson(size):
        return special.gammainc(k + 1, mu)
    # The second form is slower, but keeps its digits when mu / (size + mu) is nearly 1.
    if mu < 1e3 * size:
        return special.betainc(k + 1, size, mu / (size + mu))
    return special.betaincc(size, k + 1, size / (size + mu))


def mu_score(k: Any, mu: float, size: float) -> Any:
    """The derivative of log P(X = k) with respect to log mu."""
    return (k - mu) / (1 + mu / size)


def size_score(k: Floats, mu: float, size: float) -> Floats:
    """The derivative of log P(X = k) with respect to log size."""
    total = k + size
    remainder = _digamma_remainder(np.append(total, size))
    gap = _gap_to_log((k - mu) / (size + mu), total / (size + mu))
    return k / (2 * total) + size * (remainder[:-1] - remainder[-1] - gap)


def _gap_to_log(t: Floats, one_plus_t: Floats) -> Floats:
    """t - log(1 + t). The caller forms 1 + t, which may be too near 0 to recover from t."""
    small = np.abs(t) < 0.01
    s = t * small  # a large t would overflow in the series
    series = s * s * (1 / 2 - s * (1 / 3 - s * (1 / 4 - s * (1 / 5 - s * (1 / 6 - s / 7)))))
    return np.where(small, series, t - np.log(one_plus_t))


def _log_gamma_remainder(x: Any) -> Floats:
    """log Gamma(x) less Stirling's approximation to it."""
    u = 1 / (x * x)
    series = (1 / 12 - u * (1 / 360 - u * (1 / 1260 - u / 1680))) / x
    direct = special.gammaln(x) - (x - 0.5) * np.log(x) + x - 0.5 * math.log(2 * math.pi)
    return np.where(x < _SERIES_FROM, direct, series)


def _digamma_remainder(x: Floats) -> Floats:
    """The derivative of `_log_gamma_remainder`."""
    u = 1 / (x * x)
    series = -u * (1 / 12 - u * (1 / 120 - u * (1 / 252 - u / 240)))
    return np.where(x < _SERIES_FROM, special.digamma(x) - np.log(x) + 0.5 / x, series)
