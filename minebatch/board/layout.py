"""One layout, as kernels hold it."""

import numpy as np

from minebatch.board.size import Size
from minebatch.kernel.buffer import UInt8s, UInt32s, aligned_zeros
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.struct import Struct


class Layout(Struct):
    """A row is `stride` words of 32 bits, lowest bit first, and a set bit is a mine. Bits off the board are 0."""

    width: int
    height: int
    stride: int
    words: UInt32s  # with 16 spare words at the end, so that several can always be read at once
    mines: int
    start_row: int
    start_col: int
    index: int  # of the board in its run

    def __init__(self, size: Size) -> None:
        self.width, self.height, self.stride = size.width, size.height, words_in_row(size)
        self.words = aligned_zeros(size.height * self.stride + 16, np.uint32)


def words_in_row(size: Size) -> int:
    return -(-size.width // 32)


@inline
def has_mine(layout: Layout, row: int, col: int) -> bool:
    return layout.words[row * layout.stride + (col >> 5)] >> (col & 31) & 1 != 0


@inline
def flip(layout: Layout, row: int, col: int) -> None:
    layout.words[row * layout.stride + (col >> 5)] ^= 1 << (col & 31)


@kernel
def clue_at(layout: Layout, row: int, col: int) -> int:
    """The mine layer's one answer: the number in a safe cell."""
    clue = 0
    for near_row in range(max(row - 1, 0), min(row + 2, layout.height)):
        for near_col in range(max(col - 1, 0), min(col + 2, layout.width)):
            clue += has_mine(layout, near_row, near_col)
    return clue


@inline
def pack(layout: Layout, packed: UInt8s, board: int) -> None:
    """Write the layout as one board of a flattened `Boards.packed`."""
    length = (layout.width + 7) >> 3
    for row in range(layout.height):
        first = (board * layout.height + row) * length
        for byte in range(length):
            packed[first + byte] = layout.words[row * layout.stride + (byte >> 2)] >> (8 * (byte & 3))


@inline
def unpack(layout: Layout, packed: UInt8s, board: int) -> None:
    length = (layout.width + 7) >> 3
    for row in range(layout.height):
        first = (board * layout.height + row) * length
        for word in range(layout.stride):
            bits = 0
            for byte in range(min(4, length - 4 * word)):
                bits |= packed[first + 4 * word + byte] << (8 * byte)
            layout.words[row * layout.stride + word] = bits
