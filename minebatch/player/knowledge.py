"""What a player knows: the open clues, the cells proved so far, and the mine total. Never the layout."""

import numpy as np

from minebatch.board.geometry import Geometry, neighbour_table
from minebatch.board.position import HIDDEN, HOLE
from minebatch.kernel.basics import Int8s, Int32s, Int64s, Struct, UInt32s, inline, kernel, short_range
from minebatch.kernel.bits import lowest_bit, put_member

# Beside a clue and HIDDEN (undecided), a cell may be:
MINE = -2
OFF_BOARD = HOLE
SAFE = -4  # proved, but not open

NO_CELL = -1
NO_TOTAL = -1
NO_DENSITY = -1.0
_BLOCK = 128  # cells: `Around` pads its arrays to a multiple, since a vector loop's remainder goes cell by cell


class Knowledge(Struct):
    width: int
    height: int
    cells: int
    wraps: bool  # on a torus
    is_grid: bool
    degree: int  # the directions that each cell has: 8, unless some cell has more neighbours
    neighbours: Int32s  # [cell, direction]
    back: Int8s  # [cell, direction]: the direction from that neighbour to the cell. Empty on a grid
    holes: Int64s
    seen: Int8s  # a clue, or one of the states above
    undecided: int
    mines: int  # the total, or NO_TOTAL
    mines_left: int  # among the undecided cells; meaningless without the total
    density: float  # without the total: each cell's chance of a mine before any clue. `solve` may have NO_DENSITY
    left: Int8s  # left(P): an open cell's clue, less the mines proved around it
    unknown: UInt32s  # U(P): a bit for each direction with an undecided cell. 0 unless P is open
    active: Int64s  # the set of cells whose U(P) is not empty
    changed: Int64s  # the set of active cells that have changed since exact counting last saw them
    _origin = (0, 0)  # the cell that sentences call (0,0)

    def __init__(self, geometry: Geometry) -> None:
        self.width, self.height, self.cells = geometry.width, geometry.height, geometry.cells
        self._geometry, self.wraps, self.is_grid = geometry, geometry.wraps, geometry.is_grid
        table = neighbour_table(geometry)
        self.degree, self.neighbours = table.shape[1], table.ravel()
        self.back, self.holes = np.zeros(0 if self.is_grid else table.size, np.int8), np.flatnonzero(geometry.holes)
        if not self.is_grid:  # so that a grid does not wait for it to compile
            _find_ways_back(self)
        self.seen = np.full(geometry.cells + 1, OFF_BOARD, np.int8)
        self.left = np.zeros(geometry.cells + 1, np.int8)
        self.unknown = np.zeros(geometry.cells + 1, np.uint32)
        self.active = np.zeros(geometry.cells // 64 + 1, np.int64)
        self.changed = np.zeros_like(self.active)

    @property
    def geometry(self) -> Geometry:
        return self._geometry


@inline
def neighbour(known: Knowledge, cell: int, direction: int) -> int:
    return known.neighbours[known.degree * cell + direction]


@kernel
def _find_ways_back(known: Knowledge) -> None:
    for place in short_range(0, len(known.back)):
        for direction in short_range(0, known.degree):
            if neighbour(known, known.neighbours[place], direction) == place // known.degree:
                known.back[place] = direction


@inline
def way_back(known: Knowledge, cell: int, direction: int) -> int:
    return 7 - direction if known.is_grid else known.back[known.degree * cell + direction]


@kernel
def forget(known: Knowledge, mines: int) -> None:
    """Go back to a board with nothing open."""
    for cell in range(known.cells):
        known.seen[cell] = HIDDEN
    for cell in range(known.cells):
        known.unknown[cell] = 0
    for word in range(len(known.active)):
        known.active[word] = known.changed[word] = 0
    for place in short_range(0, len(known.holes)):
        known.seen[known.holes[place]] = OFF_BOARD
    known.undecided, known.mines, known.mines_left = known.cells - len(known.holes), mines, mines


@inline
def set_clue(known: Knowledge, cell: int, left: int, unknown: int) -> None:
    known.left[cell], known.unknown[cell] = left, unknown
    put_member(known.active, cell, unknown != 0)
    put_member(known.changed, cell, unknown != 0)


@inline
def look_around(known: Knowledge, cell: int) -> tuple[int, int]:
    """Give the number of proved mines around a cell, and a bit for each direction with an undecided cell."""
    mines = unknown = 0
    for direction in range(8):  # The first eight have a loop of their own, which LLVM unrolls.
        seen = known.seen[neighbour(known, cell, direction)]
        mines, unknown = mines + (seen == MINE), unknown | int(seen == HIDDEN) << direction
    for direction in short_range(8, known.degree):
        seen = known.seen[neighbour(known, cell, direction)]
        mines, unknown = mines + (seen == MINE), unknown | int(seen == HIDDEN) << direction
    return mines, unknown


@inline
def clues_around(known: Knowledge, cell: int) -> int:
    """Give a bit for each direction with a clue that still has undecided neighbours."""
    clues = 0
    for direction in range(8):
        clues |= int(known.unknown[neighbour(known, cell, direction)] != 0) << direction
    for direction in short_range(8, known.degree):
        clues |= int(known.unknown[neighbour(known, cell, direction)] != 0) << direction
    return clues


@inline
def is_beside(known: Knowledge, cell: int, other: int) -> bool:
    beside = False
    for direction in range(8):
        beside |= neighbour(known, cell, direction) == other
    for direction in short_range(8, known.degree):
        beside |= neighbour(known, cell, direction) == other
    return beside


class Around(Struct):
    """Room to count something around every cell at once, in passes over the board that LLVM vectorises."""

    known: Knowledge
    marks: Int8s  # 0 or 1 by cell, and always 0 past the last
    shifted: Int8s  # the memory of `marks`, from one place earlier
    mark_words: Int64s  # the memory of `marks`, eight cells to a word
    sums: Int8s
    inner_left: Int8s  # by cell: 1 unless there is a wall on that side
    inner_right: Int8s
    triples: Int8s  # each cell's mark with those beside it, between two rows of zeros

    def __init__(self, known: Knowledge) -> None:
        places = (known.cells // _BLOCK + 1) * _BLOCK
        memory = np.zeros(places + 16, np.int8)
        self.marks, self.shifted, self.mark_words = memory[8:], memory[7:], memory[8:-8].view(np.int64)
        self.known, self.sums = known, np.zeros(places, np.int8)
        self.triples = np.zeros(places + 2 * known.width, np.int8)
        on_board, cols = np.arange(places) < known.cells, np.arange(places) % known.width
        self.inner_left, self.inner_right = ((on_board & (cols != wall)).view(np.int8) for wall in (0, known.width - 1))

    @kernel
    def sum_marks(self) -> None:
        """Set each cell's sum to the marks among its neighbours."""
        known, marks, shifted, triples, sums = self.known, self.marks, self.shifted, self.triples, self.sums
        width, cells = known.width, known.cells
        if not known.is_grid:
            for cell in short_range(0, cells):
                marked = 0
                for direction in short_range(0, known.degree):
                    marked += marks[neighbour(known, cell, direction)]
                sums[cell] = marked
            return
        for cell in range(len(sums)):
            beside = (shifted[cell] & self.inner_left[cell]) + (shifted[cell + 2] & self.inner_right[cell])
            triples[width + cell] = shifted[cell + 1] + beside
        if known.wraps:
            for row in short_range(0, known.height):
                first, last = row * width, row * width + width - 1
                triples[width + first] += marks[last]
                triples[width + last] += marks[first]
            for col in short_range(0, width):
                triples[col], triples[width + cells + col] = triples[cells + col], triples[width + col]
        for cell in range(len(sums)):
            sums[cell] = triples[cell] + triples[width + cell] + triples[2 * width + cell] - marks[cell]

    @inline
    def next_marked(self, least: int) -> int:
        """Give the first marked cell from this one on, or NO_CELL."""
        skipped = -1 << 8 * (least & 7)
        for word in short_range(least >> 3, len(self.mark_words)):
            eight = self.mark_words[word] & skipped
            if eight:
                return 8 * word + (lowest_bit(eight) >> 3)
            skipped = -1
        return NO_CELL
