"""What the compiled mixture fits do to each block of observations: the E-step, and sums.

Observations are on the last axis, and only the first ``size`` count. Every loop over them is
simple enough for vector instructions, in single or double precision.
"""

import math
from typing import Any

import numpy as np
from numba import njit

# Sums may be taken in any order, so that the processor adds several terms at once.
vectorised = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
# A constant in single precision takes on the precision of whatever it meets.
single = np.float32
_NEGLIGIBLE = -40.0  # the log of a ratio of densities that changes no sum


@vectorised
def _exp(x: Any) -> Any:
    """e^x for x <= 0, to within 1e-13, as the 64th power of a series. ``math.exp`` is a call."""
    t = x * single(1 / 64)
    series = single(840) + t * (single(210) + t * (single(42) + t * (single(7) + t)))
    y = single(1) + t + t * t * (single(2520) + t * series) / single(5040)
    for _ in range(6):
        y *= y
    return y if x > single(_NEGLIGIBLE) else single(0)


@vectorised
def e_step(scores: Any, k: int, weights: Any, size: int, work: Any) -> float:
    """`mixlab._e_step.e_step` on the first k rows, in place. Returns the log-likelihood.

    ``work`` has two rows.
    """
    for i in range(size):
        work[0, i], work[1, i] = scores[0, i], 0
    for j in range(1, k):
        for i in range(size):
            work[0, i] = max(work[0, i], scores[j, i])
    for j in range(k):
        for i in range(size):
            scores[j, i] = _exp(scores[j, i] - work[0, i])
            work[1, i] += scores[j, i]
    height = 0.0
    for i in range(size):
        height += weights[i] * np.float64(work[0, i] + math.log(work[1, i]))
    for i in range(size):
        work[1, i] = single(1) / work[1, i]
    for j in range(k):
        for i in range(size):
            scores[j, i] *= work[1, i]
    return height


@vectorised
def add_products(rows: Any, weights: Any, size: int, sums: Any) -> None:
    """Add the weighted products of each two rows to the lower triangle of ``sums``."""
    for a in range(len(sums)):
        # Four sums at a time share their loads.
        for b in range(0, a + 1, 4):
            c, d, e = min(b + 1, a), min(b + 2, a), min(b + 3, a)
            with_b = with_c = with_d = with_e = rows.dtype.type(0)
            for i in range(size):
                weighted = weights[i] * rows[a, i]
                with_b += weighted * rows[b, i]
                with_c += weighted * rows[c, i]
                with_d += weighted * rows[d, i]
                with_e += weighted * rows[e, i]
            sums[a, b] += with_b
            sums[a, c] += with_c * (c > b)
            sums[a, d] += with_d * (d > c)
            sums[a, e] += with_e * (e > d)
