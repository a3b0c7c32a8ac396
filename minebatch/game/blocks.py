"""Playing blocks of games from the first click, and adding up their results."""

from minebatch.game.loop import Loop, advance
from minebatch.game.results import DIGESTED
from minebatch.game.states import GameStates, begin
from minebatch.kernel.basics import Struct, kernel, short_range
from minebatch.kernel.bits import scramble
from minebatch.kernel.calls import DO_NOTHING, Routine, Routines, call, call_nth
from minebatch.kernel.loops import sum_of, sum_of_products
from minebatch.kernel.monitor import Monitor, halted, lap, start_clock
from minebatch.player.stages import DEALING, SETTING_UP, SUMS

_SHORT, _LONG = DIGESTED.values()


class Totals(Struct):
    """The sums over some games, as they stood at one stop."""

    n: int
    wins: int
    opened: int
    opened_squares: int
    flagged: int
    flagged_squares: int
    mines: int
    mines_squares: int
    opened_by_mines: int
    flagged_by_mines: int
    guesses: int
    over_budget: int
    # Each is a sum of one hash for each of the first boards, so that it adds up however a run is cut up.
    short_digest: int
    long_digest: int

    def take(self) -> dict[str, int]:
        """Give the sums so far, which then start again from zero."""
        totals = dict(zip(self._fields, self._block.tolist(), strict=True))
        self._block.fill(0)
        return totals


class Stop(Struct):
    """A block of games, as one list of rules leaves them.

    Lists that extend one another share one pass over the boards: each has a stop, and goes on from the stop before.
    """

    loop: Loop
    games: GameStates
    start: Routine  # (games, count), which takes over earlier games; or nothing, to begin new ones
    ask_policy: Routine  # (count), or nothing: it gives whether any game goes on
    totals: Totals

    def __init__(self, loop: Loop, games: GameStates, earlier: GameStates | None, ask_policy: Routine) -> None:
        self.loop, self.games, self.ask_policy, self.totals = loop, games, ask_policy, Totals()
        self.start = Routine(_take_over, earlier, GameStates, int) if earlier else DO_NOTHING


@kernel
def play_games(stops: Routines, deal: Routine, monitor: Monitor, first: int, end: int, room: int) -> None:
    """Play a run's boards, `room` at a time. If `deal` is DO_NOTHING, the caller has filled the one block."""
    start_clock(monitor)
    for block in range(first, end, room):
        if halted(monitor):
            return
        count = min(room, end - block)
        call(deal, 0, count, block)
        lap(monitor, DEALING, count)
        for stop in short_range(0, stops.count):
            call_nth(stops, stop, count)


@kernel
def play_block(stop: Stop, count: int) -> int:
    if not call(stop.start, stop.games, count):
        begin(stop.games, 0, count)
    lap(stop.loop.monitor, SETTING_UP, count)
    advance(stop.loop, stop.games, 0, count)
    while call(stop.ask_policy, count):
        advance(stop.loop, stop.games, 0, count)
    add_up(stop.totals, stop.games, count)
    lap(stop.loop.monitor, SUMS, count)
    return 0


@kernel
def _take_over(earlier: GameStates, games: GameStates, count: int) -> int:
    """Copy the state of earlier games, to go on from there. They are a caller's, or those of the stop before."""
    for word in range(count * games.layouts.pitch):
        games.hidden[word] = earlier.hidden[word]
    for board in short_range(0, count):
        games.moved[board], games.lost[board] = not earlier.lost[board], earlier.lost[board]
        games.over_budget[board] = earlier.over_budget[board]
        games.counting_steps[board], games.work[board] = earlier.counting_steps[board], earlier.work[board]
        games.opened[board], games.flagged[board] = earlier.opened[board], earlier.flagged[board]
        games.won[board] = games.guesses[board] = 0
    return 1


@kernel
def add_up(totals: Totals, games: GameStates, count: int) -> None:
    opened, flagged, mines, index = games.opened, games.flagged, games.layouts.mines, games.layouts.index
    totals.n += count
    totals.wins += sum_of(games.won, count)
    totals.opened += sum_of(opened, count)
    totals.opened_squares += sum_of_products(opened, opened, count)
    totals.flagged += sum_of(flagged, count)
    totals.flagged_squares += sum_of_products(flagged, flagged, count)
    totals.mines += sum_of(mines, count)
    totals.mines_squares += sum_of_products(mines, mines, count)
    totals.opened_by_mines += sum_of_products(opened, mines, count)
    totals.flagged_by_mines += sum_of_products(flagged, mines, count)
    totals.guesses += sum_of(games.guesses, count)
    totals.over_budget += sum_of(games.over_budget, count)
    short = long = 0
    for board in short_range(0, count if index[0] < _LONG else 0):  # The boards of a run come in order.
        ending = flagged[board] << 32 | games.guesses[board] << 1 | games.won[board]
        digest = scramble(scramble(index[board] << 32 | opened[board]) ^ ending) & 0xFFFFFFFF
        short, long = short + digest * (index[board] < _SHORT), long + digest * (index[board] < _LONG)
    totals.short_digest += short
    totals.long_digest += long
