"""3BV and openings: how much clicking a layout takes."""

import numpy as np

from minebatch.board.layout import Layout, words_in_row
from minebatch.board.size import Size
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.buffer import Int32s, UInt32s
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.struct import Struct

_FULL = 0xFFFFFFFF


class Clicks(Struct):
    zeros: UInt32s  # laid out as `Layout.words`
    spread: UInt32s
    parent: Int32s  # a union-find forest over the runs of zeros, numbered in reading order
    run_first: Int32s  # the first and last columns of the runs in this row and the one above, by number modulo
    run_last: Int32s  # their length

    def __init__(self, size: Size) -> None:
        self.zeros = np.empty(size.height * words_in_row(size), np.uint32)
        self.spread = np.empty_like(self.zeros)
        self.parent = np.empty(size.height * (size.width // 2 + 1), np.int32)
        self.run_first = np.empty(2 << size.width.bit_length(), np.int32)
        self.run_last = np.empty_like(self.run_first)


@kernel
def count_clicks(clicks: Clicks, layout: Layout) -> tuple[int, int]:
    """The layout's 3BV and its number of openings."""
    _far_from(layout.words, clicks.zeros, clicks.spread, layout)
    openings = _count_openings(clicks, layout)
    # No mine touches a zero, so the cells far from all zeros are the mines and the cells that need their own click.
    return openings + _far_from(clicks.zeros, clicks.zeros, clicks.spread, layout) - layout.mines, openings


@inline
def _far_from(cells: UInt32s, far: UInt32s, spread: UInt32s, layout: Layout) -> int:
    """Find and count the cells that neither are nor touch one of `cells`. `far` may be `cells` itself."""
    height, stride = layout.height, layout.stride
    for column in range(stride):
        for word in range(column, height * stride, stride):
            before = cells[word - 1] >> 31 if column else 0
            after = cells[word + 1] << 31 if column < stride - 1 else 0
            spread[word] = cells[word] | cells[word] << 1 | cells[word] >> 1 | before | after
    count = 0
    for column in range(stride):
        on_board = _FULL >> max(0, 32 * column + 32 - layout.width)
        above, here = 0, spread[column]
        for row in range(height):
            word = row * stride + column
            below = spread[word + stride] if row < height - 1 else 0
            far[word] = on_board & ~(above | here | below)
            count += count_bits(far[word])
            above, here = here, below
    return count


@inline
def _count_openings(clicks: Clicks, layout: Layout) -> int:
    """Each run of zeros in a row is an opening, less one for each time that it joins another above it."""
    first, last, ring = clicks.run_first, clicks.run_last, len(clicks.run_first) - 1
    runs = joins = above = 0
    for row in range(layout.height):
        row_start = runs
        runs = _list_runs(clicks, layout, row, runs)
        for run in range(row_start, runs):
            clicks.parent[run] = run
            while above < row_start and last[above & ring] < first[run & ring] - 1:
                above += 1
            other = above
            while other < row_start and first[other & ring] <= last[run & ring] + 1:
                root = _root(clicks.parent, other)
                joins += root != run
                clicks.parent[root] = run
                other += 1
        above = row_start
    return runs - joins


@inline
def _list_runs(clicks: Clicks, layout: Layout, row: int, runs: int) -> int:
    ring, ended = len(clicks.run_first) - 1, runs
    for column in range(layout.stride):
        word = row * layout.stride + column
        zeros = clicks.zeros[word]
        firsts = zeros & ~(zeros << 1 | (clicks.zeros[word - 1] >> 31 if column else 0))
        lasts = zeros & ~(zeros >> 1 | (clicks.zeros[word + 1] << 31 if column < layout.stride - 1 else 0))
        while firsts | lasts:
            clicks.run_first[runs & ring] = 32 * column + lowest_bit(firsts)
            clicks.run_last[ended & ring] = 32 * column + lowest_bit(lasts)
            runs, ended = runs + (firsts != 0), ended + (lasts != 0)
            firsts, lasts = without_lowest(firsts), without_lowest(lasts)
    return runs


@inline
def _root(parent: Int32s, run: int) -> int:
    while parent[run] != run:
        parent[run] = parent[parent[run]]
        run = parent[run]
    return run
