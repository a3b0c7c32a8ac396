"""Noting each guess that is made, with its risk and its shape."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.layout import has_mine
from minebatch.game.results import GUESS_ROW
from minebatch.game.states import GameStates
from minebatch.kernel.basics import Floats, Int8s, Int64s, Struct, kernel
from minebatch.kernel.callbacks import Callback, call_python
from minebatch.kernel.calls import Routine, call
from minebatch.player.counting import COUNTED
from minebatch.player.guessing.shapes import Shapes, shape_of
from minebatch.player.knowledge import NO_CELL
from minebatch.player.view import PlayerView, find_chances


class GuessLog(Struct):
    """The log wraps whatever chooses the guesses, so that a run that wants no log pays nothing."""

    player: PlayerView
    show: Routine
    count_first: Routine  # where the rules leave the position uncounted
    choose: Routine
    shapes: Shapes
    keeps_views: bool
    keep_view: Callback
    count: int
    # The columns of GUESS_ROW:
    board: Int64s
    turn: Int64s
    cell: Int64s
    opened: Int64s
    reason: Int64s
    fatal: Int64s
    shape: Int64s
    risk: Floats
    lowest_risk: Floats

    def __init__(
        self, player: PlayerView, show: Routine, count_first: Routine, choose: Routine, most: int, keeps_views: bool
    ) -> None:
        self.player, self.show, self.count_first, self.choose = player, show, count_first, choose
        self.shapes, self._views = Shapes(player), list[bytes]()
        self.keeps_views, self.keep_view = keeps_views, Callback(self._keep_view)
        for name in GUESS_ROW.names or ():
            setattr(self, name, np.empty(most, GUESS_ROW[name]))

    def _keep_view(self) -> None:
        self._views.append(self.player.known.seen[:-1].tobytes())

    def take(self, first_board: int) -> tuple[NDArray[np.void], Int8s]:
        """Give the guesses so far, game by game, and any views before them. The log is then empty."""
        rows, known = np.empty(self.count, GUESS_ROW), self.player.known
        for name in GUESS_ROW.names or ():
            rows[name] = getattr(self, name)[: len(rows)]
        rows["board"] += first_board
        views = np.frombuffer(b"".join(self._views), np.int8).reshape(-1, known.height, known.width)
        self.count, self._views, order = 0, [], np.argsort(rows["board"], kind="stable")
        return rows[order], views[order] if self.keeps_views else views


@kernel
def choose_and_log(log: GuessLog, games: GameStates, board: int) -> int:
    player, known = log.player, log.player.known
    call(log.show)
    if log.count_first.code:
        player.complete = call(log.count_first) == COUNTED
    find_chances(player)
    lowest, opened = 1.0, 0
    for cell in range(known.cells):
        opened += known.seen[cell] >= 0
        if player.chances[cell] < lowest:
            lowest = player.chances[cell]
    cell = call(log.choose, games, board)
    if cell != NO_CELL:
        row, log.count = log.count, log.count + 1
        log.board[row], log.turn[row], log.cell[row], log.opened[row] = board, games.guesses[board], cell, opened
        log.reason[row] = player.reason
        log.fatal[row] = has_mine(games.layouts, board, cell // known.width, cell % known.width)
        log.risk[row] = player.chances[cell] if player.complete else np.nan
        log.lowest_risk[row] = lowest if player.complete else np.nan
        log.shape[row] = shape_of(log.shapes, cell)
        if log.keeps_views:
            call_python(log.keep_view)
    return cell
