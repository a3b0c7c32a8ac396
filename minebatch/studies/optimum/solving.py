"""A run of `optimum`: search each deal to the end, or else bound its wins from both sides."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from minebatch.board.deal import Deal
from minebatch.errors import require_memory
from minebatch.kernel.buffer import Int64s
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor
from minebatch.player.guessing.perfect import LEAST_SLOTS, MAX_CELLS, UNKNOWN, most_wins
from minebatch.run.driver import Workers, driving
from minebatch.run.progress import Progress
from minebatch.store.keyed_file import Row
from minebatch.studies.optimum.limits import LAYOUT_BYTES, MOST_LAYOUTS, MOST_STEPS, layout_count
from minebatch.studies.optimum.listing import search_of
from minebatch.studies.optimum.optima_file import OptimaFile, optimum_row

_MOST_SLOTS = 1 << 25  # of 16 bytes
_STORE_SECONDS = 5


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


class Optimisation:
    """The searches of several deals, each of which comes with its density. A thread takes one deal at a time."""

    def __init__(self, deals: dict[Deal, float], budget: int, file: OptimaFile | None) -> None:
        self.deals, self.budget, self.file = deals, budget, file
        self.most_layouts = max(map(layout_count, deals))
        # One memory serves all the deals and threads, since other starts soon lead to the same positions.
        slots = min(max(LEAST_SLOTS, 128 << self.most_layouts.bit_length()), _MOST_SLOTS)
        require_memory(16 * slots + LAYOUT_BYTES * self.most_layouts, "the search")
        self.memory = np.zeros(2 * slots, np.int64)
        self.running: dict[Deal, _Attempt] = {}
        self.rows: list[Row] = []  # in the order in which they end
        self.stored, self.stored_at, self.rows_shown = 0, time.monotonic(), 0.0

    def run(self, workers: Workers) -> list[Row]:
        """Give a row for each deal. Those that are done are stored now and then, and at the end or on Ctrl-C."""
        with driving(replace(workers, threads=min(workers.threads, MOST_LAYOUTS // self.most_layouts))) as driver:
            try:
                list(driver.gather(self._solve, self.deals, partial(self._tick, driver.progress)))
            finally:
                self._store()
        return self.rows

    def _solve(self, deal: Deal, halt: Halt) -> None:
        began = time.thread_time()
        self.running[deal] = _Attempt(deal, self.budget, self.memory, halt)
        bounds = self.running[deal].bounds()
        del self.running[deal]
        if not halt[0]:  # What a halted search gives is void.
            run = {"density": self.deals[deal], "search_budget": self.budget, "seconds": time.thread_time() - began}
            self.rows.append(optimum_row(deal, layout_count(deal), *bounds) | run)

    def _tick(self, progress: Progress) -> None:
        # Nothing tells when a search will end, so one that is running is taken to need its whole budget.
        shares = [attempt.share_spent() for attempt in list(self.running.values())]
        self.rows_shown = max(self.rows_shown, len(self.rows) + sum(shares))
        text = f"{len(self.rows):,} of {len(self.deals):,} rows, the next at {max(shares, default=0):.0%} of its budget"
        progress.show(self.rows_shown, max(len(self.deals) - self.rows_shown, 0), text)
        if time.monotonic() >= self.stored_at + _STORE_SECONDS:
            self._store()

    def _store(self) -> None:
        if self.file and (rows := self.rows[self.stored :]):
            self.file.store(rows)
            self.stored, self.stored_at = self.stored + len(rows), time.monotonic()
