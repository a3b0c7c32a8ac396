"""All that a strategy is given: the position, and each cell's chance of a mine. No field leads to a layout."""

from math import nan

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits
from minebatch.player.counting.prover import Prover
from minebatch.player.knowledge import MINE, NO_TOTAL, SAFE, Around, Knowledge, neighbour

# How much of a count is read afterwards: the proofs, the groups' chances too, or all its tables. Less is quicker.
PROOFS, GROUPS, TABLES = range(3)


class PlayerView(Struct):
    known: Knowledge
    prover: Prover  # as `count_all` left it
    reads: int
    complete: bool  # false where counting passed its budget
    random: float  # uniform in [0, 1), and new for each guess
    chances: Floats
    around: Around
    reason: int  # left by the strategy for its latest guess: a place in `strategies.REASONS`

    def __init__(self, prover: Prover, reads: int = TABLES) -> None:
        self.known, self.prover, self.reads = prover.known, prover, reads
        self.chances = np.empty(prover.known.cells)
        self.around = Around(prover.known)


@inline
def find_chances(player: PlayerView) -> None:
    if player.complete:
        write_chances(player.prover, player.chances, 0)
    else:
        _estimate_chances(player.known, player.chances)


@kernel
def write_chances(prover: Prover, chances: Floats, first: int) -> None:
    """After a join, write each cell's chance from `chances[first]` on. An open cell gets NaN."""
    parts, groups, join = prover.parts, prover.parts.groups, prover.join
    write_proved(prover.known, chances, first, join.interior_chance)
    for member in short_range(0, join.member_count):
        part = join.members[member]
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                chances[first + groups.cells[place]] = groups.chance[group]


@kernel
def write_proved(known: Knowledge, chances: Floats, first: int, otherwise: float) -> None:
    for cell in range(known.cells):
        seen = known.seen[cell]
        chances[first + cell] = otherwise if seen == HIDDEN else 1.0 if seen == MINE else 0.0 if seen == SAFE else nan


@kernel
def _estimate_chances(known: Knowledge, chances: Floats) -> None:
    """Estimate chances past the budget: by a cell's worst clue taken alone, or else by the density of what is left."""
    write_proved(known, chances, 0, known.density if known.mines == NO_TOTAL else known.mines_left / known.undecided)
    for cell in range(known.cells):
        if known.seen[cell] == HIDDEN:
            worst = -1.0
            for direction in short_range(0, known.degree):
                clue = neighbour(known, cell, direction)
                if known.unknown[clue]:
                    worst = max(worst, known.left[clue] / count_bits(known.unknown[clue]))
            if worst >= 0:
                chances[cell] = worst
