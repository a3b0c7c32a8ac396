"""A run of `optimum`: list each deal's layouts and search them to the end, or else bound its wins from both sides."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np

from minebatch.board.deal import Deal
from minebatch.board.geometry import Cell, Geometry
from minebatch.kernel.basics import Int64s, kernel, short_range
from minebatch.kernel.bits import lowest_bit, scramble, without_lowest
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import Monitor, halted
from minebatch.machine import require_memory
from minebatch.player.guessing.perfect import LEAST_SLOTS, MAX_CELLS, MIRRORS, UNKNOWN, Search, most_wins, prepare
from minebatch.run.driver import Workers
from minebatch.run.sweep import Combination, Status, Sweep
from minebatch.store.table import Row
from minebatch.store.table_file import TableFile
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
        # The memory is shared, and the same mines mean another game on another board, or to another player.
        board = self.geometry
        self.search.breadth = breadth
        self.search.salt = board.width << 24 | board.height << 16 | board.wraps << 8 | breadth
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


def cells_by_bit(geometry: Geometry) -> list[Cell]:
    """Order the cells with corners first, then edges. The search tries the lowest bit first, and those often win."""
    cells = [divmod(cell, geometry.width) for cell in range(geometry.cells)]
    return sorted(cells, key=lambda cell: len(geometry.around(cell)))


def open_layouts(deal: Deal) -> Int64s:
    """Give every layout in which the first click is safe, as a mask of its mines."""
    cells = cells_by_bit(deal.geometry)
    bits = [_mask(cells, [cell]) for cell in cells if cell not in {deal.start, *deal.spared}]
    layouts = np.zeros(1, np.int64)
    # The layouts are kept in order of their highest mine, so those that lie wholly below a bit come first.
    for mines in range(deal.mines):
        places = range(mines, len(bits) - deal.mines + mines + 1)
        layouts = np.concatenate([layouts[:0], *(layouts[: math.comb(place, mines)] | bits[place] for place in places)])
    return layouts


def search_of(deal: Deal, monitor: Monitor, memory: Int64s) -> Search:
    """Set up the search. A layout's hash depends only on its mines, so all the deals of a board can share a memory."""
    geometry, cells, layouts = deal.geometry, cells_by_bit(deal.geometry), open_layouts(deal)
    # Each move leaves the mines one cell fewer to lie in.
    nested = sum(min(len(layouts), math.comb(hidden, deal.mines)) for hidden in range(geometry.cells))
    search = Search(monitor, layouts, memory, nested)
    search.count, search.mirrors = len(layouts), np.empty(MIRRORS * len(layouts), np.int64)
    search.around[: len(cells)] = [_mask(cells, geometry.around(cell)) for cell in cells]
    prepare(search)
    _hash_layouts(search, _mirror_masks(geometry, cells))
    return search


def _mask(cells: list[Cell], chosen: list[Cell]) -> np.int64:
    return np.uint64(sum(1 << cells.index(cell) for cell in chosen)).astype(np.int64)


def _mirror_masks(geometry: Geometry, cells: list[Cell]) -> Int64s:
    """Give, as `[mirror, bit]`, the mask of the cell that each turn or reflection of the board moves a cell to."""
    masks = np.array([[_mask(cells, [(row, col)]) for col in range(geometry.width)] for row in range(geometry.height)])
    grids = [masks, masks[::-1], masks[:, ::-1], masks[::-1, ::-1]]
    grids += [grid.T if geometry.width == geometry.height else grid for grid in grids]
    return np.array([[grid[cell] for cell in cells] for grid in grids[1:]])


@kernel
def _hash_layouts(search: Search, mirror_masks: Int64s) -> None:
    for number in short_range(0, search.count):
        if halted(search.monitor):
            return
        search.hashes[number] = scramble(search.layouts[number])
        for mirror in short_range(0, MIRRORS):
            image, mines = 0, search.layouts[number]
            while mines:
                image, mines = image | mirror_masks[mirror, lowest_bit(mines)], without_lowest(mines)
            search.mirrors[MIRRORS * number + mirror] = scramble(image)
