"""The clues that share an undecided cell with a given one, on any graph."""

import numpy as np

from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.kernel.buffer import Int32s, UInt32s
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.player.knowledge import Knowledge, clues_around, neighbour, way_back


class Partners(Struct):
    known: Knowledge
    clues: Int32s
    here: UInt32s  # by partner: the directions of the shared cells, from the given clue
    there: UInt32s  # and from the partner
    place_of: Int32s  # by cell: its place among `clues`, if it is there

    def __init__(self, known: Knowledge) -> None:
        self.known, self.place_of = known, np.zeros(known.cells, np.int32)
        self.clues = np.zeros(known.degree**2, np.int32)
        self.here, self.there = np.zeros((2, known.degree**2), np.uint32)


@kernel
def list_partners(partners: Partners, clue: int) -> int:
    """List a clue's partners, and give their number."""
    known, count, unknown = partners.known, 0, partners.known.unknown[clue]
    while unknown:
        direction, unknown = lowest_bit(unknown), without_lowest(unknown)
        cell = neighbour(known, clue, direction)
        watchers = clues_around(known, cell) & ~(1 << way_back(known, clue, direction))
        while watchers:
            onward, watchers = lowest_bit(watchers), without_lowest(watchers)
            other = neighbour(known, cell, onward)
            place = partners.place_of[other]
            if place >= count or partners.clues[place] != other:
                place, count = count, count + 1
                partners.clues[place], partners.place_of[other] = other, place
                partners.here[place] = partners.there[place] = 0
            partners.here[place] |= 1 << direction
            partners.there[place] |= 1 << way_back(known, cell, onward)
    return count
