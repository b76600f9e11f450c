"""Counting the pairs of points within each of several distances."""

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, as_generator, within_limit
from mixlab.spatial._strips import Strips
from mixlab.spatial.window import Overlap

_MOST_PAIRS = 2_000_000_000
_THINNED = 10_000
_GUESSES = 512
_UNCORRECTED = Overlap(np.eye(2), np.empty((0, 0)), 1.0)


def pairs_within(patterns: Floats, distances: Floats, overlap: Overlap | None = None) -> Floats:
    """The ordered pairs within each of the rising ``distances``, weighted by 1 / ``overlap``.

    There is a row for each of the ``patterns``, which are laid side by side and searched as one.
    """
    from mixlab.spatial._geometry_loops import add_pairs

    (count, n, _), reach, points = patterns.shape, float(distances[-1]), patterns.copy()
    points[..., 0] += (np.ptp(points[..., 0]) + 2 * reach) * np.arange(count)[:, None]
    points = points.reshape(-1, 2)
    strips = Strips(points)
    batches = strips.close_pairs(reach)
    if n**2 > _MOST_PAIRS:
        # A sample shows quickly whether there are too many.
        step = 1 + len(points) // _THINNED
        thinned = Strips(as_generator(0).permutation(points)[::step])
        pairs = 2 * step**2 * sum(batch.shape[1] for batch in thinned.close_pairs(reach))
        within_limit(pairs, _MOST_PAIRS, "pairs of neighbours", "Use shorter distances.")
        batches = progress(batches, "Counting pairs")
    guesses = distances.searchsorted(np.arange(-1, _GUESSES) * (reach / _GUESSES))
    search = np.array(distances), guesses
    sums, weights = np.zeros((count, len(distances))), tuple(overlap or _UNCORRECTED)
    members = strips.x, strips.y, strips.rows // n
    for first, second in batches:
        add_pairs(members, first, second, *search, weights, sums)
    return 2 * np.cumsum(sums, axis=1)
