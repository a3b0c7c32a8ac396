"""With no mine left, the undecided cells are safe; with as many mines left as there are of them, they are mines."""

from typing import Any

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Struct, inline, short_range
from minebatch.player.knowledge import NO_TOTAL, Knowledge
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.rules.rule import BaseRule, Found, Looks
from minebatch.player.words import mines_to_place
from minebatch.wording import counted


class MinesLeft(Struct):
    deduction: Deduction

    def __init__(self, deduction: Deduction) -> None:
        self.deduction = deduction

    @inline
    def find(self, clue: int, first: int) -> int:
        known = self.deduction.known
        if known.mines == NO_TOTAL or not known.undecided or (known.mines_left and known.mines_left != known.undecided):
            return NOT_FOUND
        for cell in short_range(0, known.cells):
            if known.seen[cell] == HIDDEN:
                note_cell(self.deduction, cell, known.mines_left > 0)
        return 0


class Total(BaseRule):
    name, looks = "total", Looks.AT_POSITION

    def finder(self, deduction: Deduction, player: Any) -> MinesLeft:
        return MinesLeft(deduction)

    def sentence(self, known: Knowledge, found: Found) -> str:
        return f"{mines_to_place(known)} in {counted(known.undecided, 'undecided cell')}"
