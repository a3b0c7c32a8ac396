"""Solving step by step from Python: to ask a caller's mine layer for clues, or to explain each deduction."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from minebatch.batch.workers import interruptibly
from minebatch.board.boards import Boards
from minebatch.board.position import HIDDEN, clues_of
from minebatch.board.size import Cell
from minebatch.counting.components import COUNTED, IMPOSSIBLE
from minebatch.errors import InputError
from minebatch.game.style import Style, require_cell_by_cell
from minebatch.kernel.pool import borrowed
from minebatch.kernel.worklist import pop, waiting
from minebatch.logic.clues import decide, deduce, learn_clue
from minebatch.logic.knowledge import NO_CELL
from minebatch.logic.ladder import EXACT, OVERLAP
from minebatch.solver.exact_steps import exact_step
from minebatch.solver.solver import Solver, accept_proofs, count, load_position
from minebatch.solver.steps import Step, local_step, name_cells
from minebatch.solver.task import Task
from minebatch.strategy.sight import Sight, find_chances

Reveal = Callable[[int, int], Any]


class Walkthrough:
    """With `reveal`, it writes each new clue into the task's view."""

    def __init__(self, solver: Solver, task: Task, reveal: Reveal | None, explain: bool) -> None:
        self.solver, self.task, self.reveal, self.explain = solver, task, reveal, explain
        self.steps: list[Step] = []
        load_position(solver, task.puzzles(), 0, False)

    def go_until_stuck(self, is_over: Callable[[], bool] = lambda: False) -> None:
        """It also stops where the clues contradict each other, since nothing can be proved from them."""
        while self._open_safe_cells() and not is_over() and (self._deduce() or self._count()):
            pass

    def _open_safe_cells(self) -> bool:
        clues = self.solver.clues
        while self.reveal and waiting(clues.to_open) and clues.broken == NO_CELL:
            cell = pop(clues.to_open)
            row, col = divmod(cell, self.solver.known.width)
            clue = self.task.views[0, row, col] = _checked_clue(self.reveal(row, col), row, col)
            learn_clue(clues, cell, clue)
        return bool(clues.broken == NO_CELL)

    def _deduce(self) -> bool:
        found = deduce(self.solver.clues, min(self.task.rung, OVERLAP))
        if found and self.explain:
            self.steps.append(local_step(self.solver.known, self.solver.clues.latest))
        return found

    def _count(self) -> bool:
        solver = self.solver
        if self.task.rung < EXACT or interruptibly(lambda halt: count(solver.heed(halt))) == IMPOSSIBLE:
            return False
        if self.explain and (step := interruptibly(lambda halt: exact_step(solver.heed(halt)))):
            self.steps.append(step)
        return accept_proofs(solver) > 0


def _checked_clue(answer: Any, row: int, col: int) -> int:
    try:
        if not isinstance(answer, bool) and 0 <= operator.index(answer) <= 8:
            return operator.index(answer)
    except TypeError:
        pass
    raise InputError(f"reveal({row}, {col}) gave {answer!r}; it must give the cell's clue, a whole number from 0 to 8")


def walk_through(task: Task, reveal: Reveal | None, explain: bool) -> list[Step]:
    with borrowed(Solver, task.size, task.budget) as solver:
        walk = Walkthrough(solver, task, reveal, explain)
        walk.go_until_stuck()
        return walk.steps


def explain_game(board: Boards, style: Style, guesses: list[Cell]) -> list[Step]:
    """Play one board again on the clue engine, with the guesses that its game made."""
    require_cell_by_cell(board.size, "--explain")
    layout, start = np.asarray(board)[0], board.starts[0].tolist()
    numbers = clues_of(layout)
    task = Task(np.full((1, *layout.shape), HIDDEN, np.int8), board.mines, style.rungs[0], False, style.budget)
    with borrowed(Solver, task.size, task.budget) as solver:
        walk, known = Walkthrough(solver, task, lambda row, col: numbers[row, col], True), solver.known
        for number, (row, col) in enumerate([start, *guesses]):
            risk = _risk(solver, row * board.width + col) if number else None
            reason = f"open {name_cells([(row, col)])}"
            reason += (
                "" if not number else ", at an unknown risk" if risk is None else f", at a risk of {100 * risk:.4g}%"
            )
            reason += ": a mine" if layout[row, col] else f": it shows {numbers[row, col]}"
            walk.steps.append(Step("guess" if number else "start", [], [], [], reason, risk))
            if not layout[row, col]:
                decide(solver.clues, row * board.width + col, False)
                walk.go_until_stuck(is_over=lambda: known.undecided == known.mines_left)
        return walk.steps


def _risk(solver: Solver, cell: int) -> float | None:
    if interruptibly(lambda halt: count(solver.heed(halt))) != COUNTED:
        return None
    sight = Sight(solver.prover)
    sight.complete = True
    find_chances(sight)
    return float(sight.chances[cell])
