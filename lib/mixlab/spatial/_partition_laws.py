"""The laws of a block's spread and size, and draws of their four parameters.

``parameters`` holds the typical variance, its shape, and the sizes' mean and dispersion. A sweep
evaluates their likelihood dozens of times, so it is compiled.
"""

import math
from typing import Any

import numpy as np
from numba import njit

_SLICE_WIDTH = 2.0

_compiled = njit(cache=True, error_model="numpy")


@_compiled
def cloud_terms(sizes: Any, shape: float, scale: float) -> Any:
    """The log of a block's likelihood M, but for its term in S."""
    terms, per_point = np.empty(len(sizes)), math.log(math.tau * scale)
    constant = math.lgamma(shape)
    for row, m in enumerate(sizes):
        terms[row] = math.lgamma(shape + m - 1) - constant - math.log(m) - (m - 1) * per_point
    return terms


@_compiled
def size_terms(sizes: Any, mean: float, dispersion: float) -> Any:
    """The log of m! P(m), where m - 2 is negative binomial."""
    terms, per_point = np.empty(len(sizes)), math.log1p(dispersion / mean)
    constant = math.lgamma(dispersion) + dispersion * math.log1p(mean / dispersion)
    for row, m in enumerate(sizes):
        ways = math.lgamma(m - 2 + dispersion) + math.log(m * (m - 1))
        terms[row] = ways - constant - (m - 2) * per_point
    return terms


@_compiled
def _log_likelihood(parameters: Any, of_spread: bool, blocks: Any) -> float:
    sizes, squares, distinct, counts = blocks
    shape, scale, total = parameters[1], parameters[0] * parameters[1], 0.0
    if of_spread:
        terms = cloud_terms(distinct, shape, scale)
        # Blocks of one size share a power, and one logarithm does for their product.
        products, per_square = np.ones(int(distinct[-1]) + 1 if len(sizes) else 0), 0.5 / scale
        for row, m in enumerate(sizes):
            products[int(m)] *= 1 + squares[row] * per_square
            if products[int(m)] > 1e100:
                total, products[int(m)] = total - (shape + m - 1) * math.log(products[int(m)]), 1
        for m in distinct:
            total -= (shape + m - 1) * math.log(products[int(m)])
    else:
        terms = size_terms(distinct, parameters[2], parameters[3])
    for row in range(len(counts)):
        total += counts[row] * terms[row]
    return total


@_compiled
def draw_parameters(parameters: Any, centres: Any, free: Any, blocks: Any, luck: Any) -> None:
    """Slice-sample the log of each ``free`` parameter, whose prior is N(log centre, 1).

    Unlike a Metropolis step, this needs no step length to suit the number of blocks. ``luck`` has
    a row of uniform numbers for each parameter. If they run out, it stays as it was.
    """
    for which in free:
        kept, here = parameters[which], math.log(parameters[which] / centres[which])
        level = _log_likelihood(parameters, which < 2, blocks) - here**2 / 2
        level += math.log(1 - luck[which, 0])
        low = here - _SLICE_WIDTH * luck[which, 1]
        high = low + _SLICE_WIDTH
        for attempt in range(2, luck.shape[1]):
            tried = low + (high - low) * luck[which, attempt]
            parameters[which] = centres[which] * math.exp(tried)
            if _log_likelihood(parameters, which < 2, blocks) - tried**2 / 2 >= level:
                break
            parameters[which] = kept
            low, high = (tried, high) if tried < here else (low, tried)
