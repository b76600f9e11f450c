"""The search for the best sound multivariate mixture: many starts, and fewer on more rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from mixlab._progress import progress
from mixlab._validation import Floats, Integers
from mixlab.clustering import _em, _groups, _search, _transfers
from mixlab.clustering._climb import PRECISE, Climb, Memory, climb
from mixlab.clustering._em import Sample
from mixlab.distances.scaling import EPSILON

_ATTEMPTS = 3
_ROUND = 10
_MANY = 8  # with so many groups, a plain start seldom gives each a centre
_MOST_PASSES = 3_000
_SAMPLE_GROWTH = 12
_ROWS_FOR_TIES = 2_000
# A climb this far behind the leader is kept only in reserve. The unit is log-likelihood a row,
# over the root of the rows that it was measured on, since that is how the sampling error falls.
_HOPELESS = 3.0


def best_mixture(
    scores: Floats, sphering: Floats, k: int, starts: int, rng: np.random.Generator
) -> Climb | None:
    """The highest maximum found without a collapsed component, if there is one.

    ``scores`` are the standardised rows, and ``scores @ sphering`` has no correlation.
    """
    size, dimensions = scores.shape
    everything = Sample(scores, np.ones(size), _rounding_variances(scores), k)
    by_row = np.ascontiguousarray(scores)
    chances = _search.sampling_chances(by_row, _search.distinct_seeds(by_row, k, rng))

    def draw(wanted: int) -> Sample:
        rows, weights = _search.weighted_sample(chances, wanted, rng)
        if len(rows) == size:
            return everything
        return Sample(by_row.take(rows, axis=0), weights, everything.floor, k)

    for attempt in range(_ATTEMPTS):
        wanted = max(800, 15 * k * (dimensions + 1)) * 2**attempt
        sample = draw(wanted)
        views = np.ascontiguousarray(sample.points), sample.points @ sphering
        partitions = (
            _partition(views, sample.weights, k, start, attempt, rng)
            for start in progress(range(starts), "Mixture starts")
        )
        first = list(islice(partitions, _ROUND))
        centres = _groups.plain_centres(views[0], sample.weights, first, k)
        if centres is not None and (found := _from_centres(by_row, centres, everything)):
            return found
        climbs = _first_climbs(chain(first, partitions), views[0], sample, thorough=attempt > 0)
        # A small table has no later stage in which a rival could overtake.
        effort = (1e-6, 50) if sample is everything else (1e-4, 20)
        climbs = _advance(climbs, sample, max(3, starts // 3), *effort)
        while sample is not everything:
            most = 3 if wanted < 5_000 else 2
            wanted *= _SAMPLE_GROWTH
            sample = draw(wanted)
            # One step on new rows exposes the climbs that only suited the last sample.
            climbs = _advance(climbs, sample, 3 * most - 1, 1e-3, 2, to_rank=True)
            climbs = _advance(climbs, sample, most, 1e-4, 15, to_rank=True)
            if sample is not everything:
                # A long ridge is cheaper to follow here than on all the rows.
                climbs = _advance(climbs, sample, 2, 1e-6, 30)
        if climbs and climbs[0].memory and climbs[0].memory.count:
            # A slow climb goes most of the way in single precision.
            climbs = _advance(climbs, everything, 1, 2 * PRECISE, _MOST_PASSES)
        if finished := _advance(climbs, everything, 1, PRECISE, _MOST_PASSES):
            return finished[0]
    return None


def _from_centres(points: Floats, centres: Floats, sample: Sample) -> Climb | None:
    """Give each row to its nearest centre. If no row is in doubt, that is already the maximum."""
    labels = _transfers.nearest(points, centres)[0]
    groups = _groups.summarise(points, sample.weights, labels, sample.k)
    # A trace of the pooled variances keeps a stray row from making a tight group singular.
    return climb(groups.mixture(1e-6, sample.floor), sample, PRECISE, _MOST_PASSES)


def _first_climbs(
    partitions: Iterator[Integers], points: Floats, sample: Sample, *, thorough: bool
) -> list[Climb]:
    """Climb a little from each start. Stop early if most of a round ends with the leader."""
    climbs: list[Climb] = []
    known: dict[bytes, Climb | None] = {}
    while some := list(islice(partitions, _ROUND)):
        for labels in some:
            if (name := pd.factorize(labels)[0].tobytes()) not in known:
                # A few borrowed rows give even a group of one a proper start.
                groups = _groups.summarise(points, sample.weights, labels, sample.k)
                start = groups.mixture(points.shape[1] + 1, sample.floor)
                goal = _hopeless(climbs[0], sample) if climbs else -np.inf
                known[name] = climb(start, sample, 1e-3, 9, goal=goal)
            climbs = _best_first([*climbs, known[name]])
        agreeing = _in_the_same_place(climbs[0], climbs) if climbs else 0
        if agreeing > _ROUND / 2 and not thorough:
            break
    return climbs


def _hopeless(leader: Climb, sample: Sample) -> float:
    return leader.promise - _HOPELESS * sample.total / leader.rows**0.5


def _best_first(climbs: Iterable[Climb | None]) -> list[Climb]:
    return sorted(filter(None, climbs), key=lambda each: -each.promise)


def _advance(
    climbs: list[Climb],
    sample: Sample,
    most: int,
    tolerance: float,
    passes: int,
    *,
    to_rank: bool = False,
) -> list[Climb]:
    """Take the best distinct climbs further. If they all collapse, turn to the next best.

    A stage that is only there ``to_rank`` them is skipped if the leader has no rival.
    """
    waiting = list(climbs)
    while waiting:
        chosen = [waiting.pop(0)]
        hopeless = _hopeless(chosen[0], sample)
        while waiting and len(chosen) < most and waiting[0].promise > hopeless:
            rival = waiting.pop(0)
            if not _in_the_same_place(rival, chosen):
                chosen.append(rival)
        if to_rank and len(chosen) == 1:
            return chosen + waiting
        further: list[Climb] = []
        for each in progress(chosen, "Best starts"):
            memory = each.memory or Memory(each.ahead.size)
            reached = climb(each.ahead, sample, tolerance, passes, memory=memory)
            further = _best_first([*further, reached])
        if sound := [each for each in further if not _spurious(each.packed, sample.total)]:
            return sound + waiting
    return []


def _in_the_same_place(one: Climb, others: list[Climb]) -> int:
    """How many of the others have the same components, to a tenth of a standard deviation."""
    distances = _apart(one.packed, [each.packed for each in others])
    return sum(bool((apart < 0.1).any(axis=1).all()) for apart in distances)


def _apart(one: Floats, others: list[Floats]) -> Iterator[Floats]:
    """For each pair of components, their largest difference in the first one's own units."""
    inverses = np.linalg.inv(one[:, None, 1:, 1:])
    for other in others:
        yield np.abs(inverses @ (one[:, None, 1:] - other[:, 1:])).max(axis=(2, 3))


def _spurious(packed: Floats, size: float) -> bool:
    """Whether a component is a copy of another, or a sliver inside another.

    A sliver is a few rows that happen to lie nearly in a plane. It has a high likelihood and no
    meaning, unlike a small group that stands apart.
    """
    if np.count_nonzero(next(_apart(packed, [packed])) < 0.05) > len(packed):
        return True
    weights, means, factors = _em.unpack(packed)
    for small in np.flatnonzero(weights * size < 5 * (means.shape[1] + 1)):
        others = np.arange(len(weights)) != small
        offsets = np.linalg.solve(factors[others], (means[small] - means[others])[..., None])
        relative = np.linalg.svd(np.linalg.solve(factors[others], factors[small]), compute_uv=False)
        if ((np.linalg.norm(offsets, axis=(1, 2)) < 5) & (relative[:, -1] < 0.1)).any():
            return True
    return False


def _partition(
    views: tuple[Floats, Floats],
    weights: Floats,
    k: int,
    start: int,
    attempt: int,
    rng: np.random.Generator,
) -> Integers:
    """Starting groups of varied kinds, since k-means alone always proposes round ones."""
    points = views[start % 4 == 3]
    if attempt and start % 2:
        # Overlapping starts can absorb an outlier, to which k-means would give a group.
        return rng.integers(k, size=len(points))
    centres = points[_transfers.spread_out(points, weights, rng.random(k))]
    if start % 3 == 2:
        return _transfers.nearest(points, centres)[0]
    tried = [_search.descend(points, weights, centres, 1e-2)]
    if k >= _MANY and start % _ROUND == 0:
        tried += _search.relocations(points, weights, tried[0], 8, 1e-3, rng)
    return min(tried, key=_search.cost).labels


def _rounding_variances(scores: Floats) -> Floats:
    """step^2 / 12, where a column's step is the least gap between its values."""
    steps, thinning = [], max(len(scores) // _ROWS_FOR_TIES, 1)
    for column in scores.T:
        step, tied = _least_gap(column[::thinning])
        # Among values that are not rounded, the least gap falls as the square of their number.
        steps.append(_least_gap(column)[0] if tied and thinning > 1 else step / thinning**2)
    return np.array(steps) ** 2 / 12


def _least_gap(column: Floats) -> tuple[float, bool]:
    """The least gap beyond float error, and whether any values are tied."""
    rising = np.sort(column)
    gaps = np.diff(rising)
    real = gaps[gaps > 100 * EPSILON * max(-rising[0], rising[-1])]
    return real.min(initial=np.inf), len(real) < len(gaps)
