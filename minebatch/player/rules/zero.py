"""A 0 has no mine around it."""

from typing import Any

from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.deduction import Deduction
from minebatch.player.rules.planes import ALL_MINES, CLUES, near
from minebatch.player.rules.rule import BaseRule, Found, PlaneSweep, TableSweep
from minebatch.player.rules.saturation import OneClue
from minebatch.player.words import name_clue


class Zero(BaseRule):
    name = "zero"
    on_tables = TableSweep(1, lambda p, _: ~p.had_mine)

    def sweeps(self) -> list[PlaneSweep]:
        return [PlaneSweep(CLUES & ~near(ALL_MINES), is_flood=True)]

    def finder(self, deduction: Deduction, player: Any) -> OneClue:
        return OneClue(deduction, highest=0)

    def sentence(self, known: Knowledge, found: Found) -> str:
        return f"{name_clue(known, found.clues[0])} has no mine around it"
