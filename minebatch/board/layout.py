"""Layouts, as kernels hold them."""

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.geometry import Geometry, neighbour_table
from minebatch.board.position import FLAGGED, HOLE
from minebatch.kernel.basics import Int8s, Int32s, Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.kernel.buffer import UInt8s
from minebatch.kernel.vectors import WORD_LANES

FIXED = -1.0  # the `mine_chance` of boards that have a set number of mines
FULL_WORD = 0xFFFFFFFF
_FAR_BELOW = -64  # marks a mine, which stays below FLAGGED whatever its neighbours add
NO_INDEX = -1  # the index of a layout that is no board of a run or a file, so that an error gives it no number


class Layouts(Struct):
    """Room for a block of boards. A row is `stride` words of 32 bits, lowest bit first. Bits off the board are 0."""

    width: int
    height: int
    wraps: bool
    real_cells: int  # without the holes
    degree: int  # the length of a row of `neighbours`; 0 on a grid, which needs no table
    neighbours: Int32s
    stride: int
    pitch: int  # the words from one board to the next
    on_board: UInt32s  # laid out as one board, with a bit for every cell
    words: UInt32s  # a set bit is a mine
    mine_chance: float  # of each cell, where mines are independent; or FIXED
    room: int  # the boards that a block holds
    # By board:
    mines: Int64s
    start_row: Int64s
    start_col: Int64s
    index: Int64s  # its number in its run, or NO_INDEX

    def __init__(self, geometry: Geometry, room: int) -> None:
        self.room = room
        self.width, self.height, self.wraps = geometry.width, geometry.height, geometry.wraps
        self.stride, self.mine_chance = -(-geometry.width // 32), FIXED
        self.pitch = -(-self.height * self.stride // 4) * 4
        self.on_board = np.zeros(self.pitch, np.uint32)
        rows = self.on_board[: self.height * self.stride].reshape(-1, self.stride)
        rows.view(np.uint8)[:, : -(-self.width // 8)] = np.packbits(~geometry.holes, axis=-1, bitorder="little")
        table = np.empty((0, 0), np.int32) if geometry.is_grid else neighbour_table(geometry)
        self.real_cells, self.degree, self.neighbours = geometry.real_cells, table.shape[1], table.ravel()
        self.words = self.new_words()
        self.mines, self.start_row, self.start_col, self.index = np.zeros((4, room + WORD_LANES), np.int64)

    def new_words(self) -> UInt32s:
        """Make a block's words, padded so that 16 rows can always be read and an unused lane can write a board."""
        spare = max(16 * self.stride, self.pitch * (self.stride == 1)) + 1
        return aligned_zeros(self.room * self.pitch + spare, np.uint32)

    def packed(self, count: int) -> UInt8s:
        """Give the first boards, as a view in the shape of `Boards.packed`."""
        rows = self.words[: count * self.pitch].reshape(count, self.pitch)[:, : self.height * self.stride]
        return rows.reshape(count, self.height, self.stride).view(np.uint8)[:, :, : -(-self.width // 8)]


def block_room(geometry: Geometry) -> int:
    """Give the number of boards in a block: as many as stay in the CPU's cache with their games, but at least four."""
    return min(2048, max(1, 2**13 // (geometry.height * -(-geometry.width // 32))) * 4)


@inline
def read_pair(words: UInt32s, first: int) -> int:
    """Read two words as one, which LLVM loads at once."""
    return words[first] | words[first + 1] << 32


@inline
def write_pair(words: UInt32s, first: int, pair: int) -> None:
    words[first], words[first + 1] = pair, pair >> 32


@inline
def word_of(layouts: Layouts, board: int, row: int, col: int) -> int:
    """Give the place of a cell's word. Its bit is `col & 31`."""
    return board * layouts.pitch + row * layouts.stride + (col >> 5)


@inline
def has_mine(layouts: Layouts, board: int, row: int, col: int) -> bool:
    return layouts.words[word_of(layouts, board, row, col)] >> (col & 31) & 1 != 0


@inline
def with_sides(layouts: Layouts, words: UInt32s, first: int, row: int, column: int) -> int:
    """Give a word of the board at `words[first]`, shifted left by one, with the cell on either side of it added.

    `row` may be one past the top or the bottom of the board.
    """
    if not 0 <= row < layouts.height:
        if not layouts.wraps:
            return 0
        row = layouts.height - 1 if row < 0 else 0
    first, last, last_bit = first + row * layouts.stride, layouts.stride - 1, (layouts.width - 1) & 31
    bits = words[first + column] << 1
    if column:
        bits |= words[first + column - 1] >> 31
    elif layouts.wraps:
        bits |= words[first + last] >> last_bit
    if column < last:
        bits |= (words[first + column + 1] & 1) << 33
    elif layouts.wraps:
        bits |= (words[first] & 1) << (last_bit + 2)
    return bits


@kernel
def write_clues(layouts: Layouts, board: int, out: Int8s, first: int) -> None:
    """Write each cell's clue, or FLAGGED or HOLE, from `out[first]` on. It is for boards that are not grids."""
    width, cells, degree = layouts.width, layouts.width * layouts.height, layouts.degree
    for cell in range(cells):
        out[first + cell] = 0
    for word in short_range(0, layouts.height * layouts.stride):
        mines, (row, column) = layouts.words[board * layouts.pitch + word], divmod(word, layouts.stride)
        while mines:
            mine, mines = row * width + 32 * column + lowest_bit(mines), without_lowest(mines)
            out[first + mine] = _FAR_BELOW
            for place in short_range(degree * mine, degree * mine + degree):
                if layouts.neighbours[place] < cells:
                    out[first + layouts.neighbours[place]] += 1
    for row in short_range(0, layouts.height):
        for col in short_range(0, width):
            at, is_cell = first + row * width + col, layouts.on_board[word_of(layouts, 0, row, col)] >> (col & 31) & 1
            out[at] = max(out[at], FLAGGED) if is_cell else HOLE


def put_boards(layouts: Layouts, boards: Boards) -> None:
    """Fill the first places of a block."""
    count = len(boards)
    layouts.packed(count)[:] = boards.packed
    words = layouts.words[: count * layouts.pitch].reshape(count, -1)
    words &= layouts.on_board  # Kernels trust the bits off the board to be 0.
    layouts.mines[:count] = np.einsum("ij->i", np.bitwise_count(words.view(np.uint64)), dtype=np.int64)
    layouts.start_row[:count], layouts.start_col[:count] = boards.starts.T
    layouts.index[:count] = boards.index
    layouts.mine_chance = FIXED if boards.mine_chance is None else boards.mine_chance
