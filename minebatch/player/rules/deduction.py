"""What a rule has found on clues, before any of it is decided."""

import numpy as np

from minebatch.kernel.basics import Int8s, Int32s, Struct, inline, short_range
from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.player.knowledge import Knowledge, neighbour
from minebatch.player.rules.picture import MOST_CLUES
from minebatch.player.rules.rule import Found

NOT_FOUND = -1


class Deduction(Struct):
    known: Knowledge
    must_be_all: bool  # whether a rule that looks at the position must find all that it can, and not just some
    clue_count: int
    clues: Int32s  # those of the latest instance
    count: int
    proofs: Int32s  # 2 * cell, plus 1 for a mine
    listed: Int8s  # by cell: whether it is among the proofs
    counting_steps: int  # of a rule that counts
    over_budget: bool

    def __init__(self, known: Knowledge, must_be_all: bool = False) -> None:
        self.must_be_all = must_be_all
        self.known, self.clues = known, np.zeros(MOST_CLUES, np.int32)
        self.proofs, self.listed = np.empty(known.cells + 1, np.int32), np.zeros(known.cells, np.int8)

    def found(self) -> Found:
        proofs = self.proofs[: self.count].tolist()
        safe, mines = ([proof >> 1 for proof in proofs if proof & 1 == kind] for kind in (0, 1))
        return Found(self.clues[: self.clue_count].tolist(), safe, mines)


@inline
def note_cell(deduction: Deduction, cell: int, is_mine: bool) -> None:
    deduction.proofs[deduction.count] = 2 * cell + is_mine
    deduction.count += 1 - deduction.listed[cell]
    deduction.listed[cell] = 1


@inline
def note_around(deduction: Deduction, clue: int, directions: int, is_mine: bool) -> None:
    while directions:
        note_cell(deduction, neighbour(deduction.known, clue, lowest_bit(directions)), is_mine)
        directions = without_lowest(directions)


@inline
def start_afresh(deduction: Deduction) -> None:
    for place in short_range(0, deduction.count):
        deduction.listed[deduction.proofs[place] >> 1] = 0
    deduction.count = deduction.clue_count = 0
