"""One round of a rule on windows: every instance that holds now, but none that only those instances make possible."""

from functools import cache
from typing import Any

import numpy as np

from minebatch.game.bitboard.sweeps import ListedSweep
from minebatch.game.bitboard.windows import Windows, compiled_sweep
from minebatch.kernel.basics import Int8s, Int64s, Struct, UInt32s, aligned_zeros, kernel, short_range
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.formula import union
from minebatch.kernel.plane import COLS, ROWS, any_cell, count_cells, load, store, window_code
from minebatch.kernel.worklist import push
from minebatch.player.rules.planes import UNDECIDED, near
from minebatch.player.rules.rule import PlaneSweep


class WindowRound(Struct):
    """Each window has its own copy of the cells, so none sees what another finds until they are settled."""

    windows: Windows
    sweep: Routine
    stuck_at: Int64s  # by window: the visit after which the rule last found nothing there

    def __init__(self, windows: Windows, sweeps: list[ListedSweep]) -> None:
        once = union(near(sweep.decided) if sweep.is_flood else sweep.decided for _, sweep, *_ in sweeps)
        self.windows, self.stuck_at = windows, np.zeros_like(windows.visits)
        self.sweep = Routine(compiled_sweep(sweeps[0]._replace(sweep=PlaneSweep(once))), windows, int)


@kernel
def sweep_once(turn: WindowRound) -> int:
    """Make one round of the rule, and give whether it has decided anything."""
    windows, found = turn.windows, 0
    for window in short_range(0, len(windows.visits)):
        if turn.stuck_at[window] != windows.visits[window]:
            if call(turn.sweep, window):
                push(windows.changed, window)
                found = 1
            else:
                turn.stuck_at[window] = windows.visits[window]
    return found


class EasyRounds(Struct):
    """The rounds of the first two rules, which are nearly all there are, on a board that one window holds whole.

    One turn of the game loop runs them, with the window in registers, until both rules are stuck or the game is won.
    """

    windows: Windows
    # Of the latest turn:
    first_rounds: int
    second_rounds: int
    first_cells: int  # those that the first rule decided, which are all safe
    found: UInt32s  # a plane for each round, with the cells that it decided
    rules: Int8s  # by round: the place of its rule

    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        self.found, self.rules = aligned_zeros(ROWS * COLS * ROWS, np.uint32), np.zeros(ROWS * COLS, np.int8)


@cache
def easy_rounds(first: PlaneSweep, second: PlaneSweep) -> Any:
    find_first, find_second = (window_code(UNDECIDED & near(flood.decided)) for flood in (first, second))

    def take_rounds(turn: EasyRounds) -> int:
        windows, first_rounds, second_rounds = turn.windows, 0, 0
        trusted, mines, hidden = load(windows.trusted, 0), load(windows.mines, 0), load(windows.hidden, 0)
        by_first = hidden & ~hidden
        while any_cell(hidden & ~mines):
            found = find_first(trusted, mines, hidden)
            step = first_rounds + second_rounds
            turn.rules[step] = not any_cell(found)
            if any_cell(found):
                by_first, first_rounds = by_first | found, first_rounds + 1
            else:
                found = find_second(trusted, mines, hidden)
                if not any_cell(found):
                    break
                second_rounds += 1
            store(turn.found, step, found)
            hidden = hidden & ~found
        if first_rounds + second_rounds:
            turn.first_rounds, turn.second_rounds, turn.first_cells = first_rounds, second_rounds, count_cells(by_first)
            store(windows.hidden, 0, hidden)
            push(windows.changed, 0)
        return first_rounds + second_rounds

    return kernel(take_rounds, f"{first.decided.digest} {second.decided.digest}")
