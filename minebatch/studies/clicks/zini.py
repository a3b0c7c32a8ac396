"""ZiNi, a greedy count of the clicks that clear a board, with ties broken as ms-toollib breaks them.

A clue's premium is the clicks that chording it would save: the closed units that it opens, less the flags that it
still needs, less 1 for the chord, and less 1 more while the clue itself is closed.
"""

import numpy as np
from numpy.typing import NDArray

from minebatch.kernel.basics import Int8s, Int32s, Struct, inline, kernel, short_range
from minebatch.studies.clicks.units import LONE, MINE, RIM, ZERO, Units, nearby, sum_marks

_BARRED = 32  # taken off the premium of a cell that may not be played; more than any cell can regain
_BLOCK, _LAST_BLOCK = 256, 2**16 - 1


class Greedy(Struct):
    """Cells come in blocks, each with its best key, so that a chord has only the nearby blocks searched again."""

    units: Units
    keys: NDArray[np.int16]  # by cell: `_BLOCK` times its premium, plus the number of later cells in its block
    best: Int32s  # by block: its highest key, with the number of later blocks put between its two bytes
    closed: Int8s  # by cell: its kind, or 0 once it is open or flagged
    due: Int32s  # the cells that a chord opens or flags

    def __init__(self, units: Units) -> None:
        self.units, self.best = units, np.zeros(-(-len(units.kind) // _BLOCK), np.int32)
        self.keys = np.full(len(self.best) * _BLOCK, -1, np.int16)
        self.closed, self.due = np.zeros_like(units.kind), np.zeros(9, np.int32)


@kernel
def zini(game: Greedy, is_human: bool) -> int:
    """Count the greedy clicks. A human opens all the openings first, and then chords only clues that are open."""
    units, kind, closed, stride = game.units, game.units.kind, game.closed, game.units.stride
    closed_cost, cells = _BARRED if is_human else 1, len(kind)
    for cell in range(cells):
        units.marks[cell] = (kind[cell] == LONE) - (kind[cell] == MINE)
        closed[cell] = kind[cell] * ((kind[cell] == LONE) | (kind[cell] == MINE) | (not is_human))
    sum_marks(units)
    for cell in range(cells):
        openings = (units.opening[cell] != 0) + (units.other_opening[cell] != 0)
        premium = units.sums[cell] - 1 + (closed[cell] != 0) * (openings - closed_cost)
        game.keys[cell] = (premium - (kind[cell] < RIM) * 2 * _BARRED) * _BLOCK + (~cell & _BLOCK - 1)
    # Opening every unit takes 3BV clicks, and each chord saves its premium. `listed` holds the lone clues.
    clicks, unit, first, last = units.bbbv, 0, 0, cells
    while True:
        clue = _best_clue(game, first, last)
        # To open a unit raises no premium, but it does let a human chord that one clue.
        while is_human and not clue and unit < units.bbbv - units.openings:
            cell, unit = units.listed[unit], unit + 1
            if closed[cell]:
                _open(game, cell, closed_cost, stride)
                clue = cell if game.keys[cell] >= 0 else 0
        if not clue:
            return clicks
        clicks, count, first, last = clicks - (game.keys[clue] >> 8), 0, clue - 2 * stride - 2, clue + 2 * stride + 2
        for direction in range(9):
            game.due[count] = near = nearby(clue, direction, stride)
            count += closed[near] != 0
        for number in short_range(0, count):
            cell = game.due[number]
            if closed[cell] != ZERO:
                _open(game, cell, closed_cost, stride)
                continue
            begin, end = units.ends[units.opening[cell] - 1], units.ends[units.opening[cell]]
            first, last = first - (end - begin) * stride, last + (end - begin) * stride  # as far as it could stretch
            for member in short_range(begin, end):
                near = units.members[member]
                game.keys[near] -= (closed[near] == 0) * _BLOCK  # a closed cell loses a unit, but is open instead
                closed[near] = 0


@inline
def _open(game: Greedy, cell: int, closed_cost: int, stride: int) -> None:
    """Open a clue or flag a mine, unless that was done already."""
    kind, game.closed[cell] = game.closed[cell], 0
    game.keys[cell] += (kind != 0) * closed_cost * _BLOCK
    for direction in range(9):
        game.keys[nearby(cell, direction, stride)] += ((kind == MINE) - (kind == LONE)) * _BLOCK


@inline
def _best_clue(game: Greedy, first: int, last: int) -> int:
    """Give the first clue with the highest premium, or 0 if all are negative. Only `first` to `last` have changed."""
    for block in short_range(max(first, 0) >> 8, min((last >> 8) + 1, len(game.best))):
        best = np.int16(-1)
        for place in range(_BLOCK):
            best = max(best, np.int16(game.keys[block * _BLOCK + place]))
        game.best[block] = best >> 8 << 24 | (_LAST_BLOCK - block) << 8 | best & 255
    top = -1
    for block in short_range(0, len(game.best)):
        top = max(top, game.best[block])
    # A key's low bytes count the later cells, so ties go to the first cell, and inverting those bytes gives that cell.
    return ~top & 2**24 - 1 if top >= 0 else 0
