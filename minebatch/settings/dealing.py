"""The keywords that say how boards are dealt, and the checked deals that they stand for."""

import math
from dataclasses import KW_ONLY, dataclass, fields
from decimal import ROUND_HALF_UP
from itertools import product
from typing import Any

from minebatch.board.deal import FIRST_CLICKS, PLACEMENTS, Deal
from minebatch.board.geometry import TOPOLOGIES, Geometry, Size
from minebatch.errors import InputError
from minebatch.settings import ranges
from minebatch.settings.keywords import Number, Several, Start
from minebatch.settings.ranges import PRESETS, require_few


@dataclass(eq=False)
class BoardSweep:
    """The keywords that say which boards a sweep covers and where their games begin, unchecked."""

    size: Several[str] | None = None
    mines: Several[Number] | None = None
    _: KW_ONLY
    density: Several[Number] | None = None
    first_click: Several[str] = "zero"
    start: Several[Start] = "center"
    topology: Several[str] = "square"


@dataclass(eq=False, kw_only=True)
class Dealing(BoardSweep):
    """The keywords of a sweep whose boards are dealt at random."""

    preset: Several[str] | None = None
    seed: Several[Number] = 0
    placement: Several[str] = "fixed"

    def deals(self, each: int = 1) -> dict[Deal, float]:
        """Give every deal asked for, with its density. `each` is the number of combinations that one deal makes."""
        sizes, seeds = self._sizes(), ranges.seeds(self.seed)
        counts = None if self.mines is None else ranges.mine_counts(self.mines)
        densities = None if self.density is None else ranges.densities(self.density)
        clicks = ranges.names(self.first_click, "--first-click", FIRST_CLICKS)
        topologies = ranges.names(self.topology, "--topology", TOPOLOGIES)
        placements = ranges.names(self.placement, "--placement", PLACEMENTS)
        if "independent" in placements and not densities:
            raise InputError("--placement independent needs --density, each cell's chance of a mine, and no --mines")
        each *= math.prod(map(len, [counts or densities or [0], clicks, seeds, topologies, placements]))
        starts, combinations = {}, 0
        for size in sizes:
            starts[size] = ranges.starts(self.start, size)
            require_few(combinations := combinations + each * len(starts[size]))
        deals: dict[Deal, float] = {}
        for size, topology, placement in product(sizes, topologies, placements):
            geometry = Geometry(size.width, size.height, topology)
            if densities:
                loads = [
                    (int((share * size.cells).to_integral_value(ROUND_HALF_UP)), float(share)) for share in densities
                ]
            else:
                loads = [(count, count / size.cells) for count in counts or [_usual_mines(size)]]
            for (count, share), click, cell, seed in product(loads, clicks, starts[size], seeds):
                if placement == "fixed":
                    deals.setdefault(Deal(geometry, count, click, cell, seed), share)
                else:
                    deals[Deal.independent(geometry, share, click, cell, seed)] = share
        return deals

    def _sizes(self) -> list[Size]:
        if self.mines is not None and self.density is not None:
            raise InputError("--mines and --density both set the number of mines; give one of them")
        if self.size is not None and self.preset is not None:
            raise InputError("--size and --preset both set the size; give one of them")
        presets = ranges.names("expert" if self.preset is None else self.preset, "--preset", PRESETS)
        return [PRESETS[name][0] for name in presets] if self.size is None else ranges.sizes(self.size)


@dataclass(eq=False)
class OneDealing:
    """The keywords of `Dealing`, for a function that takes one value of each."""

    size: str | None = None
    mines: Number | None = None
    _: KW_ONLY
    density: Number | None = None
    preset: str | None = None
    first_click: str = "zero"
    start: Start = "center"
    seed: Number = 0
    topology: str = "square"
    placement: str = "fixed"

    def deal(self, **changes: Any) -> Deal:
        deal, *others = Dealing(**{one.name: getattr(self, one.name) for one in fields(Dealing)} | changes).deals()
        if others:
            raise InputError("this takes one value for each setting of the boards; simulate takes several")
        return deal


def _usual_mines(size: Size) -> int:
    if size not in (usual := dict(PRESETS.values())):
        raise InputError(f"{size} is not the size of a preset, so it needs --mines or --density")
    return usual[size]
