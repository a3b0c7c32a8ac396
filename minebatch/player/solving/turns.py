"""What a policy is given, and the check of what it gives back."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Geometry
from minebatch.board.position import HIDDEN, what_is_there
from minebatch.errors import InputError
from minebatch.kernel.basics import Floats, Int8s, Int64s
from minebatch.kernel.halt import Halt, new_halt
from minebatch.kernel.pool import borrowed
from minebatch.player.counting import COUNTED
from minebatch.player.knowledge import NO_CELL, NO_DENSITY
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Puzzles, Solver, solve_positions
from minebatch.player.solving.task import Task
from minebatch.player.strategies import Policy
from minebatch.player.view import PlayerView, find_chances


class Positions(NamedTuple):
    """All that the player knows of some games. Their flags are right, since a wrong one loses."""

    views: Int8s
    totals: Int64s  # or NO_TOTAL
    densities: Floats  # or NO_DENSITY
    geometry: Geometry
    budget: int

    def puzzles(self) -> Puzzles:
        """Give the positions as a solver takes them."""
        puzzles = Task(self.views, self.totals, EXACT, True, self.budget, self.geometry.topology, NO_DENSITY).puzzles()
        puzzles.densities = self.densities
        return puzzles

    def solved(self, halt: Halt, estimate: bool = False) -> Puzzles:
        """Count the positions. Where a count does not finish, the chances are NaN or estimated."""
        puzzles = self.puzzles()
        chances = puzzles.chances.reshape(self.views.shape)
        with borrowed(Solver, self.geometry, self.budget) as solver:
            solve_positions(solver.stopping_at(halt), puzzles, 0, len(chances))
            for board in np.flatnonzero(puzzles.outcomes != COUNTED).tolist() if estimate and not halt[0] else []:
                solve_positions(solver, puzzles, board, board + 1)
                find_chances(player := PlayerView(solver.prover))
                chances[board] = player.chances.reshape(chances[board].shape)
        return puzzles


class Turns:
    """What a policy is given: a turn in each of many games. The arrays are read-only, and never change.

    `views` is int8 `[board, row, col]`: a clue, -1 undecided, -2 a proved mine, -3 a hole. `mines` is each board's
    total, or -1 where the player is not told it. `random` is uniform in [0, 1), from the seed, the board's index and
    the number of the move.
    """

    def __init__(self, positions: Positions, random: Floats, halt: Halt) -> None:
        # These are copies, since compiled code and torch can write even to a read-only array.
        self.views, self.mines = read_only(positions.views.copy()), read_only(positions.totals.copy())
        self.random = read_only(random)
        self._positions, self._halt = positions, halt

    def __len__(self) -> int:
        return len(self.views)

    @property
    def probability(self) -> Floats:
        """The chances of a mine, `[board, row, col]`: NaN on open cells, 1 on proved mines. Counted when first read."""
        return self._counted[0]

    @property
    def complete(self) -> NDArray[np.bool_]:
        """False where counting passed its budget, and `probability` is only an estimate."""
        return self._counted[1]

    @cached_property
    def _counted(self) -> tuple[Floats, NDArray[np.bool_]]:
        halt = new_halt() if self._halt[0] else self._halt  # turns that were kept may be read after the run
        solved = self._positions.solved(halt, estimate=True)
        return read_only(solved.chances.reshape(self.views.shape)), read_only(solved.outcomes == COUNTED)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def ask(policy: Policy, turns: Turns, boards: Int64s) -> Int64s:
    """Ask the policy for its cell in each game, or NO_CELL. `boards` names the games in errors."""
    views, who = turns._positions.views, f"policy '{policy.name}'"
    count, height, width = views.shape
    try:
        cells = np.asarray(policy.function(turns))
    except Exception as error:
        error.add_note(f"raised by {who} on a batch of {count:,}, from board {boards[0]} to board {boards[-1]}")
        raise
    if cells.dtype.kind not in "iu" or cells.shape != (count,):
        given = f"{cells.dtype} of shape {cells.shape} for a batch of {count:,} from board {boards[0]}"
        raise InputError(f"{who} gave {given}; it must give an integer for each game, row * width + col")
    for at in np.flatnonzero((cells < NO_CELL) | (cells >= height * width))[:1]:
        raise InputError(f"{who} chose cell {cells[at]} on board {boards[at]}, which is off the {width}x{height} board")
    cells = cells.astype(np.int64)
    shown = views.reshape(count, -1)[np.arange(count), cells]
    for at in np.flatnonzero((cells != NO_CELL) & (shown != HIDDEN))[:1]:
        fault = what_is_there(shown[at])
        raise InputError(f"{who} chose {divmod(int(cells[at]), width)} on board {boards[at]}, which is {fault}")
    return cells
