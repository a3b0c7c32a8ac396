"""What the rules of two clues share. P and Q are the clues, and a clue's own cells are those that the other lacks."""

from typing import Any

import numpy as np

from minebatch.board.geometry import Cell
from minebatch.kernel.basics import Int32s, Struct, UInt32s, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.formula import Plane, union
from minebatch.player.knowledge import Knowledge, clues_around, neighbour, way_back
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_around
from minebatch.player.rules.planes import CLUES, SPAN, UNDECIDED_MINES, UNDECIDED_SAFE, any_in, moved_to
from minebatch.player.rules.rule import BaseRule, Own, PlaneSweep, TableSweep

# Each two clues are met once, with Q below P or straight to its right. A pass then holds the fewest rows.
# Clues side by side take a quarter of the work and make most of the finds, so they have a sweep of their own.
_NEAR = [(0, 1), (1, 0)]
# Clues two apart on a diagonal are left out. They share one cell, so where a pair rule holds, one of them is saturated,
# and the other is once that cell is decided.
_FAR = [(1, 1), (1, -1), (2, 0), (0, 2), (1, 2), (1, -2), (2, 1), (2, -1)]


class PairRule(BaseRule):
    """It decides the own cells of both clues, wherever the test of its `on_tables` says so of P's and Q's."""

    sweep_names = "near", "far"
    on_tables: TableSweep
    may_overlap: bool  # whether both clues may have undecided cells of their own

    def sweeps(self) -> list[PlaneSweep]:
        return [self._sweep(_NEAR), self._sweep(_FAR)]

    def _sweep(self, offsets: list[Cell]) -> PlaneSweep:
        rows, cols = [], []
        for offset in offsets:
            of_p, of_q = _own_strips((0, 0), offset), _own_strips(offset, (0, 0))
            fired = CLUES & CLUES.at(*offset) & self.on_tables.decides(_held_by(*of_p), _held_by(*of_q))
            rows += [(fired, centre) for centre in of_p[0] + of_q[0]]
            cols += [(fired, centre) for centre in of_p[1] + of_q[1]]
        return PlaneSweep(any_in(moved_to(rows), [0], SPAN) | any_in(moved_to(cols), SPAN, [0]))

    def finder(self, deduction: Deduction, player: Any) -> "TwoClues":
        return TwoClues(deduction, self.may_overlap)


def _held_by(rows: list[Cell], cols: list[Cell]) -> Own:
    def has(cells: Plane) -> Plane:
        in_row, in_col = any_in(cells, [0], SPAN), any_in(cells, SPAN, [0])
        return union([*(in_row.at(*centre) for centre in rows), *(in_col.at(*centre) for centre in cols)])

    return Own(has(UNDECIDED_MINES), has(UNDECIDED_SAFE))


def _own_strips(clue: Cell, other: Cell) -> tuple[list[Cell], list[Cell]]:
    """A clue's own cells lie in rows and columns of three. Gives the centres of the rows, and those of the columns."""
    row, col = clue
    return (
        [(row + step, col) for step in SPAN if abs(row + step - other[0]) > 1],
        [(row, col + step) for step in SPAN if abs(col + step - other[1]) > 1],
    )


class Partners(Struct):
    """The clues that share an undecided cell with a given one."""

    known: Knowledge
    clues: Int32s
    here: UInt32s  # by partner: the directions of the shared cells, from the given clue
    there: UInt32s  # and from the partner
    place_of: Int32s  # by cell: its place among `clues`, if it is there

    def __init__(self, known: Knowledge) -> None:
        self.known, self.place_of = known, np.zeros(known.cells, np.int32)
        self.clues = np.zeros(known.degree**2, np.int32)
        self.here, self.there = np.zeros((2, known.degree**2), np.uint32)


@kernel
def list_partners(partners: Partners, clue: int) -> int:
    """List a clue's partners, and give their number."""
    known, count, unknown = partners.known, 0, partners.known.unknown[clue]
    while unknown:
        direction, unknown = lowest_bit(unknown), without_lowest(unknown)
        cell = neighbour(known, clue, direction)
        watchers = clues_around(known, cell) & ~(1 << way_back(known, clue, direction))
        while watchers:
            onward, watchers = lowest_bit(watchers), without_lowest(watchers)
            other = neighbour(known, cell, onward)
            place = partners.place_of[other]
            if place >= count or partners.clues[place] != other:
                place, count = count, count + 1
                partners.clues[place], partners.place_of[other] = other, place
                partners.here[place] = partners.there[place] = 0
            partners.here[place] |= 1 << direction
            partners.there[place] |= 1 << way_back(known, cell, onward)
    return count


class TwoClues(Struct):
    """A finder of a P whose own cells are all safe and a Q whose own are all mines, listed in that order."""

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
            # These are the directions of each clue's own undecided cells.
            here, there = known.unknown[clue] ^ partners.here[place], known.unknown[other] ^ partners.there[place]
            if not here | there or (here and there and not self.may_overlap):
                continue
            surplus = known.left[other] - known.left[clue]  # the mines `there`, less those `here`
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
