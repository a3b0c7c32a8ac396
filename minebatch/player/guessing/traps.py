"""Traps: the 50/50s that a position may turn out to hold.

A trap is two cells side by side with one mine, or four in a square with two on a diagonal, where every cell that
could tell the two arrangements apart is itself a mine. A layout with a trap is won half as often, and a guess
into the trap costs nothing more there. So a cell gains from each trap that it may be part of, and from each
that its being safe would make less likely. The idea is David Hill's.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Int8s, Int32s, Struct, inline, kernel, short_range
from minebatch.player.counting.what_if import WhatIf, recount, suppose, take_back, weigh
from minebatch.player.guessing.prospects import FRESH, Survey, chance_of
from minebatch.player.knowledge import MINE, NO_CELL, OFF_BOARD, Knowledge

# The cells after a trap's top left one, each as a step in a direction from an earlier one. The trap's own come
# first, mine and safe by turns. Then come its witnesses, the cells whose clues could tell the two arrangements apart.
_SHAPES = [
    [(0, 4), (0, 3), (1, 4), (0, 0), (1, 2), (0, 5), (1, 7)],
    [(0, 6), (0, 1), (1, 6), (0, 0), (1, 5), (0, 2), (1, 7)],
    [(0, 4), (0, 7), (0, 6), (0, 0), (1, 2), (2, 7), (3, 5)],
]
_SQUARE = 2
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
    weights: float  # the sum of the counted traps' weights
    weighted_interior: float  # the sum of each weight times the interior's chance, if its trap is supposed
    places: Int32s  # [top left cell, shape, 8]: the cells of a would-be trap
    # By cell, what it gives to a would-be trap's rough chances:
    as_own: Floats
    as_strict_witness: Floats
    as_loose_witness: Floats
    # The traps that are not ignored:
    count: int
    cells: Int32s  # 8 places for each: its undecided cells
    own: Int8s  # the number of those that are the trap's own, and not witnesses
    sizes: Int8s  # the number of them all

    def __init__(self, what_if: WhatIf, survey: Survey) -> None:
        self.what_if, self.survey, cells = what_if, survey, what_if.known.cells
        self.inside, self.outside, self.exposure = np.zeros((3, cells))
        self.places, self.as_own = _places(what_if.known).ravel(), np.zeros(cells + 1)
        self.as_strict_witness, self.as_loose_witness = np.ones((2, cells + 1))
        self.cells = np.empty(8 * len(_SHAPES) * cells, np.int32)
        self.own, self.sizes = np.empty((2, len(_SHAPES) * cells), np.int8)


def _places(known: Knowledge) -> Int32s:
    places = np.tile(np.arange(known.cells, dtype=np.int32)[:, None, None], (len(_SHAPES), 8))
    neighbours = np.append(known.neighbours, np.full(8, known.cells))
    for shape, steps in enumerate(_SHAPES):
        for place, (origin, direction) in enumerate(steps, 1):
            places[:, shape, place] = neighbours[8 * places[:, shape, origin] + direction]
    # Round a torus of side 3, each would-be witness touches both ends of the trap, and so counts as off the board.
    for shape, side in enumerate((known.width, known.height)):
        if known.wraps and side == 3:
            places[:, shape, 2:] = places[:, _SQUARE, 4:] = known.cells
    return places


@kernel
def list_traps(traps: Traps) -> None:
    """List the likely traps. This comes after `survey_position`, and before anything is supposed."""
    known, survey, interior_chance, traps.count = traps.what_if.known, traps.survey, traps.survey.interior_chance, 0
    for cell in range(known.cells):
        traps.inside[cell] = traps.outside[cell] = traps.exposure[cell] = 0.0
    for cell in range(known.cells):
        chance = interior_chance if survey.chances[cell] == FRESH else survey.chances[cell]
        traps.as_own[cell] = chance * ((chance < 1) & (survey.fresh[cell] < 8))
        chance += (known.seen[cell] == MINE) | (known.seen[cell] == OFF_BOARD)
        traps.as_strict_witness[cell], traps.as_loose_witness[cell] = chance, _loosely(chance)
    for cell in range(known.cells):
        if traps.as_own[cell]:
            for shape in range(3):
                _match(traps, 8 * (3 * cell + shape), 4 if shape == _SQUARE else 2)


@inline
def _match(traps: Traps, first: int, own: int) -> None:
    """List a trap if it is likely enough. The chances are those of `threat`, but found without a branch."""
    places, least, size = traps.places, 1.0, 0
    for place in range(own):
        least = min(least, traps.as_own[places[first + place]])
    strict = loose = least * least if own == 4 else least
    for place in range(own, 8):
        strict *= traps.as_strict_witness[places[first + place]]
        loose *= traps.as_loose_witness[places[first + place]]
    if (strict >= _WORTH_COUNTING) | (loose >= _WORTH_WATCHING):
        for place in short_range(0, 8):
            cell = traps.cells[8 * traps.count + size] = places[first + place]
            size += traps.what_if.known.seen[cell] == HIDDEN
            if place < own:
                traps.exposure[cell] += loose
        traps.own[traps.count], traps.sizes[traps.count] = own, size
        traps.count += 1


@inline
def _loosely(chance: float) -> float:
    """Give the chance that a witness is a mine or out of reach."""
    return chance + _OUT_OF_REACH * (1 - chance) * (chance > 0)


@inline
def threat(traps: Traps, trap: int) -> tuple[float, float]:
    """Give an arrangement's rough chances: strict, with all witnesses mines; and loose, with some out of reach."""
    first, own, least = 8 * trap, traps.own[trap], 1.0
    for place in short_range(first, first + own):
        chance = chance_of(traps.survey, traps.cells[place])
        least = min(least, chance * (chance < 1))
    strict = loose = least * least if own == 4 else least  # A square has two mines.
    for place in short_range(first + own, first + traps.sizes[trap]):
        chance = chance_of(traps.survey, traps.cells[place])
        strict, loose = strict * chance, loose * _loosely(chance)
    return strict, loose


@kernel
def weigh_traps(traps: Traps, chances: Floats, stop_if_free: bool) -> int:
    """Fill in the gains. Or give a cell that is a mine only in a trap: that guess costs no more than the trap will."""
    join = traps.what_if.prover.join
    interior, interior_chance = join.interior, join.interior_chance
    traps.weights = traps.weighted_interior = 0.0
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
    weights, weighted_interior = traps.weights, traps.weighted_interior
    for cell in range(len(chances)):
        traps.outside[cell] += weighted_interior - weights * chances[cell]
    return NO_CELL


@inline
def _count_trap(traps: Traps, chances: Floats, first: int, own: int, size: int) -> float:
    """Add a trap's gains, and give the exact chance of one arrangement of the two."""
    what_if, join, groups = traps.what_if, traps.what_if.prover.join, traps.what_if.prover.parts.groups
    for place in short_range(0, size):
        suppose(what_if, traps.cells[first + place], place >= own or place & 1 == 1)
    loss = weigh(what_if, 0, 0.0) if recount(what_if) else 0.0
    if loss:
        # A cell gains the weight times the rise in its chance. `weigh_traps` adds that as if for the interior.
        weight, interior_chance = loss / (1 - loss), join.interior_chance
        traps.weights += weight
        traps.weighted_interior += weight * interior_chance
        for place in short_range(0, size):
            cell = traps.cells[first + place]
            traps.inside[cell] += weight * (1 - chances[cell]) * (place < own)
            traps.outside[cell] += weight * ((chances[cell] if place < own else 1.0) - interior_chance)
        for member in short_range(0, join.member_count):
            part = join.members[member]
            for group in short_range(join.parts.first_group[part], join.parts.first_group[part + 1]):
                for place in short_range(8 * group, 8 * group + groups.size[group]):
                    traps.outside[groups.cells[place]] += weight * (groups.chance[group] - interior_chance)
    take_back(what_if)
    return loss
