"""The work that live games need between moves: in the caller's thread if it is brief, else through the driver."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import clues_of
from minebatch.board.position import HIDDEN
from minebatch.game.live import Bools, LiveGames
from minebatch.game.results import Wanted
from minebatch.game.workspace import workspace_for
from minebatch.kernel.basics import Int8s, Int64s
from minebatch.kernel.halt import Halt, new_halt
from minebatch.player.counting import COUNTED
from minebatch.player.guessing.simple import TIE
from minebatch.player.knowledge import NO_CELL
from minebatch.player.solving.next_moves import next_moves
from minebatch.run.driver import Workers, run_all
from minebatch.studies.chunks import rough_seconds

_BRIEF_SECONDS = 0.01
_NEVER = new_halt()


def run_rules(live: LiveGames, workers: Workers) -> None:
    """Run the rules. Games that Ctrl-C stops early stay marked as moved, so that the next call finishes them."""

    def work(span: range, halt: Halt) -> None:
        moved, over_budget = live.moved[span.start : span.stop], live.states.over_budget[span.start : span.stop]
        before = moved.copy(), over_budget.copy()
        with workspace_for(live.geometry, live.settings, Wanted.CELLS, len(span)) as workspace:
            workspace.advance(live.states, span, halt)
        if halt[0]:
            moved[:], over_budget[:] = before

    if moved := np.count_nonzero(live.moved):
        _spread(work, live.room, rough_seconds(live.geometry, live.settings) * moved / live.room, workers)


class Counts(NamedTuple):
    """What counting has shown about each cell of some games, kept so that choosing a move need not count again."""

    complete: Bools  # by game
    safe: Bools
    undecided: Bools
    least_risky: Bools


def count_chances(live: LiveGames, views: Int8s, out: NDArray[Any], workers: Workers) -> Counts:
    """Write the chances into `out`."""
    counts = Counts(np.ones(live.room, np.bool_), *np.empty((3, *views.shape), np.bool_))

    def work(span: range, halt: Halt) -> None:
        some = slice(span.start, span.stop)
        solved, shape = live.positions(np.arange(span.start, span.stop), views[some]).solved(halt), views[some].shape
        out[some] = chances = solved.chances.reshape(shape)
        counts.complete[some], counts.safe[some] = solved.outcomes == COUNTED, solved.safe.reshape(shape)
        counts.undecided[some] = (views[some] == HIDDEN) & (solved.mines.reshape(shape) == 0)
        counts.least_risky[some] = chances <= np.fmin.reduce(chances, axis=(1, 2), keepdims=True) + TIE

    _spread(work, live.room, 4e-8 * (live.geometry.cells + 20), workers)
    return counts


def choose_moves(
    live: LiveGames, views: Int8s, strategy: str, workers: Workers, counts: Counts | None
) -> tuple[Int64s, int]:
    """Give each game's next cell or -1, and the number of positions that passed the budget.

    With `counts`, only `best` counts again, where it must guess: its look ahead needs a count's tables.
    """
    cells, going, over_budget = np.full(live.room, NO_CELL), live.unfinished(np.arange(live.room)), []
    if counts:
        has_safe = np.asarray(counts.safe.any(axis=(1, 2)))
        is_known = (counts.complete & (has_safe | (strategy == "safest")))[going]
        known, going = going[is_known], going[~is_known]
        # As in `safest_cell`, the fewest undecided neighbours come first, but none at all comes last.
        room = clues_of(counts.undecided[known], live.geometry.topology) - 1 & 63
        ranks = np.where((counts.least_risky & counts.undecided)[known], room, 64)
        ranks = np.where(has_safe[known, None, None], ~counts.safe[known], ranks)
        cells[known] = ranks.reshape(len(known), live.geometry.cells).argmin(axis=1)

    def work(span: range, halt: Halt) -> None:
        places = going[span.start : span.stop]
        cells[places], passed = next_moves(live.positions(places, views[places]), strategy, halt)
        over_budget.append(passed)

    _spread(work, len(going), rough_seconds(live.geometry, replace(live.settings, guess=strategy)), workers)
    return cells, sum(over_budget)


def _spread(work: Callable[[range, Halt], None], count: int, seconds_each: float, workers: Workers) -> None:
    if 0 < count * seconds_each < _BRIEF_SECONDS:
        work(range(count), _NEVER)
        return
    # Leaving the pool waits for the halted tasks, so that none writes to the games once the caller has them back.
    with ThreadPoolExecutor(workers.threads, "minebatch") as pool:
        run_all(work, count, seconds_each, "games", replace(workers, executor=pool))
