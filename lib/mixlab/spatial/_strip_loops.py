"""The searches of `Strips`. How far each goes depends on what it has found, so they are compiled.

``layout`` holds x, y, each strip's lowest and highest y, and the number of points in a strip.
"""

from typing import Any

import numpy as np
from numba import njit

# An unsigned index spares every look-up a test for counting from the end.
_index = np.uint64


@njit(cache=True)
def find_nearest(layout: Any, xs: Any, ys: Any, rows: Any, squares: Any, places: Any) -> None:
    """Fill row ``rows[i]`` of ``squares`` and ``places`` for the spot (xs[i], ys[i]).

    ``squares`` comes filled with the square of the distance at which to stop searching.
    """
    x, y, floors, tops, length = layout
    last, home = squares.shape[1] - 1, 0
    # Where each strip was last entered. Spots come in order, so the next entry is close by.
    entries = np.arange(0, len(x), length)
    for i in range(len(xs)):
        row, found = _index(rows[i]), 0
        worst = squares[row, _index(last)]
        while home + 1 < len(floors) and floors[home + 1] <= ys[i]:
            home += 1
        while home and floors[home] > ys[i]:
            home -= 1
        for strip, vertical in ((home, 1), (home - 1, -1)):
            while 0 <= strip < len(floors):
                least = max(floors[strip] - ys[i], ys[i] - tops[strip], 0.0) ** 2
                if least >= worst:
                    break
                start, stop = strip * length, min((strip + 1) * length, len(x))
                entry = entries[strip]
                while entry < stop and x[_index(entry)] < xs[i]:
                    entry += 1
                while entry > start and x[_index(entry - 1)] >= xs[i]:
                    entry -= 1
                entries[strip] = entry
                for j, end, step in ((entry, stop, 1), (entry - 1, start - 1, -1)):
                    while j != end:
                        across = (x[_index(j)] - xs[i]) ** 2
                        if across + least >= worst:
                            break
                        square = across + (y[_index(j)] - ys[i]) ** 2
                        if square < worst:
                            rank, found = min(found, last), found + 1
                            while rank and squares[row, _index(rank - 1)] > square:
                                squares[row, _index(rank)] = squares[row, _index(rank - 1)]
                                places[row, _index(rank)] = places[row, _index(rank - 1)]
                                rank -= 1
                            squares[row, _index(rank)], places[row, _index(rank)] = square, j
                            worst = squares[row, _index(last)]
                        j += step
                strip += vertical


@njit(cache=True)
def list_pairs(
    layout: Any, reach: float, lower: int, upper: int, pairs: Any, enough: int
) -> tuple[int, int, int]:
    """Pair one strip with itself and with each above it, then the next, until there are enough.

    Returns the number of pairs, and the two strips with which to go on.
    """
    x, y, floors, tops, length = layout
    count = 0
    while lower < len(floors) and count < enough:
        left, stop = upper * length, min((upper + 1) * length, len(x))
        for i in range(lower * length, min((lower + 1) * length, len(x))):
            u, v = x[_index(i)], y[_index(i)]
            if lower == upper:
                left = i + 1
            elif floors[upper] - v > reach:
                continue
            while left < stop and u - x[_index(left)] > reach:
                left += 1
            j = left
            while j < stop and x[_index(j)] - u <= reach:
                # Writing every candidate, and counting only some, is quicker than a branch.
                pairs[0, _index(count)], pairs[1, _index(count)] = i, j
                count += (x[_index(j)] - u) ** 2 + (y[_index(j)] - v) ** 2 <= reach * reach
                j += 1
        upper += 1
        if upper == len(floors) or floors[upper] - tops[lower] > reach:
            lower = upper = lower + 1
    return count, lower, upper
