"""Loops over pairs, links and edges, which in NumPy would each need many passes over memory."""

import math
from typing import Any

import numpy as np
from numba import njit

_compiled = njit(cache=True, error_model="numpy")
_LARGEST_EXACT, _SAMPLED_PAIRS, _DIRECTIONS = 100, 8000, 45
_GOLDEN = (math.sqrt(5) - 1) / 2


@_compiled
def add_pairs(
    members: Any, first: Any, second: Any, distances: Any, guesses: Any, overlap: Any, sums: Any
) -> None:
    """Add 1 / overlap for each pair to the first of the ``distances`` that reaches across it.

    ``members`` holds each point's x, y and pattern, and ``sums`` has a row for each pattern.
    ``guesses`` says where to start searching the distances, for equal steps up to the longest.
    """
    (x, y, pattern), (to_pixels, shares, least) = members, overlap
    reach, middle = distances[-1], len(shares) // 2
    per_length = (len(guesses) - 1) / max(reach, 1e-200)
    for pair in range(len(first)):
        dx, dy = x[second[pair]] - x[first[pair]], y[second[pair]] - y[first[pair]]
        gap = math.sqrt(dx * dx + dy * dy)
        if gap > reach:
            continue
        place, share = guesses[int(gap * per_length)], 1.0
        while distances[place] < gap:
            place += 1
        if len(shares):
            u = middle + dx * to_pixels[0, 0] + dy * to_pixels[1, 0]
            v = middle + dx * to_pixels[0, 1] + dy * to_pixels[1, 1]
            a, b = int(u), int(v)
            lower = shares[a, b] + (u - a) * (shares[a + 1, b] - shares[a, b])
            upper = shares[a, b + 1] + (u - a) * (shares[a + 1, b + 1] - shares[a, b + 1])
            share = max(lower + (v - b) * (upper - lower), least)
        sums[pattern[first[pair]], place] += 1 / share


@_compiled
def join(pairs: Any, groups: Any) -> None:
    """Union-find. ``groups`` goes in as 0, 1, 2 ... and comes out numbered by first member."""
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        while groups[i] != groups[j]:
            if groups[i] < groups[j]:
                i, j = j, i
            groups[i], i = groups[j], groups[i]
    count = 0
    for i in range(len(groups)):
        if groups[i] == i:
            groups[i], count = count, count + 1
        else:
            groups[i] = groups[groups[i]]


@_compiled
def flip_at_edges(corners: Any, points: Any, upwards: Any, levels: Any, inside: Any) -> None:
    """Flip ``inside`` for the points left of each edge. Corner c is above ``levels[c]`` of them."""
    for end in range(len(corners)):
        x0, y0, x1, y1 = corners[end - 1, 0], corners[end - 1, 1], corners[end, 0], corners[end, 1]
        for rank in range(min(levels[end - 1], levels[end]), max(levels[end - 1], levels[end])):
            i = upwards[rank]
            inside[i] ^= points[i, 0] < x0 + (points[i, 1] - y0) / (y1 - y0) * (x1 - x0)


@_compiled
def measure_gaps(points: Any, labels: Any, ends: Any, widest: bool, gaps: Any) -> None:
    """The mean distance between two points of each cluster, or else the ``widest``.

    ``ends`` is the running total of the clusters' sizes. It is used up.
    """
    x, y, stop = np.empty(len(labels)), np.empty(len(labels)), ends[-1]
    for i in range(len(labels)):
        if labels[i] >= 0:
            ends[labels[i]] -= 1
            x[ends[labels[i]]], y[ends[labels[i]]] = points[i, 0], points[i, 1]
    for cluster in range(len(ends) - 1, -1, -1):
        start, size = ends[cluster], stop - ends[cluster]
        total = largest = 0.0
        if size <= _LARGEST_EXACT:
            for i in range(start, stop):
                for j in range(start, i):
                    gap = math.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2)
                    total, largest = total + gap, max(largest, gap)
            total /= max(size * (size - 1) / 2, 1.0)
        elif widest:
            for turn in range(_DIRECTIONS):
                angle, low, high = math.pi * turn / _DIRECTIONS, np.inf, -np.inf
                cosine, sine = math.cos(angle), math.sin(angle)
                for i in range(start, stop):
                    along = x[i] * cosine + y[i] * sine
                    low, high = min(low, along), max(high, along)
                largest = max(largest, high - low)
        else:
            # A lattice over all the pairs covers them more evenly than a random sample would.
            for pair in range(_SAMPLED_PAIRS):
                i = pair * size // _SAMPLED_PAIRS
                j = int((pair * _GOLDEN - int(pair * _GOLDEN)) * (size - 1))
                i, j = start + i, start + j + (j >= i)
                total += math.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2) / _SAMPLED_PAIRS
        gaps[cluster], stop = largest if widest else total, start
