"""What the rules of two clues share. P and Q are the clues, and a clue's own cells are those that the other lacks."""

from collections.abc import Callable
from functools import cache

import numpy as np

from minebatch.board.geometry import DIRECTIONS, PAIR_OFFSETS, Cell
from minebatch.kernel.bits import count_bits
from minebatch.kernel.buffer import Int8s, UInt8s
from minebatch.kernel.formula import Plane, union
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_around
from minebatch.player.rules.partners import Partners, list_partners
from minebatch.player.rules.planes import CLUES, SPAN, UNDECIDED_MINES, UNDECIDED_SAFE, any_in, moved_to
from minebatch.player.rules.rule import Own, PlaneSweep

# Each two clues are met once, with Q to the right of P or straight below it.
# Clues side by side take a quarter of the work and make most of the finds, so they have a sweep of their own.
_NEAR = [(0, 1), (1, 0)]
# Clues two apart on a diagonal are left out. They share one cell, so where a pair rule holds, one of them is saturated,
# and the other is once that cell is decided.
_FAR = [(1, 1), (-1, 1), (2, 0), (0, 2), (1, 2), (-1, 2), (2, 1), (-2, 1)]
NEAREST_FIRST = sorted(PAIR_OFFSETS, key=lambda offset: offset[0] ** 2 + offset[1] ** 2)
_FAR_ROUND = 5  # On a torus with sides of at least this, two clues cannot share cells round both ends.


def pair_sweeps(decides: Callable[[Own, Own], Plane]) -> list[PlaneSweep]:
    """Decide the own cells of both clues, wherever `decides` says so of P's and Q's."""

    def own(rows: list[Cell], cols: list[Cell]) -> Own:
        def has(cells: Plane) -> Plane:
            in_row, in_col = any_in(cells, [0], SPAN), any_in(cells, SPAN, [0])
            return union([*(in_row.at(*centre) for centre in rows), *(in_col.at(*centre) for centre in cols)])

        return Own(has(UNDECIDED_MINES), has(UNDECIDED_SAFE))

    def sweep(offsets: list[Cell]) -> PlaneSweep:
        rows, cols = [], []
        for offset in offsets:
            of_p, of_q = _own_strips((0, 0), offset), _own_strips(offset, (0, 0))
            fired = CLUES & CLUES.at(*offset) & decides(own(*of_p), own(*of_q))
            rows += [(fired, centre) for centre in of_p[0] + of_q[0]]
            cols += [(fired, centre) for centre in of_p[1] + of_q[1]]
        return PlaneSweep(any_in(moved_to(rows), [0], SPAN) | any_in(moved_to(cols), SPAN, [0]))

    return [sweep(_NEAR), sweep(_FAR)]


def _own_strips(clue: Cell, other: Cell) -> tuple[list[Cell], list[Cell]]:
    """A clue's own cells lie in rows and columns of three. Gives the centres of the rows, and those of the columns."""
    row, col = clue
    return (
        [(row + step, col) for step in SPAN if abs(row + step - other[0]) > 1],
        [(row, col + step) for step in SPAN if abs(col + step - other[1]) > 1],
    )


class TwoClues(Struct):
    """A finder of a P whose own cells are all safe and a Q whose own are all mines, listed in that order."""

    deduction: Deduction
    may_overlap: bool  # whether both may have undecided cells of their own
    # For each place near a clue, nearest first:
    first_step: Int8s  # the direction of a first step towards it
    second_step: Int8s  # the direction of a second step, or -1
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
            other = clue_at(self, clue, place)
            if not known.unknown[other]:
                continue
            here, there = known.unknown[clue] & self.own_here[place], known.unknown[other] & self.own_there[place]
            if _try_pair(self, clue, here, other, there):
                return place
        return NOT_FOUND


class TwoOnGraph(Struct):
    """Like `TwoClues`, for a board that is not a grid."""

    deduction: Deduction
    may_overlap: bool
    partners: Partners

    def __init__(self, deduction: Deduction, may_overlap: bool) -> None:
        self.deduction, self.may_overlap, self.partners = deduction, may_overlap, Partners(deduction.known)

    @inline
    def find(self, clue: int, first: int) -> int:
        known, partners = self.deduction.known, self.partners
        for place in short_range(first, list_partners(partners, clue)):
            other = partners.clues[place]
            here, there = known.unknown[clue] ^ partners.here[place], known.unknown[other] ^ partners.there[place]
            if _try_pair(self, clue, here, other, there):
                return place
        return NOT_FOUND


def pair_finder(deduction: Deduction, may_overlap: bool) -> TwoClues | TwoOnGraph:
    return (TwoClues if deduction.known.is_grid else TwoOnGraph)(deduction, may_overlap)


@inline
def _try_pair(two: TwoClues | TwoOnGraph, clue: int, here: int, other: int, there: int) -> bool:
    """Note what two clues decide, if anything. `here` and `there` are the directions of their own undecided cells."""
    if not here | there or (here and there and not two.may_overlap):
        return False
    surplus = two.deduction.known.left[other] - two.deduction.known.left[clue]  # the mines `there`, less those `here`
    if surplus == count_bits(there):
        _note_pair(two.deduction, clue, here, other, there)
    elif -surplus == count_bits(here):
        _note_pair(two.deduction, other, there, clue, here)
    else:
        return False
    return True


@inline
def clue_at(two: TwoClues, clue: int, place: int) -> int:
    """Give the cell at one of the places near a clue."""
    neighbours = two.deduction.known.neighbours
    other = neighbours[8 * clue + two.first_step[place]]
    return int(other if two.second_step[place] < 0 else neighbours[8 * other + two.second_step[place]])


@kernel
def _note_pair(deduction: Deduction, p: int, safe: int, q: int, mines: int) -> None:
    deduction.clue_count, deduction.clues[0], deduction.clues[1] = 2, p, q
    note_around(deduction, p, safe, False)
    note_around(deduction, q, mines, True)


@cache
def _pair_table(rows_round: int, cols_round: int) -> np.ndarray:
    """Give the arrays of `TwoClues` for a torus with these sides. With 3 or 4, two clues share cells at both ends."""

    def own(drow: int, dcol: int) -> int:
        apart = [(row - drow + 1) % rows_round > 2 or (col - dcol + 1) % cols_round > 2 for row, col in DIRECTIONS]
        return sum(is_apart << direction for direction, is_apart in enumerate(apart))

    table = []
    for drow, dcol in NEAREST_FIRST:
        first = (int(np.sign(drow)), int(np.sign(dcol)))
        rest = (drow - first[0], dcol - first[1])
        second = DIRECTIONS.index(rest) if any(rest) else -1
        table.append((DIRECTIONS.index(first), second, own(drow, dcol), own(-drow, -dcol)))
    return np.array(table).T.copy()
