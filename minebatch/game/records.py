"""Reading what is wanted from each block of finished games, and noting each guess as it is made."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.clicks import Clicks, count_clicks
from minebatch.board.layout import has_mine
from minebatch.game.loop import Loop
from minebatch.game.results import (
    BBBV,
    COUNTING_STEPS,
    GRADE,
    GUESS_ROW,
    GUESSES,
    MINES,
    MINES_FLAGGED,
    NO_GRADE,
    OPENED,
    OPENINGS,
    OVER_BUDGET,
    RECORD_FIELDS,
    WON,
    Wanted,
)
from minebatch.game.states import (
    COUNTS,
    GUESSED,
    OPEN_CELLS,
    PAST_BUDGET,
    PROVED_MINES,
    STEPS,
    TICKS,
    Cells,
    GameStates,
    is_cleared,
    write_view,
)
from minebatch.kernel.buffer import Floats, Int64s
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.player.counting.components import COUNTED
from minebatch.player.guessing.view import find_chances
from minebatch.player.knowledge import NO_CELL
from minebatch.player.ladder import EXACT

_WORDS = GUESS_ROW.itemsize // 8


class Collector:
    """What one call of `Workspace.play` gives for each game."""

    def __init__(self, games: GameStates, rungs: tuple[int, ...], n: int, wanted: Wanted) -> None:
        layouts = games.layouts
        self.games, self.rungs = games, rungs
        self.records = [np.zeros((RECORD_FIELDS, n), np.int64) for _ in rungs if Wanted.RECORDS in wanted]
        self.end_views = np.empty((n, layouts.height, layouts.width), np.int8) if Wanted.END_VIEWS in wanted else None
        self.ticks = np.zeros(n) if Wanted.PROFILE in wanted else None
        self._clicks = Clicks(layouts) if Wanted.CLICKS in wanted else None
        self.read_block(0, 0)  # any compiling falls here, outside the timing

    def read_block(self, first: int, count: int) -> None:
        games = self.games
        if self.records:
            for rung, table in zip(self.rungs, self.records, strict=True):
                _write_records(games, rung, table, first, count)
            if self._clicks:
                _write_clicks(games, self._clicks, self.records[-1], first, count)
                for table in self.records[:-1]:
                    table[BBBV:, first : first + count] = self.records[-1][BBBV:, first : first + count]
        if self.end_views is not None:
            _write_end_views(games, Cells(self.end_views[first:]), count)
        if self.ticks is not None:
            self.ticks[first : first + count] = games.counts[TICKS : count * COUNTS : COUNTS]


@kernel
def _write_end_views(games: GameStates, views: Cells, count: int) -> None:
    for board in range(count):
        write_view(games, board, views.cells, board * games.layouts.width * games.layouts.height, False)


@kernel
def _write_records(games: GameStates, rung: int, table: Int64s, first: int, count: int) -> None:
    """The games as they stood at one rung, into the columns of `table` from `first` on."""
    for board in range(count):
        counts, at, column, grade = games.counts, board * COUNTS, first + board, NO_GRADE
        for lower in range(0 if counts[at + GUESSED] else rung + 1):
            if is_cleared(games, board, counts[at + OPEN_CELLS + lower]):
                grade = min(grade, lower)
        table[GRADE, column], table[WON, column] = grade, is_cleared(games, board, counts[at + OPEN_CELLS + rung])
        table[OPENED, column], table[MINES_FLAGGED, column] = (
            counts[at + OPEN_CELLS + rung],
            counts[at + PROVED_MINES + rung],
        )
        table[MINES, column], table[GUESSES, column] = games.layouts.mines[board], counts[at + GUESSED]
        table[OVER_BUDGET, column] = counts[at + PAST_BUDGET] * (rung == EXACT)
        table[COUNTING_STEPS, column] = counts[at + STEPS] * (rung == EXACT)


@kernel
def _write_clicks(games: GameStates, clicks: Clicks, table: Int64s, first: int, count: int) -> None:
    for board in range(count):
        table[BBBV, first + board], table[OPENINGS, first + board] = count_clicks(clicks, games.layouts, board)


class GuessLog(Struct):
    """Stands between the loop and a strategy, and notes each guess. A run that wants no log pays nothing."""

    loop: Loop
    guess: Routine
    count_first: Routine  # where the rung leaves the position uncounted
    count: int
    numbers: Int64s  # rows of GUESS_ROW, seen both ways
    risks: Floats
    chance_bits: Int64s  # the player's chances. As integers they keep their order, with NaN last, and `min` vectorises

    def __init__(self, loop: Loop, guess: Routine, count_first: Routine, most: int) -> None:
        self.loop, self.guess, self.count_first = loop, guess, count_first
        self._rows = np.empty(most, GUESS_ROW)
        self.numbers, self.risks = self._rows.view(np.int64), self._rows.view(np.float64)
        self.chance_bits = loop.player.chances.view(np.int64)

    def take(self, first_board: int) -> NDArray[np.void]:
        rows, self.count = self._rows[: self.count].copy(), 0
        rows["board"] += first_board
        return rows


@kernel
def guess_and_log(log: GuessLog) -> int:
    player, known, games, board = log.loop.player, log.loop.player.known, log.loop.games, log.loop.board
    if log.count_first.code:
        player.complete = call(log.count_first) == COUNTED
    find_chances(player)
    lowest, opened = log.chance_bits[0], 0
    for cell in range(known.cells):
        lowest, opened = min(lowest, log.chance_bits[cell]), opened + (known.seen[cell] >= 0)
    cell = call(log.guess)
    if cell != NO_CELL:
        fatal = has_mine(games.layouts, board, cell // known.width, cell % known.width)
        at, log.count = log.count * _WORDS, log.count + 1
        for place, number in enumerate(
            (board, games.counts[board * COUNTS + GUESSED], cell, opened, player.reason, int(fatal))
        ):
            log.numbers[at + place] = number
        log.risks[at + 6], log.numbers[at + 7] = player.chances[cell], lowest
        if not player.complete:
            log.risks[at + 6] = log.risks[at + 7] = np.nan
    return cell
