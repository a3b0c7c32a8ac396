"""The kernels of a hint: which cells a rung decides, and which clues could be the last step to each."""

import numpy as np

from minebatch.kernel.basics import Int8s, Int32s, Int64s, Struct, UInt32s, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.player.deducing import Clues, accept, find_next
from minebatch.player.knowledge import Knowledge, is_beside, neighbour


class Given(Struct):
    """A position as it was given, before anything was deduced. The extra cell is a clue with no cells around it."""

    known: Knowledge
    unknown: UInt32s
    safe: Int8s  # by clue: the safe cells among its hidden neighbours
    is_proved: Int8s  # by cell: whether it is a mine that has a proof so far
    proofs: Int32s  # as in a `Deduction`
    pairs: Int64s  # two clues for each

    def __init__(self, known: Knowledge) -> None:
        self.known, self.unknown = known, np.zeros(known.cells + 1, np.uint32)
        self.safe, self.is_proved = np.zeros((2, known.cells + 1), np.int8)
        self.proofs, self.pairs = np.zeros(known.cells, np.int32), np.zeros(4 * known.degree**3, np.int64)


@kernel
def keep_position(given: Given) -> None:
    for cell in range(given.known.cells):
        unknown = given.unknown[cell] = given.known.unknown[cell]
        given.safe[cell] = count_bits(unknown) - given.known.left[cell]


@kernel
def deduce_in_order(given: Given, clues: Clues, rules: int, most_safe: int) -> int:
    """List what so many rules decide, until that is at least `most_safe` safe cells. Give the list's length."""
    deduction, count = clues.deduction, 0
    while most_safe > 0 and find_next(clues, rules):
        for place in short_range(0, deduction.count):
            proof = given.proofs[count] = deduction.proofs[place]
            count, most_safe = count + 1, most_safe - (~proof & 1)
        accept(clues)
    return count


@kernel
def list_pairs(given: Given, cell: int, is_mine: bool, takes_two: bool) -> int:
    """List each clue beside the cell, with each other clue that decides it with that one. Some come more than once.

    Every local rule has one form. Let A and B be the hidden cells that P and Q have to themselves. If P touches as many
    more safe cells than Q as A has cells that are not proved mines, then all of those are safe, and all of B is mines.
    """
    known, count = given.known, 0
    for direction in short_range(0, known.degree):
        clue = neighbour(known, cell, direction)
        unknown = given.unknown[clue]
        if unknown:
            count = _try_pair(given, count, is_mine, clue, known.cells)
        while unknown and takes_two:
            shared, unknown = neighbour(known, clue, lowest_bit(unknown)), without_lowest(unknown)
            for onward in short_range(0, known.degree):
                other = neighbour(known, shared, onward)
                if given.unknown[other] and not is_beside(known, other, cell):
                    count = _try_pair(given, count, is_mine, clue, other)
    return count


@kernel
def _try_pair(given: Given, count: int, is_mine: bool, clue: int, other: int) -> int:
    p, q = (other, clue) if is_mine else (clue, other)
    more, unknown = given.safe[p] - given.safe[q], given.unknown[p]
    while unknown:
        cell, unknown = neighbour(given.known, p, lowest_bit(unknown)), without_lowest(unknown)
        more -= not (given.is_proved[cell] or is_beside(given.known, q, cell))
    given.pairs[2 * count], given.pairs[2 * count + 1] = clue, other
    return count + (more == 0)
