"""Grading won boards by the weakest rung that wins them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Geometry
from minebatch.game.building import LoopBuilder
from minebatch.game.loop import Loop, advance
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import NO_GRADE, Wanted
from minebatch.game.states import GameStates, begin
from minebatch.kernel.jit import kernel
from minebatch.kernel.monitor import Monitor
from minebatch.player.rules.sets import LADDER


class Grader:
    """A grader tries a board with a rung only if the rung above has won it."""

    def __init__(self, geometry: Geometry, settings: PlaySettings, played: GameStates, loop: Loop) -> None:
        self._played, self._again, self._loop, self._monitor = played, GameStates(played.layouts), loop, Monitor()
        level, is_rung = settings.rules.level, not settings.rules.additions
        self._highest = level if is_rung else NO_GRADE  # With additions, a win does not show that the rung would win.
        logic = [replace(settings, rule_sets=(rung,), guess="none") for rung in LADDER[: level + (not is_rung)]]
        room = played.layouts.room
        self._loops = [LoopBuilder(geometry, rung, Wanted.TOTALS, room, self._monitor).loop for rung in logic]

    def grades(self, count: int) -> NDArray[np.int64]:
        self._monitor.halt = self._loop.monitor.halt
        winners = (self._played.won[:count] != 0) & (self._played.guesses[:count] == 0)
        grades = np.where(winners, self._highest, NO_GRADE)
        for rung, loop in reversed(list(enumerate(self._loops))):
            _play_again(loop, self._again, winners)
            grades[winners] = rung
        return grades


@kernel
def _play_again(loop: Loop, games: GameStates, winners: NDArray[np.bool_]) -> None:
    """Play the games that are marked, and keep the mark on those that are won."""
    for board in range(len(winners)):
        if winners[board]:
            begin(games, board, board + 1)
    advance(loop, games, 0, len(winners))
    for board in range(len(winners)):
        winners[board] &= games.won[board] != 0
