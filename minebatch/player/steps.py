"""Deductions and guesses, put into words."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from minebatch.board.geometry import Cell
from minebatch.player.knowledge import OFF_BOARD, Knowledge
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.rule import BaseRule, Found
from minebatch.player.rules.standard import standard_name

_MOST_NAMED = 24
_BY_NAME = ("cell", "fatal", "chosen_by", "pattern")


class _StepItems(NamedTuple):
    rule: str  # the name of a rule, or "start" or "guess"
    clues: list[Cell]  # those that it used
    safe: list[Cell]
    mines: list[Cell]
    reason: str
    risk: float | None = None  # of a guess, where it is known


class Step(_StepItems):
    """One deduction, or one move: the start or a guess. `str(step)` is its line in `--explain`.

    It unpacks as `rule, clues, safe, mines, reason, risk`. A move's `cell`, `fatal` and `chosen_by`, and a
    deduction's `pattern`, go by name only.
    """

    cell: Cell | None = None
    fatal: bool = False
    chosen_by: str | None = None  # of a guess: the strategy, or the step of `best`
    pattern: str | None = None  # of a deduction: the pattern that made it, or the built-in one that two clues make

    def _replace(self, /, **changes: Any) -> "Step":
        named = {name: changes.pop(name, getattr(self, name)) for name in _BY_NAME}
        step = super()._replace(**changes)
        vars(step).update(named)
        return step

    def as_dict(self) -> dict[str, Any]:
        """Give all the fields, as `--json` gives them."""
        return self._asdict() | {name: getattr(self, name) for name in _BY_NAME}

    @property
    def why(self) -> str | None:
        """For a guess of `best`, its reason in a sentence."""
        if self.chosen_by in (None, "random", "safest", "custom"):
            return None
        from minebatch.player.solving.advice import WHY  # which loads all of `best`

        return WHY[self.chosen_by]

    def __str__(self) -> str:
        found = [
            f"{kind}: {name_cells(cells)}." for kind, cells in [("Safe", self.safe), ("Mines", self.mines)] if cells
        ]
        return " ".join([f"{self.rule}: {self.reason}.", *found])


def name_cells(cells: Sequence[Cell]) -> str:
    more = f" and {len(cells) - _MOST_NAMED:,} more" if len(cells) > _MOST_NAMED else ""
    return " ".join(f"({row},{col})" for row, col in cells[:_MOST_NAMED]) + more


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def percent(chance: float) -> str:
    return f"{100 * chance:.4g}%"


def cells_at(known: Knowledge, indices: Iterable[int]) -> list[Cell]:
    width = known.width
    return [divmod(index, width) for index in sorted(indices)]


def indices_around(known: Knowledge, cell: int, directions: int = 255) -> list[int]:
    return [
        near for bit, near in enumerate(known.neighbours[8 * cell : 8 * cell + 8].tolist()) if directions >> bit & 1
    ]


def name_cell(known: Knowledge, cell: int) -> str:
    return name_cells(cells_at(known, [cell]))


def name_clue(known: Knowledge, cell: int) -> str:
    return f"the {known.seen[cell]} at {name_cell(known, cell)}"


def needs(known: Knowledge, cell: int) -> str:
    clue, left, name = int(known.seen[cell]), int(known.left[cell]), name_clue(known, cell)
    if left == clue:
        return f"{name} needs {counted(left, 'mine')}"
    return f"{name} touches {counted(clue - left, 'known mine')} and needs {clue} - {clue - left} = {left} more"


def move_step(cell: Cell, shows: int | None, risk: float | None, chosen_by: str) -> Step:
    """Word a move. `shows` is the cell's clue, or None for a mine. `chosen_by` is "start", or what chose it."""
    outcome = "a mine" if shows is None else f"it shows {shows}"
    if chosen_by == "start":
        step = Step("start", [], [], [], f"open {name_cells([cell])}: {outcome}")
        return step._replace(cell=cell, fatal=shows is None)
    odds = "an unknown risk" if risk is None else f"a risk of {percent(risk)}"
    step = Step("guess", [], [], [], f"open {name_cells([cell])}, at {odds}: {outcome}", risk)
    return step._replace(cell=cell, fatal=shows is None, chosen_by=chosen_by)


def rule_step(rule: BaseRule, known: Knowledge, found: Found) -> Step:
    """Put an instance of a rule into words, before its cells are decided."""
    clues = [divmod(clue, known.width) for clue in found.clues]
    reason, pattern = rule.sentence(known, found), rule.name if isinstance(rule, Pattern) else None
    if not pattern and len(clues) in (2, 3) and (pattern := _standard_name(known, clues)):
        reason += f". This is the pattern {pattern}"
    step = Step(rule.name, clues, cells_at(known, found.safe), cells_at(known, found.mines), reason)
    return step._replace(pattern=pattern)


def side_by_side(known: Knowledge, clues: list[Cell]) -> list[Cell]:
    """On a torus, give each clue the place that is nearest to the first, even if that is past an edge."""
    placed, (height, width) = clues[:1], (known.height, known.width)
    for row, col in clues[1:]:
        top, left = placed[0]
        nearest = (
            top + (row - top + height // 2) % height - height // 2,
            left + (col - left + width // 2) % width - width // 2,
        )
        placed.append(nearest if known.wraps else (row, col))
    return placed


def _standard_name(known: Knowledge, clues: list[Cell]) -> str | None:
    height, width, wraps = known.height, known.width, known.wraps

    def shown(row: int, col: int) -> int:
        is_there = wraps or (0 <= row < height and 0 <= col < width)
        return int(known.seen[row % height * width + col % width]) if is_there else OFF_BOARD

    return standard_name(shown, side_by_side(known, clues))
