"""Reading what is wanted from each block of finished games."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.bbbv_in_lanes import BlockClicks, count_block_clicks
from minebatch.board.geometry import Geometry
from minebatch.game.blocks import Stop
from minebatch.game.building import LoopBuilder
from minebatch.game.loop import Loop, advance
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import NO_GRADE, Records, Wanted, new_records
from minebatch.game.states import BY_BOARD, GameStates, begin, write_views
from minebatch.kernel.basics import Int8s, Int64s, kernel
from minebatch.kernel.monitor import Monitor
from minebatch.player.rules.sets import LADDER


class GameResults(NamedTuple):
    """What one call of `Workspace.play` gives for each game."""

    records: list[Records]  # for each stop
    end_views: Int8s | None
    work: Int64s | None


class Collector:
    def __init__(self, geometry: Geometry, settings: PlaySettings, wanted: Wanted, stops: list[Stop]) -> None:
        self.geometry, self.wanted, self.stops, self.games = geometry, wanted, stops, stops[-1].games
        self._grader = Grader(geometry, settings, self.games, stops[-1].loop) if Wanted.GRADES in wanted else None
        self._clicks = BlockClicks(self.games.layouts) if Wanted.CLICKS in wanted else None
        self.read_block(self.new_results(0), 0, 0)  # Any compiling falls here, outside the timing.

    def new_results(self, n: int) -> GameResults:
        shape, wanted = (n, self.geometry.height, self.geometry.width), self.wanted
        return GameResults(
            [new_records(n) for _ in self.stops if Wanted.RECORDS in wanted],
            np.empty(shape, np.int8) if Wanted.END_VIEWS in wanted else None,
            np.zeros(n, np.int64) if Wanted.PROFILE in wanted else None,
        )

    def read_block(self, results: GameResults, first: int, count: int) -> None:
        """Fill in the results from `first` on."""
        games, span = self.games, slice(first, first + count)
        shared = {"board_mines": games.layouts.mines[:count]}
        if self._grader:
            shared["grade"] = self._grader.grades(count)
        if self._clicks:
            shared["bbbv"], shared["openings"] = np.empty((2, count), np.int64)
            count_block_clicks(self._clicks, shared["bbbv"], shared["openings"])
        for stop, records in zip(self.stops, results.records, strict=False):
            for name, column in records.items():
                column[span] = getattr(stop.games, name)[:count] if name in BY_BOARD else shared.get(name, 0)
            records["grade"][span][~records["won"][span]] = NO_GRADE
        if results.end_views is not None:
            write_views(games, np.arange(count), results.end_views[first:].reshape(-1))
        if results.work is not None:
            results.work[span] = games.work[:count]


class Grader:
    """A grader finds the weakest rung that wins each board. It tries a rung only where the rung above has won."""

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
