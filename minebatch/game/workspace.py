"""One thread's scratch memory and routines, and the one function that plays."""

import time
from functools import cached_property

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.dealer import Dealer, deal_block
from minebatch.board.geometry import Geometry
from minebatch.board.layout import block_room
from minebatch.board.packed import put_boards
from minebatch.game.bitboard.handover import Handover, show
from minebatch.game.bitboard.lanes import Lanes, fits_a_lane, settle_together
from minebatch.game.bitboard.windows import Windows
from minebatch.game.clue_engine import ClueEngine
from minebatch.game.live import LiveGames
from minebatch.game.loop import TOTALS, Loop, OnClues, OnWindows, advance, play_alone, play_games
from minebatch.game.policy import play_policy
from minebatch.game.records import Collector, GuessLog, guess_and_log
from minebatch.game.results import GUESS_ROW, Played, Timings, Totals, Wanted
from minebatch.game.settings import PlaySettings
from minebatch.game.states import GameStates
from minebatch.kernel.calls import Routine
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor
from minebatch.player.counting.prover import Prover, count_all, prove
from minebatch.player.guessing.best import Best, guess_best
from minebatch.player.guessing.catalog import Policy, Strategy
from minebatch.player.guessing.custom import Custom
from minebatch.player.guessing.simple import guess_random, guess_safest
from minebatch.player.guessing.view import PlayerView
from minebatch.player.knowledge import Knowledge
from minebatch.player.ladder import EXACT, RUNGS
from minebatch.player.stages import STAGES

_NOTHING = Routine()


class Workspace:
    """For boards of one geometry, played with one set of settings. `one_by_one` suits games that come singly."""

    def __init__(self, geometry: Geometry, settings: PlaySettings, one_by_one: bool = False, most: int = 2**62) -> None:
        self.geometry, self.settings = geometry, settings
        self.room = min(settings.least_boards(geometry) if settings.policy else block_room(geometry), most)
        self._live = LiveGames(geometry, settings, self.room) if settings.policy else None
        self.block = self._live.states if self._live else GameStates(geometry, self.room)
        self._custom: Custom | None = None
        self.loop = loop = Loop()
        loop.monitor, loop.totals = Monitor(), np.zeros(len(RUNGS) * TOTALS, np.int64)
        loop.top_rung, loop.use_total = settings.rungs[-1], settings.use_total
        loop.together = loop.alone = loop.show = loop.prove = self.guess = _NOTHING
        self._rungs = sum(1 << rung for rung in settings.rungs)
        # Where a torus is this narrow, two clues share cells round both ends, which planes of bits cannot show.
        on_planes = settings.engine == "vector" and not (geometry.wraps and min(geometry.width, geometry.height) < 5)
        in_lanes = on_planes and fits_a_lane(geometry) and not one_by_one
        self._lanes = Lanes(geometry, loop.top_rung, self.room, loop.monitor) if in_lanes else None
        if self._lanes:
            loop.together = Routine(settle_together, self._lanes, 3)
        if not self._lanes or settings.needs_player:
            self._add_engine(on_planes)
        loop.games, loop.guess = self.block, self.guess
        self._run(_NOTHING, range(0))  # any compiling falls here, outside the timing

    def play(
        self, source: Deal | Boards, boards: range, seed: int, halt: Halt, wanted: Wanted = Wanted.TOTALS
    ) -> Played:
        """Play these boards of a run, or those at these places among given ones. `seed` drives random guesses."""
        loop = self.loop
        self._take_up(self.block, halt, seed)
        loop.totals.fill(0)
        loop.counts_only = not (self._live or Wanted.END_VIEWS in wanted)
        deal = self._dealing(source) if isinstance(source, Deal) else _NOTHING
        if wanted or self._live or isinstance(source, Boards):
            return self._play_block_by_block(source, deal, boards, wanted)
        began = time.perf_counter()
        self._run(deal, boards)
        return Played(self._totals(len(boards)), time.perf_counter() - began)

    def advance(self, games: GameStates, boards: range, halt: Halt) -> None:
        """Run the rules on those of a caller's games that have moved."""
        self._take_up(games, halt, 0)
        for first in range(boards.start, boards.stop, self.room):
            advance(self.loop, first, min(first + self.room, boards.stop))
        self._take_up(self.block, halt, 0)  # an idle workspace must not keep the caller's games alive

    def lend(self, halt: Halt) -> Loop:
        """For a caller's kernel that fills the block and calls `advance` itself."""
        self._take_up(self.block, halt, 0)
        return self.loop

    def _take_up(self, games: GameStates, halt: Halt, seed: int) -> None:
        """Forget all that the last call asked for."""
        loop = self.loop
        loop.rungs, loop.seed, loop.monitor.timing, loop.counts_only = self._rungs, seed, False, False
        if loop.games is not games or loop.monitor.halt is not halt or loop.guess is not self.guess:
            loop.games, loop.monitor.halt, loop.guess = games, halt, self.guess
            if self._lanes:
                self._lanes.games = games

    def _play_block_by_block(self, source: Deal | Boards, deal: Routine, boards: range, wanted: Wanted) -> Played:
        loop, rungs, guesses = self.loop, self.settings.rungs, [np.empty(0, GUESS_ROW)]
        collector = Collector(self.block, rungs, len(boards), wanted)
        if Wanted.GRADES in wanted:
            loop.rungs = (2 << rungs[-1]) - 1
        if logs := Wanted.GUESS_LOG in wanted and self.guess is not _NOTHING:
            log, loop.guess = self._guess_log
        if Wanted.PROFILE in wanted:
            loop.monitor.start_timing(len(STAGES))
        began, began_cpu = time.perf_counter(), time.thread_time()
        for first in range(0, 0 if loop.monitor.halt[0] else len(boards), self.room):
            block = boards[first : first + self.room]
            if isinstance(source, Boards):
                put_boards(self.block.layouts, source[block.start : block.stop])
            if self._live and (policy := self.settings.policy):
                guesses.append(play_policy(policy, self._live, loop, deal, block, Wanted.GUESS_LOG in wanted))
                guesses[-1]["board"] += first
            else:
                self._run(deal, block)
                guesses += [log.take(first)] if logs else []
            collector.read_block(first, len(block))
        seconds, cpu_seconds = time.perf_counter() - began, time.thread_time() - began_cpu
        timings = None
        if collector.ticks is not None:
            tick = seconds / max(loop.monitor.ticks.sum(), 1)
            timings = Timings(loop.monitor.net_ticks() * tick, loop.monitor.work, collector.ticks * tick, cpu_seconds)
        guess_log = np.concatenate(guesses) if Wanted.GUESS_LOG in wanted else None
        return Played(self._totals(len(boards)), seconds, collector.records, collector.end_views, guess_log, timings)

    def _run(self, deal: Routine, boards: range) -> None:
        try:
            play_games(self.loop, deal, boards.start, boards.stop, self.room)
        except Exception as error:
            if not (self._custom and self._custom.asking):
                raise
            raise self._custom.explain(error, int(self.block.layouts.index[self.loop.board])) from None

    def _dealing(self, deal: Deal) -> Routine:
        dealer, routine = self._dealer
        dealer.take(deal)
        return routine

    @cached_property
    def _dealer(self) -> tuple[Dealer, Routine]:
        dealer = Dealer(self.block.layouts)
        return dealer, Routine(deal_block, dealer, 3)

    @cached_property
    def _guess_log(self) -> tuple[GuessLog, Routine]:
        count = _NOTHING if EXACT in self.settings.rungs else Routine(count_all, self.loop.player.prover)
        log = GuessLog(self.loop, self.guess, count, self.room * self.geometry.cells)
        return log, Routine(guess_and_log, log)

    def _totals(self, n: int) -> list[Totals]:
        sums = self.loop.totals.tolist()
        return [Totals(n, *sums[rung * TOTALS : (rung + 1) * TOTALS]) for rung in self.settings.rungs]

    def _add_engine(self, on_planes: bool) -> None:
        loop, settings = self.loop, self.settings
        known = Knowledge(self.geometry) if settings.needs_player or not on_planes else None
        on: OnWindows | OnClues
        if known and not on_planes:
            on = OnClues()
            on.engine = ClueEngine(known, loop.monitor)
        else:
            on = OnWindows()
            on.engine = Windows(self.geometry, loop.monitor)
            loop.show = Routine(show, Handover(on.engine, known)) if known else _NOTHING
        on.loop, loop.alone = loop, Routine(play_alone, on, 2)
        if known and settings.needs_player:
            loop.player = PlayerView(Prover(known, settings.budget, loop.monitor))
            loop.prove = Routine(prove, loop.player.prover) if EXACT in settings.rungs else _NOTHING
            self.guess = self._strategy(loop.player)

    def _strategy(self, player: PlayerView) -> Routine:
        match self.settings.guess:
            case "random":
                return Routine(guess_random, player)
            case "safest":
                return Routine(guess_safest, player)
            case "best":
                return Routine(guess_best, Best(player))
            case Strategy() as strategy if not isinstance(strategy, Policy):
                self._custom = Custom(player, strategy)
                return self._custom.routine()
        return _NOTHING
