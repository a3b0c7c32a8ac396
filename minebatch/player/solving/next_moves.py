"""A built-in strategy's next move in each of many positions."""

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.kernel.basics import Int64s, Struct, kernel
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import halted
from minebatch.kernel.pool import borrowed
from minebatch.player.counting import COUNTED
from minebatch.player.guessing.best import Best, guess_best
from minebatch.player.guessing.simple import guess_safest
from minebatch.player.knowledge import NO_CELL, SAFE
from minebatch.player.solving.solver import Puzzles, Solver, count, solve_positions
from minebatch.player.solving.turns import Positions
from minebatch.player.view import PlayerView


class Adviser(Struct):
    solver: Solver
    player: PlayerView
    strategy: Routine

    def __init__(self, geometry: Geometry, budget: int, name: str) -> None:
        self.solver = Solver(geometry, budget)
        self.player = player = PlayerView(self.solver.prover)
        self.strategy = Routine(guess_best, Best(player)) if name == "best" else Routine(guess_safest, player)


def next_moves(positions: Positions, strategy: str, halt: Halt) -> tuple[Int64s, int]:
    """Give the cells of "safest" or "best" in unfinished games, and the number of positions past the budget."""
    puzzles, cells = positions.puzzles(), np.empty(len(positions.views), np.int64)
    puzzles.chances = np.empty(0)
    with borrowed(Adviser, positions.geometry, positions.budget, strategy) as adviser:
        adviser.solver.stopping_at(halt)
        _choose_all(adviser, puzzles, cells)
    return cells, int((puzzles.outcomes != COUNTED).sum())


@kernel
def _choose_all(adviser: Adviser, puzzles: Puzzles, cells: Int64s) -> None:
    """A strategy guesses only where it must, so the first cell that is proved safe comes before any guess."""
    solver, known = adviser.solver, adviser.solver.known
    for board in range(len(cells)):
        cells[board] = NO_CELL
        solve_positions(solver, puzzles, board, board + 1)
        if halted(solver.prover.monitor):
            return
        for cell in range(known.cells - 1, -1, -1):
            if known.seen[cell] == SAFE:
                cells[board] = cell
        if cells[board] == NO_CELL:
            adviser.player.complete = count(solver) == COUNTED
            cells[board] = call(adviser.strategy)
