"""Putting a game loop together: a layout, an engine and, where one is needed, a player."""

import time
from functools import cached_property, partial
from typing import Any

import numpy as np

from minebatch.board.dealer import Dealer
from minebatch.board.layout import Layout
from minebatch.board.shelf import Shelf
from minebatch.board.size import Size
from minebatch.counting.prover import Prover, prove
from minebatch.game.abreast import Abreast, fits_one_window, play_abreast
from minebatch.game.clue_game import ClueGame
from minebatch.game.loop import Engine, Game, Player, play_games
from minebatch.game.records import ALL_GAMES, Recorder, record_game
from minebatch.game.style import Style
from minebatch.kernel.buffer import Int32s
from minebatch.kernel.calls import Routine
from minebatch.kernel.halt import Halt
from minebatch.kernel.probe import Probe
from minebatch.logic.knowledge import Knowledge
from minebatch.logic.ladder import EXACT
from minebatch.logic.showing import Showing, show
from minebatch.logic.windows import Windows
from minebatch.strategy.best import Best, guess_best
from minebatch.strategy.catalog import name_and_version
from minebatch.strategy.custom import Custom, MoveError
from minebatch.strategy.sight import Sight
from minebatch.strategy.simple import guess_random, guess_safest

_NOTHING = Routine()


class Rig:
    """The memory and routines that one thread needs to play boards of one size in one style."""

    def __init__(self, size: Size, style: Style) -> None:
        self.size, self.style = size, style
        self.layout = Layout(size)
        self.game = Game(self.layout)
        self.game.top_rung, self.game.guessing = style.rungs[-1], style.guess != "none"
        self.engine: Engine = (
            ClueGame(self._known, self.layout) if style.engine == "clue" else Windows(size, self.layout)
        )
        self.after_each, self._graded = _NOTHING, False  # for the next `play` only
        self.seconds = 0.0  # that the last `play` took
        if style.needs_player:
            self.game.player = self._player()
        plain = style.engine == "vector" and not style.needs_player
        self._abreast = Abreast(size) if plain and fits_one_window(size) else None

    def start_records(self, games: int, clicks: int = ALL_GAMES) -> Int32s:
        """The table of results that the next `play` will fill. That play stops at every rung, to grade each game."""
        self.after_each, self._graded = self._record, True
        return self._recorder.start_table(games, clicks)

    def play(self, source: Dealer | Shelf, boards: range, seed: int, halt: Halt, probe: Probe | None = None) -> Game:
        """Play the boards, and give the game with its sums."""
        game = self.game
        game.rungs = (2 << self.style.rungs[-1]) - 1 if self._graded else sum(1 << rung for rung in self.style.rungs)
        game.seed, game.halt, game.after_each = seed, halt, self.after_each
        play: Any = partial(play_games, game, self.engine, source)
        if self._abreast and self.after_each is _NOTHING and isinstance(source, Dealer):
            play = partial(play_abreast, game, self._abreast, source)
        self.after_each, self._graded = _NOTHING, False
        if self.style.needs_player:
            game.player.sight.prover.parts.states.halt = halt
        play(0, 0, probe)  # any compiling falls here, outside the timing
        began = time.perf_counter()
        try:
            play(boards.start, boards.stop, probe)
        except MoveError:
            raise self._custom.explain(name_and_version(self.style.guess)[0], self.layout.index) from None
        self.seconds = time.perf_counter() - began
        game.after_each = _NOTHING  # or an idle rig would keep the caller's arrays alive
        return game

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self.game, self.size)

    @cached_property
    def _record(self) -> Routine:
        return Routine(record_game, self._recorder)

    @cached_property
    def _known(self) -> Knowledge:
        return Knowledge(self.size)

    def _player(self) -> Player:
        player, exact = Player(), EXACT in self.style.rungs
        prover = Prover(self._known, self.style.budget if exact else 0)
        player.sight = Sight(prover)
        player.show = (
            Routine(show, Showing(self.engine, self._known)) if isinstance(self.engine, Windows) else Routine()
        )
        player.prove = Routine(prove, prover) if exact else Routine()
        player.guess = self._guesser(player.sight)
        player.guessed = np.empty(self.size.cells, np.int32)
        return player

    def _guesser(self, sight: Sight) -> Routine:
        match self.style.guess:
            case "random":
                return Routine(guess_random, sight)
            case "safest":
                return Routine(guess_safest, sight)
            case "best":
                return Routine(guess_best, Best(sight))
            case str():
                return Routine()
            case strategy:
                self._custom = Custom(sight, strategy.function)
                return self._custom.routine()
