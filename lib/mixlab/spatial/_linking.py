"""Single linkage in the plane without a distance matrix."""

import numpy as np
from scipy.spatial import Delaunay

from mixlab._validation import Floats, Integers
from mixlab.spatial._strips import Strips

_MOST_LINKS = 15  # for each point


def links(strips: Strips, longest: float) -> tuple[Integers, Floats]:
    """Pairs and their lengths, enough to give single linkage at any cutoff up to ``longest``.

    If there are too many pairs to list, the edges of the Delaunay triangulation will do: the
    minimum spanning tree is among them.
    """
    points, batches, room = strips.points, [], _MOST_LINKS * len(strips.points)
    for batch in strips.close_pairs(longest):
        batches.append(strips.rows[batch.T])
        if (room := room - batch.shape[1]) < 0:
            batches = [_delaunay_edges(points)]
            break
    pairs = np.vstack(batches)
    dx, dy = (points.take(pairs[:, 0], 0) - points.take(pairs[:, 1], 0)).T
    lengths = np.sqrt(dx * dx + dy * dy)
    return pairs.compress(lengths <= longest, 0), lengths[lengths <= longest]


def connected(n: int, pairs: Integers) -> Integers:
    """Give the same number to points that a chain of pairs joins."""
    from mixlab.spatial._geometry_loops import join

    groups = np.arange(n, dtype=np.int64)
    join(np.ascontiguousarray(pairs, np.int64), groups)
    return groups


def _delaunay_edges(points: Floats) -> Integers:
    centred = points - points.mean(axis=0)
    # Three far corners keep the triangulation defined for points on a line.
    scaled = np.vstack([centred / (np.abs(centred).max() or 1), [(-9, -7), (9, -6), (0, 9)]])
    mesh = Delaunay(scaled)
    starts, second = mesh.vertex_neighbor_vertices
    first = np.repeat(np.arange(len(scaled)), np.diff(starts))
    edges = np.column_stack([first, second])[first < second]
    # Qhull leaves out a point that coincides with another, and names that other.
    edges = np.vstack([edges, mesh.coplanar[:, [0, 2]]])
    return edges[edges.max(axis=1) < len(points)]
