"""The work that live games need between moves: in the caller's thread if it is brief, else through the driver."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.game.live import LiveGames
from minebatch.game.results import Wanted
from minebatch.game.workspace import workspace_for
from minebatch.kernel.buffer import Int8s, Int64s
from minebatch.kernel.halt import Halt, new_halt
from minebatch.player.knowledge import NO_CELL
from minebatch.player.solving.next_moves import next_moves
from minebatch.run.driver import Workers, driving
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


def count_chances(live: LiveGames, views: Int8s, out: NDArray[Any], workers: Workers) -> int:
    """Write the chances into `out`, and give the number of positions that passed the budget."""
    complete = np.ones(live.room, np.bool_)

    def work(span: range, halt: Halt) -> None:
        some = slice(span.start, span.stop)
        out[some], complete[some] = live.positions(np.arange(span.start, span.stop), views[some]).chances(halt)

    _spread(work, live.room, 4e-8 * (live.geometry.cells + 20), workers)
    return live.room - int(complete.sum())


def choose_moves(live: LiveGames, views: Int8s, strategy: str, workers: Workers) -> tuple[Int64s, int]:
    """Give each game's next cell or -1, and the number of positions that passed the budget."""
    cells, going, over_budget = np.full(live.room, NO_CELL), live.unfinished(np.arange(live.room)), []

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
    with ThreadPoolExecutor(workers.threads, "minebatch") as pool, driving(replace(workers, executor=pool)) as driver:
        for _ in driver.over(work, count, seconds_each, "games"):
            pass
