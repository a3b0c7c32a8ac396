"""3BV and openings of a whole block of layouts, with a board in each 32-bit lane of a vector.

Openings are counted without telling them apart. Fill in the islands that they enclose, and their number is the Euler
number of the result, which is a sum over pairs of rows.
"""

import numpy as np

from minebatch.board.bbbv import Clicks, count_clicks
from minebatch.board.layout import Layouts
from minebatch.kernel.basics import Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import shift_right, wrapping_add
from minebatch.kernel.transpose import bits_in_lanes, into_lanes
from minebatch.kernel.vectors import VECTOR_LANES, any_word, copies_of, load_words, store_words

_BOTH = 1 + (1 << 32)  # It copies a value into both lanes of a word. A lane's top bit stays clear, so no carry crosses.


class BlockClicks(Struct):
    layouts: Layouts
    one_by_one: Clicks
    fits: bool  # whether the boards can go in lanes
    starts: Int64s
    # [row, lane], with one more row before the board and one after:
    mines: UInt32s
    zeros: UInt32s
    outside: UInt32s  # the cells that are not zeros, and are linked to a wall through such cells
    # By lane:
    openings: UInt32s
    far_from_zeros: UInt32s
    may_nest: UInt32s  # whether an island is wide enough to hold an opening of its own, which filling it would hide

    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.one_by_one, self.starts = layouts, Clicks(layouts), np.zeros(VECTOR_LANES, np.int64)
        self.fits = layouts.width < 32 and not (layouts.wraps or layouts.degree)
        self.mines, self.zeros = (aligned_zeros((layouts.height + 5) * VECTOR_LANES, np.uint32) for _ in range(2))
        self.outside = np.zeros_like(self.zeros)
        self.openings, self.far_from_zeros, self.may_nest = np.zeros((3, VECTOR_LANES), np.uint32)


@kernel
def count_block_clicks(block: BlockClicks, bbbv: Int64s, openings: Int64s) -> None:
    """Count the 3BV and the openings of as many boards as the arrays have places."""
    layouts = block.layouts
    for first in range(0, len(bbbv), VECTOR_LANES):
        count = min(VECTOR_LANES, len(bbbv) - first)
        if block.fits:
            for lane in short_range(0, VECTOR_LANES):
                block.starts[lane] = (first + min(lane, count - 1)) * layouts.pitch
            _count_in_lanes(block)
        for lane in short_range(0, count):
            board = first + lane
            if block.fits and not block.may_nest[lane]:
                openings[board] = block.openings[lane]
                bbbv[board] = block.openings[lane] + block.far_from_zeros[lane] - layouts.mines[board]
            else:
                bbbv[board], openings[board] = count_clicks(block.one_by_one, layouts, board)


@kernel
def _count_in_lanes(block: BlockClicks) -> None:
    layouts, end = block.layouts, block.layouts.height + 1
    inside = copies_of(layouts.on_board[0] * _BOTH)
    for four in short_range(0, layouts.pitch >> 2):
        into_lanes(block.mines, VECTOR_LANES, VECTOR_LANES, layouts.words, block.starts, 4 * four, 0, 0)
    for row in short_range(1, end):
        store_words(block.zeros, row * VECTOR_LANES, _far_from(block.mines, row, inside))
        store_words(block.outside, row * VECTOR_LANES, copies_of(0))
    floods = 0  # Flood fills go down and up by turns, until one after the first changes nothing.
    while _flood(block, end - 1 if floods & 1 else 1, 1 - 2 * (floods & 1), inside) or not floods:
        floods += 1
    far = runs = shared_runs = islands = above = copies_of(0)
    for row in short_range(1, end):
        filled = inside ^ load_words(block.outside, row * VECTOR_LANES)
        far = wrapping_add(far, bits_in_lanes(_far_from(block.zeros, row, inside)))
        runs, shared_runs = wrapping_add(runs, _runs(filled | above)), wrapping_add(shared_runs, _runs(above))
        islands, above = islands | filled ^ load_words(block.zeros, row * VECTOR_LANES), filled
    store_words(block.far_from_zeros, 0, far)
    store_words(block.openings, 0, wrapping_add(runs, wrapping_add(~shared_runs, 1)))  # runs - shared_runs
    # On each side of an opening in an island lie a clue, its mine and one more clue: seven columns with the opening.
    for step in (1, 2, 3):
        islands = islands & islands << step
    store_words(block.may_nest, 0, islands)


@inline
def _far_from(cells: UInt32s, row: int, inside: int) -> int:
    at = row * VECTOR_LANES
    any_row = load_words(cells, at - VECTOR_LANES) | load_words(cells, at) | load_words(cells, at + VECTOR_LANES)
    return inside & ~(any_row | any_row << 1 | shift_right(any_row, 1))


@inline
def _runs(cells: int) -> int:
    return bits_in_lanes(cells & ~(cells << 1))


@inline
def _flood(block: BlockClicks, first: int, step: int, inside: int) -> bool:
    """Spread `outside` through the cells that are not zeros, row by row from `first`. False if nothing changes."""
    walls, changes = (1 | 1 << block.layouts.width - 1) * _BOTH, copies_of(0)
    wet = inside
    for turn in short_range(0, block.layouts.height):
        at = (first + turn * step) * VECTOR_LANES
        before, dry = load_words(block.outside, at), inside ^ load_words(block.zeros, at)
        wet = dry & (wet | before | walls)
        wet = wet | dry & ~wrapping_add(dry, wet)  # The carry of a sum runs up each run from a wet cell.
        for distance in (1, 2, 4):
            wet, dry = wet | dry & shift_right(wet, distance), dry & shift_right(dry, distance)
        changes = changes | wet ^ before
        store_words(block.outside, at, wet)
    return any_word(changes)
