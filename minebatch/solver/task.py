"""One call of `solve`: its checked input, and the arrays that its answer goes into."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.position import FLAGGED
from minebatch.board.size import Size
from minebatch.errors import InputError, require_memory
from minebatch.game.style import require_cell_by_cell
from minebatch.kernel.buffer import Int8s, Int64s
from minebatch.logic.ladder import EXACT
from minebatch.options.values import whole
from minebatch.solver.solver import NO_TOTAL, Puzzles


@dataclass(frozen=True, eq=False)
class Task:
    views: Int8s  # [board, row, col]
    totals: Int64s  # all NO_TOTAL, or none
    rung: int
    trust_flags: bool
    budget: int

    @property
    def size(self) -> Size:
        return Size(self.views.shape[2], self.views.shape[1])

    @property
    def has_chances(self) -> bool:
        return self.rung == EXACT and bool((self.totals != NO_TOTAL).all())

    def only(self, board: int) -> "Task":
        one = slice(board, board + 1)
        return Task(self.views[one], self.totals[one], self.rung, self.trust_flags, self.budget)

    def puzzles(self) -> Puzzles:
        puzzles = Puzzles()
        puzzles.rung, puzzles.trust_flags = self.rung, self.trust_flags
        puzzles.views, puzzles.totals = self.views.ravel(), self.totals
        puzzles.safe, puzzles.mines = np.empty_like(puzzles.views), np.empty_like(puzzles.views)
        puzzles.chances = np.empty(self.views.size if self.has_chances else 0)
        puzzles.outcomes = np.empty(len(self.views), np.int8)
        return puzzles


def checked_views(given: Any) -> Int8s:
    """A copy as int8, `[row, col]` or `[board, row, col]`."""
    try:
        views: NDArray[Any] = np.asarray(given) if not isinstance(given, Boards) else np.zeros((1, 1), bool)
    except ValueError:
        raise InputError("the position is ragged; every row and every board must have the same size") from None
    if views.dtype == np.bool_:
        raise InputError("this is a layout, and solve takes a position; give it to play, or to end_views first")
    if views.ndim not in (2, 3) or views.dtype.kind not in "iuf":
        raise InputError(f"a position is integers as [row, col] or [board, row, col], not {views.dtype} {views.shape}")
    require_cell_by_cell(Size(views.shape[-1], views.shape[-2]), "solve")
    require_memory(12 * views.size, f"solving positions of {views.size:,} cells in all")
    if views.size and (views.dtype.kind == "f" or views.min() < FLAGGED or views.max() > 8):
        for place in np.argwhere(~np.isin(views, range(FLAGGED, 9)))[:1].tolist():
            raise InputError(f"cell {tuple(place)} holds {views[*place]}; use 0 to 8, -1 for hidden and -2 for a flag")
    return np.array(views, np.int8, order="C")


def checked_totals(mines: Any, boards: int) -> Int64s:
    if np.ndim(mines) == 0:
        return np.full(boards, NO_TOTAL if mines is None else whole(mines, "--mines", 0, 10**9), np.int64)
    totals = np.asarray(mines)
    if totals.shape != (boards,) or totals.dtype.kind not in "iu" or (totals < 0).any():
        raise InputError(f"mines must be one whole number from 0, or one for each of the {boards:,} positions")
    return totals.astype(np.int64)
