"""One step of EM for a multivariate mixture, and the turn that `_climb` gives it.

A climb takes hundreds of steps on small matrices, where NumPy would spend its time on calls.
"""

import math
from typing import Any

from mixlab._block_sums import add_products, e_step, single, vectorised
from mixlab.mixtures.distribution import LOG_ROOT_TWO_PI

# With fewer columns, moving a row costs more than the products that it saves.
_FEWEST_TO_GATHER = 16
_LEAST_SHARE, _LEAST_ROUGH_SHARE = 1e-12, 1e-7


@vectorised
def _add_multiple(target: Any, factor: float, source: Any, size: int) -> None:
    for i in range(size):
        target[i] += factor * source[i]


@vectorised
def _dot(first: Any, second: Any) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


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
            maps[j, a, 0], maps[j, a, a] = -packed[j, a, 0], 1.0
            for c in range(1, a):
                _add_multiple(maps[j, a], -packed[j, a, c], maps[j, c], c + 1)
            for b in range(a + 1):
                maps[j, a, b] /= packed[j, a, a]
                largest = max(largest, abs(maps[j, a, b]))
        maps[j, 0, 0] = peak
    return largest


@vectorised
def _four(row: Any, b: int, c: int, d: int, e: int) -> tuple[Any, Any, Any, Any]:
    """Four entries, with 0 for one that is named again."""
    return row[b], row[c] * single(c > b), row[d] * single(d > c), row[e] * single(e > d)


@vectorised
def _whiten(affine: Any, x: Any, size: int, z: Any, log_joint: Any) -> None:
    last = len(x) - 1
    for a in range(1, last + 1):
        offset = affine[a, 0]
        for i in range(size):
            z[a, i] = offset
    # Two rows and four terms at a time share their loads. An odd row out is the first.
    for a in range(last, 1, -2):
        upper, lower = z[a - 1], z[a]
        for b in range(1, a + 1, 4):
            c, d, e = min(b + 1, a), min(b + 2, a), min(b + 3, a)
            p, q, r, s = _four(affine[a - 1], b, c, d, e)
            t, u, v, w = _four(affine[a], b, c, d, e)
            for i in range(size):
                xb, xc, xd, xe = x[b, i], x[c, i], x[d, i], x[e, i]
                upper[i] += p * xb + q * xc + r * xd + s * xe
                lower[i] += t * xb + u * xc + v * xd + w * xe
    if last % 2:
        _add_multiple(z[1], affine[1, 1], x[1], size)
    for i in range(size):
        log_joint[i] = affine[0, 0]
    for a in range(1, last + 1):
        for i in range(size):
            log_joint[i] -= single(0.5) * z[a, i] * z[a, i]


@vectorised
def _gather(z: Any, shares: Any, members: Any) -> int:
    """Move the rows with a share in a component to the front. Returns how many to add up."""
    count, least = 0, _LEAST_SHARE if shares.itemsize == 8 else _LEAST_ROUGH_SHARE
    for i in range(len(shares)):
        members[count] = i
        count += shares[i] > least
    if count > 0.7 * len(shares):
        return len(shares)
    # Vector instructions take 32 at a time.
    padded = (count + 31) // 32 * 32
    for i in range(padded):
        shares[i] = shares[members[i]] if i < count else 0
    for a in range(1, len(z)):
        for i in range(count):
            z[a, i] = z[a, members[i]]
    return padded


@vectorised
def expectation(blocks: Any, maps: Any, room: Any, moments: Any) -> float:
    """Add up each component's weighted (1, z)(1, z)', and return the log-likelihood.

    Moments about the old mean, in the old component's own units, lose no digits.
    """
    (z, posterior, work, members), height, size = room, 0.0, blocks.shape[2]
    # Iterating over the blocks themselves would hide their layout, and lose vector instructions.
    for index in range(len(blocks)):
        block = blocks[index]
        for j in range(len(maps)):
            _whiten(maps[j], block, size, z[j], posterior[j])
        height += e_step(posterior, len(maps), block[0], size, work)
        for j in range(len(maps)):
            for i in range(size):
                posterior[j, i] *= block[0, i]
            count = _gather(z[j], posterior[j], members) if len(block) > _FEWEST_TO_GATHER else size
            add_products(z[j], posterior[j], count, moments[j])
    return height


@vectorised
def _cholesky(matrix: Any, first: int) -> bool:
    """Factor the lower triangle from row and column ``first``, in place, if that can be done."""
    for a in range(first, len(matrix)):
        for b in range(first, a + 1):
            rest = matrix[a, b] - _dot(matrix[a, first:b], matrix[b, first:b])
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
            slope[j, a, a] = -members * maps[j, a, a]
            for c in range(a, size):
                _add_multiple(slope[j, a], maps[j, c, a], sums[c], a + 1)
        # The factor of the mean (1, z)(1, z)' is the new component, in the old one's units.
        # ``step`` holds it in the table's units, until the old one is taken off at the end.
        if not _cholesky(sums, 0):
            return False
        for a in range(1, size):
            for c in range(1, a + 1):
                _add_multiple(step[j, a], old[a, c] / sums[0, 0], sums[c], c + 1)
        # Its covariance must exceed the rounding in every direction, beyond float error.
        for a in range(1, size):
            for b in range(1, a + 1):
                entry = _dot(step[j, a, 1 : b + 1], step[j, b, 1 : b + 1])
                sums[a, b] = entry * (1 - 1e-13) - floor[a - 1] if a == b else entry
        if not _cholesky(sums, 1):
            return False
        for a in range(1, size):
            _add_multiple(step[j, a, 1:], -1.0, old[a, 1:], a)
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
