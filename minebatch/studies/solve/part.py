"""A position that is cut from a larger board.

It is solved with hidden cells laid beyond its open edges, and the answer is cut back to it. That is exact: the
position's clues reach only one cell past an edge, and any mines there could be part of some board.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minebatch.board.geometry import Cell, Size
from minebatch.board.position import EDGES, HIDDEN
from minebatch.errors import InputError
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.solving.solution import Solution, solve_task
from minebatch.player.solving.task import Task, why_impossible
from minebatch.player.steps import Step
from minebatch.player.words import name_cells
from minebatch.run.driver import Workers
from minebatch.wording import named

_LONGEST_TRIED = 256  # cells a side: finding the edges that would make a position possible solves it up to six times


class Part:
    """A task and the task of the board around it. With no open edge, they are the same."""

    def __init__(self, task: Task, edges: Sequence[str], board: Size | None = None) -> None:
        """With the size of the `board`, all the rest of it is laid out, so that its mine total can be used."""
        self.task, self.edges, size = task, tuple(edges), task.geometry
        rows = _margins("top" in edges, "bottom" in edges, board.height - size.height if board else None)
        cols = _margins("left" in edges, "right" in edges, board.width - size.width if board else None)
        if rows is None or cols is None:
            sides = f"it is open at {', '.join(edges)}" if edges else f"if it is a part, pass {named.open_edges}"
            raise InputError(f"a {size} position does not fit the preset's {board} board; {sides}")
        self.top, self.left = rows[0], cols[0]
        self.whole = task
        if edges:
            views = np.pad(task.views, [(0, 0), rows, cols], constant_values=HIDDEN)
            self.whole = replace(task, views=views, origin=(self.top, self.left))

    def solve(self, is_batch: bool, workers: Workers, mark_errors: bool) -> Solution:
        found, size = solve_task(self.whole, is_batch, workers, mark_errors, self._why_impossible), self.task.geometry
        own = np.s_[..., self.top : self.top + size.height, self.left : self.left + size.width]
        found.view, found.safe, found.mines = found.view[own], found.safe[own], found.mines[own]
        found.probability = None if found.probability is None else found.probability[own]
        found.task, found.open_edges = self.task, self.edges
        return found

    def on_whole(self, cell: Cell) -> Cell:
        return cell[0] + self.top, cell[1] + self.left

    def told(self, steps: list[Step]) -> list[Step]:
        """Retell the whole board's steps in the part's rows and columns. Only sentences name cells beyond an edge."""
        return [self._told(step) for step in steps] if self.edges else steps

    def _told(self, step: Step) -> Step:
        clues, safe, mines = ([(row - self.top, col - self.left) for row, col in cells] for cells in step[1:4])
        reason, holds = step.reason, self.task.geometry.holds
        for kind, cells in [("Safe", safe), ("Mines", mines)]:
            if beyond := [cell for cell in cells if not holds(cell)]:
                reason += f". {kind} beyond the edge: {name_cells(beyond)}"
        return step._replace(clues=clues, safe=[*filter(holds, safe)], mines=[*filter(holds, mines)], reason=reason)

    def _why_impossible(self, whole: Task) -> str:
        why, size = why_impossible(whole), whole.geometry
        if self.edges or size.topology != "square" or max(size.width, size.height) > _LONGEST_TRIED:
            return why
        untotalled = replace(whole, totals=np.array([NO_TOTAL]), density=None)

        def is_possible(edges: Sequence[str]) -> bool:
            return bool(solve_task(Part(untotalled, edges).whole, False, Workers(1, quiet=True), True).possible)

        if is_possible([]) or not is_possible(EDGES):
            return why
        needed = list(EDGES)
        for edge in EDGES:
            fewer = [other for other in needed if other != edge]
            needed = fewer if is_possible(fewer) else needed
        advice = f"give {named.open_edges} each cut side, such as {' '.join(needed)}"
        return f"{why}. If it is cut from a larger board, {advice}"


def _margins(before: bool, after: bool, spare: int | None) -> tuple[int, int] | None:
    """Give the rows or columns to lay on each side, of which `spare` are wanted in all. None if they cannot be laid."""
    if spare is None:
        return int(before), int(after)
    if spare < before + after or (spare and not (before or after)):
        return None
    return (int(before), spare - before) if after else (spare, 0)
