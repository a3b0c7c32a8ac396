"""The shape of a guess: whether anything outside its part of the frontier could ever tell more about that part.

There are two ways. A cell beside the part may be opened, and its clue tells something unless the part gives it the same
number in every layout. And where the part's number of mines is not settled, the total ties it to all the rest.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, shift_right
from minebatch.player.counting.prover import count_all
from minebatch.player.knowledge import NO_TOTAL, Knowledge, clues_around, neighbour
from minebatch.player.view import PlayerView

SHAPES = ("pair", "box", "sealed", "open")
PAIR, BOX, SEALED, OPEN = range(len(SHAPES))
UNKNOWN_SHAPE = -1
_MOST_CELLS, _MOST_TRIES = 63, 200_000  # for listing a part's layouts
_ANY_COUNT, _UNSETTLED = -1, -2


class Shapes(Struct):
    player: PlayerView
    count: int
    cells: Int32s  # those of the part
    place_of: Int32s  # by cell: its place among them, if it is there
    beside: int  # the undecided cells outside that touch the part and may be safe, some more than once
    beside_masks: Int64s  # the cells of the part that each touches
    beside_counts: Int64s  # the mines that each touches in the part's first layout
    layouts: int
    tries: int

    def __init__(self, player: PlayerView) -> None:
        self.player = player
        self.cells, self.place_of = np.zeros((2, player.known.cells + 1), np.int32)
        self.beside_masks, self.beside_counts = np.zeros((2, player.known.degree * _MOST_CELLS), np.int64)


@kernel
def shape_of(shapes: Shapes, cell: int) -> int:
    """Give the shape of a guess at this cell. The player's chances must be as `find_chances` left them."""
    player, known = shapes.player, shapes.player.known
    if not player.complete:
        return UNKNOWN_SHAPE
    if not _gather_part(shapes, cell) or _has_a_witness(shapes):
        return OPEN
    mines = _ANY_COUNT if known.mines == NO_TOTAL else _settled_mines(shapes)
    if mines == _UNSETTLED:
        return OPEN
    if not shapes.beside and shapes.count != 2 and shapes.count != 4:
        return SEALED
    shapes.layouts = shapes.tries = 0
    all_alike = shapes.count <= _MOST_CELLS and _all_alike(shapes, 0, 0, mines) == 1
    if shapes.count > _MOST_CELLS or shapes.tries > _MOST_TRIES:
        return UNKNOWN_SHAPE
    if not all_alike:
        return OPEN
    if shapes.layouts != 2:
        return SEALED
    return PAIR if shapes.count == 2 else BOX if shapes.count == 4 and _is_square(shapes) else SEALED


@inline
def _holds(shapes: Shapes, cell: int) -> bool:
    return shapes.place_of[cell] < shapes.count and shapes.cells[shapes.place_of[cell]] == cell


@kernel
def _take_in(shapes: Shapes, cell: int) -> None:
    if shapes.player.known.seen[cell] == HIDDEN and not _holds(shapes, cell):
        shapes.cells[shapes.count], shapes.place_of[cell] = cell, shapes.count
        shapes.count += 1


@inline
def _gather_part(shapes: Shapes, cell: int) -> bool:
    """List a cell's part, and give whether it has one. With no frontier, the part is all the undecided cells."""
    known, shapes.count, done = shapes.player.known, 0, 0
    if not clues_around(known, cell):
        for word in short_range(0, len(known.active)):
            if known.active[word]:
                return False
        for other in short_range(0, known.cells):
            _take_in(shapes, other)
    _take_in(shapes, cell)
    while done < shapes.count:
        for direction in short_range(0, known.degree):
            clue = neighbour(known, shapes.cells[done], direction)
            for onward in short_range(0, known.degree):
                if known.unknown[clue] >> onward & 1:
                    _take_in(shapes, neighbour(known, clue, onward))
        done += 1
    return True


@inline
def _has_a_witness(shapes: Shapes) -> bool:
    """List the cells beside the part, or give True at one that touches just one uncertain cell, and so would tell."""
    known, chances, shapes.beside = shapes.player.known, shapes.player.chances, 0
    for place in short_range(0, known.degree * shapes.count):
        near = neighbour(known, shapes.cells[place // known.degree], place % known.degree)
        if known.seen[near] == HIDDEN and not _holds(shapes, near) and chances[near] < 1:
            uncertain = 0
            for direction in short_range(0, known.degree):
                touched = neighbour(known, near, direction)
                uncertain += _holds(shapes, touched) and 0 < chances[touched] < 1
            if uncertain == 1:
                return True
            shapes.beside_masks[min(shapes.beside, len(shapes.beside_masks) - 1)] = _mask_around(shapes, near)
            shapes.beside += 1
    return False


@kernel
def _mask_around(shapes: Shapes, cell: int) -> int:
    known, mask = shapes.player.known, 0
    for direction in short_range(0, known.degree):
        near = neighbour(known, cell, direction)
        mask |= int(_holds(shapes, near)) << (shapes.place_of[near] & 63)
    return mask


@inline
def _settled_mines(shapes: Shapes) -> int:
    """Give the part's number of mines, if it is the same in every layout that has the total."""
    prover, known = shapes.player.prover, shapes.player.known
    if shapes.count == known.undecided:
        return known.mines_left
    count_all(prover)  # A strategy may have counted other positions since.
    parts, states, settled = prover.parts, prover.parts.states, _UNSETTLED
    for part in short_range(0, parts.count):
        if _holds(shapes, parts.groups.cells[8 * parts.first_group[part]]):
            end = parts.end[part]
            for mines in short_range(states.fewest[end], states.most[end] + 1):
                if states.forward[states.base[end] + mines].real and states.backward[states.base[end] + mines].real:
                    if settled != _UNSETTLED:
                        return _UNSETTLED
                    settled = mines
    return settled


@kernel
def _all_alike(shapes: Shapes, layout: int, place: int, mines: int) -> int:
    """Fill the part from this place on in every way. Gives 1 if no cell beside it can tell two ways apart, else 0."""
    shapes.tries += 1
    if shapes.tries > _MOST_TRIES:
        return 0
    if place == shapes.count:
        return _note_layout(shapes, layout) if mines in (_ANY_COUNT, count_bits(layout)) else 1
    for mine in short_range(0, 2):
        longer = layout | mine << place
        if _fits(shapes, shapes.player.known, longer, place) and not _all_alike(shapes, longer, place + 1, mines):
            return 0
    return 1


@inline
def _fits(shapes: Shapes, known: Knowledge, layout: int, place: int) -> bool:
    for direction in short_range(0, known.degree):
        clue = neighbour(known, shapes.cells[place], direction)
        if known.unknown[clue]:
            around = _mask_around(shapes, clue)
            if not 0 <= known.left[clue] - count_bits(around & layout) <= count_bits(shift_right(around, place + 1)):
                return False
    return True


@inline
def _note_layout(shapes: Shapes, layout: int) -> int:
    for near in short_range(0, shapes.beside):
        mines = count_bits(layout & shapes.beside_masks[near])
        if shapes.layouts and mines != shapes.beside_counts[near]:
            return 0
        shapes.beside_counts[near] = mines
    shapes.layouts += 1
    return 1


@inline
def _is_square(shapes: Shapes) -> bool:
    """Give whether the part's four cells all touch each other, which makes a square."""
    touching = 0
    for place in short_range(0, 4):
        touching += count_bits(_mask_around(shapes, shapes.cells[place]))
    return touching == 4 * 3
