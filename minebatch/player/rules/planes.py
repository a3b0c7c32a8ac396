"""The planes of bits on which a rule's sweep is written.

A clue is the number of mines around it, so a sweep needs no arithmetic: it asks whether a region holds any undecided
mine, or any undecided safe cell. The game fills these planes from the layout. That shortcut is honest only because the
tests hold each sweep equal, cell for cell, to the rule's form on clues, which never sees a layout.
"""

from collections.abc import Iterable

from minebatch.kernel.formula import Plane, input_plane, union

# `INSIDE` holds the cells that may serve as clues: those on the board whose neighbours are all in the plane.
INSIDE, ALL_MINES, UNDECIDED = map(input_plane, range(3))
CLUES = INSIDE & ~(UNDECIDED | ALL_MINES)
UNDECIDED_MINES, UNDECIDED_SAFE = UNDECIDED & ALL_MINES, UNDECIDED & ~ALL_MINES

SPAN = (-1, 0, 1)


def near(cells: Plane) -> Plane:
    """Give the cells that are or touch one of these."""
    return any_in(cells, SPAN, SPAN)


def any_in(cells: Plane, rows: Iterable[int], cols: Iterable[int]) -> Plane:
    """Mark where one of `cells` lies in this block of offsets."""
    in_rows = union(cells.at(drow, 0) for drow in rows)
    return union(in_rows.at(0, dcol) for dcol in cols)


def moved_to(marks: list[tuple[Plane, tuple[int, int]]]) -> Plane:
    """Give the cells that lie at each offset from a bit of its plane. All that go equally far across share a shift."""
    columns = dict.fromkeys(col for _, (_, col) in marks)
    return union(union(plane.at(-row, 0) for plane, (row, own) in marks if own == col).at(0, -col) for col in columns)
