"""Traps: the 50/50s that a position may turn out to hold.

A trap is two cells side by side with one mine, or four in a square with two on a diagonal, where every cell that
could tell the two arrangements apart is itself a mine. A layout with a trap is won half as often, and a guess
into the trap costs nothing more there. So a cell gains from each trap that it may be part of, and from each
that its being safe would make less likely. The idea is David Hill's.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.buffer import Floats, Int8s, Int32s
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.counting.what_if import WhatIf, recount, suppose, take_back, weigh
from minebatch.player.guessing.prospects import FRESH, Survey, chance_of
from minebatch.player.knowledge import MINE, NO_CELL, OFF_BOARD
from minebatch.player.view import write_chances

# The cells after a trap's top left one, each as a step in a direction from an earlier one. The trap's own come
# first, mine and safe by turns. Then come its witnesses, the cells whose clues could tell the two arrangements apart.
_SHAPES = [
    [(0, 4), (0, 3), (1, 4), (0, 0), (1, 2), (0, 5), (1, 7)],
    [(0, 6), (0, 1), (1, 6), (0, 0), (1, 5), (0, 2), (1, 7)],
    [(0, 4), (0, 7), (0, 6), (0, 0), (1, 2), (2, 7), (3, 5)],
]
_ROW, _COLUMN, _SQUARE = range(3)
_FROM, _DIRECTION = np.moveaxis(np.array(_SHAPES), 2, 0).copy()
_OUT_OF_REACH = 0.3  # the rough chance that a safe witness cannot be opened without a guess
# A trap is ignored unless its strict chance passes the first of these, or its loose chance the second; see `threat`.
_WORTH_COUNTING, _WORTH_WATCHING = 0.002, 0.02
_WIDE_INTERIOR = 24  # In an interior of at least this many cells, the cells are as good as independent.


class Traps(Struct):
    what_if: WhatIf
    survey: Survey
    inside: Floats  # by cell: the gain in safety from the traps that it may be part of
    outside: Floats  # by cell: the gain in safety from the other traps
    exposure: Floats  # by cell: the loose chances of the traps that it may be part of, summed
    chances_if: Floats  # by cell: its chance of a mine, if one trap is supposed
    # The traps that are not ignored:
    count: int
    cells: Int32s  # 8 places for each: its undecided cells
    own: Int8s  # the number of those that are the trap's own, and not witnesses
    sizes: Int8s  # the number of them all

    def __init__(self, what_if: WhatIf, survey: Survey) -> None:
        self.what_if, self.survey, cells = what_if, survey, what_if.known.cells
        self.inside, self.outside, self.exposure, self.chances_if = np.zeros((4, cells))
        self.cells = np.empty(8 * len(_SHAPES) * cells, np.int32)
        self.own, self.sizes = np.empty((2, len(_SHAPES) * cells), np.int8)


@kernel
def list_traps(traps: Traps) -> None:
    """List the likely traps. This comes after `survey_position`, and before anything is supposed."""
    known = traps.what_if.known
    traps.count = 0
    for cell in range(known.cells):
        traps.inside[cell] = traps.outside[cell] = traps.exposure[cell] = 0.0
    for cell in range(known.cells):
        if known.seen[cell] == HIDDEN and traps.survey.fresh[cell] < 8:
            for shape in short_range(0, len(_FROM)):
                _match(traps, shape, cell)


@inline
def _match(traps: Traps, shape: int, corner: int) -> None:
    known, first, own = traps.what_if.known, 8 * traps.count, 4 if shape == _SQUARE else 2
    # Round a torus of side 3, each would-be witness touches both ends of the trap.
    blind = known.wraps and ((shape != _COLUMN and known.width == 3) or (shape != _ROW and known.height == 3))
    traps.cells[first], size, places = corner, 1, own if blind else 8
    strict = loose = chance_of(traps.survey, corner)
    for place in short_range(1, places):
        cell = known.neighbours[8 * traps.cells[first + _FROM[shape, place - 1]] + _DIRECTION[shape, place - 1]]
        if known.seen[cell] == HIDDEN:
            traps.cells[first + size], size = cell, size + 1
            strict, loose = _narrow(strict, loose, chance_of(traps.survey, cell), place, own)
            is_remote = place < own and traps.survey.fresh[cell] == 8
            if is_remote or (strict < _WORTH_COUNTING and loose < _WORTH_WATCHING):
                return
        elif place < own or (known.seen[cell] != MINE and known.seen[cell] != OFF_BOARD):
            return
    traps.own[traps.count], traps.sizes[traps.count] = own, size
    traps.count += 1
    for place in short_range(first, first + own):
        traps.exposure[traps.cells[place]] += loose


@inline
def _narrow(strict: float, loose: float, chance: float, place: int, own: int) -> tuple[float, float]:
    """Take one more cell into a trap's two rough chances."""
    if place >= own:
        return strict * chance, loose * (chance + _OUT_OF_REACH * (1 - chance) * (chance > 0))
    least = min(strict, chance) if chance < 1 else 0.0
    least *= least if place == 3 else 1.0  # a square has two mines
    return least, least


@inline
def threat(traps: Traps, trap: int) -> tuple[float, float]:
    """Give an arrangement's rough chances: strict, with all witnesses mines; and loose, with some out of reach."""
    strict = loose = 1.0
    for place in short_range(0, traps.sizes[trap]):
        chance = chance_of(traps.survey, traps.cells[8 * trap + place])
        strict, loose = _narrow(strict, loose, chance, place, traps.own[trap])
    return strict, loose


@kernel
def weigh_traps(traps: Traps, chances: Floats, stop_if_free: bool) -> int:
    """Fill in the gains. Or give a cell that is a mine only in a trap: that guess costs no more than the trap will."""
    join = traps.what_if.prover.join
    interior, interior_chance = join.interior, join.interior_chance
    for trap in range(traps.count):
        first, own, size = 8 * trap, traps.own[trap], traps.sizes[trap]
        rough, fresh, safest = threat(traps, trap)[0], 0, traps.cells[first]
        for place in short_range(0, size):
            cell = traps.cells[first + place]
            fresh += traps.survey.chances[cell] == FRESH
            safest = cell if place < own and chances[cell] < chances[safest] - 1e-9 else safest
        if rough < _WORTH_COUNTING:
            continue
        if fresh == size and interior >= _WIDE_INTERIOR:
            gain = rough * (1 - interior_chance) ** (own // 2 + 1)
            for place in short_range(0, size):
                traps.inside[traps.cells[first + place]] += gain * (place < own)
                traps.outside[traps.cells[first + place]] += gain * (place >= own)
        elif _count_trap(traps, chances, first, own, size) > chances[safest] * (1 - 1e-9) and stop_if_free:
            return safest
    return NO_CELL


@inline
def _count_trap(traps: Traps, chances: Floats, first: int, own: int, size: int) -> float:
    """Add a trap's gains, and give the exact chance of one arrangement of the two."""
    what_if = traps.what_if
    for place in short_range(0, size):
        suppose(what_if, traps.cells[first + place], place >= own or place & 1 == 1)
    loss = weigh(what_if, 0) if recount(what_if) else 0.0
    if loss:
        write_chances(what_if.prover, traps.chances_if, 0)
        weight = loss / (1 - loss)
        for place in short_range(first, first + own):
            cell = traps.cells[place]
            traps.inside[cell] += weight * (1 - chances[cell])
            traps.chances_if[cell] = chances[cell]
        for cell in range(len(chances)):
            traps.outside[cell] += weight * (traps.chances_if[cell] - chances[cell])
    take_back(what_if)
    return loss
