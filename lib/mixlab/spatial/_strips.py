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
        upwards = points[:, 1].argsort(stable=stable)
        across = np.full(-(-n // length) * length, np.inf)
        across[:n] = points[:, 0][upwards]
        starts = np.arange(0, n, length)
        places = across.reshape(-1, length).argsort(stable=stable) + starts[:, None]
        self.rows = upwards[places.ravel()[:n]]
        self.x, self.y = points[:, 0][self.rows], points[:, 1][self.rows]
        floors, tops = points[:, 1][upwards[[starts, np.minimum(starts + length, n) - 1]]]
        self._layout = self.x, self.y, floors, tops, length

    def nearest(self, k: int, spots: Floats | None = None) -> tuple[Floats, Integers]:
        """The distances and rows of the k nearest points to each spot, the nearest first.

        Without ``spots``, they are found for the points, each of which is its own nearest.
        """
        from mixlab.spatial._strip_loops import find_nearest

        asked = self if spots is None else Strips(spots)
        squares, places = np.full((len(asked.x), k), np.inf), np.zeros((len(asked.x), k), np.int64)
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
