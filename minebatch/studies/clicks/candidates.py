"""The clues that may be worth a chord, in an order that keeps the search for the fewest clicks narrow."""

import numpy as np

from minebatch.kernel.basics import Floats, Int8s, Int32s, Int64s, Struct, inline, kernel
from minebatch.kernel.bits import count_bits
from minebatch.studies.clicks.units import LONE, MINE, RIM, Units, is_on_rim, nearby, share_opening

_SLOPES = (0, 0.4, -0.4, 0.8, -0.8, 0.2, -0.2, 0.6, -0.6, 1.1, -1.1)  # of lines that sweep along the long side
_WORK_A_TRIAL = 1e6  # Another slope is tried while the search's expected work exceeds this for each slope so far.
_FURTHEST_MOVE = 16
DROPPED = -1


class Candidates(Struct):
    """A cell straddles a place in the order if its 3x3 has candidates both up to that place and after it.

    The search must remember each cell that straddles its place, so its work grows exponentially with their weight.
    """

    units: Units
    count: int
    place: Int32s  # by cell: its place in `trial`, or DROPPED
    sweeps: Int32s  # all the cells, in the order of each slope
    trial: Int32s  # the candidates, in the order that is being improved
    order: Int32s  # the best trial
    straddling: Int32s  # by place in `trial`: the weight of the cells that straddle it
    weight: Int8s  # by cell
    work: Floats  # by a value of `straddling`: the work of the search there, roughly
    joining: Int64s  # by place near a candidate: what it would add to `straddling` by coming just before that place
    linked: Int64s  # by direction from a candidate: a bit for each direction whose cell is linked to that one
    covered: Int64s  # likewise for the cells that it touches, and two more bits for the candidate's openings

    def __init__(self, units: Units) -> None:
        col, row = np.divmod(np.arange(cells := len(units.kind)), units.stride)
        along, across = (col, row) if units.width >= units.height else (row, col)
        self.sweeps = np.argsort(along + np.outer(_SLOPES, across), kind="stable").astype(np.int32).ravel()
        self.place, self.trial, self.order, self.straddling = np.zeros((4, cells), np.int32)
        self.units, self.weight, self.work = units, np.zeros(cells, np.int8), np.exp(0.25 * np.arange(256))
        self.joining, self.linked, self.covered = np.zeros((3, 2 * _FURTHEST_MOVE + 2), np.int64)


@kernel
def span_around(found: Candidates, cell: int, left_out: int) -> tuple[int, int]:
    """Give the first and last places of the candidates in a cell's 3x3 but `left_out`; or DROPPED twice."""
    first, last = len(found.place), DROPPED
    for direction in range(9):
        near = nearby(cell, direction, found.units.stride)
        place = DROPPED if near == left_out else found.place[near]
        first, last = first if place == DROPPED else min(first, place), max(last, place)
    return min(first, last), last


@kernel
def find_candidates(found: Candidates) -> None:
    """Drop each clue that some best solution does without, until no more can go."""
    kind, before = found.units.kind, -1
    for cell in range(len(kind)):
        found.place[cell] = 0 if kind[cell] >= RIM else DROPPED
    while True:
        found.count = 0
        for cell in range(len(kind)):
            if found.place[cell] != DROPPED and _is_needless(found, cell):
                found.place[cell] = DROPPED
            found.count += found.place[cell] != DROPPED
        if found.count == before:
            return
        before = found.count


@inline
def _is_needless(found: Candidates, clue: int) -> bool:
    """Leaving a chord out saves it, the click that began its chain, and the flags that only it needs.

    That costs a click for each piece into which the chain falls, and for each unit that is no longer covered. At worst,
    the pieces are some neighbours that are not linked to each other.
    """
    units, stride = found.units, found.units.stride
    saved, neighbours, own_units = 2, 0, (units.opening[clue] != 0) << 9 | (units.other_opening[clue] != 0) << 10
    for direction in range(9):
        near = nearby(clue, direction, stride)
        own_units |= (units.kind[near] == LONE) << direction
        saved += units.kind[near] == MINE and span_around(found, near, clue)[1] == DROPPED
        if near == clue or found.place[near] == DROPPED:
            continue
        linked, covered = 0, is_on_rim(units, near, units.opening[clue]) << 9
        for other in range(9):
            gap = abs(nearby(clue, other, stride) - near)
            touches = gap <= 1 or abs(gap - stride) <= 1
            covered |= touches << other
            linked |= (touches or share_opening(units, near, nearby(clue, other, stride))) << other
        found.covered[direction] = covered | is_on_rim(units, near, units.other_opening[clue]) << 10
        found.linked[direction], neighbours = linked, neighbours | 1 << direction
    return _worst_loss(found, neighbours, own_units) <= saved


@kernel
def _worst_loss(found: Candidates, neighbours: int, uncovered: int) -> int:
    """Give the most clicks that dropping a chord can cost, over all sets of mutually unlinked neighbours."""
    worst = count_bits(uncovered)
    for direction in range(9):
        if neighbours >> direction & 1:
            neighbours &= ~(1 << direction)
            rest = _worst_loss(found, neighbours & ~found.linked[direction], uncovered & ~found.covered[direction])
            worst = max(worst, 1 + rest)
    return worst


@kernel
def order_candidates(found: Candidates) -> None:
    """Improve each slope's order by moving one candidate at a time, and keep the best. `place` then follows it."""
    kind, cells, least_work = found.units.kind, len(found.place), np.inf
    for cell in range(cells):
        found.weight[cell] = 2 if kind[cell] == LONE else kind[cell] == MINE or found.place[cell] != DROPPED
    for slope in range(len(_SLOPES)):
        count, work = 0, 0.0
        for rank in range(slope * cells, (slope + 1) * cells):
            if found.place[found.sweeps[rank]] != DROPPED:
                _put(found, found.sweeps[rank], count)
                found.straddling[count], count = 0, count + 1
        for cell in range(cells):
            if found.weight[cell]:
                first, last = span_around(found, cell, DROPPED)
                for place in range(first, last):
                    found.straddling[place] += found.weight[cell]
        for turn in range(2 * count):
            _move_to_best_place(found, found.trial[min(turn, 2 * count - 1 - turn)])
        for place in range(count):
            work += _work(found, found.straddling[place])
        if work < least_work:
            least_work = work
            for place in range(count):
                found.order[place] = found.trial[place]
        if least_work < _WORK_A_TRIAL * (slope + 1):
            break
    for place in range(found.count):
        _put(found, found.order[place], place)


@inline
def _put(found: Candidates, clue: int, place: int) -> None:
    found.trial[place], found.place[clue] = clue, place


@inline
def _work(found: Candidates, weight: int) -> float:
    return float(found.work[min(weight, len(found.work) - 1)])


@kernel
def _move_to_best_place(found: Candidates, clue: int) -> None:
    old, joining, straddling = found.place[clue], found.joining, found.straddling
    low, high = max(old - _FURTHEST_MOVE, 0), min(old + _FURTHEST_MOVE, found.count - 1)
    for slot in range(len(joining)):
        joining[slot] = 0
    for direction in range(9):
        near = nearby(clue, direction, found.units.stride)
        if found.weight[near]:
            first, last = span_around(found, near, clue)
            for slot in range(len(joining)):
                joining[slot] += found.weight[near] * ((low + slot <= first) - (DROPPED < last < low + slot))
    best, least, change = old, -1e-9, 0.0
    for place in range(old + 1, high + 1):
        change += _work(found, straddling[place] - joining[place + 1 - low]) - _work(found, straddling[place - 1])
        best, least = (place, change) if change < least else (best, least)
    change = 0.0
    for place in range(old - 1, low - 1, -1):
        before = straddling[place - 1] if place else 0
        change += _work(found, before + joining[place - low]) - _work(found, straddling[place])
        best, least = (place, change) if change < least else (best, least)
    for place in range(old, best):
        straddling[place] = straddling[place + 1] - joining[place + 2 - low]
        _put(found, found.trial[place + 1], place)
    for place in range(old - 1, best - 1, -1):
        straddling[place] = (straddling[place - 1] if place else 0) + joining[place - low]
        _put(found, found.trial[place], place + 1)
    _put(found, clue, best)
