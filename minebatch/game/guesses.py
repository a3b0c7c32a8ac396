"""How the game loop asks for guesses, each with its random number: of a strategy, or of a policy.

A strategy is asked about one game at a time. A policy is asked whenever all the games of a block are stuck, and chooses
for a batch of them. The loop then makes those guesses as it does a strategy's, and leaves the other games waiting.
"""

import numpy as np

from minebatch.game.live import LiveGames
from minebatch.game.play_settings import batch_size
from minebatch.game.states import GameStates
from minebatch.kernel.basics import Floats, Int64s, Struct, kernel
from minebatch.kernel.callbacks import Callback, call_python
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.monitor import Monitor, halted, lap
from minebatch.kernel.random import next_fraction, open_stream
from minebatch.player.knowledge import NO_CELL
from minebatch.player.solving.turns import Turns, ask
from minebatch.player.stages import GUESSING
from minebatch.player.strategies import Policy
from minebatch.player.view import PlayerView

_GUESS_STREAM = 0  # the `purpose` of these random streams. For the dealer's, it is the deal's fingerprint


class Guesser(Struct):
    player: PlayerView
    show: Routine
    strategy: Routine  # The strategy sees only the player's view, and gives a cell or NO_CELL.

    def __init__(self, player: PlayerView, show: Routine, strategy: Routine) -> None:
        self.player, self.show, self.strategy = player, show, strategy


@kernel
def ask_strategy(guesser: Guesser, games: GameStates, board: int) -> int:
    call(guesser.show)
    guesser.player.random = _next_random(games, board)
    return call(guesser.strategy)


@kernel
def _next_random(games: GameStates, board: int) -> float:
    """Give the number in [0, 1) that goes with a game's next guess. Call this once for each guess."""
    streams, at = games.streams, 4 * board
    stream = streams[at], streams[at + 1], streams[at + 2], streams[at + 3]
    if not games.guesses[board]:
        stream = open_stream(games.seed, _GUESS_STREAM, games.layouts.index[board])
    fraction, stream = next_fraction(stream)
    streams[at], streams[at + 1], streams[at + 2], streams[at + 3] = stream
    return fraction


class Batches(Struct):
    monitor: Monitor
    choose: Callback
    count: int  # of the games in the block
    begun: int  # the games that have entered a batch, or were passed over because they had ended
    chosen: Int64s  # by board: a guess that the loop has yet to make, or NO_CELL

    def __init__(self, policy: Policy, live: LiveGames, monitor: Monitor) -> None:
        self.monitor, self.chosen = monitor, np.full(live.room, NO_CELL)
        self._policy, self._live, self._playing = policy, live, np.empty(0, np.int64)
        self.choose = Callback(self._choose)

    def _choose(self) -> bool:
        """Keep the batch full, by taking in new games as others end."""
        live, games, batch = self._live, self._live.states, batch_size(self._policy, self._live.geometry)
        places = live.unfinished(self._playing)
        while len(places) < batch and self.begun < self.count:
            more = np.arange(self.begun, min(self.begun + batch - len(places), self.count))
            places, self.begun = np.concatenate([places, live.unfinished(more)]), self.begun + len(more)
        if not len(places):
            self._playing, self.begun = places, 0
            return False
        random = np.empty(len(places))
        _draw_random(games, places, random)
        turns = Turns(live.positions(places, live.views(places)), random, self.monitor.halt)
        self.chosen[places] = cells = ask(self._policy, turns, games.layouts.index[places])
        self._playing = places[cells != NO_CELL]
        games.moved[self._playing] = True
        return True


@kernel
def next_batch(batches: Batches, count: int) -> int:
    """Have the policy choose its next guesses in a block of so many games, and give whether the block goes on."""
    batches.count = count
    goes_on = 0 if halted(batches.monitor) else call_python(batches.choose)
    lap(batches.monitor, GUESSING, 0)
    return goes_on


@kernel
def take_chosen(batches: Batches, games: GameStates, board: int) -> int:
    cell, batches.chosen[board] = batches.chosen[board], NO_CELL
    return cell


@kernel
def _draw_random(games: GameStates, places: Int64s, random: Floats) -> None:
    for at in range(len(places)):
        random[at] = _next_random(games, places[at])
