"""The endgame of `best`: the search for perfect play, run on the layouts of a region."""

import numpy as np

from minebatch.kernel.bits import scramble
from minebatch.kernel.jit import kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.guessing.perfect import (
    LEAST_SLOTS,
    UNKNOWN as UNKNOWN,
    Search,
    most_wins,
    most_wins_after,
    prepare,
)
from minebatch.player.guessing.region import MAX_CELLS, MAX_LAYOUTS, Region, mask_around


class Endgame(Struct):
    """A region, and the search that reads its list of layouts."""

    region: Region
    perfect: Search
    best_bit: int  # the move that `search` found, as a bit of the region
    work_left: int  # after the last search

    def __init__(self, region: Region) -> None:
        memory, monitor = np.zeros(2 * LEAST_SLOTS, np.int64), region.what_if.prover.monitor
        self.region, self.perfect = region, Search(monitor, region.layouts, memory, MAX_CELLS * MAX_LAYOUTS)


@kernel
def take_region(endgame: Endgame) -> None:
    """Make the search ready, after `list_layouts`. Its cells are the region's bits."""
    region, perfect = endgame.region, endgame.perfect
    for bit in short_range(0, region.count):
        perfect.around[bit] = mask_around(region, region.cells[bit])
    for number in short_range(0, region.layout_count):
        perfect.hashes[number] = scramble(number + 1)
    perfect.count = region.layout_count
    perfect.salt += LEAST_SLOTS  # A move must not depend on what earlier searches have left in the memory.
    prepare(perfect)


@kernel
def search(endgame: Endgame, work: int) -> int:
    """Give the layouts that perfect play wins, with its move in `best_bit`; or UNKNOWN if the work runs out."""
    wins = most_wins(endgame.perfect, 0, work)
    endgame.best_bit, endgame.work_left = endgame.perfect.best_bit, endgame.perfect.work_left
    return wins


@kernel
def wins_after(endgame: Endgame, cell: int, work: int) -> int:
    """Give what `search` gives, but for play that opens this cell first."""
    wins = most_wins_after(endgame.perfect, endgame.region.bit_of[cell], work)
    endgame.work_left = endgame.perfect.work_left
    return wins
