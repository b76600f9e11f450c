"""EM for multivariate normal mixtures.

A mixture is packed in an array of shape (k, d + 1, d + 1). Each component is the lower triangular
matrix [[log weight, 0], [mean, L]], where L L' is its covariance. A straight line through such
matrices stays a valid mixture while the diagonals stay positive, which lets a climb take strides.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mixlab._e_step import e_step
from mixlab._validation import Floats


class Survey(NamedTuple):
    """A mixture, its log-likelihood, EM's step from it and the slope, the last two flattened."""

    packed: Floats
    height: float
    step: Floats
    slope: Floats


class Sample:
    """Standardised rows, and how many each stands for, for mixtures of k components.

    ``floor`` is the variance of each column's rounding: a component narrower than that has
    collapsed on to tied values.
    """

    def __init__(self, points: Floats, weights: Floats, floor: Floats, k: int) -> None:
        self.points, self.weights, self.floor, self.k = points, weights, floor, k
        self.total = float(weights.sum())
        self._arrays: dict[Any, tuple[Any, ...]] = {}

    def survey(self, packed: Floats, rough: bool) -> Survey | None:
        """One step of EM, unless a component collapses."""
        from mixlab.clustering import _em_loops as loops

        maps, moments, step, slope = np.zeros((4, *packed.shape))
        largest = loops.whitening(packed, maps)
        if not largest < 1e100:
            return None
        # Single precision loses digits that only a narrow component would miss.
        dtype = np.float32 if rough and largest < 300 else np.float64
        blocks, room = self._arrays.get(dtype) or self._lay_out(dtype)
        height = loops.expectation(blocks, maps.astype(dtype), room, moments)
        sound = loops.maximisation(packed, maps, moments, self.floor, self.total, step, slope)
        return Survey(packed, height, step.ravel(), slope.ravel()) if sound else None

    def _lay_out(self, dtype: Any) -> tuple[Any, ...]:
        """The weights and columns, in blocks that fit the processor's cache; and room to work."""
        n, size = len(self.points), self.points.shape[1] + 1
        count = math.ceil(n / (512 if size < 8 else 256))
        length = 32 * math.ceil(n / count / 32)
        blocks = _aligned((math.ceil(n / length), size, length), dtype)
        for block, start in zip(blocks, range(0, n, length), strict=True):
            rows = slice(start, start + length)
            weights = self.weights[rows]
            block[0, : len(weights)], block[1:, : len(weights)] = weights, self.points[rows].T
        shapes = (self.k, size, length), (self.k, length), (2, length)
        z, posterior, work = (_aligned(shape, dtype) for shape in shapes)
        z[:, 0] = 1
        self._arrays[dtype] = blocks, (z, posterior, work, np.empty(length, np.uint32))
        return self._arrays[dtype]


def _aligned(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros that begin at a line of the cache, which makes vector instructions a third faster."""
    room = np.zeros(math.prod(shape) + 16, dtype)
    return room[-room.ctypes.data % 64 // room.itemsize :][: math.prod(shape)].reshape(shape)


def pack(weights: Floats, means: Floats, factors: Floats) -> Floats:
    size = means.shape[-1] + 1
    packed = np.zeros((*weights.shape, size, size))
    packed[..., 0, 0], packed[..., 1:, 0], packed[..., 1:, 1:] = np.log(weights), means, factors
    return packed


def unpack(packed: Floats) -> tuple[Floats, Floats, Floats]:
    """The weights, means and Cholesky factors."""
    return e_step(packed[..., 0, 0])[0], packed[..., 1:, 0], packed[..., 1:, 1:]
