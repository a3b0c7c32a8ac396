"""What must be opened on a board. A unit is an opening, or a lone clue, which has no zero beside it."""

import numpy as np

from minebatch.board.geometry import Size
from minebatch.kernel.basics import Int8s, Int32s, Struct, UInt8s, inline, kernel, short_range

WALL, MINE, ZERO, RIM, LONE = range(5)  # a cell's kind; a clue beside a zero is on the rim of an opening


class Units(Struct):
    """One board inside a ring of walls. Cells are numbered down each column, as ZiNi breaks its ties."""

    width: int
    height: int
    stride: int  # from a cell to the one on its right
    kind: Int8s
    marks: Int8s  # by cell: what `sum_marks` adds up
    sums: Int8s
    opening: Int32s  # by cell: the opening that opens it, counted from 1; or 0
    other_opening: Int32s  # A clue may be on the rim of a second opening.
    members: Int32s  # the cells that each opening opens, from `ends[opening - 1]` to `ends[opening]`
    ends: Int32s
    listed: Int32s  # the cells of one kind; in the end, the lone clues
    scratch: Int32s
    bbbv: int
    openings: int
    islands: int

    def __init__(self, size: Size) -> None:
        self.width, self.height, self.stride = size.width, size.height, size.height + 2
        cells = (size.width + 2) * self.stride
        self.kind, self.marks, self.sums = np.zeros((3, cells), np.int8)
        self.opening, self.other_opening, self.ends, self.listed, self.scratch = np.zeros((5, cells), np.int32)
        self.members = np.empty(2 * cells, np.int32)


@inline
def nearby(cell: int, direction: int, stride: int) -> int:
    """Give the cells of a 3x3, for directions 0 to 8."""
    return cell + (direction // 3 - 1) * stride + direction % 3 - 1


@inline
def is_on_rim(units: Units, cell: int, opening: int) -> bool:
    return opening != 0 and (units.opening[cell] == opening or units.other_opening[cell] == opening)


@inline
def share_opening(units: Units, cell: int, other: int) -> bool:
    return is_on_rim(units, cell, units.opening[other]) or is_on_rim(units, cell, units.other_opening[other])


@inline
def sum_marks(units: Units) -> None:
    """Add up the marks in each cell's 3x3."""
    marks, stride = units.marks, units.stride
    for cell in range(stride + 1, len(marks) - stride - 1):
        total = 0
        for direction in range(9):
            total += marks[nearby(cell, direction, stride)]
        units.sums[cell] = total


@kernel
def find_units(units: Units, packed: UInt8s, board: int) -> None:
    """Find one board's units. `packed` is `Boards.packed`, flattened."""
    height, row_bytes = units.height, (units.width + 7) >> 3
    for col in short_range(0, units.width):
        byte, top = board * height * row_bytes + (col >> 3), (col + 1) * units.stride + 1
        for row in short_range(0, height):
            units.kind[top + row] = MINE if packed[byte + row * row_bytes] & 1 << (col & 7) else ZERO
    _relabel(units, ZERO, MINE, LONE)
    _relabel(units, LONE, ZERO, RIM)
    units.openings, lone = _find_openings(units), _list(units, LONE)
    units.bbbv, units.islands = units.openings + lone, _count_islands(units, lone)


@kernel
def _relabel(units: Units, old: int, neighbour: int, new: int) -> None:
    """Give the kind `new` to the `old` cells that touch a `neighbour`."""
    kind, old_byte = units.kind, np.int8(old)
    for cell in range(len(kind)):
        units.marks[cell] = np.int8(kind[cell]) == np.int8(neighbour)
    sum_marks(units)
    for cell in range(len(kind)):
        kind[cell] = new if (np.int8(kind[cell]) == old_byte) & (units.sums[cell] > 0) else kind[cell]


@inline
def _list(units: Units, kind: int) -> int:
    count = 0
    for cell in range(len(units.kind)):
        units.listed[count], count = cell, count + (units.kind[cell] == kind)
    return count


@inline
def _find_openings(units: Units) -> int:
    """Flood each opening from its first zero. Lists grow without branches, which would be mispredicted."""
    label, other, members, stride = units.opening, units.other_opening, units.members, units.stride
    for cell in range(len(label)):
        label[cell] = other[cell] = 0
    openings = count = 0
    for number in range(_list(units, ZERO)):
        if label[units.listed[number]]:
            continue
        openings, waiting, units.scratch[0] = openings + 1, 1, units.listed[number]
        label[units.scratch[0]], members[count], count = openings, units.scratch[0], count + 1
        while waiting:
            zero, waiting = units.scratch[waiting - 1], waiting - 1
            for direction in range(9):
                near = nearby(zero, direction, stride)
                is_new, label[near] = label[near] != openings, openings
                members[count], count = near, count + is_new
                units.scratch[waiting], waiting = near, waiting + (is_new & (units.kind[near] == ZERO))
        units.ends[openings] = count
    for opening in range(openings, 0, -1):
        for member in short_range(units.ends[opening - 1], units.ends[opening]):
            other[members[member]] = opening * (label[members[member]] != opening)
    return openings


@inline
def _count_islands(units: Units, lone: int) -> int:
    """Count by union-find. Of a lone clue's earlier neighbours, only the lower left one can be in a second set."""
    kind, parent, stride, islands = units.kind, units.scratch, units.stride, 0
    for number in range(lone):
        cell = above = units.listed[number]
        for near in (cell - stride - 1, cell - 1, cell - stride):
            above = near if kind[near] == LONE else above
        below = cell - stride + 1 if kind[cell - stride + 1] == LONE else above
        parent[cell] = cell
        parent[cell], islands = parent[below], islands + (below == cell)
        if (above != cell) & (parent[above] != parent[below]):
            while parent[above] != parent[below]:  # Rem's algorithm, which shortens both paths as it climbs them
                above, below = (above, below) if parent[above] > parent[below] else (below, above)
                higher = parent[above]
                parent[above], islands, above = parent[below], islands - (higher == above), higher
    return islands
