"""A clue that needs no more mines, or needs all of its undecided neighbours, decides them."""

from typing import Any

from minebatch.kernel.basics import Struct, inline
from minebatch.kernel.bits import count_bits
from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_around
from minebatch.player.rules.planes import CLUES, UNDECIDED_MINES, UNDECIDED_SAFE, near
from minebatch.player.rules.rule import BaseRule, Found, PlaneSweep, TableSweep
from minebatch.player.words import needs
from minebatch.wording import counted


class OneClue(Struct):
    deduction: Deduction
    highest: int  # the highest clue that it looks at

    def __init__(self, deduction: Deduction, highest: int) -> None:
        self.deduction, self.highest = deduction, highest

    @inline
    def find(self, clue: int, first: int) -> int:
        deduction, known = self.deduction, self.deduction.known
        left, unknown = known.left[clue], known.unknown[clue]
        if first or known.seen[clue] > self.highest or not unknown or 0 < left < count_bits(unknown):
            return NOT_FOUND
        deduction.clue_count, deduction.clues[0] = 1, clue
        note_around(deduction, clue, unknown, left != 0)
        return 0


class Saturation(BaseRule):
    name, covers, finishes = "saturation", "zero", True
    on_tables = TableSweep(1, lambda p, _: ~(p.has_mine & p.has_safe))

    def sweeps(self) -> list[PlaneSweep]:
        """A clue needs no more where no mine around it is undecided, and needs them all where no safe cell is."""
        return [PlaneSweep(CLUES & ~(near(UNDECIDED_MINES) & near(UNDECIDED_SAFE)), is_flood=True)]

    def finder(self, deduction: Deduction, player: Any) -> OneClue:
        return OneClue(deduction, highest=deduction.known.degree)

    def sentence(self, known: Knowledge, found: Found) -> str:
        just = f", and has just {counted(len(found.mines), 'undecided neighbour')}" if found.mines else ""
        return needs(known, found.clues[0]) + just
