"""The options that say how boards are dealt, and the checked deals that they stand for."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY
from decimal import ROUND_HALF_UP, Decimal
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minebatch.board.boards import Boards, require_room
from minebatch.board.deal import FIRST_CLICKS, PLACEMENTS, Deal
from minebatch.board.geometry import Geometry, Size
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.settings import ranges
from minebatch.settings.holes import with_holes
from minebatch.settings.options import Number, Options, Several, Start, option
from minebatch.settings.ranges import PRESETS, require_few
from minebatch.settings.values import MAX_BOARDS, whole
from minebatch.wording import named

ONLY_DEALING = ("size", "mines", "density", "preset", "first_click", "placement")  # Given boards take none of these.


class BoardSweep(Options):
    """The options that say which boards a sweep covers and where their games begin, unchecked."""

    size: Several[str] | None = option(None, "WxH", "width by height, such as 30x16, up to 4096x4096")
    mines: Several[Number] | None = option(None, "N", "the number of mines")
    _: KW_ONLY
    density: Several[Number] | None = option(None, "D", "mines as a share of the cells, such as 0.2")
    first_click: Several[str] = option(
        "zero",
        "RULE",
        "what the first click is sure to be: zero (default), with no mine on or beside it; safe; "
        "xp, which is safe as in Windows XP; or any, which may be a mine",
    )
    start: Several[Start] = option(
        "center", "ROW,COL", "the first cell, counted from 0; or center (default) or corner", in_sweeps="; or all"
    )
    topology: Several[str | Topology] = option(
        "square", "NAME", "which cells touch: square (default), torus, cylinder, hex, triangle, cross or knight"
    )
    holes: ArrayLike | PathName | None = option(None, "FILE", "cut cells out: rows of . for a cell and ~ for a hole")


class Dealing(BoardSweep, kw_only=True):
    """The options of a sweep whose boards are dealt at random."""

    preset: Several[str] | None = option(
        None, "NAME", "beginner (9x9, 10 mines), intermediate (16x16, 40) or expert (30x16, 99; default)"
    )
    placement: Several[str] = option(
        "fixed", "NAME", "fixed (default): a set number of mines; or independent: each cell has the chance --density"
    )
    seed: Several[Number] = option(0, "S", "chooses the boards: 0 (default) to 2^63 - 1, or random")

    def deals(self, each: int = 1) -> dict[Deal, float]:
        """Give every deal asked for, with its density. `each` is the number of combinations that one deal makes."""
        if self.mines is not None and self.density is not None:
            raise InputError(f"{named.mines} and {named(density='both')} set the number of mines; give one of them")
        geometries, seeds = self._geometries(), ranges.seeds(self.seed)
        counts = None if self.mines is None else ranges.mine_counts(self.mines)
        densities = None if self.density is None else ranges.densities(self.density)
        clicks = ranges.names(self.first_click, named.first_click, FIRST_CLICKS)
        placements = ranges.names(self.placement, named.placement, PLACEMENTS)
        if "independent" in placements and not densities:
            raise InputError(f"{named(placement='independent')} needs {named.density}, and no {named.mines}")
        each *= math.prod(map(len, [counts or densities or [0], clicks, seeds, placements]))
        starts, combinations = {}, 0
        for geometry in geometries:
            starts[geometry] = ranges.starts(self.start, geometry)
            require_few(combinations := combinations + each * len(starts[geometry]))
        deals: dict[Deal, float] = {}
        for geometry, placement in product(starts, placements):
            cells = geometry.real_cells
            if densities:
                loads = _loads(densities, cells, placement)
            else:
                loads = [(count, count / cells) for count in counts or [_usual_mines(geometry)]]
            for (count, share), click, cell, seed in product(loads, clicks, starts[geometry], seeds):
                if placement == "fixed":
                    deals[Deal(geometry, count, click, cell, seed)] = share
                else:
                    deals[Deal.independent(geometry, share, click, cell, seed)] = share
        return deals

    def _geometries(self) -> Iterator[Geometry]:
        """A `Topology` brings its size, unless one is given. Beside a name, the first such size serves the name too."""
        topologies = [with_holes(each, self.holes) for each in ranges.topologies(self.topology)]
        own_sizes = [each.size for each in topologies if isinstance(each, Topology)]
        is_sized = self.size is not None or self.preset is not None or not own_sizes
        for size, topology in product(self._sizes() if is_sized else own_sizes[:1], topologies):
            size = size if is_sized or isinstance(topology, str) else topology.size
            yield Geometry(size.width, size.height, topology)

    def _sizes(self) -> list[Size]:
        if self.size is not None and self.preset is not None:
            raise InputError(f"{named.size} and {named(preset='both')} set the size; give one of them")
        presets = ranges.names("expert" if self.preset is None else self.preset, named.preset, PRESETS)
        return [PRESETS[name][0] for name in presets] if self.size is None else ranges.sizes(self.size)


class OneDealing(Options):
    """The options of `Dealing`, for a function that takes one value of each."""

    size: str | None = None
    mines: Number | None = None
    _: KW_ONLY
    density: Number | None = None
    preset: str | None = None
    first_click: str = "zero"
    start: Start = "center"
    seed: Number = 0
    topology: str | Topology = "square"
    holes: ArrayLike | PathName | None = None
    placement: str = "fixed"

    def geometry(self) -> Geometry:
        return next(Dealing(**self.values_of(Dealing))._geometries())

    def deal(self, **changes: Any) -> Deal:
        deal, *others = Dealing(**self.values_of(Dealing) | changes).deals()
        if others:
            raise InputError("this takes one value for each setting of the boards; a sweep takes several")
        return deal

    def dealt(self, first: Any, n: Any) -> Boards:
        """Deal `n` boards of the run, from the one with the index `first`."""
        deal, count, first = self.deal(), whole(n, named.n, 1, MAX_BOARDS), whole(first, "the first board", 0, 2**62)
        require_room(deal.geometry, count)
        from minebatch.board.dealer import deal_boards  # It loads numba.

        return deal_boards(deal, np.arange(first, first + count))


def _loads(densities: list[Decimal], cells: int, placement: str) -> list[tuple[int, float]]:
    """Give each density with its mines. Of those that round to one fixed count, only the nearest to it is kept."""
    loads = [(int((density * cells).to_integral_value(ROUND_HALF_UP)), float(density)) for density in densities]
    nearest = dict(sorted(loads, key=lambda load: (-round(abs(load[1] * cells - load[0]), 9), -load[1])))
    return [(count, nearest[count]) for count in dict(loads)] if placement == "fixed" else loads


def _usual_mines(geometry: Geometry) -> int:
    if (size := Size(geometry.width, geometry.height)) not in (usual := dict(PRESETS.values())):
        raise InputError(f"{size} is not the size of a preset, so it needs {named.mines} or {named.density}")
    return usual[size]
