"""What stands between the game loop and a strategy: showing it the position, and drawing its lots."""

from minebatch.game.states import GameStates
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.jit import kernel
from minebatch.kernel.random import next_fraction, open_stream
from minebatch.kernel.struct import Struct
from minebatch.player.view import PlayerView

_GUESS_STREAM = 0  # The dealer's streams have a fingerprint in its place.


class Guesser(Struct):
    player: PlayerView
    show: Routine
    strategy: Routine  # It is given the player's view alone, and gives a cell or NO_CELL.

    def __init__(self, player: PlayerView, show: Routine, strategy: Routine) -> None:
        self.player, self.show, self.strategy = player, show, strategy


@kernel
def ask_strategy(guesser: Guesser, games: GameStates, board: int) -> int:
    call(guesser.show)
    guesser.player.random = next_random(games, board)
    return call(guesser.strategy)


@kernel
def next_random(games: GameStates, board: int) -> float:
    """Give the number in [0, 1) that goes with a game's next guess. Call it once for each."""
    streams, at = games.streams, 4 * board
    stream = streams[at], streams[at + 1], streams[at + 2], streams[at + 3]
    if not games.guesses[board]:
        stream = open_stream(games.seed, _GUESS_STREAM, games.layouts.index[board])
    fraction, stream = next_fraction(stream)
    streams[at], streams[at + 1], streams[at + 2], streams[at + 3] = stream
    return fraction
