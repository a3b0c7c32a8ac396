"""Where one clue exceeds another by as many cells as it has to itself, those are mines and the other's own are safe."""

from typing import Any

from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.pairs import PairRule
from minebatch.player.rules.rule import Found, Own, TableSweep
from minebatch.player.words import name_indices, needs
from minebatch.wording import counted


def _decides(p: Own, q: Own) -> Any:
    """P's own cells hold no mine and Q's no safe cell, or the reverse. With one side empty, this is subtraction."""
    return ~((p.has_mine | q.has_safe) & (p.has_safe | q.has_mine))


class Overlap(PairRule):
    name, covers, may_overlap = "overlap", "subtraction", True
    on_tables = TableSweep(2, _decides)

    def sentence(self, known: Knowledge, found: Found) -> str:
        (p, q), mines = found.clues, len(found.mines)
        return (
            f"{needs(known, p)}, and {needs(known, q)}. The cells that they share hold at most {known.left[p]}, "
            f"which leaves at least {known.left[q]} - {known.left[p]} = {mines} for the {counted(mines, 'other')} "
            f"of {name_indices(known, [q])}, and so none for the others of {name_indices(known, [p])}"
        )
