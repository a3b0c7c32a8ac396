"""A run of `optimum`: search each deal to the end, or else bound its wins from both sides."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np

from minebatch.board.deal import Deal
from minebatch.kernel.buffer import Int64s
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor
from minebatch.machine import require_memory
from minebatch.player.guessing.perfect import LEAST_SLOTS, MAX_CELLS, UNKNOWN, most_wins
from minebatch.run.driver import Workers
from minebatch.run.sweep import Combination, Status, Sweep
from minebatch.store.table import Row
from minebatch.store.table_file import TableFile
from minebatch.studies.optimum.listing import search_of
from minebatch.studies.optimum.table import LAYOUT_BYTES, MOST_LAYOUTS, MOST_STEPS, layout_count, optimum_row

_MOST_SLOTS = 1 << 25  # of 16 bytes


class _Attempt:
    """The searches of one deal. The exact one has three quarters of the budget, and each bound an eighth."""

    def __init__(self, deal: Deal, budget: int, memory: Int64s, halt: Halt) -> None:
        monitor = Monitor()
        monitor.halt = halt
        self.geometry, self.budget, self.search = deal.geometry, budget, search_of(deal, monitor, memory)
        self.kept_back = budget  # the steps that no search has been given yet

    def share_spent(self) -> float:
        return 1 - min(self.kept_back + self.search.work_left, self.budget) / self.budget

    def bounds(self) -> tuple[int, int]:
        """Give the least and the most that perfect play can be winning. They are equal where it is known."""
        wins = self._wins(MAX_CELLS, 0, self._take(self.budget - self.budget // 4))
        if wins != UNKNOWN:
            return wins, wins
        # A player who weighs only the few safest guesses wins no more than a perfect one. With one guess to weigh,
        # each layout is played once, which is quick enough to need no budget.
        low, work = self._wins(1, 0, MOST_STEPS), self._take(self.budget // 8)
        for breadth in range(2, self.geometry.cells):
            low, work = max(low, self._wins(breadth, 0, work)), self.search.work_left
        # The higher a number of wins, the sooner the search proves it out of reach.
        high, work = self.search.count, self._take(self.budget // 8)
        while low < high and work >= 0:
            to_beat = high - 1 - (high - low) // 8
            wins, work = self._wins(MAX_CELLS, to_beat, work), self.search.work_left
            if wins != UNKNOWN:
                low, high = wins if wins > to_beat else low, wins
        return low, high

    def _take(self, steps: int) -> int:
        self.search.work_left = steps  # first, or the steps would seem spent while the search is being compiled
        self.kept_back -= steps
        return steps

    def _wins(self, breadth: int, to_beat: int, work: int) -> int:
        self.search.breadth, self.search.salt = breadth, hash((self.geometry, breadth))
        return most_wins(self.search, to_beat, work)


class _Solving(Combination):
    """One deal, which is one task. Its row is noted as soon as it ends, so that Ctrl-C loses none that waits."""

    def __init__(self, deal: Deal, density: float, budget: int, memory: Int64s) -> None:
        self.deal, self.density, self.budget, self.memory = deal, density, budget, memory
        self.attempt: _Attempt | None = None  # while it runs
        self.seconds, self._rows, self._is_begun = 0.0, list[Row](), False

    def next_task(self, seconds: float) -> tuple[Any, float] | None:
        was_begun, self._is_begun = self._is_begun, True
        return None if was_begun else (self, math.inf)

    @staticmethod
    def work(tasks: list["_Solving"], halt: Halt) -> list["_Solving"]:
        for one in tasks:
            began, one.attempt = time.thread_time(), _Attempt(one.deal, one.budget, one.memory, halt)
            row = optimum_row(one.deal, *one.attempt.bounds()) | {"seconds": time.thread_time() - began}
            if not halt[0]:  # What a halted search gives is void.
                one._rows, one.has_news = [row | {"density": one.density, "search_budget": one.budget}], True
            one.attempt = None
        return tasks

    def add(self, task: Any, result: Any, seconds: float) -> int:
        return 1

    def rows(self) -> list[Row]:
        return self._rows


def solve_deals(deals: dict[Deal, float], budget: int, workers: Workers, file: TableFile) -> list[Row]:
    """Give a row for each deal, which comes with its density. A thread takes one deal at a time."""
    most_layouts, shown = max(map(layout_count, deals)), 0.0
    # One memory serves all the deals and threads, since other starts soon lead to the same positions.
    slots = min(max(LEAST_SLOTS, 128 << most_layouts.bit_length()), _MOST_SLOTS)
    require_memory(16 * slots + LAYOUT_BYTES * most_layouts, "the search")
    memory = np.zeros(2 * slots, np.int64)
    searches = [_Solving(deal, density, budget, memory) for deal, density in deals.items()]

    def status() -> Status:
        """Nothing tells when a search will end, so one that is running is taken to need its whole budget."""
        nonlocal shown
        shares = [attempt.share_spent() for one in searches if (attempt := one.attempt)]
        shown = max(shown, (done := sum(len(one.rows()) for one in searches)) + sum(shares))
        text = f"{done:,} of {len(deals):,} rows, the next at {max(shares, default=0):.0%} of its budget"
        return shown, max(len(deals) - shown, 0), text

    threads = min(workers.threads, MOST_LAYOUTS // most_layouts)
    return Sweep(searches, file.store).run(replace(workers, threads=threads), status)
