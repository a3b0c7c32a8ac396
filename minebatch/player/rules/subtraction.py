"""Where one clue's undecided neighbours all touch another, the difference of the two is left for the other's own."""

from typing import Any

from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.pairs import PairRule
from minebatch.player.rules.rule import Found, Own, TableSweep
from minebatch.player.words import name_indices, needs
from minebatch.wording import counted


def _decides(p: Own, q: Own) -> Any:
    """One clue has no undecided cells of its own, and the other's are all of one kind."""
    both_have_some = (p.has_mine | p.has_safe) & (q.has_mine | q.has_safe)
    return ~(both_have_some | p.has_mine & p.has_safe | q.has_mine & q.has_safe)


class Subtraction(PairRule):
    name, may_overlap = "subtraction", False
    on_tables = TableSweep(2, _decides)

    def sentence(self, known: Knowledge, found: Found) -> str:
        p, q = found.clues
        inner, outer = (name_indices(known, [clue]) for clue in ((p, q) if found.mines else (q, p)))
        return (
            f"{needs(known, p)}, and {needs(known, q)}. All undecided neighbours of {inner} also touch {outer}, "
            f"which leaves {known.left[q]} - {known.left[p]} = {len(found.mines)} for its "
            + (counted(len(found.mines), "other") if found.mines else "others")
        )
