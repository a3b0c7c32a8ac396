"""Where one clue exceeds another by as many cells as it has to itself, those are mines and the other's own are safe."""

from typing import Any

from minebatch.player.deduction import Deduction
from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.pairs import TwoClues, pair_sweeps
from minebatch.player.rules.rule import BaseRule, Found, Sweep
from minebatch.player.steps import counted, name_cell, needs


class Rule(BaseRule):
    name, covers, sweeps_stage = "overlap", "subtraction", "pair sweeps"

    def sweeps(self) -> list[Sweep]:
        """P's own cells hold no mine and Q's no safe cell, or the reverse. With one side empty, this is subtraction."""
        return pair_sweeps(lambda p, q: ~((p.has_mine | q.has_safe) & (p.has_safe | q.has_mine)))

    def finder(self, deduction: Deduction, player: Any) -> TwoClues:
        return TwoClues(deduction, may_overlap=True)

    def sentence(self, known: Knowledge, found: Found) -> str:
        (p, q), mines = found.clues, len(found.mines)
        return (
            f"{needs(known, p)}, and {needs(known, q)}. The cells that they share hold at most {known.left[p]}, "
            f"which leaves at least {known.left[q]} - {known.left[p]} = {mines} for the {counted(mines, 'other')} "
            f"of {name_cell(known, q)}, and so none for the others of {name_cell(known, p)}"
        )
