"""Estimating win chances by rollouts: `best` plays on from each move, on layouts drawn to fit the position.

All the moves meet the same layouts, so the difference between two is known better than either chance.
"""

import numpy as np

from minebatch.board.geometry import Cell
from minebatch.board.position import HIDDEN
from minebatch.game.live import games_from
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Wanted
from minebatch.intervals import paired_difference, wilson
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.advice import Advice, Move, Rollouts
from minebatch.player.solving.solution import Solution
from minebatch.player.solving.task import Task
from minebatch.run.driver import Workers
from minebatch.studies.given import GivenGames
from minebatch.studies.solve.sampling import sample_task

_CELLS_AT_ONCE = 2**26  # of all the games that are held in memory


def add_rollouts(found: Solution, n: int, seed: int, workers: Workers) -> None:
    """Estimate the win chances that the advice, its runners-up and the user's move lack."""
    if not (advice := found.guess):
        return
    moves: list[Advice | Move] = [advice, *advice.runners_up, *([found.move] if found.move else [])]
    if not (lacking := [move.cell for move in moves if move.win_chance is None]):
        return
    wins = _wins(found.task, list(dict.fromkeys([advice.cell, *lacking])), n, seed, workers)

    def estimated(move: Move) -> Move:
        if move.win_chance is not None:
            return move
        own, advised = wins[move.cell], wins[advice.cell]
        gained, lost, won = (int(games.sum()) for games in (own & ~advised, advised & ~own, own))
        paired = (0.0, 0.0) if move.cell == advice.cell else paired_difference(gained, lost, n)
        move = move._replace(win_chance=won / n)
        move.rollouts = Rollouts(n, *wilson(won, n), (gained - lost) / n, *paired)
        return move

    chosen, *others = map(estimated, [advice._compared[0], *advice.runners_up])
    found.guess = Advice.of([chosen, *others], advice.reason, advice.safest, advice.safest_risk)
    found.move = found.move and estimated(found.move)


def _wins(task: Task, cells: list[Cell], n: int, seed: int, workers: Workers) -> dict[Cell, np.ndarray]:
    """Give, for each cell, whether `best` wins each layout after opening it."""
    settings, geometry = PlaySettings((EXACT,), "best", budget=task.budget), task.geometry
    view = task.views[0] if task.trust_flags else np.maximum(task.views[0], HIDDEN)
    wins, step = {cell: np.empty(n, np.bool_) for cell in cells}, max(1, _CELLS_AT_ONCE // geometry.cells)
    for first in range(0, n, step):
        layouts = sample_task(task, range(first, min(first + step, n)), seed, workers)
        places = np.arange(len(layouts))
        for row, col in cells:
            games = games_from(view, layouts, settings)
            games.move(places, np.full_like(places, row * geometry.width + col))
            records = GivenGames(layouts, None, settings, seed, workers, games).play(Wanted.RECORDS).records
            wins[row, col][first : first + step] = records["won"]
    return wins
