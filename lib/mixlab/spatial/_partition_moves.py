"""The moves of the sampler over partitions. Each depends on the last, so they are compiled.

``state`` holds the points, their neighbours, how many of those are near enough to try, ``block``,
``stats`` and two arrays to work in. ``block`` names each point's block. ``stats`` has a row for
each name: the block's size, centre and sum of squared distances from the centre. A move takes new
names from ``used`` up, and returns the next free one. ``model`` is a `Weights`. A move adds to a
point's ``doubt`` the chance of all its choices but the likeliest. ``luck`` holds uniform numbers,
which are quicker to hand over than a generator. Plain loops keep the time to compile short, and the
log of 1 + x is quicker than ``log1p``.
"""

import math
from typing import Any

from numba import njit

# Above this many points a split or merge is tried less often, so a sweep stays linear in n.
_ALWAYS_TRIED = 30
MOST_GATHERED = 7

_compiled = njit(cache=True, error_model="numpy")


@_compiled
def _gap(stats: Any, row: int, x: float, y: float) -> float:
    dx, dy = x - stats[row, 1], y - stats[row, 2]
    return dx * dx + dy * dy


@_compiled
def _empty(stats: Any, row: int) -> None:
    stats[row, 0] = stats[row, 1] = stats[row, 2] = stats[row, 3] = 0.0


@_compiled
def _add(stats: Any, row: int, x: float, y: float, sign: float) -> None:
    """Welford's update for a point that joins (sign 1) or leaves (sign -1)."""
    before = stats[row, 0]
    share = sign / max(before + sign, 1.0)
    squares = max(stats[row, 3] + share * before * _gap(stats, row, x, y), 0.0)
    stats[row, 1] += share * (x - stats[row, 1])
    stats[row, 2] += share * (y - stats[row, 2])
    stats[row, 0], stats[row, 3] = before + sign, squares * (before + sign > 1)


@_compiled
def tabulate(state: Any, used: int) -> int:
    """Name the blocks from 0 in the order of the points, fill in their rows, and count them."""
    points, _, _, block, stats, lists, _ = state
    numbers, count = lists[0], 0
    for row in range(used):
        numbers[row] = 0
        _empty(stats, row)
    for i in range(len(block)):
        count += numbers[block[i]] == 0
        numbers[block[i]] += count * (numbers[block[i]] == 0)
        block[i] = numbers[block[i]] - 1
        _add(stats, block[i], points[i, 0], points[i, 1], 1.0)
    return count


@_compiled
def _growth(stats: Any, row: int, x: float, y: float, scale: float) -> float:
    """The share by which 2b + S grows if (x, y) joins a block."""
    size = stats[row, 0]
    return size * _gap(stats, row, x, y) / ((size + 1) * (2 * scale + stats[row, 3]))


@_compiled
def _rough_decay(growth: float, power: float) -> float:
    """A little more than (1 + growth)^-power, without a logarithm."""
    root = (2 + growth) / (2 + growth + power * growth / 8)
    return root**16


@_compiled
def reassign_points(state: Any, used: int, model: Any, visited: Any, doubt: Any, luck: Any) -> int:
    """Each point stands alone or joins the block of one of its neighbours.

    The choice is made with rough weights. Most points stay where they are, and only for the
    others does a Metropolis-Hastings step have to correct it.
    """
    points, neighbours, near, block, stats, lists, totals = state
    (_, one_more, alone, shape, scale), seen_at = model, lists[0]
    for row in range(used + len(visited)):
        seen_at[row] = -1
    for visit, i in enumerate(visited):
        own, x, y = block[i], points[i, 0], points[i, 1]
        before = stats[own, 0], stats[own, 1], stats[own, 2], stats[own, 3]
        _add(stats, own, x, y, -1.0)
        total = likeliest = alone[i]
        for rank in range(near[i]):
            j = neighbours[i, rank]
            other = block[j]
            if seen_at[other] != visit:
                size, seen_at[other] = stats[other, 0], visit
                divisor = (2 * scale + stats[other, 3]) * (alone[j] if size == 1 else 1.0)
                decay = _rough_decay(_growth(stats, other, x, y, scale), shape + size)
                weight = one_more[int(size)] / divisor * decay
                total, likeliest = total + weight, max(likeliest, weight)
            totals[rank] = total
        doubt[i] += 1 - likeliest / total
        by_itself, drawn = own if stats[own, 0] == 0 else used, luck[visit] * total
        chosen, low, high = by_itself, 0.0, alone[i]
        if drawn >= alone[i]:
            rank = 0
            while totals[rank] < drawn:
                rank += 1
            chosen = block[neighbours[i, rank]]
            low, high = totals[rank - 1] if rank else alone[i], totals[rank]
        # A point that could not rejoin its block may not leave it, or the move has no reverse.
        if chosen != own and (own == by_itself or seen_at[own] == visit):
            _empty(stats, used)
            gain = 0.0
            for row, sign in ((chosen, 1), (own, -1)):
                growth, power = _growth(stats, row, x, y, scale), shape + stats[row, 0]
                excess = power * math.log(1 + growth) + math.log(_rough_decay(growth, power))
                gain -= sign * excess
            # Where the draw fell within its choice is a fresh uniform number.
            if drawn - low <= (high - low) * math.exp(gain):
                block[i], used = chosen, used + (chosen == used)
                _add(stats, chosen, x, y, 1.0)
                continue
        stats[own, 0], stats[own, 1], stats[own, 2], stats[own, 3] = before
    return used


@_compiled
def _log_weight(size: float, squares: float, member: int, model: Any) -> float:
    by_size, _, alone, shape, scale = model
    if size == 1:
        return math.log(alone[member])
    return by_size[int(size)] - (shape + size - 1) * math.log(1 + squares / (2 * scale))


@_compiled
def gather_points(state: Any, used: int, model: Any, visited: Any, doubt: Any, luck: Any) -> int:
    """Gibbs: each point forms a block with the nearest 0, 1, 2 ... of its free neighbours.

    A neighbour is free if it is alone or in the point's block. This makes and dissolves a small
    cluster at one stroke. Point by point, that would have to pass through a pair, which is rare.
    """
    points, neighbours, near, block, stats, lists, totals = state
    alone, members = model[2], lists[0]
    for visit, i in enumerate(visited):
        own, size = block[i], stats[block[i], 0]
        if size > MOST_GATHERED:
            continue
        _empty(stats, used)
        _add(stats, used, points[i, 0], points[i, 1], 1.0)
        members[0], totals[0], count, apart, likeliest = i, 1.0, 1, alone[i], 1.0
        for rank in range(near[i]):
            j = neighbours[i, rank]
            if block[j] == own or stats[block[j], 0] == 1:
                if count == MOST_GATHERED or (block[j] != own and count < size):
                    break
                _add(stats, used, points[j, 0], points[j, 1], 1.0)
                apart *= alone[j]
                odds = math.exp(_log_weight(stats[used, 0], stats[used, 3], i, model)) / apart
                members[count], totals[count] = j, totals[count - 1] + odds
                count, likeliest = count + 1, max(likeliest, odds)
        # A block that is not among the choices must stay, or the move has no reverse.
        if count < size:
            continue
        doubt[i] += 1 - likeliest / totals[count - 1]
        drawn, last = luck[visit] * totals[count - 1], 0
        while totals[last] < drawn:
            last += 1
        for place in range(0 if last + 1 == size else max(last + 1, int(size))):
            if place == 0 or place > last:
                _empty(stats, used)
                used += 1
            block[members[place]] = used - 1
            _add(stats, used - 1, points[members[place], 0], points[members[place], 1], 1.0)
    return used


@_compiled
def split_and_merge(state: Any, used: int, model: Any, pairs: Any, rng: Any) -> int:
    """Metropolis-Hastings: split the block that a pair of points shares, or merge their two."""
    points, _, _, block, stats, lists, _ = state
    by_size, _, _, shape, scale = model
    first, following, members, sides = lists[0], lists[1], lists[2], lists[3]
    for row in range(used + 2 * len(pairs)):
        first[row] = -1
    for point in range(len(block)):
        following[point], first[block[point]] = first[block[point]], point
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        a, b = block[i], block[j]
        size, squares = stats[a, 0], stats[a, 3]
        if a != b:
            size += stats[b, 0]
            apart = _gap(stats, a, stats[b, 1], stats[b, 2])
            squares += stats[b, 3] + stats[a, 0] * stats[b, 0] / size * apart
        if size >= len(by_size) or (size > _ALWAYS_TRIED and rng.random() * size > _ALWAYS_TRIED):
            continue
        for_split, threshold = -_log_weight(size, squares, i, model), math.log(1 - rng.random())
        if a != b:
            for_split += _log_weight(stats[a, 0], stats[a, 3], i, model)
            for_split += _log_weight(stats[b, 0], stats[b, 3], j, model)
            # The chance of dealing the members as they are now can only count against a merge.
            if threshold >= -for_split:
                continue

        # Deal the other members, in random order, to the side of i or the side of j.
        count = 0
        for part in range(1 if a == b else 2):
            point = first[b if part else a]
            while point >= 0:
                if point != i and point != j:
                    place = int(rng.random() * (count + 1))
                    members[count] = members[place]
                    members[place] = point
                    count += 1
                point = following[point]
        left, right, chance = used, used + 1, 1.0
        for row, anchor in ((left, i), (right, j)):
            _empty(stats, row)
            _add(stats, row, points[anchor, 0], points[anchor, 1], 1.0)
        for place in range(count):
            x, y = points[members[place], 0], points[members[place], 1]
            m, k = stats[left, 0], stats[right, 0]
            nearer = _gap(stats, right, x, y) * k / (k + 1) - _gap(stats, left, x, y) * m / (m + 1)
            odds = m / k * math.exp(min(max(nearer * shape / (2 * scale), -200.0), 200.0))
            to_left = rng.random() * (1 + odds) < odds if a == b else block[members[place]] == a
            chance *= (odds if to_left else 1.0) / (1 + odds)
            if chance < 1e-100:
                for_split, chance = for_split - math.log(chance), 1.0
            sides[place] = left if to_left else right
            _add(stats, sides[place], x, y, 1.0)
        members[count], sides[count], members[count + 1], sides[count + 1] = i, left, j, right

        for_split -= math.log(chance)
        if a == b:
            for_split += _log_weight(stats[left, 0], stats[left, 3], i, model)
            for_split += _log_weight(stats[right, 0], stats[right, 3], j, model)
        if threshold < (for_split if a == b else -for_split):
            used += 2
            for place in range(count + 2):
                point = members[place]
                if a != b and sides[place] == right:
                    _add(stats, left, points[point, 0], points[point, 1], 1.0)
                block[point] = sides[place] if a == b else left
                following[point], first[block[point]] = first[block[point]], point
    return used
