"""Putting a game loop together for a list of rules: which engine runs each rule, and what chooses the guesses."""

from collections.abc import Callable

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.game.bitboard.handover import Handover, show
from minebatch.game.bitboard.lanes import Lanes, fits_a_lane, settle_together
from minebatch.game.bitboard.sweeps import has_sweeps, needed, sweeps_of
from minebatch.game.bitboard.window_round import EasyRounds, WindowRound, easy_rounds, sweep_once
from minebatch.game.bitboard.windows import Windows
from minebatch.game.clue_engine import ClueEngine
from minebatch.game.guess_log import GuessLog, choose_and_log
from minebatch.game.guesses import Batches, Guesser, ask_strategy, take_chosen
from minebatch.game.loop import Loop, OnClues, OnWindows, pause_alone, play_alone
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Wanted
from minebatch.game.rounds import RoundLog, Sketcher, count_round, sketch_round
from minebatch.game.states import GameStates
from minebatch.game.tables import Tables, settle_by_tables
from minebatch.game.trace import Tracer, trace_in_window, trace_round
from minebatch.kernel.calls import DO_NOTHING, Routine, Routines
from minebatch.kernel.monitor import Monitor
from minebatch.player.counting.prover import Prover, count_all
from minebatch.player.deducing import find_at_every_clue, find_in_position
from minebatch.player.guessing.best import Best, guess_best
from minebatch.player.guessing.own_strategy import OwnStrategy, guess_own
from minebatch.player.guessing.simple import guess_random, guess_safest
from minebatch.player.knowledge import Knowledge
from minebatch.player.ladder import require_cell_by_cell
from minebatch.player.own_functions import Custom, customs_of
from minebatch.player.rules.deduction import Deduction
from minebatch.player.rules.rule import BaseRule, Looks, fits_planes
from minebatch.player.solving.smallest_proofs import ProofFinder
from minebatch.player.stages import COUNTING, clues_stage
from minebatch.player.strategies import CUSTOM, Policy, Strategy
from minebatch.player.view import GROUPS, PROOFS, TABLES, PlayerView

MakeStrategy = Callable[[PlayerView], Routine]
_READS = {"none": PROOFS, "random": PROOFS, "safest": GROUPS}  # Any other strategy reads the TABLES of a count.


def uses_tables(geometry: Geometry, settings: PlaySettings, wanted: Wanted) -> bool:
    return settings.suits_tables(geometry) and not wanted & (Wanted.ONE_BY_ONE | Wanted.ROUNDS)


class LoopBuilder:
    """A builder makes `loop` for the last rules of the settings, and keeps the parts that Python has to reach.

    `strategy` takes the place of the settings' own, for scripts that try out a changed player.
    """

    def __init__(
        self,
        geometry: Geometry,
        settings: PlaySettings,
        wanted: Wanted,
        room: int,
        monitor: Monitor,
        batches: Batches | None = None,
        strategy: MakeStrategy | None = None,
    ) -> None:
        self.geometry, self.settings, self.rules, self.wanted = geometry, settings, settings.rules.members, wanted
        self.log: GuessLog | None = None
        self.rounds: RoundLog | None = None
        self.sketcher: Sketcher | None = None
        self.tracer: Tracer | None = None
        self.customs: list[Custom] = []  # the user's functions
        self._easy_rounds: EasyRounds | None = None
        self.loop = loop = Loop()
        loop.monitor, loop.use_total, loop.is_exact = monitor, settings.use_total, settings.rules.is_exact
        loop.keeps_cells = bool(batches or wanted & (Wanted.CELLS | Wanted.END_VIEWS))
        loop.together = loop.alone = loop.show = loop.choose = loop.count_round = loop.trace_round = DO_NOTHING

        # An engine runs its rules in whatever order is quickest. Counted rounds need a set order, so then it gets none.
        self._on_planes, by_rounds = settings.engine == "vector" and fits_planes(geometry), Wanted.ROUNDS in wanted
        self._sweeps = sweeps_of(self.rules, geometry) if self._on_planes else []
        suited = {place: rule for place, rule in enumerate(self.rules) if self._suits_engine(rule)}
        self._in_engine = {} if by_rounds else suited
        in_turn = [place for place in range(len(self.rules)) if place not in self._in_engine]
        needs_engine = bool(in_turn) or settings.guess != "none"
        if self._on_planes and fits_a_lane(geometry) and not wanted & (Wanted.ONE_BY_ONE | Wanted.ROUNDS):
            lanes = Lanes(geometry, needed(self._sweeps), room, monitor, loop.keeps_cells or needs_engine)
            loop.together = Routine(settle_together, lanes, GameStates, int, int)
        elif uses_tables(geometry, settings, wanted):
            loop.together = Routine(settle_by_tables, Tables(geometry, self.rules, room, monitor), GameStates, int, int)
            needs_engine |= not all(rule.on_tables for rule in self.rules)
        if loop.together.code and not needs_engine:
            return

        on_clues = [place for place in in_turn if not (self._on_planes and self._suits_engine(self.rules[place]))]
        logs = Wanted.GUESS_LOG in wanted and settings.guess != "none"
        has_strategy = settings.guess != "none" and not batches
        loop.has_player = bool(on_clues or logs or has_strategy or Wanted.PICTURES in wanted)
        if loop.has_player:
            require_cell_by_cell(geometry, f"rules '{settings.rules}'")
            reads = TABLES if strategy or logs or by_rounds else _READS.get(str(settings.guess), TABLES)
            self.player = PlayerView(Prover(Knowledge(geometry), settings.budget, monitor), reads)
            loop.deduction = Deduction(self.player.known, must_be_all=by_rounds)
        self._add_engine()
        self._add_turns(in_turn, on_clues)
        if batches:
            loop.choose = Routine(take_chosen, batches, GameStates, int)
        if loop.has_player:
            self._add_strategy(strategy or self._strategy)
        if logs:
            self._add_log(room)
        if by_rounds:
            self._add_rounds(room)

    def _suits_engine(self, rule: BaseRule) -> bool:
        return has_sweeps(rule, self.geometry) if self._on_planes else rule.looks is Looks.AT_CHANGED_CLUES

    def _add_engine(self) -> None:
        loop, on = self.loop, OnWindows() if self._on_planes else OnClues()
        if isinstance(on, OnClues):
            known = self.player.known if loop.has_player else Knowledge(self.geometry)
            on.engine = ClueEngine(known, self._in_engine, loop.monitor)
        else:
            sweeps, span = needed(self._sweeps) if self._in_engine else [], max(each.rule.span for each in self._sweeps)
            on.engine = self._windows = Windows(self.geometry, sweeps, span, loop.monitor)
            loop.show = Routine(show, Handover(on.engine, self.player.known)) if loop.has_player else DO_NOTHING
        on.loop, loop.alone = loop, Routine(play_alone, on, GameStates, int)
        self._on = on

    def _add_turns(self, places: list[int], on_clues: list[int]) -> None:
        loop, turns = self.loop, list[Routine]()
        for place in places:
            rule = self.rules[place]
            if place in on_clues:
                finder = rule.finder(loop.deduction, self.player)
                self.customs += customs_of([finder])
                find = find_in_position if rule.looks is Looks.AT_POSITION else find_at_every_clue
                turns.append(Routine(find, finder))
            else:
                own_sweeps = [each for each in self._sweeps if each.rule == rule]
                turns.append(Routine(sweep_once, WindowRound(self._windows, own_sweeps)))
        floods = [each.sweep for each in self._sweeps if each.sweep.is_flood]
        if not self._in_engine and len(floods) == 2 and len(self._windows.visits) == 1 and not self.geometry.wraps:
            self._easy_rounds = EasyRounds(self._windows)
            turns[0] = Routine(easy_rounds(*floods), self._easy_rounds)
        loop.turns, loop.on_clues = Routines(turns), np.array([place in on_clues for place in places], np.int8)
        stages = [COUNTING if self.rules[place].name == "exact" else clues_stage(place) for place in places]
        loop.stages = np.array(stages, np.int64)
        # After a win, `exact` has nothing left to prove, no more rounds are counted, and no user's function is asked.
        loop.turns_after_win = 0 if loop.is_exact or Wanted.ROUNDS in self.wanted else len(turns) - len(self.customs)

    def _add_rounds(self, room: int) -> None:
        if Wanted.PICTURES in self.wanted:
            self.geometry.require_grid("patterns", "census counts the work of each rule")
            finder = ProofFinder(self.geometry, self.settings.budget)
            self.sketcher = Sketcher(self.player.known, self.loop.show, self.settings.rules, finder)
        sketch = Routine(sketch_round, self.sketcher, int) if self.sketcher else DO_NOTHING
        self.rounds = RoundLog(len(self.rules), room, sketch, self._easy_rounds)
        self.loop.count_round = Routine(count_round, self.rounds, int, int, int, int)
        if Wanted.TRACE in self.wanted:
            pause, easy = Routine(pause_alone, self._on, GameStates, int), self._easy_rounds
            self.tracer = Tracer(self.geometry, len(self.rules), room, pause, easy)
            self.loop.trace_round = Routine(trace_in_window if easy else trace_round, self.tracer, GameStates, int, int)

    def _add_strategy(self, make: MakeStrategy) -> None:
        self.player.reason = CUSTOM
        if self.settings.guess != "none" and not isinstance(self.settings.guess, Policy):
            guesser = Guesser(self.player, self.loop.show, make(self.player))
            self.loop.choose = Routine(ask_strategy, guesser, GameStates, int)

    def _strategy(self, player: PlayerView) -> Routine:
        guess = self.settings.guess
        if isinstance(guess, Strategy):
            own = OwnStrategy(player, guess)
            self.customs.append(own.custom)
            return Routine(guess_own, own)
        if guess == "best":
            return Routine(guess_best, Best(player))
        return Routine(guess_random if guess == "random" else guess_safest, player)

    def _add_log(self, room: int) -> None:
        loop = self.loop
        count_first = DO_NOTHING if loop.is_exact else Routine(count_all, self.player.prover)
        most, keeps_views = room * self.geometry.cells, Wanted.GUESS_VIEWS in self.wanted
        self.log = GuessLog(self.player, loop.show, count_first, loop.choose, most, keeps_views)
        loop.choose = Routine(choose_and_log, self.log, GameStates, int)
