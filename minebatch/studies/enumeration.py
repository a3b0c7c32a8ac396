"""Every layout that could be won.

A first click that shows more than zero proves no cell safe, unless the total shows that all the mines touch it. So a
won layout has no mine beside the start, or no mine anywhere else, or no safe cell but the start.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.layout import NO_INDEX
from minebatch.game.walkers import free_cells
from minebatch.kernel.basics import Floats

_TASK_CELLS = 2**20


class Family(NamedTuple):
    """Every way to put `mines` in the `cells` cells of a region."""

    region: str  # "away" from the start, "beside" it, or "both"
    cells: int
    mines: int


def with_a_zero(deal: Deal, most: int) -> list[Family]:
    """Give the layouts that have a zero under the first click, or none if there are more than `most`."""
    free = free_cells(deal)
    if (log_choose(free, min(deal.mines, free)) if deal.is_fixed else free * math.log(2)) > math.log(most):
        return []
    if sum(math.comb(family.cells, family.mines) for family in without_a_zero(deal)) > max(most, 256):
        return []  # A start with many neighbours has too many of the others.
    return [Family("away", free, mines) for mines in ([deal.mines] if deal.is_fixed else range(free + 1))]


def without_a_zero(deal: Deal) -> list[Family]:
    """Give the other layouts that could be won. A grid has 256 at most, and a walk never meets them."""
    beside, others = len(deal.geometry.around(deal.start)), deal.geometry.real_cells - 1
    families = [Family("beside", beside, mines) for mines in range(1, beside + 1)]
    families += [Family("both", others, others)] if others > beside > 0 else []
    return [one for one in families if deal.first_click != "zero" and (one.mines == deal.mines or not deal.is_fixed)]


def tasks_of(deal: Deal, families: list[Family]) -> Iterator[tuple[Family, range]]:
    step = _TASK_CELLS // deal.geometry.cells + 1
    ranks = {family: range(math.comb(family.cells, family.mines)) for family in families}
    return ((family, every[first : first + step]) for family, every in ranks.items() for first in every[::step])


def deals_behind(deal: Deal, boards: Boards) -> Floats:
    """Give the number of deals that end in each layout, which is 1 unless the first click moves a mine."""
    if deal.first_click != "xp":
        return np.ones(len(boards))
    size, chance = deal.geometry, deal.mine_chance or 0
    is_other = ~size.holes
    is_other[deal.start] = False
    others = np.asarray(boards)[:, is_other]
    moved = np.logical_and.accumulate(others, axis=1).sum(1)  # a mine before the first free cell may be the start's
    return 1 + moved + others.all(axis=1) * chance / (1 - chance)  # a board that is dealt full loses the start's mine


def boards_of(deal: Deal, family: Family, ranks: range) -> Boards:
    """Give the layouts at these places in the family, by the combinatorial number system."""
    region = ~deal.geometry.holes & (family.region != "beside")
    for cell in deal.geometry.around(deal.start):
        region[cell] = family.region != "away"
    region[deal.start] = False
    # Whichever are fewer are placed, the mines or the safe cells, so that the binomials fit in 64 bits.
    fewer, left = min(family.mines, family.cells - family.mines), np.arange(ranks.start, ranks.stop)
    layouts = np.tile(region.ravel() & (fewer < family.mines), (len(ranks), 1))
    for count in range(fewer, 0, -1):
        firsts = np.array([math.comb(place, count) for place in range(family.cells)])
        places = np.searchsorted(firsts, left, "right") - 1
        left = left - firsts[places]
        layouts[np.arange(len(ranks)), np.flatnonzero(region)[places]] = fewer == family.mines
    boards = Boards.from_layouts(layouts.reshape(-1, *region.shape), deal.start, deal.geometry.topology)
    return replace(boards, index=np.full(len(boards), NO_INDEX))


def log_choose(cells: int, mines: int) -> float:
    return math.lgamma(cells + 1) - math.lgamma(mines + 1) - math.lgamma(cells - mines + 1)
