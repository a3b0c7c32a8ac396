"""The rungs of the rule ladder, and their limits. Each adds the rule of its name; docs/rules.md has the proofs."""

from minebatch.board.geometry import Size
from minebatch.errors import InputError

RUNGS = ("zero", "saturation", "subtraction", "overlap", "exact")
ADDITIONS = ("triple", "total")  # the built-in rules that may be added to a rung, beside the patterns

NEEDS = (*RUNGS[1:], "guess")  # what it may take to go on where a rung is stuck
DEFAULT_BUDGET = 4_000_000  # steps for one position: a step is one table entry made, or added to another
MAX_BUDGET = 10**12
MAX_ENTRIES = 2**25  # in any one table, whatever the budget: together under 3 GB
MAX_CELLS = 1024 * 1024  # for all that works cell by cell: the clue engine, counting and guessing


def require_cell_by_cell(size: Size, what: str) -> None:
    if size.cells > MAX_CELLS:
        raise InputError(f"{size} is too large for {what}; the limit is {MAX_CELLS:,} cells, such as 1024x1024")
