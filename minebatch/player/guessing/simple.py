"""The strategies `random` and `safest`. A strategy gives the index of the cell to open."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import kernel, short_range
from minebatch.kernel.bits import count_bits
from minebatch.player.knowledge import NO_CELL, Around, look_around
from minebatch.player.strategies import RANDOM, SAFEST
from minebatch.player.view import PlayerView, find_chances

TIE = 1e-12  # chances that are equal in truth can differ by rounding
_OUT = 64  # a rank above that of any marked cell


@kernel
def guess_random(player: PlayerView) -> int:
    player.reason = RANDOM
    cell, to_skip = NO_CELL, int(player.random * player.known.undecided)
    while to_skip >= 0:
        cell += 1
        to_skip -= player.known.seen[cell] == HIDDEN
    return cell


@kernel
def guess_safest(player: PlayerView) -> int:
    """Choose as `safest_cell` does. Going by groups, it has no need to write out a chance for each cell."""
    player.reason = SAFEST
    if not player.complete:
        find_chances(player)
        return safest_cell(player)
    join, groups, marks = player.prover.join, player.prover.parts.groups, player.around.marks
    lowest = join.interior_chance if join.interior else 1.0
    for group in short_range(0, groups.count):
        lowest = min(lowest, groups.chance[group])
    if join.interior and join.interior_chance <= lowest + TIE:
        _mark_undecided(player.around)
        for group in short_range(0, groups.count):
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                marks[groups.cells[place]] = groups.chance[group] <= lowest + TIE
        return _most_telling(player.around)
    best = _OUT << 32  # Few cells of the frontier tie, so each is ranked alone, as `_most_telling` would rank it.
    for group in short_range(0, groups.count):
        if groups.chance[group] <= lowest + TIE:
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                room = count_bits(look_around(player.known, groups.cells[place])[1])
                best = min(best, (room - 1 & 63) << 32 | groups.cells[place])
    return best & 0xFFFFFFFF


@kernel
def safest_cell(player: PlayerView) -> int:
    """After `find_chances`, give the most telling of the cells with the lowest chance."""
    marks, chances, lowest = player.around.marks, player.chances, 1.0
    _mark_undecided(player.around)
    for cell in short_range(0, len(chances)):
        lowest = min(lowest, chances[cell] if marks[cell] else 1.0)
    for cell in short_range(0, len(chances)):
        marks[cell] &= chances[cell] <= lowest + TIE
    return _most_telling(player.around)


@kernel
def _mark_undecided(around: Around) -> None:
    for cell in range(around.known.cells):
        around.marks[cell] = around.known.seen[cell] == HIDDEN
    around.sum_marks()


@kernel
def _most_telling(around: Around) -> int:
    """Give the marked cell with the fewest undecided neighbours, but not none. Reading order breaks a tie.

    A clue with few neighbours is the likeliest to decide some of them; one with none says nothing.
    """
    marks, ranks, best = around.marks, around.sums, np.int8(_OUT)  # in bytes, which LLVM takes many at a time
    for cell in range(len(ranks)):
        ranks[cell] = (ranks[cell] - 1 & 63) + _OUT * (1 - marks[cell])
        best = min(best, np.int8(ranks[cell]))
    for cell in range(len(ranks)):
        marks[cell] &= ranks[cell] == best
    return around.next_marked(0)
