"""Solving step by step from Python: to ask a caller's mine layer for clues, or to explain each deduction."""

import operator
from collections.abc import Callable
from typing import Any

from minebatch.errors import InputError
from minebatch.kernel.halt import Halt
from minebatch.kernel.worklist import pop, waiting
from minebatch.player.counting import IMPOSSIBLE
from minebatch.player.deducing import accept, find_next, learn_clue
from minebatch.player.knowledge import NO_CELL
from minebatch.player.solving.exact_steps import exact_step, simplest_count
from minebatch.player.solving.solver import Solver, accept_proofs, count, load_position
from minebatch.player.solving.task import Task
from minebatch.player.steps import Step, rule_step
from minebatch.run.driver import run_one

Reveal = Callable[[int, int], Any]


class Walkthrough:
    """A walkthrough solves one position. With `reveal`, it writes each new clue into the task's view."""

    def __init__(self, solver: Solver, task: Task, reveal: Reveal | None, explain: bool) -> None:
        self.solver, self.task, self.reveal, self.explain = solver, task, reveal, explain
        self.steps: list[Step] = []
        load_position(solver, task.puzzles(), 0, False)

    def go_until_stuck(self, is_won: Callable[[], bool] = lambda: False) -> None:
        """Deduce all that can be. Stop too where the clues contradict each other, since they then prove nothing."""
        while self.take_step(is_won):
            pass

    def take_step(self, is_won: Callable[[], bool] = lambda: False) -> bool:
        """Make one deduction, by the first rule that has one. A user's function is not asked in a game that is won."""
        every, functions = self.task.rule_count + self.solver.additions, self.solver.functions
        return self._open_safe_cells() and (
            self._deduce(every - functions) or self._count() or (functions > 0 and not is_won() and self._deduce(every))
        )

    def _open_safe_cells(self) -> bool:
        clues = self.solver.clues
        while self.reveal and waiting(clues.to_open) and clues.broken == NO_CELL:
            cell = pop(clues.to_open)
            row, col = divmod(cell, self.solver.known.width)
            clue = _checked_clue(self.reveal(row, col), row, col, self.solver.known.degree)
            self.task.views[0, row, col] = clue
            learn_clue(clues, cell, clue)
        return bool(clues.broken == NO_CELL)

    def _deduce(self, rules: int) -> bool:
        solver, clues = self.solver, self.solver.clues
        if not find_next(clues, rules):
            return False
        if self.explain:
            self.steps.append(rule_step(solver.rules[clues.rule], solver.known, clues.deduction.found()))
        accept(clues)
        return True

    def _count(self) -> bool:
        solver, is_exact, is_brief = self.solver, self.task.rules.is_exact, self.task.is_brief
        if not is_exact or run_one(lambda halt: count(solver.stopping_at(halt)), is_brief) == IMPOSSIBLE:
            return False
        if self.explain:
            run_one(self._explain_count, is_brief)
        return accept_proofs(solver) > 0

    def _explain_count(self, halt: Halt) -> None:
        if simplest := simplest_count(self.solver.stopping_at(halt)):
            self.steps.append(exact_step(self.solver, *simplest))


def _checked_clue(answer: Any, row: int, col: int, most: int) -> int:
    try:
        if not isinstance(answer, bool) and 0 <= operator.index(answer) <= most:
            return operator.index(answer)
    except TypeError:
        pass
    wanted = f"the cell's clue, a whole number from 0 to {most}"
    raise InputError(f"reveal({row}, {col}) gave {answer!r}; it must give {wanted}")


def walk_through(task: Task, reveal: Reveal | None, explain: bool) -> list[Step]:
    with task.solver() as solver:
        walk = Walkthrough(solver, task, reveal, explain)
        walk.go_until_stuck()
        return walk.steps
