"""One call of `solve`: its checked input, the arrays that its answer goes into, and the words of a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from minebatch.board.geometry import Cell, Geometry
from minebatch.board.position import FLAGGED
from minebatch.board.topology import Topology
from minebatch.kernel.basics import Int8s, Int64s
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.knowledge import NO_CELL, NO_DENSITY, NO_TOTAL
from minebatch.player.own_functions import customs_of, explained
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.solver import Puzzles, Solver, solve_positions
from minebatch.player.words import name_clue
from minebatch.run.driver import BRIEF_SECONDS, run_one

_MOST_RANGES = 4


@dataclass(frozen=True, eq=False)
class Task:
    views: Int8s  # [board, row, col]
    totals: Int64s  # all NO_TOTAL, or none
    rules: Rules
    trust_flags: bool
    budget: int
    topology: str | Topology = "square"
    density: float | None = None  # only without totals
    origin: Cell = (0, 0)  # the cell that sentences call (0,0)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.views.shape[2], self.views.shape[1], self.topology)

    @property
    def seconds_each(self) -> float:
        """The time to solve a position, roughly."""
        return 1.2e-8 * (self.geometry.cells + 20)

    @cached_property
    def is_brief(self) -> bool:
        """Whether no kernel can take long over it."""
        return self.rules.are_bounded(self.budget) and len(self.views) * self.seconds_each < BRIEF_SECONDS

    @cached_property
    def has_chances(self) -> bool:
        return self.rules.is_exact and (self.density is not None or NO_TOTAL not in self.totals[:1].tolist())

    @property
    def rule_count(self) -> int:
        """The number of its rung's rules, without `exact`."""
        return self.rules.level + 1 - self.rules.is_exact

    @contextmanager
    def solver(self) -> Iterator[Solver]:
        """Lend a solver for its rules. One that holds a user's function is not kept afterwards."""
        built_for: tuple[Any, ...] = (self.geometry, self.budget, *([self.rules] if self.rules.additions else []))
        with nullcontext(Solver(*built_for)) if self.rules.functions else borrowed(Solver, *built_for) as solver:
            solver.known._origin = self.origin
            try:
                yield solver
            except Exception as error:
                where = f" in position {solver.board} of the batch" if len(self.views) > 1 else ""
                fault = explained(error, customs_of(solver.clues.finders), where)
                raise fault from fault.__cause__

    def only(self, board: int) -> "Task":
        one = slice(board, board + 1)
        return replace(self, views=self.views[one], totals=self.totals[one])

    def puzzles(self, with_answers: bool = True) -> Puzzles:
        puzzles = Puzzles()
        puzzles.views, puzzles.totals, puzzles.trust_flags = self.views.ravel(), self.totals, self.trust_flags
        puzzles.densities = np.full(len(self.views), NO_DENSITY if self.density is None else self.density, np.float64)
        if with_answers:
            puzzles.is_exact, puzzles.rule_count = self.rules.is_exact, self.rule_count
            # These share a block, since numpy uses huge pages from 4 MB. Page faults take a tenth of a batch's time.
            puzzles.safe, puzzles.mines = np.empty((2, self.views.size), np.int8)
            puzzles.chances = np.empty(self.views.size if self.has_chances else 0)
            puzzles.outcomes = np.empty(len(self.views), np.int8)
        return puzzles


def why_impossible(task: Task) -> str:
    """Say why a task's one position is impossible."""

    def work(halt: Halt) -> str:
        with task.solver() as solver:
            solve_positions(solver.stopping_at(halt), task.puzzles(), 0, 1)
            return _describe_fault(solver)

    flags = " (with its flags trusted)" if task.trust_flags and (task.views == FLAGGED).any() else ""
    return f"impossible position{flags}: {run_one(work, task.is_brief)}"


def _describe_fault(solver: Solver) -> str:
    known, culprit = solver.known, solver.prover.culprit
    if culprit != NO_CELL:
        return f"no layout fits both {name_clue(known, culprit)} and the cells and clues around it"
    ranges = [str(low) if low == high else f"{low} to {high}" for low, high in _fitting_totals(solver)]
    if len(ranges) > _MOST_RANGES:
        ranges = [*ranges[: _MOST_RANGES - 2], "...", ranges[-1]]
    return f"a total of {known.mines} mines does not fit the clues, which allow {', '.join(ranges)}"


def _fitting_totals(solver: Solver) -> list[tuple[int, int]]:
    known, join = solver.known, solver.prover.join
    proved = known.mines - known.mines_left
    if not solver.prover.joined:  # past the budget, only the outer limits are known
        return [(proved, proved + known.undecided)]
    ranges: list[tuple[int, int]] = []
    for low in (frontier_totals(solver) + proved).tolist():
        first = ranges.pop()[0] if ranges and low <= ranges[-1][1] + 1 else low
        ranges.append((first, low + join.interior))
    return ranges


def frontier_totals(solver: Solver) -> Int64s:
    """Give, after a join, each number of mines that the frontier can hold."""
    join = solver.prover.join
    first, length = join.prefix[join.member_count], join.prefix_length[join.member_count]
    return join.fewest + np.flatnonzero(join.parts.states.forward[first : first + length].real)
