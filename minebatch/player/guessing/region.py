"""Listing every layout of a small region for the search for perfect play, as a mask with a bit for each cell."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int8s, Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, scramble, shift_right, without_lowest
from minebatch.player.counting.what_if import INTERIOR, WhatIf
from minebatch.player.guessing.perfect import LEAST_SLOTS, MAX_CELLS, Search, prepare
from minebatch.player.knowledge import look_around

MAX_LAYOUTS = 20_000
_MAX_TRIES = 50 * MAX_LAYOUTS  # partial layouts, some of which lead nowhere


class Region(Struct):
    what_if: WhatIf
    count: int
    cells: Int32s
    bit_of: Int8s  # by cell; valid only where `cells` agrees
    fewest_after: Int64s  # by bit: the fewest mines in the components after the cell's own
    most_after: Int64s  # by bit: the most mines in all the later cells
    clue_masks: Int64s  # 8 for each cell: the cells of each clue around it, or 0
    clue_lefts: Int64s
    layouts: Int64s
    layout_count: int
    tries: int
    search: Search  # It reads `layouts`, and knows a cell by its bit.

    def __init__(self, what_if: WhatIf) -> None:
        self.what_if = what_if
        self.cells = np.zeros(MAX_CELLS, np.int32)
        self.bit_of = np.zeros(what_if.known.cells + 1, np.int8)
        self.fewest_after, self.most_after = np.zeros(MAX_CELLS, np.int64), np.zeros(MAX_CELLS, np.int64)
        self.clue_masks, self.clue_lefts = np.zeros(8 * MAX_CELLS, np.int64), np.zeros(8 * MAX_CELLS, np.int64)
        self.layouts, memory = np.empty(MAX_LAYOUTS, np.int64), np.zeros(2 * LEAST_SLOTS, np.int64)
        self.search = Search(what_if.prover.monitor, self.layouts, memory, MAX_CELLS * MAX_LAYOUTS)


@kernel
def list_layouts(region: Region, first_part: int, end_part: int, with_interior: bool, mines: int) -> bool:
    """List the layouts of some components that hold this many mines. False if that is too much work."""
    what_if, parts = region.what_if, region.what_if.prover.parts
    states, groups = parts.states, parts.groups
    fewest, most = 0, what_if.prover.join.interior if with_interior else 0
    cells = most
    for part in short_range(first_part, end_part):
        fewest, most = fewest + states.fewest[parts.end[part]], most + states.most[parts.end[part]]
        cells += parts.cells[part]
    if cells > MAX_CELLS:
        return False
    region.count = region.layout_count = region.tries = 0
    for part in short_range(first_part, end_part):
        fewest, most = fewest - states.fewest[parts.end[part]], most - states.most[parts.end[part]]
        end = region.count + parts.cells[part]
        for step in short_range(parts.first_group[part], parts.first_group[part + 1]):
            group = parts.route.order[step]
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                _add_cell(region, groups.cells[place], fewest, most + end - region.count - 1)
    if with_interior:
        for cell in short_range(0, what_if.known.cells):
            if what_if.known.seen[cell] == HIDDEN and what_if.part_of[cell] == INTERIOR:
                _add_cell(region, cell, 0, cells - region.count - 1)
    for place in short_range(0, 8 * cells):
        clue = what_if.known.neighbours[8 * region.cells[place >> 3] + (place & 7)]
        watching = what_if.known.unknown[clue] != 0
        region.clue_masks[place] = mask_around(region, clue) if watching else 0
        region.clue_lefts[place] = what_if.known.left[clue] if watching else 0
    return _extend(region, 0, 0, mines) == 1


@kernel
def prepare_search(region: Region) -> None:
    """Make the search ready for the layouts that `list_layouts` has listed."""
    search = region.search
    for bit in short_range(0, region.count):
        search.around[bit] = mask_around(region, region.cells[bit])
    for number in short_range(0, region.layout_count):
        search.hashes[number] = scramble(number + 1)
    search.count = region.layout_count
    search.salt += LEAST_SLOTS  # A move must not depend on what earlier searches have left in the memory.
    prepare(search)


@inline
def holds(region: Region, cell: int) -> bool:
    return region.bit_of[cell] < region.count and region.cells[region.bit_of[cell]] == cell


@kernel
def mask_around(region: Region, cell: int) -> int:
    """Give the cells of the region that touch this one."""
    known, mask = region.what_if.known, 0
    unknown = look_around(known, cell)[1]
    while unknown:
        neighbour, unknown = known.neighbours[8 * cell + lowest_bit(unknown)], without_lowest(unknown)
        if holds(region, neighbour):
            mask |= 1 << region.bit_of[neighbour]
    return mask


@inline
def _add_cell(region: Region, cell: int, fewest_after: int, most_after: int) -> None:
    bit = region.count
    region.cells[bit], region.bit_of[cell], region.count = cell, bit, bit + 1
    region.fewest_after[bit], region.most_after[bit] = fewest_after, most_after


@kernel
def _extend(region: Region, layout: int, bit: int, mines: int) -> int:
    """Place the remaining mines from this bit on, in every way. Gives 0 to give up, else 1."""
    region.tries += 1
    if region.tries > _MAX_TRIES or region.layout_count == MAX_LAYOUTS:
        return 0
    if bit == region.count:
        region.layouts[region.layout_count] = layout
        region.layout_count += 1
        return 1
    for here in range(2):
        longer = layout | here << bit
        fits = region.fewest_after[bit] <= mines - here <= region.most_after[bit]
        for place in range(8 * bit, 8 * bit + 8):
            need = region.clue_lefts[place] - count_bits(region.clue_masks[place] & longer)
            fits &= (need >= 0) & (need <= count_bits(shift_right(shift_right(region.clue_masks[place], bit), 1)))
        if fits and not _extend(region, longer, bit + 1, mines - here):
            return 0
    return 1
