"""The strategies `random` and `safest`. A strategy gives the index of the cell to open."""

from minebatch.board.position import HIDDEN
from minebatch.kernel.bits import count_bits
from minebatch.kernel.jit import kernel
from minebatch.logic.knowledge import NO_CELL, look_around
from minebatch.strategy.sight import Sight, find_chances

TIE = 1e-12  # chances that are equal in truth can differ by rounding


@kernel
def guess_random(sight: Sight) -> int:
    cell, to_skip = NO_CELL, int(sight.random * sight.known.undecided)
    while to_skip >= 0:
        cell += 1
        to_skip -= sight.known.seen[cell] == HIDDEN
    return cell


@kernel
def guess_safest(sight: Sight) -> int:
    find_chances(sight)
    return safest_cell(sight)


@kernel
def safest_cell(sight: Sight) -> int:
    """The lowest chance. Among equals, the fewest undecided neighbours but not none, then reading order.

    A clue with few neighbours is the likeliest to decide some of them; one with none says nothing.
    """
    known, lowest = sight.known, 1.0
    for cell in range(known.cells):
        if known.seen[cell] == HIDDEN:
            lowest = min(lowest, sight.chances[cell])
    chosen, fewest = NO_CELL, 10
    for cell in range(known.cells):
        if known.seen[cell] == HIDDEN and sight.chances[cell] <= lowest + TIE:
            neighbours = count_bits(look_around(known, cell)[1]) or 9
            if neighbours < fewest:
                chosen, fewest = cell, neighbours
    return chosen
