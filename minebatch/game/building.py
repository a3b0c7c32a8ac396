"""Putting a game loop together for a list of rules: which engine runs each rule, and what chooses the guesses."""

from collections.abc import Callable

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.game.bitboard.handover import Handover, show
from minebatch.game.bitboard.lanes import Lanes, fits_a_lane, settle_together
from minebatch.game.bitboard.sweeps import fits_planes, has_sweeps, needed, sweeps_of
from minebatch.game.bitboard.windows import Windows
from minebatch.game.clue_engine import ClueEngine
from minebatch.game.guesses import Guesser, GuessLog, ask_strategy, choose_and_log
from minebatch.game.loop import FalseProofError, Loop, OnClues, OnWindows, play_alone
from minebatch.game.play_settings import PlaySettings
from minebatch.game.policy import Batches, take_chosen
from minebatch.game.results import Wanted
from minebatch.game.states import GameStates
from minebatch.kernel.calls import Routine, Routines
from minebatch.kernel.monitor import Monitor
from minebatch.player.counting.prover import Prover, count_all
from minebatch.player.deducing import find_at_every_clue, find_in_position
from minebatch.player.deduction import Deduction
from minebatch.player.guessing.best import Best, guess_best
from minebatch.player.guessing.catalog import CUSTOM, Policy, Strategy
from minebatch.player.guessing.custom import AnswerError, Custom, OwnStrategy, guess_own
from minebatch.player.guessing.simple import guess_random, guess_safest
from minebatch.player.guessing.view import GROUPS, PROOFS, TABLES, PlayerView
from minebatch.player.knowledge import Knowledge
from minebatch.player.ladder import require_cell_by_cell
from minebatch.player.rules.rule import BaseRule, Looks
from minebatch.player.stages import COUNTING, clues_stage

MakeStrategy = Callable[[PlayerView], Routine]
_NOTHING = Routine()
_READS = {"none": PROOFS, "random": PROOFS, "safest": GROUPS}


class LoopBuilder:
    """Builds `loop` for the last rules of the settings, and keeps the parts that Python has to reach.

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
        self.geometry, self.settings, self.rules = geometry, settings, settings.rules.members
        self._customs: list[Custom] = []  # the user's functions
        self.log: GuessLog | None = None
        self.loop = loop = Loop()
        loop.monitor, loop.use_total, loop.is_exact = monitor, settings.use_total, settings.rules.is_exact
        loop.keeps_cells = bool(batches or wanted & (Wanted.CELLS | Wanted.END_VIEWS))
        loop.together = loop.alone = loop.show = loop.choose = _NOTHING

        on_planes = settings.engine == "vector" and fits_planes(geometry)
        sweeps = needed(sweeps_of(self.rules, geometry)) if on_planes else []

        def is_engines(rule: BaseRule) -> bool:
            return has_sweeps(rule, geometry) if on_planes else rule.looks is Looks.AT_CHANGED_CLUES

        in_turn = [place for place, rule in enumerate(self.rules) if not is_engines(rule)]
        if in_turn:
            require_cell_by_cell(geometry, f"the rule {self.rules[in_turn[0]].name!r}")
        if on_planes and fits_a_lane(geometry) and Wanted.ONE_BY_ONE not in wanted:
            needs_engine = bool(in_turn) or settings.guess != "none"
            lanes = Lanes(geometry, sweeps, room, monitor, loop.keeps_cells or needs_engine)
            loop.together = Routine(settle_together, lanes, GameStates, int, int)
            if not needs_engine:
                return

        logs = Wanted.GUESS_LOG in wanted and settings.guess != "none"
        loop.has_player = bool(in_turn or logs or not (settings.guess == "none" or batches))
        known = Knowledge(geometry) if loop.has_player or not on_planes else None
        on: OnWindows | OnClues
        if known and not on_planes:
            on = OnClues()
            on.engine = ClueEngine(
                known, {place: rule for place, rule in enumerate(self.rules) if is_engines(rule)}, monitor
            )
        else:
            on = OnWindows()
            on.engine = Windows(geometry, sweeps, max(each.rule.span for each in sweeps), monitor)
            loop.show = Routine(show, Handover(on.engine, known)) if known else _NOTHING
        on.loop, loop.turns, loop.alone = loop, Routines([]), Routine(play_alone, on, GameStates, int)
        if batches:
            loop.choose = Routine(take_chosen, batches, GameStates, int)
        if known and loop.has_player:
            reads = TABLES if strategy or logs else _READS.get(str(settings.guess), TABLES)
            self.player = PlayerView(Prover(known, settings.budget, monitor), reads)
            self._add_turns(in_turn)
            self._add_strategy(strategy or self._strategy)
            if logs:
                self._add_log(room)

    def fault(self, error: Exception, games: GameStates) -> BaseException:
        """A kernel can only raise an exception that was fixed when it was compiled. This is the one that it means."""
        board = int(games.layouts.index[self.loop.board])
        if isinstance(error, FalseProofError) and (custom := getattr(self._finders[self.loop.turn], "custom", None)):
            custom.row, custom.col = divmod(self.loop.wrong_cell, self.geometry.width)
            return custom.explain(AnswerError(), board)
        return next((custom.explain(error, board) for custom in self._customs if custom.asking), error)

    def _add_turns(self, places: list[int]) -> None:
        loop = self.loop
        loop.deduction = Deduction(self.player.known)
        rules = [self.rules[place] for place in places]
        self._finders = [rule.finder(loop.deduction, self.player) for rule in rules]
        self._customs += [finder.custom for finder in self._finders if hasattr(finder, "custom")]
        searches = [find_in_position if rule.looks is Looks.AT_POSITION else find_at_every_clue for rule in rules]
        loop.turns = Routines([Routine(*each) for each in zip(searches, self._finders, strict=True)])
        # Under `exact` a win leaves nothing to prove, and a user's function is not asked in a game that is over.
        loop.turns_after_win = 0 if loop.is_exact else len(rules) - len(self._customs)
        stages = [COUNTING if self.rules[place].name == "exact" else clues_stage(place) for place in places]
        loop.stages = np.array(stages, np.int64)

    def _add_strategy(self, make: MakeStrategy) -> None:
        self.player.reason = CUSTOM
        if self.settings.guess != "none" and not isinstance(self.settings.guess, Policy):
            guesser = Guesser(self.player, self.loop.show, make(self.player))
            self.loop.choose = Routine(ask_strategy, guesser, GameStates, int)

    def _strategy(self, player: PlayerView) -> Routine:
        guess = self.settings.guess
        if isinstance(guess, Strategy):
            own = OwnStrategy(player, guess)
            self._customs.append(own.custom)
            return Routine(guess_own, own)
        if guess == "best":
            return Routine(guess_best, Best(player))
        return Routine(guess_random if guess == "random" else guess_safest, player)

    def _add_log(self, room: int) -> None:
        loop = self.loop
        count_first = _NOTHING if loop.is_exact else Routine(count_all, self.player.prover)
        self.log = GuessLog(self.player, loop.show, count_first, loop.choose, room * self.geometry.cells)
        loop.choose = Routine(choose_and_log, self.log, GameStates, int)
