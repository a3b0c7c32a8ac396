"""Listing every layout of a deal, ready for the search for perfect play."""

import math

import numpy as np

from minebatch.board.deal import Deal
from minebatch.board.geometry import Cell, Geometry
from minebatch.kernel.bits import lowest_bit, scramble, without_lowest
from minebatch.kernel.buffer import Int64s
from minebatch.kernel.jit import kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.monitor import Monitor, halted
from minebatch.player.guessing.perfect import MIRRORS, Search, prepare


def cells_by_bit(geometry: Geometry) -> list[Cell]:
    """Order the cells with corners first, then edges. The search tries the lowest bit first, and those often win."""
    cells = [divmod(cell, geometry.width) for cell in range(geometry.cells)]
    return sorted(cells, key=lambda cell: len(geometry.around(cell)))


def open_layouts(deal: Deal) -> Int64s:
    """Give every layout in which the first click is safe, as a mask of its mines."""
    cells = cells_by_bit(deal.geometry)
    bits = [_mask(cells, [cell]) for cell in cells if cell not in {deal.start, *deal.spared}]
    layouts = np.zeros(1, np.int64)
    # The layouts are kept in order of their highest mine, so those that lie wholly below a bit come first.
    for mines in range(deal.mines):
        places = range(mines, len(bits) - deal.mines + mines + 1)
        layouts = np.concatenate([layouts[:0], *(layouts[: math.comb(place, mines)] | bits[place] for place in places)])
    return layouts


def search_of(deal: Deal, monitor: Monitor, memory: Int64s) -> Search:
    """Set up the search. A layout's hash depends only on its mines, so all the deals of a board can share a memory."""
    geometry, cells, layouts = deal.geometry, cells_by_bit(deal.geometry), open_layouts(deal)
    # Each move leaves the mines one cell fewer to lie in.
    nested = sum(min(len(layouts), math.comb(hidden, deal.mines)) for hidden in range(geometry.cells))
    search = Search(monitor, layouts, memory, nested)
    search.count, search.mirrors = len(layouts), np.empty(MIRRORS * len(layouts), np.int64)
    search.around[: len(cells)] = [_mask(cells, geometry.around(cell)) for cell in cells]
    prepare(search)
    _hash_layouts(search, _mirror_masks(geometry, cells))
    return search


def _mask(cells: list[Cell], chosen: list[Cell]) -> np.int64:
    return np.uint64(sum(1 << cells.index(cell) for cell in chosen)).astype(np.int64)


def _mirror_masks(geometry: Geometry, cells: list[Cell]) -> Int64s:
    """Give, as `[mirror, bit]`, the mask of the cell that each turn or reflection of the board moves a cell to."""
    masks = np.array([[_mask(cells, [(row, col)]) for col in range(geometry.width)] for row in range(geometry.height)])
    grids = [masks, masks[::-1], masks[:, ::-1], masks[::-1, ::-1]]
    grids += [grid.T if geometry.width == geometry.height else grid for grid in grids]
    return np.array([[grid[cell] for cell in cells] for grid in grids[1:]])


@kernel
def _hash_layouts(search: Search, mirror_masks: Int64s) -> None:
    for number in short_range(0, search.count):
        if halted(search.monitor):
            return
        search.hashes[number] = scramble(search.layouts[number])
        for mirror in short_range(0, MIRRORS):
            image, mines = 0, search.layouts[number]
            while mines:
                image, mines = image | mirror_masks[mirror, lowest_bit(mines)], without_lowest(mines)
            search.mirrors[MIRRORS * number + mirror] = scramble(image)
