"""Deductions and guesses, as the steps of an explanation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.board.geometry import Cell
from minebatch.errors import InputError
from minebatch.player.knowledge import OFF_BOARD, Knowledge
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.rule import BaseRule, Found
from minebatch.player.rules.standard import standard_name
from minebatch.player.strategies import WHY
from minebatch.player.words import cells_at, name_cells
from minebatch.wording import percent

if TYPE_CHECKING:
    import pandas as pd

_STEP_COLUMNS = {"board": "int64", "step": "int64", "rule": "string"}
_COLUMNS = {
    False: _STEP_COLUMNS
    | {"row": "Int64", "col": "Int64", "risk": "float64", "fatal": "bool", "chosen_by": "string"}
    | {"clues": "int64", "safe": "int64", "mines": "int64", "reason": "string", "pattern": "string"},
    True: _STEP_COLUMNS | {"role": "string", "row": "int64", "col": "int64"},
}
_BY_NAME = ("cell", "fatal", "chosen_by", "pattern", "uses_total")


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
    deduction's `pattern` and `uses_total`, go by name only.
    """

    cell: Cell | None = None
    fatal: bool = False
    chosen_by: str | None = None  # of a guess: the strategy, or the step of `best`
    pattern: str | None = None  # of a deduction: the pattern that made it, or the built-in one that its clues make
    uses_total: bool = False  # of a deduction: whether it counts on the mine total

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
        return None if self.chosen_by in (None, "random", "safest", "custom") else WHY[str(self.chosen_by)]

    def __str__(self) -> str:
        kinds = [("Safe", self.safe), ("Mines", self.mines)]
        found = [f"{kind}: {name_cells(cells)}." for kind, cells in kinds if cells]
        return " ".join([f"{self.rule}: {self.reason}.", *found])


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
    safe, mines = cells_at(known, found.safe), cells_at(known, found.mines)
    step = Step(rule.name, clues, safe, mines, rule.sentence(known, found))._replace(uses_total=rule.name == "total")
    return step._replace(pattern=rule.name) if isinstance(rule, Pattern) else with_standard_name(known, step)


def with_standard_name(known: Knowledge, step: Step) -> Step:
    """Name the built-in pattern that a step's clues make, if they make one."""
    pattern = _standard_name(known, step.clues) if known.is_grid and len(step.clues) in (2, 3) else None
    return step._replace(reason=f"{step.reason}. This is the pattern {pattern}", pattern=pattern) if pattern else step


def side_by_side(known: Knowledge, clues: list[Cell]) -> list[Cell]:
    """On a torus, give each clue the place that is nearest to the first, even if that is past an edge."""
    if not known.wraps:
        return clues
    top, left = clues[0][0] - known.height // 2, clues[0][1] - known.width // 2  # of a board centred on the first
    return [(top + (row - top) % known.height, left + (col - left) % known.width) for row, col in clues]


def _standard_name(known: Knowledge, clues: list[Cell]) -> str | None:
    height, width, wraps = known.height, known.width, known.wraps

    def shown(row: int, col: int) -> int:
        is_there = wraps or (0 <= row < height and 0 <= col < width)
        return int(known.seen[row % height * width + col % width]) if is_there else OFF_BOARD

    return standard_name(shown, side_by_side(known, clues))


def steps_table(steps: "Iterable[Step] | pd.DataFrame", cells: bool = False) -> "pd.DataFrame":
    """Give a flat table with a row for each step: of a list of steps, or of all the games of `play(explain=True)`.

    With `cells` there is instead a row for each cell of each step, whose `role` is clue, safe, mine or opened.
    """
    import pandas as pd

    games: Any = [(0, steps)]
    if isinstance(steps, pd.DataFrame):
        games = zip(steps["board"], steps["steps"], strict=True) if {"board", "steps"} <= set(steps) else [(0, None)]
    rows: list[tuple[Any, ...]] = []
    for board, game in games:
        for number, step in enumerate(game if isinstance(game, Iterable) else [None], 1):
            if not isinstance(step, Step):
                raise InputError("steps_table takes a list of steps or the table of play, from explain=True")
            rows += [(board, number, step.rule, *rest) for rest in (_cell_rows(step) if cells else [_step_row(step)])]
    columns = _COLUMNS[bool(cells)]
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def _step_row(step: Step) -> tuple[Any, ...]:
    counts = map(len, (step.clues, step.safe, step.mines))
    return *(step.cell or (None, None)), step.risk, step.fatal, step.chosen_by, *counts, step.reason, step.pattern


def _cell_rows(step: Step) -> list[tuple[Any, ...]]:
    roles = {"clue": step.clues, "safe": step.safe, "mine": step.mines, "opened": [step.cell] if step.cell else []}
    return [(role, *cell) for role, cells in roles.items() for cell in cells]
