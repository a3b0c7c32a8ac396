"""The vector engine for one game: sweeps over windows of the board, with a work list of those that have changed."""

from functools import cache
from typing import Any

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.board.layout import FULL_WORD, Layouts, read_pair, write_pair
from minebatch.game.bitboard.sweeps import ListedSweep
from minebatch.game.bitboard.tiling import USUAL_OVERLAP, WIDE_OVERLAP, tile
from minebatch.game.states import GameStates
from minebatch.kernel.basics import Int32s, Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.kernel.formula import Plane, input_plane
from minebatch.kernel.monitor import Monitor, lap
from minebatch.kernel.plane import COLS, ROWS, any_cell, count_cells, load, load_rows, row_slot, store, window_code
from minebatch.kernel.worklist import WorkList, clear, pop, push, waiting
from minebatch.player.rules.planes import UNDECIDED, near
from minebatch.player.stages import WINDOW_UPKEEP


class Windows(Struct):
    monitor: Monitor
    width: int
    height: int
    overlap: int  # of two windows, in cells
    row_step: int  # from one window to the next
    col_step: int
    rim: int  # the rows and columns that a torus repeats before its first; 0 on a board with walls
    down: int
    across: int
    on_board: UInt32s  # These five hold a plane for each window; see tiling.py.
    trusted: UInt32s
    owned: UInt32s
    mines: UInt32s
    hidden: UInt32s  # the undecided cells
    opened: int
    opened_in: Int32s  # the open cells that each window owns
    visits: Int64s  # by window: how often it has been settled
    changed: WorkList
    visited: WorkList  # the windows with a decided cell that the player has not been shown
    sweeps: Routines  # (window), giving how often each found something
    stages: Int64s  # by sweep: its stage in a profile
    finishes: bool  # whether a window with no undecided safe cell needs only the first sweep
    total: int  # of mines, as the player is to be told it
    shown: bool  # whether this game's position has been shown yet

    def __init__(self, geometry: Geometry, sweeps: list[ListedSweep], span: int, monitor: Monitor) -> None:
        self.monitor, self.width, self.height = monitor, geometry.width, geometry.height
        self.overlap = overlap = WIDE_OVERLAP if span > USUAL_OVERLAP + 1 else USUAL_OVERLAP
        self.row_step, self.col_step, self.rim = ROWS - overlap, COLS - overlap, overlap // 2 * geometry.wraps
        self.down, self.across, self.on_board, self.trusted, self.owned = tile(geometry, overlap)
        count = self.down * self.across
        self.mines, self.hidden = aligned_zeros(count * ROWS, np.uint32), aligned_zeros(count * ROWS, np.uint32)
        self.opened_in = aligned_zeros(count, np.int32)
        self.visits = np.zeros(count, np.int64)
        self.changed, self.visited = WorkList(count), WorkList(count)
        self.sweeps = Routines([Routine(compiled_sweep(each), self, int) for each in sweeps])
        self.stages = np.array([each.stage for each in sweeps], np.int64)
        self.finishes = any(each.rule.finishes for each in sweeps)

    @kernel
    def resume(self, games: GameStates, board: int, is_settled: bool, total: int) -> None:
        """Take up a game. If it `is_settled`, the lanes have left nothing for the sweeps to find."""
        clear(self.changed)
        clear(self.visited)
        self.opened, self.total, self.shown = 0, total, False
        _cut(self, games.layouts, games.layouts.words, board, self.mines)
        if games.at_start[board] and not is_settled:
            for window in short_range(0, len(self.opened_in)):
                store(self.hidden, window, load(self.on_board, window))
                self.opened_in[window] = 0
            self.decide(games.layouts.start_row[board], games.layouts.start_col[board], False)
            return
        _cut(self, games.layouts, games.hidden, board, self.hidden)
        for window in short_range(0, len(self.opened_in)):
            self.opened_in[window] = 0
            if any_cell(load(self.on_board, window) & ~load(self.hidden, window)):
                push(self.visited if is_settled else self.changed, window)
                _count_open_cells(self, window)

    @kernel
    def pause(self, games: GameStates, board: int) -> None:
        """Bring the game's state up to date."""
        layouts, words = games.layouts, games.hidden
        for down in short_range(0, self.down):
            top = down * self.row_step - self.rim
            for across in short_range(0, self.across):
                window, left = down * self.across + across, across * self.col_step - self.rim
                first, skipped = board * layouts.pitch + (max(left, 0) >> 5), max(-left, 0)
                for row in short_range(max(-top, 0), min(ROWS, self.height - top)):
                    slot, word = row_slot(window, row), first + (top + row) * layouts.stride
                    decided = (self.owned[slot] & ~self.hidden[slot]) >> skipped << ((left + skipped) & 31)
                    write_pair(words, word, read_pair(words, word) & ~decided)

    @inline
    def decide(self, row: int, col: int, is_mine: bool) -> None:
        """Open a safe cell, or mark a mine, in the window that owns it."""
        row, col = row + self.rim, col + self.rim
        down = min(max(row - self.overlap // 2, 0) // self.row_step, self.down - 1) if self.down > 1 else 0
        across = min(max(col - self.overlap // 2, 0) // self.col_step, self.across - 1) if self.across > 1 else 0
        window = down * self.across + across
        self.hidden[row_slot(window, row - down * self.row_step)] &= ~(1 << (col - across * self.col_step))
        push(self.changed, window)

    @inline
    def count_flagged(self) -> int:
        flagged = 0
        for window in short_range(0, len(self.opened_in)):
            flagged += count_cells(load(self.owned, window) & load(self.mines, window) & ~load(self.hidden, window))
        return flagged

    @inline
    def settle(self) -> None:
        """Reach the fixpoint of the sweeps."""
        while waiting(self.changed):
            window = pop(self.changed)
            push(self.visited, window)
            self.visits[window] += 1
            _sweep_until_stuck(self, window)
            _count_open_cells(self, window)
            if len(self.opened_in) > 1 or self.rim:
                _tell_neighbours(self, window, ~load(self.hidden, window))
            lap(self.monitor, WINDOW_UPKEEP, 1)


@inline
def _sweep_until_stuck(windows: Windows, window: int) -> None:
    """Run the sweeps in a window. A later one costs more, so it runs only when those before it find nothing."""
    place = 0
    while place < windows.sweeps.count:
        times = call_nth(windows.sweeps, place, window)
        lap(windows.monitor, windows.stages[place], 1 if place else 1 + times)
        if not place and windows.finishes and not any_cell(load(windows.hidden, window) & ~load(windows.mines, window)):
            return
        place = 0 if place and times else place + 1


@cache
def compiled_sweep(listed: ListedSweep) -> Any:
    """Compile a sweep of one window. A flood is repeated while it finds anything, with the window in registers."""
    sweep = listed.sweep
    find, repeats = window_code(UNDECIDED & (near(sweep.decided) if sweep.is_flood else sweep.decided)), sweep.is_flood

    def sweep_window(windows: Windows, window: int) -> int:
        trusted, mines = load(windows.trusted, window), load(windows.mines, window)
        hidden, times = load(windows.hidden, window), 0
        while repeats or not times:
            found = find(trusted, mines, hidden)
            if not any_cell(found):
                break
            hidden, times = hidden & ~found, times + 1
        store(windows.hidden, window, hidden)
        return times

    return listed.compiled(sweep_window, "window")


@inline
def _count_open_cells(windows: Windows, window: int) -> None:
    opened = count_cells(load(windows.owned, window) & ~(load(windows.hidden, window) | load(windows.mines, window)))
    windows.opened += opened - windows.opened_in[window]
    windows.opened_in[window] = opened


@kernel
def _cut(windows: Windows, layouts: Layouts, words: UInt32s, board: int, planes: UInt32s) -> None:
    """Copy one board of `words` into the planes, as it lies under each window."""
    first, stride, height = board * layouts.pitch, layouts.stride, layouts.height
    for down in short_range(0, windows.down):
        for across in short_range(0, windows.across):
            window, top, left = down * windows.across + across, down * windows.row_step, across * windows.col_step
            if windows.rim:
                for row in range(ROWS):
                    start = first + (top + row + height - windows.rim) % height * stride
                    planes[row_slot(window, row)] = _round_the_row(words, start, left - windows.rim, layouts.width)
            elif stride == 1:
                store(planes, window, load_rows(words, first + top))
            else:
                for row in range(ROWS):
                    word = first + (top + row) * stride + (left >> 5)
                    planes[row_slot(window, row)] = read_pair(words, word) >> (left & 31)
    # In the loop above, each load would stall on the recent stores.
    for window in short_range(0, len(windows.opened_in)):
        store(planes, window, load(planes, window) & load(windows.on_board, window))


@inline
def _round_the_row(words: UInt32s, start: int, col: int, width: int) -> int:
    """Read 32 cells of a torus's row from a column on, wrapping round as often as that takes."""
    bits, filled, col = 0, 0, col + width * (col < 0)
    while filled < COLS:
        count = min(COLS, width - col)
        bits |= (read_pair(words, start + (col >> 5)) >> (col & 31) & FULL_WORD >> (COLS - count)) << filled
        filled, col = filled + count, 0
    return bits


@inline
def _tell_neighbours(windows: Windows, window: int, decided: Plane) -> None:
    """Pass decided cells to the four windows beside this one. They pass them on to the diagonal ones."""
    down, across = divmod(window, windows.across)
    last_down, last_across = windows.down - 1, windows.across - 1
    is_wide = windows.overlap == WIDE_OVERLAP
    if down:
        _tell(windows, window - windows.across, _wide_above(decided) if is_wide else _above(decided))
    if down < last_down:
        _tell(windows, window + windows.across, _wide_below(decided) if is_wide else _below(decided))
    if across:
        _tell(windows, window - 1, _wide_left(decided) if is_wide else _left(decided))
    if across < last_across:
        _tell(windows, window + 1, _wide_right(decided) if is_wide else _right(decided))
    if windows.rim and not 0 < down < last_down:
        bottom = last_down * windows.across + across
        _close_seam(windows, across, bottom, windows.height - last_down * windows.row_step, 0)
    if windows.rim and not 0 < across < last_across:
        leftmost = window - across
        _close_seam(windows, leftmost, leftmost + last_across, 0, windows.width - last_across * windows.col_step)


def _as_seen_from_each_side(overlap: int) -> list[Any]:
    """Give the functions that give a plane as the windows above, below, to the left and to the right of it see it."""
    rows, cols = ROWS - overlap, COLS - overlap
    return [window_code(input_plane(0).at(*offset)) for offset in [(-rows, 0), (rows, 0), (0, -cols), (0, cols)]]


_above, _below, _left, _right = _as_seen_from_each_side(USUAL_OVERLAP)
_wide_above, _wide_below, _wide_left, _wide_right = _as_seen_from_each_side(WIDE_OVERLAP)


@inline
def _tell(windows: Windows, window: int, decided: Plane) -> None:
    hidden = load(windows.hidden, window)
    if any_cell(hidden & decided):
        store(windows.hidden, window, hidden & ~decided)
        push(windows.changed, window)


@kernel
def _close_seam(windows: Windows, first: int, last: int, rows: int, cols: int) -> None:
    """Make the two ends of a torus agree. Window `first` is at (`rows`, `cols`) in `last`; the two may be one."""
    hidden = windows.hidden
    for row in range(ROWS - rows):
        here, there = row_slot(first, row), row_slot(last, row + rows)
        differing = (hidden[here] ^ hidden[there] >> cols) & windows.on_board[there] >> cols
        if differing & hidden[here]:
            push(windows.changed, first)
        if differing & ~hidden[here]:
            push(windows.changed, last)
        hidden[here] &= ~differing
        hidden[there] &= ~(differing << cols)
