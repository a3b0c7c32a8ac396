"""Boards that the caller gives, or a few of a run: the options that name them, and playing them."""

import os
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Cell, clues_of
from minebatch.board.position import Position
from minebatch.board.topology import Topology, chosen_topology
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.batches import rows_with_index
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import (
    GUESS_ROW,
    NO_GRADE,
    ROUND_COUNTS,
    Played,
    Records,
    TraceArrays,
    Wanted,
    new_records,
    new_trace,
)
from minebatch.kernel.halt import Halt
from minebatch.machine import require_memory
from minebatch.player.rules.sets import Rules
from minebatch.run.driver import BRIEF_SECONDS, Workers, driving
from minebatch.settings.dealing import ONLY_DEALING, OneDealing
from minebatch.settings.holes import with_holes
from minebatch.settings.options import Number, Player, Reading, Start, option
from minebatch.settings.playing import Playing, for_placement, one_play_settings
from minebatch.settings.values import seed_of, start_of, topology_of, whole
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.game.live import LiveGames

_TRACE_SLOWNESS = 12  # This overstates it, so that a task's notes are small enough for their memory to be reused.


class Outcomes(NamedTuple):
    """What `Played` holds, for all the boards. What was not wanted is empty."""

    records: Records
    end_views: NDArray[np.int8]
    guess_log: NDArray[np.void]
    guess_views: NDArray[np.int8]
    rounds: NDArray[np.void]
    trace: TraceArrays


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
        count, size = len(self.given), self.given.geometry
        with_records, with_views = count * (Wanted.RECORDS in wanted), count * (Wanted.END_VIEWS in wanted)
        with_rounds = count * (Wanted.ROUNDS in wanted), len(self.settings.rules.names)
        need = with_records * 250 + with_views * size.cells + 100 * with_rounds[0] * with_rounds[1]
        traced = count * (Wanted.TRACE in wanted)
        require_memory(need + 5 * traced * size.cells, f"the results of {count:,} boards of {size}")
        rounds, guess_views = np.empty(with_rounds, ROUND_COUNTS), [np.empty((0, size.height, size.width), np.int8)]
        records, views = new_records(with_records), np.empty((with_views, size.height, size.width), np.int8)
        trace = new_trace(traced, size)
        if self.underway:  # A grade is for a whole game.
            wanted = wanted & ~Wanted.GRADES | Wanted.UNDERWAY
        boards, guesses, over_budget = self.underway or self.boards, [np.empty(0, GUESS_ROW)], 0

        def work(span: range, halt: Halt) -> Played:
            return play_chunks([Chunk(boards, self.settings, span, self.seed, wanted)], halt)[0]

        seconds = rough_seconds(size, self.settings) * (_TRACE_SLOWNESS if traced else 1)
        is_brief = self.settings.is_bounded and count * seconds < BRIEF_SECONDS
        with driving(self.workers, is_brief and (size, self.settings, wanted)) as driver:
            for span, played in driver.over(work, count, seconds, "boards", self.settings.least_boards(size)):
                over_budget += played.totals[0]["over_budget"]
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
                if played.trace:
                    trace[0][span.start : span.stop], trace[1][span.start : span.stop] = played.trace
        if self.underway:
            records["grade"][:] = NO_GRADE
        warn_of_budget(over_budget, "counted in over_budget" if with_records else "which may have more cells to prove")
        return Outcomes(records, views, np.concatenate(guesses), np.concatenate(guess_views), rounds, trace)


def with_starts(boards: Boards, start: Cell | None) -> Boards:
    """Set each start to `start`, else its own, else its first zero in reading order, else its first safe cell."""
    starts = boards.starts.copy()
    if start is not None:
        starts[:] = start
    lacking, step = np.flatnonzero(starts[:, 0] == NO_START), max(1, 2**22 // boards.size.cells)
    for first in range(0, len(lacking), step):
        some = lacking[first : first + step]
        layouts = np.asarray(boards[some])
        merit = ~(layouts | boards.geometry.holes) * (np.int8(1) + (clues_of(layouts, boards.topology) == 0))
        starts[some] = np.column_stack(divmod(merit.reshape(len(some), -1).argmax(axis=1), boards.width))
    return replace(boards, starts=starts)


class Underway(ABC):
    """Games that have begun, which can be played on from where they stand."""

    _seed: int | None  # of the run that dealt their boards

    @property
    @abstractmethod
    def _live(self) -> "LiveGames":
        """The games, with nothing left for their rules to do."""


class BoardSource(Reading):
    """None leaves a setting to the boards that are given."""

    boards: Boards | ArrayLike | PathName | Underway | None = option(
        None, "FILE", "layouts, a replay, a game ID or a link; - for standard input", positional=True
    )
    _: KW_ONLY
    board: Number | None = option(None, "I", "the index of one board, in its run or its file")
    size: str | None = None
    mines: Number | None = None
    density: Number | None = None
    preset: str | None = None
    first_click: str | None = None
    start: Start | None = None
    topology: str | Topology | None = None
    holes: ArrayLike | PathName | None = None
    placement: str | None = None
    seed: Number | None = None

    def given(self, *only_for_dealing: str) -> Boards:
        """Give the caller's boards, and refuse the options that would deal others."""
        for name in [name for name in (*ONLY_DEALING, *only_for_dealing) if getattr(self, name) is not None][:1]:
            raise InputError(f"{getattr(named, name)} deals a board, but a layout is given too; give one or the other")
        topology = None if self.topology is None else topology_of(self.topology)
        if isinstance(self.boards, str | os.PathLike):
            from minebatch.formats.reading import read  # The readers are slow to load.

            how = {name: getattr(self, name) for name in ("labels", "symbols", "board", "topology")}
            boards = _as_boards(read(self.boards, "layout", **how))
        else:
            self.require_no_symbols()
            boards = _as_boards(self.boards)
            if self.board is not None:
                boards = boards[rows_with_index(boards.index, whole(self.board, named.board, 0, 2**62))]
        topology = with_holes(chosen_topology(boards.topology, topology), self.holes)
        return boards if topology == boards.topology else replace(boards, topology=topology)

    def dealt(self, verb: str, first: Any = None, n: Any = None) -> Boards:
        """Give boards of the run that the options name. `verb` says what they are for, should they name none."""
        self.require_no_symbols()
        if first is None and n is None and all(getattr(self, one) is None for one in (*ONLY_DEALING, "board", "seed")):
            run = f"{named.size}, {named.mines}, {named.seed} and {named.board}"
            raise InputError(f"nothing to {verb}; give a layout, or {run} of a run")
        dealing = {name: value for name, value in self.values_of(OneDealing).items() if value is not None}
        return OneDealing(**dealing).dealt((self.board or 0) if first is None else first, 1 if n is None else n)


class GamesOptions(Playing, BoardSource):
    start: Start | None = option(
        None, "ROW,COL", "the first cell, from 0; or center or corner (default: the file's, else the first zero)"
    )
    rules: str | Rules | None = None
    guess: Player = "none"

    def games(self) -> GivenGames:
        return self._taken_up(self.boards) if isinstance(self.boards, Underway) else self._from_the_start()

    def _taken_up(self, games: Underway) -> GivenGames:
        """Take up games, which keep their own budget and knowledge of the total, unless others are asked for."""
        if fixed := [name for name in ("start", "board", "topology", "holes") if getattr(self, name) is not None]:
            raise InputError(f"these games have begun, so they take no {fixed[0]}; index them to pick some")
        live, own = games._live, games._live.settings
        use_total = self.use_total if self.use_total is not None or own.use_total else False
        budget = own.budget if self.budget is None else self.budget
        on_boards = replace(self, boards=live.boards(games._seed), use_total=use_total, budget=budget)
        return replace(on_boards._from_the_start(), underway=live)

    def _from_the_start(self) -> GivenGames:
        settings = one_play_settings(self.rules, self.guess, self.budget, self.engine, self.use_total)
        seed = None if self.seed is None else seed_of(self.seed)
        boards = replace(self, seed=seed).dealt("play") if self.boards is None else self.given()
        settings = for_placement(settings, boards.mine_chance is None, self.use_total)
        settings.require_fit(boards.geometry)
        start = None if self.start is None else start_of(self.start, boards.geometry)
        seed = (boards.seed or 0) if seed is None else seed
        return GivenGames(boards, start, settings, seed, self.workers([settings]))


def _as_boards(given: Any) -> Boards:
    if isinstance(given, Position):
        raise InputError("this is a position, and only a layout can be played; give it to solve")
    return given if isinstance(given, Boards) else Boards.from_layouts(given)
