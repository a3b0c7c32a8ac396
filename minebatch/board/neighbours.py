"""Neighbour index tables. A cell's index is `row * width + col`, and its neighbours are numbered

0 1 2
3 . 4        so that 7 - d is the direction opposite to d.
5 6 7
"""

from functools import lru_cache

import numpy as np

from minebatch.board.size import Size
from minebatch.kernel.buffer import Int32s

DIRECTIONS = [(drow, dcol) for drow in (-1, 0, 1) for dcol in (-1, 0, 1) if drow or dcol]


@lru_cache(maxsize=4)
def neighbour_table(size: Size) -> Int32s:
    """`table[8 * cell + direction]`. Off the board lies one extra cell, `size.cells`, its own every neighbour."""
    indices = np.arange(size.cells, dtype=np.int32).reshape(size.height, size.width)
    padded = np.pad(indices, 1, constant_values=size.cells)
    table = np.full((size.cells + 1, 8), size.cells, np.int32)
    for direction, (drow, dcol) in enumerate(DIRECTIONS):
        table[:-1, direction] = padded[1 + drow : 1 + drow + size.height, 1 + dcol : 1 + dcol + size.width].ravel()
    return table.ravel()
