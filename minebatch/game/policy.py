"""A block of games played by a policy. The loop runs the rules, and between its calls the policy moves a batch."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.position import HIDDEN
from minebatch.game.live import LiveGames
from minebatch.game.loop import Loop, add_up, advance, begin_block, next_random
from minebatch.game.results import GUESS_ROW
from minebatch.game.settings import batch_size
from minebatch.game.states import COUNTS, GUESSED
from minebatch.kernel.buffer import Floats, Int64s
from minebatch.kernel.calls import Routine
from minebatch.kernel.jit import kernel
from minebatch.kernel.monitor import lap, start_clock
from minebatch.player.guessing.catalog import CUSTOM, Policy
from minebatch.player.guessing.turns import Turns, ask
from minebatch.player.knowledge import NO_CELL
from minebatch.player.stages import GUESSING, SHOWING


def play_policy(
    policy: Policy, live: LiveGames, loop: Loop, deal: Routine, boards: range, logs: bool
) -> NDArray[np.void]:
    """As `play_games`, for one block. Gives the log of the moves, which is empty unless it is wanted."""
    batch, halt, log = batch_size(policy, live.geometry), loop.monitor.halt, [np.empty(0, GUESS_ROW)]
    _begin(loop, deal, boards.start, len(boards))
    graded, loop.rungs = loop.rungs, 1 << loop.top_rung  # a game has no grade after its first guess
    waiting = _unfinished(live, np.arange(len(boards)))
    places = waiting[:0]
    while not halt[0] and len(places) + len(waiting):
        places, waiting = np.concatenate([places, waiting[: batch - len(places)]]), waiting[batch - len(places) :]
        views, random = live.views(places), np.empty(len(places))
        _draw_random(loop, places, random)
        turns = Turns(live.positions(places, views), random, halt)
        cells = ask(policy, turns, live.states.layouts.index[places])
        live.move(places, cells)
        if logs:
            log.append(_log_rows(live, places, turns, cells)[cells != NO_CELL])
        moved = places[cells != NO_CELL]
        _count_guesses(loop, moved)
        advance(loop, int(places[0]), int(places[-1]) + 1)
        places = _unfinished(live, moved)
    loop.rungs, rows = graded, np.concatenate(log)
    add_up(loop, len(boards))
    return rows[np.argsort(rows["board"], kind="stable")]


def _unfinished(live: LiveGames, places: Int64s) -> Int64s:
    won, lost = live.outcomes(places)
    return places[~(won | lost)]


def _log_rows(live: LiveGames, places: Int64s, turns: Turns, cells: Int64s) -> NDArray[np.void]:
    rows, chances = np.empty(len(places), GUESS_ROW), turns.probability.reshape(len(places), -1)
    rows["board"], rows["cell"], rows["reason"] = places, cells, CUSTOM
    rows["turn"], rows["opened"] = live.counts[places, GUESSED], live.opened[places]
    rows["fatal"] = live.outcomes(places)[1]
    rows["risk"] = chances[np.arange(len(places)), cells]
    rows["lowest_risk"] = chances.min(axis=1, initial=1, where=turns._positions.views.reshape(chances.shape) == HIDDEN)
    rows["risk"][~turns.complete] = rows["lowest_risk"][~turns.complete] = np.nan
    return rows


@kernel
def _begin(loop: Loop, deal: Routine, first: int, count: int) -> None:
    start_clock(loop.monitor)
    begin_block(loop, deal, first, count)


@kernel
def _draw_random(loop: Loop, places: Int64s, random: Floats) -> None:
    for at in range(len(places)):
        random[at] = next_random(loop.games, places[at], loop.seed)
    lap(loop.monitor, SHOWING, len(places))


@kernel
def _count_guesses(loop: Loop, places: Int64s) -> None:
    for at in range(len(places)):
        loop.games.counts[places[at] * COUNTS + GUESSED] += 1
    lap(loop.monitor, GUESSING, len(places))
