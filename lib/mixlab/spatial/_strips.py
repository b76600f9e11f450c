"""Finding neighbours in the plane. It is several times as quick as a k-d tree to build and ask."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mixlab._validation import Floats, Integers

_PAIRS_AT_ONCE = 30_000


class Strips:
    """Points cut into level strips that hold equally many, and sorted from left to right in each.

    ``x`` and ``y`` are in that order, and ``rows`` says where each stood among the ``points``.
    Strips are thin where points are dense, so that crowds do not slow a search much.
    A ``stable`` sort is slower, but breaks ties alike on every processor, as a seed needs.
    """

    def __init__(self, points: Floats, *, stable: bool = False) -> None:
        self.points, n = points, len(points)
        self._length = length = max(3 * math.isqrt(n), 1)
        (x, y), strips = points.T, -(-n // length)
        upwards = y.argsort(stable=stable)
        heights, across = y[upwards], np.empty(strips * length)
        across[:n], across[n:] = x[upwards], np.inf
        starts = np.arange(0, n, length)
        places = across.reshape(strips, length).argsort(stable=stable) + starts[:, None]
        places = places.ravel()[:n]
        self.rows, self.x, self.y = upwards[places], across[places], heights[places]
        floors, tops = heights[starts], heights.take(starts + (length - 1), mode="clip")
        self._layout = self.x, self.y, floors, tops, length

    def nearest(
        self, k: int, spots: "Strips | None" = None, within: float = np.inf
    ) -> tuple[Floats, Integers]:
        """The distances and rows of the k nearest points to each spot, the nearest first.

        Without ``spots``, they are found for the points, each of which is its own nearest.
        A neighbour that is not ``within`` reach is given that distance, and any row.
        """
        from mixlab.spatial._strip_loops import find_nearest

        asked = spots or self
        squares = np.full((len(asked.x), k), within**2)
        places = np.zeros(squares.shape, np.int64)
        find_nearest(self._layout, asked.x, asked.y, asked.rows, squares, places)
        return np.sqrt(squares, out=squares), self.rows[places]

    @cached_property
    def second_neighbours(self) -> Floats:
        """The distance from each point to its second nearest neighbour."""
        return self.nearest(3)[0][:, 2].copy()

    def close_pairs(self, reach: float) -> Iterator[np.ndarray]:
        """Every pair within ``reach``, and perhaps a rounding error more, as places in `x`.

        They come in batches of two rows, and each overwrites the last.
        """
        from mixlab.spatial._strip_loops import list_pairs

        pairs = np.empty((2, _PAIRS_AT_ONCE + self._length**2), np.uint32)
        lower = upper = 0
        while lower * self._length < len(self.x):
            count, lower, upper = list_pairs(
                self._layout, reach * (1 + 1e-12), lower, upper, pairs, _PAIRS_AT_ONCE
            )
            yield pairs[:, :count]
