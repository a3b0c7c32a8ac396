"""What the rules of two clues share. P and Q are the clues, and a clue's own cells are those that the other lacks."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from minebatch.board.geometry import DIRECTIONS, PAIR_OFFSETS, Cell
from minebatch.kernel.bits import count_bits
from minebatch.kernel.buffer import Int8s, UInt8s
from minebatch.kernel.formula import Plane, intersection, union
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.struct import Struct
from minebatch.player.deduction import NOT_FOUND, Deduction, note_around
from minebatch.player.rules.planes import CLUES, SPAN, any_in
from minebatch.player.rules.rule import Sweep

# A test of a clue's own cells. It is given a way to ask at which clues they hold none of some cells.
Lacks = Callable[[Plane], Plane]
Test = Callable[[Lacks], Plane]

# Clues side by side take a sixth of the work and make most of the finds, so they have a sweep of their own.
_NEAR = [(0, 1), (0, -1), (1, 0), (-1, 0)]
# Clues two apart on a diagonal are left out. They share one cell, so where a pair rule holds, one of them is saturated,
# and the other is once that cell is decided.
_FAR = [offset for offset in PAIR_OFFSETS if offset not in _NEAR and abs(offset[0] * offset[1]) < 4]
_FAR_ROUND = 5  # from this side on, a torus is to two clues as an endless plane


def pair_sweeps(*cases: tuple[Test, Test]) -> list[Sweep]:
    """Decide P's own cells wherever they, and those of a Q nearby, pass the two tests of some case."""

    def fires(drow: int, dcol: int) -> Plane:
        return union(p(_lacks(drow, dcol)) & q(_lacks(-drow, -dcol)).at(drow, dcol) for p, q in cases)

    return [Sweep(_own_cells({offset: fires(*offset) for offset in offsets})) for offsets in (_NEAR, _FAR)]


def _lacks(drow: int, dcol: int) -> Lacks:
    """The question for the cells that are around a clue, but not around the clue at this offset."""
    blocks = [block for block in [(_own_lines(drow), SPAN), (SPAN, _own_lines(dcol))] if all(block)]
    return lambda cells: intersection(CLUES & ~any_in(cells, *block) for block in blocks)


def _own_lines(distance: int) -> tuple[int, ...]:
    """The rows (or columns) around P that are not around a Q this far away."""
    return tuple(line for line in SPAN if abs(line - distance) > 1)


def _own_cells(fired_by_offset: dict[Cell, Plane]) -> Plane:
    strips = []
    for axis, distance in product((0, 1), (-2, -1, 1, 2)):
        if at_p := [fired for offset, fired in fired_by_offset.items() if offset[axis] == distance]:
            lines = [-line for line in _own_lines(distance)]
            strips.append(any_in(union(at_p), *((SPAN, lines) if axis else (lines, SPAN))))
    return union(strips)


class TwoClues(Struct):
    """Finds a P whose own cells are all safe and a Q whose own cells are all mines, and lists them in that order."""

    deduction: Deduction
    may_overlap: bool  # whether both may have undecided cells of their own
    # For each place near a clue, nearest first:
    first_step: Int8s  # the direction that leads towards it,
    second_step: Int8s  # and then another, or -1
    own_here: UInt8s  # the directions of each clue's own cells
    own_there: UInt8s

    def __init__(self, deduction: Deduction, may_overlap: bool) -> None:
        self.deduction, self.may_overlap, known = deduction, may_overlap, deduction.known
        rounds = (min(side, _FAR_ROUND) if known.wraps else _FAR_ROUND for side in (known.height, known.width))
        table = _pair_table(*rounds)
        self.first_step, self.second_step = table[:2].astype(np.int8)
        self.own_here, self.own_there = table[2:].astype(np.uint8)

    @inline
    def find(self, clue: int, first: int) -> int:
        known = self.deduction.known
        if not known.unknown[clue]:
            return NOT_FOUND
        for place in range(first, len(self.first_step)):
            other = known.neighbours[8 * clue + self.first_step[place]]
            if self.second_step[place] >= 0:
                other = known.neighbours[8 * other + self.second_step[place]]
            if not known.unknown[other]:
                continue
            here, there = known.unknown[clue] & self.own_here[place], known.unknown[other] & self.own_there[place]
            if not here | there or (here and there and not self.may_overlap):
                continue
            surplus = known.left[other] - known.left[clue]  # the mines in `there`, less those in `here`
            if surplus == count_bits(there):
                _note_pair(self.deduction, clue, here, other, there)
                return place
            if -surplus == count_bits(here):
                _note_pair(self.deduction, other, there, clue, here)
                return place
        return NOT_FOUND


@kernel
def _note_pair(deduction: Deduction, p: int, safe: int, q: int, mines: int) -> None:
    deduction.clue_count, deduction.clues[0], deduction.clues[1] = 2, p, q
    note_around(deduction, p, safe, False)
    note_around(deduction, q, mines, True)


@cache
def _pair_table(rows_round: int, cols_round: int) -> np.ndarray:
    """The arguments are the steps that lead once round the board. With 3 or 4, two clues share cells at both ends."""

    def own(drow: int, dcol: int) -> int:
        apart = [(row - drow + 1) % rows_round > 2 or (col - dcol + 1) % cols_round > 2 for row, col in DIRECTIONS]
        return sum(is_apart << direction for direction, is_apart in enumerate(apart))

    table = []
    for drow, dcol in sorted(PAIR_OFFSETS, key=lambda offset: offset[0] ** 2 + offset[1] ** 2):
        first = (int(np.sign(drow)), int(np.sign(dcol)))
        rest = (drow - first[0], dcol - first[1])
        second = DIRECTIONS.index(rest) if any(rest) else -1
        table.append((DIRECTIONS.index(first), second, own(drow, dcol), own(-drow, -dcol)))
    return np.array(table).T.copy()
