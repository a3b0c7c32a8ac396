"""The answer of `solve`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Cell
from minebatch.board.position import FLAGGED, HOLE
from minebatch.errors import InputError
from minebatch.kernel.basics import Floats, Int8s
from minebatch.kernel.halt import Halt
from minebatch.player.counting import COUNTED, IMPOSSIBLE
from minebatch.player.solving.solver import solve_positions
from minebatch.player.solving.task import Task, why_impossible
from minebatch.player.steps import Step
from minebatch.run.driver import Workers, driving
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.player.solving.advice import Advice, Move

_BY_POSITION = ("view", "safe", "mines", "probability", "complete", "possible")  # the arrays of a batch


@dataclass(eq=False)
class Solution:
    """The arrays are shaped like the view. `complete` and `possible` are a bool, or for a batch an array of them.

    `solution[i]` is one position of a batch.
    """

    view: Int8s  # with `reveal`, the last position
    safe: NDArray[np.bool_]  # the hidden or flagged cells that are decided
    mines: NDArray[np.bool_]
    probability: Floats | None  # NaN on open cells and past the budget; None without a total or below `exact`
    complete: Any  # false where counting passed its budget, so that more cells may be decidable
    possible: Any
    task: Task = field(repr=False)
    steps: list[Step] | None = None  # with `explain`
    hint: Any = None  # with `hint`: the steps to a safe cell, or just whether there is one; for a batch, a list
    move: "Move | None" = None  # with `move`
    hint_cell: Cell | None = None  # with `hint` and `move`: the cell that the hint is about
    open_edges: tuple[str, ...] = ()

    @property
    def wrong_flags(self) -> NDArray[np.bool_]:
        """The flags on cells that are proved safe."""
        return self.safe & (self.view == FLAGGED)

    @property
    def is_won(self) -> bool:
        """Whether every cell that is not open is a proved mine."""
        return bool((self.mines | (self.view >= 0) | (self.view == HOLE)).all())

    @cached_property
    def guess(self) -> "Advice | None":
        """The guess to make. None if a cell is safe, the game is over or the chances are unknown.

        It is worked out when first asked for, and for one position only.
        """
        if self.view.ndim == 3:
            raise InputError("a guess is recommended for one position at a time; use solution[board].guess")
        if self.probability is None or not self.complete or self.safe.any() or self.is_won:
            return None
        from minebatch.player.solving.advice import advise, advise_safest

        return advise_safest(self.probability, (self.view < 0) & ~self.mines) if self.open_edges else advise(self.task)

    def __getitem__(self, which: Any) -> "Solution":
        """Give one position of a batch, as if it had been solved alone; or for a slice, a mask or a list, a batch."""
        if isinstance(which, int) or getattr(which, "ndim", None) == 0:
            return self[np.array([range(len(self))[which]])]._alone()
        places = np.arange(len(self))[which]
        found = replace(self, task=replace(self.task, views=self.task.views[places], totals=self.task.totals[places]))
        for name in _BY_POSITION:
            setattr(found, name, None if (array := getattr(self, name)) is None else array[places])
        found.hint = self.hint and [self.hint[place] for place in places]
        return found

    def _alone(self) -> "Solution":
        """Turn a batch of one position into that position's own solution."""
        for name in (*_BY_POSITION, "hint"):
            setattr(self, name, None if (one := getattr(self, name)) is None else one[0])
        self.complete, self.possible = bool(self.complete), bool(self.possible)
        return self

    def __len__(self) -> int:
        if self.view.ndim != 3:
            raise TypeError("this Solution is of one position, and not of a batch")
        return len(self.view)

    def __bool__(self) -> bool:
        return True

    def as_dict(self) -> dict[str, Any]:
        """Give what `solve --json` prints, for one position."""
        if self.view.ndim == 3:
            raise InputError("a dict holds one position, and this is a batch; use solution[board].as_dict()")
        if self.hint is not None:
            steps = {} if isinstance(self.hint, bool) else {"steps": [step.as_dict() for step in self.hint]}
            return _as_json({"exists": bool(self.hint), "complete": self.complete} | steps)
        chances = None if self.probability is None else np.where(np.isnan(self.probability), None, self.probability)  # type: ignore[call-overload]
        fields = {
            "safe": np.argwhere(self.safe).tolist(),
            "mines": np.argwhere(self.mines).tolist(),
            "probability": None if chances is None else chances.tolist(),
            "complete": self.complete,
            "wrong_flags": np.argwhere(self.wrong_flags).tolist(),
            "guess": self.guess and _advice_fields(self.guess),
        }
        fields |= {} if self.move is None else {"move": _move_fields(self.move)}
        return _as_json(fields | ({} if self.steps is None else {"steps": [step.as_dict() for step in self.steps]}))

    def _repr_html_(self) -> str | None:
        from minebatch.display.solutions import solution_html

        return solution_html(self)


def _move_fields(move: "Advice | Move") -> dict[str, Any]:
    rollouts = move.rollouts and move.rollouts._asdict()
    return move._asdict() | {"rollouts": rollouts, "why_no_win_chance": move.why_no_win_chance}


def _advice_fields(advice: "Advice") -> dict[str, Any]:
    why = {"reason": advice.reason, "why": advice.why, "progress": advice.progress}
    return _move_fields(advice) | why | {"runners_up": list(map(_move_fields, advice.runners_up))}


def _as_json(fields: dict[str, Any]) -> dict[str, Any]:
    """Turn the cells, which are tuples, into lists."""
    return dict(json.loads(json.dumps(fields)))


def require_hidden(found: Solution, cell: Cell) -> None:
    if not found.task.geometry.holds(cell) or found.view[cell] >= 0 or found.view[cell] == HOLE:
        fault = f"off the {found.task.geometry} board"
        if found.task.geometry.holds(cell):
            fault = "a hole" if found.view[cell] == HOLE else "open already"
        raise InputError(f"{named.move} {cell[0]},{cell[1]} is {fault}; name a hidden cell as ROW,COL counted from 0")


def judge_move(found: Solution, cell: Cell) -> "Move":
    """Judge the user's move. Where there is no guess to compare it with, its rank is by risk alone."""
    from minebatch.player.solving.advice import Move, judge

    require_hidden(found, cell)
    advice = None if found.mines[cell] or found.open_edges else found.guess
    if advice and (move := advice._move_at(cell) or judge(found.task, cell)):
        return move
    risks = np.select([found.safe, found.mines], [0, 1], np.nan) if found.probability is None else found.probability
    if np.isnan(risk := float(risks[cell])):
        chances = f"{named.mines} or {named.density}, and the rules exact"
        lacking = chances if found.complete else f"a larger {named.budget}"
        raise InputError(f"{named.move} {cell[0]},{cell[1]} is undecided, and its risk needs {lacking}")
    safer = (found.view < 0) & (found.view != HOLE) & ~found.mines if risk == 1 else risks < risk * (1 - 1e-9)
    move = Move(cell, risk, None, 0.0 if risk == 1 else None, 1 + int(safer.sum()))
    return move.lacking("part" if found.open_edges else "no guess")


def solve_task(
    task: Task, is_batch: bool, workers: Workers, mark_errors: bool, why: Callable[[Task], str] = why_impossible
) -> Solution:
    puzzles, shape = task.puzzles(), task.views.shape

    def work(span: range, halt: Halt) -> None:
        with task.solver() as solver:
            solve_positions(solver.stopping_at(halt), puzzles, span.start, span.stop)

    with driving(workers, task.is_brief and task.rules) as driver:
        for span, _ in driver.over(work, shape[0], task.seconds_each, "positions"):
            if not mark_errors and IMPOSSIBLE in (outcomes := puzzles.outcomes[span.start : span.stop].tolist()):
                faulty = span[outcomes.index(IMPOSSIBLE)]
                raise InputError(f"position {faulty} of the batch: " * is_batch + why(task.only(faulty)))
    possible, complete = puzzles.outcomes != IMPOSSIBLE, puzzles.outcomes == COUNTED
    safe, mines = (cells.view(np.bool_).reshape(shape) for cells in (puzzles.safe, puzzles.mines))
    chances = puzzles.chances.reshape(shape) if task.has_chances else None
    if mark_errors:
        safe[~possible] = mines[~possible] = False
        if chances is not None:
            chances[~possible] = np.nan
    found = Solution(task.views, safe, mines, chances, complete, possible, task)
    return found if is_batch else found._alone()
