"""The steps of one climb: each depends on the last and is too small for NumPy, so it is compiled.

A mixture is an array of shape (3, k): weights, means and standard deviations. ``limits`` is
`Points.limits`. Plain loops keep the time to compile short.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from mixlab._block_sums import add_products, e_step, vectorised
from mixlab.mixtures._sample import SLACK
from mixlab.mixtures.distribution import LOG_ROOT_TWO_PI

_EMPTY = 1e-3  # of one observation
_BLOCK = 128  # values at a time: they stay in the processor's cache, and memory stays flat
_LEAST_DAMPING = 1e-9

_compiled = njit(cache=True, error_model="numpy")


@_compiled
def _floor(limits: Any, mean: float) -> float:
    borders, collapse_sds, _, guide = limits
    local, closest = 0.0, np.inf
    # The narrowest of the guide's components within two sds, or else the closest one.
    for j in range(guide.shape[1]):
        away = max(abs(mean - guide[0, j]) / guide[1, j], 2.0)
        if away < closest:
            local, closest = guide[2, j], away
    return max(collapse_sds[np.searchsorted(borders, mean)], local)


@_compiled
def fill_floors(limits: Any, means: Any, floors: Any) -> None:
    for j in range(len(means)):
        floors[j] = _floor(limits, means[j])


@vectorised
def _survey(values: Any, counts: Any, mixture: Any, moments: Any, products: Any) -> float:
    """The E-step. Returns the log-likelihood, and fills in two kinds of sum over the values.

    ``moments[p, j]`` sums posterior * z^p, where z is the value in component j's own units. The
    lower triangle of ``products``, unless it is empty, sums the products of pairs of scores.
    """
    k, height = mixture.shape[1], 0.0
    z, scores = np.empty((k, _BLOCK)), np.empty((3 * k, _BLOCK))
    work = np.empty((2, _BLOCK))
    moments.fill(0.0)
    products.fill(0.0)
    for first in range(0, len(values), _BLOCK):
        x, times = values[first : first + _BLOCK], counts[first : first + _BLOCK]
        size = len(x)
        for j in range(k):
            mean, precision = mixture[1, j], 1 / mixture[2, j]
            peak = math.log(mixture[0, j] * precision) - LOG_ROOT_TWO_PI
            for i in range(size):
                z[j, i] = (x[i] - mean) * precision
                scores[j, i] = peak - 0.5 * z[j, i] * z[j, i]
        height += e_step(scores, k, times, size, work)
        for j in range(k):
            m0 = m1 = m2 = m3 = m4 = 0.0
            for i in range(size):
                members, u = times[i] * scores[j, i], z[j, i]
                m0 += members
                m1 += members * u
                m2 += members * u * u
                m3 += members * u * u * u
                m4 += members * u * u * u * u
            for power, moment in enumerate((m0, m1, m2, m3, m4)):
                moments[power, j] += moment
        for a in range(k, len(products)):
            for i in range(size):
                scores[a, i] = scores[a - k, i] * z[a % k, i]
            if a >= 2 * k:
                for i in range(size):
                    scores[a, i] -= scores[a - 2 * k, i]
        add_products(scores, times, size, products)
    return height


@_compiled
def em(
    values: Any, counts: Any, n: float, limits: Any, mixtures: Any, steps: int, heights: Any
) -> None:
    """Move each mixture by EM steps. ``heights`` gets its log-likelihood before the last."""
    k = mixtures.shape[2]
    moments, no_products = np.empty((5, k)), np.empty((0, 0))
    for start in range(len(mixtures)):
        mixture = mixtures[start]
        for _ in range(steps):
            heights[start] = _survey(values, counts, mixture, moments, no_products)
            for j in range(k):
                members = moments[0, j] + 1e-100
                shift = moments[1, j] / members
                spread = math.sqrt(max(moments[2, j] / members - shift * shift, 1e-12))
                mixture[0, j] = max(members, _EMPTY) / n
                mixture[1, j] += mixture[2, j] * shift
                mixture[2, j] = max(mixture[2, j] * spread, _floor(limits, mixture[1, j]))


@_compiled
def _derivatives(
    values: Any, counts: Any, n: float, limits: Any, mixture: Any, landscape: Any
) -> float:
    """The log-likelihood. ``landscape`` gets minus its Hessian, then its gradient, then the scale.

    The coordinates are free of units: log weights, means in standard deviations, and log sds,
    each scaled by its standard error. An sd that is held at its floor has a scale of 0.
    Subtracting n times the sum of the weights takes the place of making them sum to 1.
    """
    k = mixture.shape[1]
    moments, bend, slope, scale = np.empty((5, k)), landscape[:-2], landscape[-2], landscape[-1]
    height = _survey(values, counts, mixture, moments, bend)
    for j in range(k):
        weight, mean, sd, members = j, k + j, 2 * k + j, mixture[0, j] * n
        slope[weight] = moments[0, j] - members
        slope[mean] = moments[1, j]
        slope[sd] = moments[2, j] - moments[0, j]
        bend[weight, weight] -= slope[weight]
        bend[mean, weight] -= slope[mean]
        bend[sd, weight] -= slope[sd]
        bend[mean, mean] -= slope[sd]
        bend[sd, mean] -= moments[3, j] - 3 * moments[1, j]
        bend[sd, sd] -= moments[4, j] - 4 * moments[2, j] + moments[0, j]
        held = slope[sd] < 0 and mixture[2, j] <= _floor(limits, mixture[1, j]) * SLACK
        scale[weight] = scale[mean] = 1 / math.sqrt(members)
        scale[sd] = 0.0 if held else 1 / math.sqrt(2 * members)
    for a in range(3 * k):
        slope[a] *= scale[a]
        for b in range(a + 1):
            bend[a, b] *= scale[a] * scale[b]
    return height


@_compiled
def _solve(landscape: Any, damping: float, factor: Any, step: Any) -> float:
    """Newton's step by Cholesky's method, and the rise that it promises: -1 near a saddle."""
    rise = 0.0
    for a in range(len(step)):
        pivot, left = landscape[a, a] + damping, landscape[-2, a]
        for b in range(a):
            entry = landscape[a, b]
            for c in range(b):
                entry -= factor[a, c] * factor[b, c]
            factor[a, b] = entry = entry * factor[b, b]
            pivot -= entry * entry
            left -= entry * step[b]
        if not pivot > 0:
            return -1.0
        factor[a, a] = 1 / math.sqrt(pivot)
        step[a] = left * factor[a, a]
        rise += step[a] * step[a] / 2
    for a in range(len(step) - 1, -1, -1):
        step[a] *= factor[a, a]
        for b in range(a):
            step[b] -= factor[a, b] * step[a]
    return rise


@_compiled
def _newton_step(landscape: Any, damping: float, factor: Any, step: Any) -> float:
    """As `_solve`, with enough more damping to lead away from a saddle, not towards it."""
    extra = 0.0
    while extra < 1e9 and _solve(landscape, extra + _LEAST_DAMPING, factor, step) < 0:
        extra = max(3 * extra, 1e-6, damping / 9)
    return _solve(landscape, 2 * extra + damping + _LEAST_DAMPING, factor, step)


@_compiled
def _collapsed(limits: Any, mixture: Any, n: float) -> bool:
    borders, collapse_sds, lone, _ = limits
    for j in range(mixture.shape[1]):
        nearest = np.searchsorted(borders, mixture[1, j])
        spike = mixture[2, j] <= collapse_sds[nearest] * SLACK and not lone[nearest]
        if spike or mixture[0, j] * n < _EMPTY:
            return True
    return False


@_compiled
def _move(limits: Any, mixture: Any, step: Any, scale: Any, moved: Any) -> None:
    """Take the step, shortened so that no coordinate changes by more than 1."""
    k, longest, total = mixture.shape[1], 1.0, 0.0
    for a in range(3 * k):
        step[a] *= scale[a]
        longest = max(longest, abs(step[a]))
    for j in range(k):
        moved[0, j] = mixture[0, j] * math.exp(step[j] / longest)
        moved[1, j] = mixture[1, j] + mixture[2, j] * step[k + j] / longest
        sd = mixture[2, j] * math.exp(step[2 * k + j] / longest)
        moved[2, j] = max(sd, _floor(limits, moved[1, j]))
        total += moved[0, j]
    for j in range(k):
        moved[0, j] /= total


@_compiled
def newton(
    values: Any,
    counts: Any,
    n: float,
    limits: Any,
    mixture: Any,
    tolerance: float,
    damping: float,
    trace: Any,
) -> bool:
    """Move the mixture uphill, for as many steps as ``trace`` has room. Whether it converged.

    A step that does not rise is tried again with more damping. A collapse ends in minus infinity.
    """
    k = mixture.shape[1]
    here, there = np.empty((3 * k + 2, 3 * k)), np.empty((3 * k + 2, 3 * k))
    factor, step, trial = np.empty((3 * k, 3 * k)), np.empty(3 * k), np.empty((3, k))
    height = _derivatives(values, counts, n, limits, mixture, here)
    trace.fill(height)
    for taken in range(1, len(trace)):
        if _collapsed(limits, mixture, n):
            trace.fill(-np.inf)
            break
        # Where even the shortest step fails, rounding error hides whatever rise is left.
        if damping > 1e4:
            return True
        if _newton_step(here, damping, factor, step) < tolerance:
            if _newton_step(here, 0.0, factor, step) < tolerance:
                return True
            _newton_step(here, damping, factor, step)
        _move(limits, mixture, step, here[-1], trial)
        reached = _derivatives(values, counts, n, limits, trial, there)
        if reached > height:
            for row in range(3):
                for j in range(k):
                    mixture[row, j] = trial[row, j]
            here, there, height, damping = there, here, reached, damping / 5
            trace[taken:].fill(height)
        else:
            damping = damping * 8 + 1e-4
    return False
