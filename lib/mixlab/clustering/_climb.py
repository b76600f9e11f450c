"""Climbing to a maximum by EM, with longer strides where its steps are slow to shrink."""

from dataclasses import dataclass

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats
from mixlab.clustering._em import Sample, Survey
from mixlab.clustering._em_loops import turned

PRECISE = 1e-9  # the tolerance, in log-likelihood a row, that needs double precision
_SINGLE_NOISE = 2e-6  # in log-likelihood a row
_MOST_MOVES, _MOST_REMEMBERED = 50, 500_000  # the second counts moves times parameters
_LEAST_BEND = 0.25
_FAST = 0.1  # EM needs no help while each step gains less than this share of the last


class Memory:
    """The last moves of a climb, from which L-BFGS learns how the log-likelihood bends."""

    def __init__(self, parameters: int) -> None:
        moves = min(max(_MOST_REMEMBERED // parameters, 2), _MOST_MOVES)
        self._moves, self._amounts = np.empty((moves, 3, parameters)), np.empty(moves)
        self.count = 0

    def stride(self, here: Survey) -> tuple[Floats, float]:
        """The way on, and the slope along it. With nothing remembered, it is EM's step."""
        stride = np.empty(len(here.step))
        rise = turned(here.step, here.slope, self._moves, self.count, self._amounts, stride)
        if self.count and not rise > 0:
            self.count = 0
            return self.stride(here)
        return stride, rise

    def add(self, here: Survey, there: Survey, move: Floats, length: float) -> None:
        """Remember a ``move`` that was ``length`` times the stride."""
        before, after = float(move @ here.slope), float(move @ there.slope)
        bend, expected, trust = before - after, length * before, 1.0
        if bend < _LEAST_BEND * expected:
            # Powell's damping: where the ground hardly bends, or bends up, strides grow by stages.
            trust = (1 - _LEAST_BEND) * expected / (expected - bend)
        old = trust + (1 - trust) * length
        entry = self._moves[self.count % len(self._moves)]
        entry[0] = move
        entry[1] = old * here.slope - trust * there.slope
        entry[2] = old * here.step - trust * there.step
        entry /= (old * before - trust * after) ** 0.5
        self.count += 1


@dataclass(frozen=True)
class Climb:
    """Where one start got to on so many ``rows``, and its log-likelihood after each move.

    ``ahead`` is one step of EM further, and ``promise`` is about the log-likelihood there.
    """

    packed: Floats
    trace: list[float]
    converged: bool
    rows: int
    ahead: Floats
    promise: float
    memory: Memory | None


def climb(
    start: Floats,
    sample: Sample,
    tolerance: float,
    passes: int,
    *,
    memory: Memory | None = None,
    goal: float = -np.inf,
) -> Climb | None:
    """Climb until less than ``tolerance`` a row was gained lately and is in sight, or collapse.

    Each pass over the rows tries one stride, and keeps it only if it gains. A ``memory`` is
    carried on, and returned for the next stage. A climb gives up if its pace cannot reach ``goal``.
    """
    rough, least_gain = tolerance > PRECISE, tolerance * sample.total
    if (here := sample.survey(start, rough)) is None:
        return None
    moves, trace, length, settled = memory or Memory(start.size), [here.height], 1.0, False
    counted = range(passes - 1, -1, -1)
    for left in progress(iter(counted), "EM") if sample.points.size > 3e5 else counted:
        stride, rise = moves.stride(here)
        # EM's own step understates what is left, by more than a stride does.
        settled = len(trace) > 1 and max(rise, trace[-1] - trace[-4:][0]) <= least_gain
        settled = settled or (not moves.count and rise <= least_gain / 100)
        if settled or not left or here.height + 2 * left * rise < goal:
            break
        move = length * stride
        there = sample.survey(here.packed + move.reshape(start.shape), rough)
        if there and (gain := _gain(here, there, move, rough * sample.total)) >= 0:
            if moves.count or there.step @ there.slope > _FAST * rise:
                moves.add(here, there, move, length)
            here, length = there, min(1.0, 4 * length)
            trace.append(trace[-1] + gain if rough else here.height)
        elif moves.count:
            moves.count, length = (moves.count, 0.3 * length) if length > 0.05 else (0, 1.0)
        elif there:
            settled = True  # only rounding can make a step of EM lose
            break
        else:
            return None
    ahead = here.packed + here.step.reshape(start.shape)
    promise = here.height + float(here.step @ here.slope) / 2
    return Climb(here.packed, trace, settled, len(sample.weights), ahead, promise, memory)


def _gain(here: Survey, there: Survey, move: Floats, noisy_rows: float) -> float:
    """Where single precision blurs the heights, the slopes still show what a move gained."""
    gain = there.height - here.height
    if abs(gain) < _SINGLE_NOISE * noisy_rows:
        return float(move @ (here.slope + there.slope)) / 2
    return gain
