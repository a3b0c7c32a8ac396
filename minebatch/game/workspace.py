"""A thread's scratch memory and routines, and the one function that plays."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.dealer import Dealer, deal_block
from minebatch.board.geometry import Geometry
from minebatch.board.layout import FIXED, NO_INDEX, Layouts, block_room, put_boards
from minebatch.game.blocks import Stop, play_block, play_games
from minebatch.game.building import LoopBuilder, MakeStrategy, uses_tables
from minebatch.game.guesses import Batches, next_batch
from minebatch.game.live import LiveGames
from minebatch.game.loop import advance
from minebatch.game.play_settings import PlaySettings
from minebatch.game.records import Collector
from minebatch.game.results import GUESS_ROW, Played, Timings, Wanted, new_trace
from minebatch.game.states import GameStates
from minebatch.game.tables import table_room
from minebatch.kernel.calls import DO_NOTHING, Routine, Routines
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor
from minebatch.kernel.pool import borrowed
from minebatch.player.ladder import DEFAULT_BUDGET
from minebatch.player.own_functions import explained
from minebatch.player.rules.rule import stages_with
from minebatch.player.stages import WEIGHTS

_MOST_REPLAY_CELLS = 1024  # A game ID takes a character for four cells, and an error must stay one line.


def workspace_for(
    geometry: Geometry, settings: PlaySettings, wanted: Wanted, most: int
) -> AbstractContextManager["Workspace"]:
    """Borrow a workspace that no other thread is using, for at most so many boards at a time."""
    if settings.calls_python:  # A pooled workspace would keep the user's function alive, and any model behind it.
        return nullcontext(Workspace(geometry, settings, wanted, most))
    return borrowed(Workspace, geometry, settings, wanted)


class Workspace:
    """A workspace is built for boards of one geometry, one way to play them, and what is wanted of the games."""

    def __init__(
        self,
        geometry: Geometry,
        settings: PlaySettings,
        wanted: Wanted = Wanted.TOTALS,
        most: int = 2**62,
        strategy: MakeStrategy | None = None,
    ) -> None:
        self.geometry, self.settings, self.wanted, self.monitor = geometry, settings, wanted, Monitor()
        is_swept_whole = uses_tables(geometry, settings, wanted) and Wanted.GUESS_LOG not in wanted  # A log is large.
        room = table_room(geometry) if is_swept_whole else block_room(geometry)
        self.room = min(settings.least_boards(geometry) if settings.policy else room, max(most, 1))
        self._batches: Batches | None = None
        self.stops: list[Stop] = []
        if settings.policy:
            live = LiveGames(geometry, settings, self.room)
            self.games, self._batches = live.states, Batches(settings.policy, live, self.monitor)
        else:
            self.games = GameStates(Layouts(geometry, self.room))
        self._underway = GameStates(self.games.layouts) if Wanted.UNDERWAY in wanted else None
        for rules in settings.rule_sets[:-1]:
            built = LoopBuilder(geometry, replace(settings, rule_sets=(rules,)), Wanted.CELLS, self.room, self.monitor)
            self._add_stop(built, GameStates(self.games.layouts))
        self.built = LoopBuilder(geometry, settings, wanted, self.room, self.monitor, self._batches, strategy)
        self.loop = self.built.loop
        self._add_stop(self.built, self.games)
        self._plays = Routines([Routine(play_block, stop, int) for stop in self.stops])
        self._collector = Collector(geometry, settings, wanted, self.stops)
        self._run(DO_NOTHING, range(0))  # Any compiling falls here, outside the timing.

    def _add_stop(self, built: LoopBuilder, games: GameStates) -> None:
        ask_policy = Routine(next_batch, self._batches, int) if self._batches else DO_NOTHING
        self.stops.append(Stop(built.loop, games, self.stops[-1].games if self.stops else self._underway, ask_policy))

    def play(self, source: Deal | Boards | LiveGames, boards: range, seed: int, halt: Halt) -> Played:
        """Play `boards`, which are indices in a deal, or else places in the source. `seed` drives random guesses."""
        self.stop_at(halt)
        self.games.seed = seed
        deal = self._dealing(source) if isinstance(source, Deal) else DO_NOTHING
        if self.wanted or isinstance(source, Boards):
            return self._play_block_by_block(source, deal, boards)
        began = time.perf_counter()
        self._run(deal, boards)
        return Played([stop.totals.take() for stop in self.stops], time.perf_counter() - began)

    def advance(self, games: GameStates, boards: range, halt: Halt) -> None:
        """Go on with those of a caller's games that have moved. The workspace must be built for `Wanted.CELLS`."""
        self.stop_at(halt)
        with self.naming_faults(games):
            for first in range(boards.start, boards.stop, self.room):
                advance(self.loop, games, first, min(first + self.room, boards.stop))

    def stop_at(self, halt: Halt) -> None:
        if self.monitor.halt is not halt:
            self.monitor.halt = halt

    def _play_block_by_block(self, source: Deal | Boards | LiveGames, deal: Routine, boards: range) -> Played:
        monitor, collector, guesses = self.monitor, self._collector, [np.empty(0, GUESS_ROW)]
        views, rounds = [np.empty((0, self.geometry.height, self.geometry.width), np.int8)], []
        trace = new_trace(len(boards), self.geometry) if self.built.tracer else None
        records, end_views, work = results = collector.new_results(len(boards))
        if Wanted.PROFILE in self.wanted:
            monitor.start_timing([WEIGHTS[stage.unit] for stage in stages_with(self.built.rules)])
        began = time.perf_counter()
        for first in range(0, len(boards), self.room):
            if monitor.halt[0]:
                break
            block = boards[first : first + self.room]
            if isinstance(source, Boards):
                put_boards(self.games.layouts, source[block.start : block.stop])
            elif isinstance(source, LiveGames) and self._underway:
                self._underway.copy_from(source.states, slice(block.start, block.stop), slice(len(block)))
            self._run(deal, block)
            collector.read_block(results, first, len(block))
            if self.built.tracer and trace:
                self.built.tracer.take(len(block), trace[0][first:], trace[1][first:])
            if self.built.log:
                rows, seen = self.built.log.take(first)
                guesses.append(rows)
                views.append(seen)
            if self.built.rounds:
                rounds.append(self.built.rounds.take(len(block)))
        timings = None if work is None else Timings(monitor.stage_seconds(), monitor.work[:-1], work)
        return Played(
            [stop.totals.take() for stop in self.stops],
            time.perf_counter() - began,
            records,
            end_views,
            np.concatenate(guesses) if Wanted.GUESS_LOG in self.wanted else None,
            timings,
            np.concatenate(views) if Wanted.GUESS_VIEWS in self.wanted else None,
            np.concatenate(rounds) if rounds else None,
            self.built.sketcher.take() if self.built.sketcher else None,
            trace,
        )

    def _run(self, deal: Routine, boards: range) -> None:
        with self.naming_faults():
            play_games(self._plays, deal, self.monitor, boards.start, boards.stop, self.room)

    @contextmanager
    def naming_faults(self, games: GameStates | None = None) -> Iterator[None]:
        """Replace a kernel's exception by one that names the user's function, and the board, that caused it."""
        try:
            yield
        except Exception as error:
            index = (games or self.games).layouts.index[self.loop.board]
            # A layout alone cannot replay a game in which the caller has moved.
            call = "" if games or self._underway else _replay_call(self.games, self.loop.board, self.settings)
            fault = explained(error, self.built.customs, "" if index == NO_INDEX else f" on board {index}", call)
            raise fault from fault.__cause__  # This keeps the user's own cause, and hides the kernel's exception.

    def _dealing(self, deal: Deal) -> Routine:
        dealer, routine = self._dealer
        dealer.take(deal)
        return routine

    @cached_property
    def _dealer(self) -> tuple[Dealer, Routine]:
        dealer = Dealer(self.games.layouts)
        return dealer, Routine(deal_block, dealer, int, int, int)


def _replay_call(games: GameStates, board: int, settings: PlaySettings) -> str:
    """Give the call of `play` that repeats a game, or "" if its layout is too long or does not determine the game."""
    layouts, cells = games.layouts, games.layouts.width * games.layouts.height
    if games.guesses[board] or layouts.degree or layouts.mine_chance != FIXED or cells > _MOST_REPLAY_CELLS:
        return ""
    mines = np.unpackbits(layouts.packed(board + 1)[board], axis=-1, count=layouts.width, bitorder="little")
    digits = np.packbits(mines).tobytes().hex()[: -(-cells // 4)]
    game_id = f"{layouts.width}x{layouts.height}:{layouts.start_col[board]},{layouts.start_row[board]},u{digits}"
    keywords = ", topology='torus'" * bool(layouts.wraps) + ", use_total=False" * (not settings.use_total)
    keywords += f", budget={settings.budget}" * (settings.budget != DEFAULT_BUDGET)
    return f"mb.play('{game_id}', rules=rules{keywords})"
