"""One step of EM for a multivariate mixture, and the turn that `_climb` gives it.

A climb takes hundreds of steps on small matrices, where NumPy would spend its time on calls.
"""

import math
from typing import Any

from mixlab._block_sums import add_products, e_step, single, vectorised
from mixlab.mixtures.distribution import LOG_ROOT_TWO_PI


@vectorised
def whitening(packed: Any, maps: Any) -> float:
    """Fill in each component's map from (1, x) to z, and return the largest entry.

    ``maps[j, 0, 0]`` gets the log of the weight times the density at z = 0.
    """
    k, size, _ = packed.shape
    total = largest = 0.0
    for j in range(k):
        total += math.exp(packed[j, 0, 0])
    for j in range(k):
        peak = packed[j, 0, 0] - math.log(total)
        for a in range(1, size):
            peak -= math.log(packed[j, a, a]) + LOG_ROOT_TWO_PI
            for b in range(a + 1):
                entry = 1.0 * (a == b) - packed[j, a, 0] * (b == 0)
                for c in range(max(b, 1), a):
                    entry -= packed[j, a, c] * maps[j, c, b]
                maps[j, a, b] = entry / packed[j, a, a]
                largest = max(largest, abs(maps[j, a, b]))
        maps[j, 0, 0] = peak
    return largest


@vectorised
def _whiten(affine: Any, x: Any, size: int, z: Any, log_joint: Any) -> None:
    for i in range(size):
        log_joint[i] = affine[0, 0]
    for a in range(1, len(x)):
        offset = affine[a, 0]
        for i in range(size):
            z[a, i] = offset
        # Four terms at a time share a load and a store.
        for b in range(1, a + 1, 4):
            c, d, e = min(b + 1, a), min(b + 2, a), min(b + 3, a)
            p, q = affine[a, b], affine[a, c] * single(c > b)
            r, s = affine[a, d] * single(d > c), affine[a, e] * single(e > d)
            for i in range(size):
                z[a, i] += p * x[b, i] + q * x[c, i] + r * x[d, i] + s * x[e, i]
        for i in range(size):
            log_joint[i] -= single(0.5) * z[a, i] * z[a, i]


@vectorised
def expectation(blocks: Any, maps: Any, z: Any, posterior: Any, work: Any, moments: Any) -> float:
    """Add up each component's weighted (1, z)(1, z)', and return the log-likelihood.

    Moments about the old mean, in the old component's own units, lose no digits.
    """
    height, size = 0.0, blocks.shape[2]
    # Iterating over the blocks themselves would hide their layout, and lose vector instructions.
    for index in range(len(blocks)):
        block = blocks[index]
        for j in range(len(maps)):
            _whiten(maps[j], block, size, z[j], posterior[j])
        height += e_step(posterior, len(maps), block[0], size, work)
        for j in range(len(maps)):
            for i in range(size):
                posterior[j, i] *= block[0, i]
            add_products(z[j], posterior[j], size, moments[j])
    return height


@vectorised
def _cholesky(matrix: Any, first: int) -> bool:
    """Factor the lower triangle from row and column ``first``, in place, if that can be done."""
    for a in range(first, len(matrix)):
        for b in range(first, a + 1):
            rest = matrix[a, b]
            for c in range(first, b):
                rest -= matrix[a, c] * matrix[b, c]
            if a == b and not rest > 0:
                return False
            matrix[a, b] = math.sqrt(rest) if a == b else rest / matrix[b, b]
    return True


@vectorised
def maximisation(
    packed: Any, maps: Any, moments: Any, floor: Any, rows: float, step: Any, slope: Any
) -> bool:
    """Fill in EM's ``step`` and the log-likelihood's ``slope``. False if a component collapses."""
    k, size, _ = packed.shape
    total = 0.0
    for j in range(k):
        total += math.exp(packed[j, 0, 0])
    for j in range(k):
        old, sums, members = packed[j], moments[j], moments[j, 0, 0]
        if not members > size - 0.5:
            return False
        step[j, 0, 0] = math.log(members / rows * total) - old[0, 0]
        slope[j, 0, 0] = members - rows * math.exp(old[0, 0]) / total
        for a in range(1, size):
            for b in range(a + 1):
                entry = -members * maps[j, a, a] * (a == b)
                for c in range(a, size):
                    entry += maps[j, c, a] * sums[c, b]
                slope[j, a, b] = entry
        # The factor of the mean (1, z)(1, z)' is the new component, in the old one's units.
        if not _cholesky(sums, 0):
            return False
        for a in range(1, size):
            for b in range(a + 1):
                entry = 0.0
                for c in range(max(b, 1), a + 1):
                    entry += old[a, c] * sums[c, b]
                step[j, a, b] = entry / sums[0, 0] - old[a, b] * (b > 0)
        # Its covariance must exceed the rounding in every direction, beyond float error.
        for a in range(1, size):
            for b in range(1, a + 1):
                entry = 0.0
                for c in range(1, b + 1):
                    entry += (old[a, c] + step[j, a, c]) * (old[b, c] + step[j, b, c])
                sums[a, b] = entry * (1 - 1e-13) - floor[a - 1] if a == b else entry
        if not _cholesky(sums, 1):
            return False
    return True


@vectorised
def turned(step: Any, slope: Any, memory: Any, count: int, amounts: Any, stride: Any) -> float:
    """L-BFGS, with EM's step in place of the scaled slope. Returns the slope along ``stride``.

    Each of the ``count`` entries of the ring ``memory`` holds a move, and the falls in the slope
    and in EM's step that it caused. The move times the fall in the slope is 1.
    """
    size, oldest = len(step), max(count - len(memory), 0)
    for i in range(size):
        stride[i] = slope[i]
    for age in range(count - 1, oldest - 1, -1):
        entry, amount = age % len(memory), 0.0
        for i in range(size):
            amount += memory[entry, 0, i] * stride[i]
        for i in range(size):
            stride[i] -= amount * memory[entry, 1, i]
        amounts[entry] = amount
    for i in range(size):
        stride[i] = step[i]
    for age in range(oldest, count):
        entry = age % len(memory)
        for i in range(size):
            stride[i] -= amounts[entry] * memory[entry, 2, i]
    for age in range(oldest, count):
        entry = age % len(memory)
        amount = amounts[entry]
        for i in range(size):
            amount -= memory[entry, 1, i] * stride[i]
        for i in range(size):
            stride[i] += amount * memory[entry, 0, i]
    rise = 0.0
    for i in range(size):
        rise += slope[i] * stride[i]
    return rise
