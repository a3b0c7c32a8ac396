"""Finished games, step by step with their reasons."""

import math

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import clues_of
from minebatch.board.position import HIDDEN, HOLE
from minebatch.game.play_settings import PlaySettings
from minebatch.player.deducing import decide
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.ladder import require_cell_by_cell
from minebatch.player.solving.task import Task
from minebatch.player.solving.walkthrough import Walkthrough
from minebatch.player.steps import Step, move_step
from minebatch.player.strategies import REASONS
from minebatch.wording import named


def explain_games(boards: Boards, settings: PlaySettings, guess_log: NDArray[np.void]) -> list[list[Step]]:
    require_cell_by_cell(boards.size, named.explain)
    by_board = np.split(guess_log, np.searchsorted(guess_log["board"], range(1, len(boards))))
    return [_explain_game(boards[board], settings, by_board[board]) for board in range(len(boards))]


def unopened_task(board: Boards, settings: PlaySettings) -> Task:
    """Give all that the player of one board is told before the first click."""
    view = np.where(board.geometry.holes, HOLE, HIDDEN).astype(np.int8)[None]
    density = board.mines[0] / board.geometry.real_cells if board.mine_chance is None else board.mine_chance
    totals, told = (board.mines, None) if settings.use_total else (np.array([NO_TOTAL]), float(density))
    return Task(view, totals, settings.rules, False, settings.budget, board.topology, told)


def _explain_game(board: Boards, settings: PlaySettings, guess_log: NDArray[np.void]) -> list[Step]:
    """Deduce again on the clue engine, which can say why, between the guesses that the game made."""
    layout, task = np.asarray(board)[0], unopened_task(board, settings)
    clues, unopened = clues_of(layout, board.topology), board.geometry.real_cells - int(board.mines[0])

    def reveal(row: int, col: int) -> int:
        nonlocal unopened
        unopened -= 1
        return int(clues[row, col])

    moves = [(int(board.starts[0] @ (board.width, 1)), math.nan, "start")]
    moves += [(cell, risk, REASONS[reason]) for cell, risk, reason in guess_log[["cell", "risk", "reason"]].tolist()]
    with task.solver() as solver:
        walk = Walkthrough(solver, task, reveal, True)
        for index, risk, chosen_by in moves:
            cell = divmod(index, board.width)
            shows = None if layout[cell] else int(clues[cell])
            walk.steps.append(move_step(cell, shows, None if math.isnan(risk) else risk, chosen_by))
            # Past the budget, small proofs can reach a cell that the game had to guess.
            if shows is not None and solver.known.seen[index] == HIDDEN:
                decide(solver.clues, index, False)
                walk.go_until_stuck(is_won=lambda: not unopened)
        return walk.steps
