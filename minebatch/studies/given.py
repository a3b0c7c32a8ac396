"""Playing boards that are given rather than dealt."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Cell, clues_of
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import GUESS_ROW, NO_GRADE, ROUND_COUNTS, Played, Records, Wanted, new_records
from minebatch.kernel.halt import Halt
from minebatch.machine import require_memory
from minebatch.run.driver import Workers, driving
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget

if TYPE_CHECKING:
    from minebatch.game.live import LiveGames


class Outcomes(NamedTuple):
    """What `Played` holds, for all the boards. What was not wanted is empty."""

    records: Records
    end_views: NDArray[np.int8]
    guess_log: NDArray[np.void]
    guess_views: NDArray[np.int8]
    rounds: NDArray[np.void]


@dataclass
class GivenGames:
    given: Boards
    start: Cell | None
    settings: PlaySettings
    seed: int
    workers: Workers
    underway: "LiveGames | None" = None  # games on those boards that have begun, which playing leaves as they are

    @cached_property
    def boards(self) -> Boards:
        """The boards, each with a start cell. Finding those takes time, so check first that the work would fit."""
        return self.given if self.underway else with_starts(self.given, self.start)

    @property
    def rules(self) -> str:
        return str(self.settings.rules)

    def play(self, wanted: Wanted) -> Outcomes:
        count, size = len(self.given), self.given.size
        with_records, with_views = count * (Wanted.RECORDS in wanted), count * (Wanted.END_VIEWS in wanted)
        with_rounds = count * (Wanted.ROUNDS in wanted), len(self.settings.rules.names)
        need = with_records * 250 + with_views * size.cells + 100 * with_rounds[0] * with_rounds[1]
        require_memory(need, f"the results of {count:,} boards of {size}")
        rounds, guess_views = np.empty(with_rounds, ROUND_COUNTS), [np.empty((0, size.height, size.width), np.int8)]
        records, views = new_records(with_records), np.empty((with_views, size.height, size.width), np.int8)
        if self.underway:  # A grade is for a whole game.
            wanted = wanted & ~Wanted.GRADES | Wanted.UNDERWAY
        boards, guesses, over_budget = self.underway or self.boards, [np.empty(0, GUESS_ROW)], 0

        def work(span: range, halt: Halt) -> Played:
            return play_chunks([Chunk(boards, self.settings, span, self.seed, wanted)], halt)[0]

        with driving(self.workers) as driver:
            seconds, least = rough_seconds(size, self.settings), self.settings.least_boards(size)
            for span, played in driver.over(work, count, seconds, "boards", least):
                over_budget += played.totals[0].over_budget
                if played.records:
                    for name, column in played.records[0].items():
                        records[name][span.start : span.stop] = column
                if played.end_views is not None:
                    views[span.start : span.stop] = played.end_views
                if played.guess_log is not None:
                    played.guess_log["board"] += span.start
                    guesses.append(played.guess_log)
                if played.guess_views is not None:
                    guess_views.append(played.guess_views)
                if played.rounds is not None:
                    rounds[span.start : span.stop] = played.rounds
        if self.underway:
            records["grade"][:] = NO_GRADE
        warn_of_budget(over_budget, "counted in over_budget" if with_records else "which may have more cells to prove")
        return Outcomes(records, views, np.concatenate(guesses), np.concatenate(guess_views), rounds)


def with_starts(boards: Boards, start: Cell | None) -> Boards:
    """Set each start to `start`, else its own, else its first zero in reading order, else its first safe cell."""
    starts = boards.starts.copy()
    if start is not None:
        starts[:] = start
    lacking, step = np.flatnonzero(starts[:, 0] == NO_START), max(1, 2**22 // boards.size.cells)
    for first in range(0, len(lacking), step):
        some = lacking[first : first + step]
        layouts = np.asarray(boards[some])
        merit = ~layouts * (np.int8(1) + (clues_of(layouts, boards.topology) == 0))
        starts[some] = np.column_stack(divmod(merit.reshape(len(some), -1).argmax(axis=1), boards.width))
    return replace(boards, starts=starts)
