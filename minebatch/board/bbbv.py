"""3BV and openings: how much clicking a layout takes."""

import numpy as np

from minebatch.board.layout import Layouts, with_sides, write_clues
from minebatch.kernel.basics import Int8s, Int32s, Struct, UInt32s, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest


class Clicks(Struct):
    """Openings are found from the runs of zeros in each row, which are numbered in reading order."""

    zeros: UInt32s  # laid out as a board of `Layouts`
    lonely: UInt32s  # likewise, the cells that neither are nor touch a zero
    row_start: Int32s  # each row's first run
    parent: Int32s  # a union-find forest over the runs
    run_first: Int32s  # a run's first and last columns
    run_last: Int32s
    clues: Int8s  # by cell, on a board that is not a grid. Each of its zeros is a run of its own

    def __init__(self, layouts: Layouts) -> None:
        self.zeros, self.lonely = np.zeros((2, layouts.pitch), np.uint32)
        self.row_start = np.zeros(layouts.height + 1, np.int32)
        self.clues = np.empty(layouts.width * layouts.height if layouts.degree else 0, np.int8)
        runs = max(layouts.height * (layouts.width // 2 + 1) + 1, len(self.clues))
        self.parent, self.run_first, self.run_last = np.empty((3, runs), np.int32)


@kernel
def count_clicks(clicks: Clicks, layouts: Layouts, board: int) -> tuple[int, int]:
    """Give a layout's 3BV and its number of openings."""
    if layouts.degree:
        return _count_on_graph(clicks, layouts, board)
    _far_from(layouts, layouts.words, board * layouts.pitch, clicks.zeros)
    openings = _count_openings(clicks, layouts)
    # No mine touches a zero, so the cells far from all zeros are the mines and the cells that need their own click.
    return openings + _far_from(layouts, clicks.zeros, 0, clicks.lonely) - layouts.mines[board], openings


@kernel
def _count_on_graph(clicks: Clicks, layouts: Layouts, board: int) -> tuple[int, int]:
    clues, openings, lonely = clicks.clues, 0, 0
    write_clues(layouts, board, clues, 0)
    for cell in short_range(0, len(clues)):
        clicks.parent[cell], openings, is_lonely = cell, openings + (clues[cell] == 0), clues[cell] > 0
        for place in short_range(layouts.degree * cell, layouts.degree * (cell + 1)):
            near = layouts.neighbours[place]
            if near < len(clues) and clues[near] == 0:
                is_lonely = False
                if near < cell and clues[cell] == 0:
                    openings -= _join(clicks.parent, near, cell)
        lonely += is_lonely
    return openings + lonely, openings


@kernel
def _far_from(layouts: Layouts, cells: UInt32s, first: int, far: UInt32s) -> int:
    """Find and count the cells that neither are nor touch one of `cells`."""
    count = 0
    for column in short_range(0, layouts.stride):
        above, here = with_sides(layouts, cells, first, -1, column), with_sides(layouts, cells, first, 0, column)
        for row in short_range(0, layouts.height):
            below = with_sides(layouts, cells, first, row + 1, column)
            any_row, word = above | here | below, row * layouts.stride + column
            far[word] = layouts.on_board[word] & ~(any_row | any_row >> 1 | any_row >> 2)
            count += count_bits(far[word])
            above, here = here, below
    return count


@kernel
def _count_openings(clicks: Clicks, layouts: Layouts) -> int:
    """Count the openings, by union-find: they are the runs of zeros, less the joins that link two separate sets."""
    height, starts = layouts.height, clicks.row_start
    for row in short_range(0, height):
        starts[row + 1] = _list_runs(clicks, layouts, row, starts[row])
    joins = 0
    for row in short_range(0, height):
        if row or layouts.wraps:
            joins += _join_rows(clicks, row - 1 if row else height - 1, row)
    if not layouts.wraps:
        return starts[height] - joins
    for row in short_range(0, height):
        last = starts[row + 1] - 1
        if last >= starts[row] and clicks.run_last[last] == layouts.width - 1:
            for near in short_range(row + height - 1, row + height + 2):
                first = starts[near % height]
                if first < starts[near % height + 1] and clicks.run_first[first] == 0:
                    joins += _join(clicks.parent, first, last)
    return starts[height] - joins


@inline
def _list_runs(clicks: Clicks, layouts: Layouts, row: int, runs: int) -> int:
    ended = runs
    for column in short_range(0, layouts.stride):
        word = row * layouts.stride + column
        zeros = clicks.zeros[word]
        firsts = zeros & ~(zeros << 1 | (clicks.zeros[word - 1] >> 31 if column else 0))
        lasts = zeros & ~(zeros >> 1 | (clicks.zeros[word + 1] << 31 if column < layouts.stride - 1 else 0))
        while firsts | lasts:
            clicks.run_first[runs], clicks.parent[runs] = 32 * column + lowest_bit(firsts), runs
            clicks.run_last[ended] = 32 * column + lowest_bit(lasts)
            runs, ended = runs + (firsts != 0), ended + (lasts != 0)
            firsts, lasts = without_lowest(firsts), without_lowest(lasts)
    return runs


@inline
def _join_rows(clicks: Clicks, upper: int, lower: int) -> int:
    first, last, starts, joins = clicks.run_first, clicks.run_last, clicks.row_start, 0
    above, below = starts[upper], starts[lower]
    while above < starts[upper + 1] and below < starts[lower + 1]:
        if (first[above] <= last[below] + 1) & (first[below] <= last[above] + 1):
            joins += _join(clicks.parent, above, below)
        ends_first = last[above] < last[below]
        above, below = above + ends_first, below + 1 - ends_first
    return joins


@inline
def _join(parent: Int32s, run: int, other: int) -> bool:
    """Join two runs, and give whether they were apart."""
    run, other = _root(parent, run), _root(parent, other)
    parent[other] = run
    return run != other


@inline
def _root(parent: Int32s, run: int) -> int:
    while parent[run] != run:
        parent[run] = parent[parent[run]]
        run = parent[run]
    return run
