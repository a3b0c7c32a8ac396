"""Hints, and steps as a table."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from minebatch.api.solve import solve
from minebatch.board.geometry import Cell
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.player.steps import Step

if TYPE_CHECKING:
    import pandas as pd

_STEP_COLUMNS = {"board": "int64", "step": "int64", "rule": "string"}
_COLUMNS = {
    False: _STEP_COLUMNS
    | {"row": "Int64", "col": "Int64", "risk": "float64", "fatal": "bool", "chosen_by": "string"}
    | {"clues": "int64", "safe": "int64", "mines": "int64", "reason": "string", "pattern": "string"},
    True: _STEP_COLUMNS | {"role": "string", "row": "int64", "col": "int64"},
}


def hint(
    view: Position | ArrayLike | PathName, mines: int | None = None, *, cell: Cell | None = None, **settings: Any
) -> list[Step]:
    """Give the steps to the first safe cells, with only those that they rest on; none if it takes a guess.

    The last step has the safe cells, and any before it prove the mines that it needs. The simplest cell is one that
    the lowest rung finds, in the fewest steps. The keywords are those of `solve`, such as `trust_flags` and `rules`.
    With `cell`, they are instead the steps that prove that cell safe or a mine; none if it is undecided.
    """
    found = solve(view, mines, hint=True, move=settings.pop("move", cell), **settings)
    if found.possible and not found.hint and not found.complete:
        warnings.warn("counting passed its budget, so a safe cell may have been missed; raise budget", stacklevel=2)
    return found.hint if isinstance(found.hint, list) else []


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
