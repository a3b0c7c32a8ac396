"""The caller's own boards in a sweep, where they stand in for a deal."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minebatch.board.boards import NO_START, Boards
from minebatch.board.deal import Deal
from minebatch.board.geometry import Cell
from minebatch.board.given_deal import GivenDeal
from minebatch.errors import InputError
from minebatch.files import PathName, expanded
from minebatch.formats.options import require_no_symbols
from minebatch.formats.streaming import is_streamed, stream
from minebatch.settings import ranges
from minebatch.settings.dealing import Dealing
from minebatch.settings.options import Number, Reading, Several, Start, option
from minebatch.settings.values import whole
from minebatch.studies.given import BoardSource
from minebatch.wording import named

_DEALING = ("size", "mines", "density", "preset", "first_click", "placement")


@dataclass(eq=False, kw_only=True)
class OwnBoards(Reading, Dealing):
    """The options of a sweep that plays dealt boards, or else the caller's. None leaves a setting to those boards."""

    boards: Boards | ArrayLike | PathName | None = option(None, "FILE", "play these layouts, in place of dealt ones")
    start: Several[Start] | None = None  # type: ignore[assignment]
    topology: Several[Any] | None = None  # type: ignore[assignment]
    seed: Several[Number] | None = None  # type: ignore[assignment]

    def deals(self, each: int = 1) -> dict[Deal, float]:
        if self.boards is None:
            require_no_symbols(self.symbols)
            given = {one.name: getattr(self, one.name) for one in fields(Dealing)}
            return Dealing(**{name: value for name, value in given.items() if value is not None}).deals(each)
        for name in [
            one.name for one in fields(Dealing) if one.name in _DEALING and getattr(self, one.name) != one.default
        ]:
            raise InputError(f"{getattr(named, name)} deals boards, but {named.boards} gives them; leave one out")
        batches = self._batches()
        first, count, mines, layouts, starts, shared = _survey(batches())
        self.n: Any = count if self.n is None else whole(self.n, f"{named.n}, for these boards,", 1, count)
        source = partial(BoardSource, first, holes=self.holes)
        geometries = [source(topology=one).given().geometry for one in ranges.listed(self.topology)]
        seeds, deals = ranges.seeds((first.seed or 0) if self.seed is None else self.seed), {}
        for geometry in geometries:
            if self.start is None and shared is None:
                raise InputError(f"not all of these boards carry a start cell; give {named.start}, such as center")
            for cell, seed in product([shared] if self.start is None else ranges.starts(self.start, geometry), seeds):
                assert cell is not None
                digest = hashlib.sha256(layouts + starts * (NO_START in cell)).hexdigest()[:16]
                deal = GivenDeal(
                    geometry, round(mines / count), "given", cell, seed, first.mine_chance, digest, batches
                )
                deals[deal] = mines / count / geometry.real_cells
                ranges.require_few(each * len(deals))
        return dict(deals.items())

    def _batches(self) -> Callable[[], Iterator[Boards]]:
        if (
            isinstance(self.boards, str | os.PathLike)
            and not self.symbols
            and is_streamed(path := expanded(self.boards))
        ):
            written = path.stat().st_mtime_ns

            def batches() -> Iterator[Boards]:
                if path.stat().st_mtime_ns != written:
                    raise InputError(f"{path} has changed during the run; what was stored is of its earlier boards")
                return stream(path)

            return batches
        topologies = list(ranges.listed(self.topology))
        source = BoardSource(
            self.boards,
            labels=self.labels,
            symbols=self.symbols,
            topology=topologies[0] if len(topologies) == 1 else None,
        )
        return partial(iter, [source.given()])


class _Survey(NamedTuple):
    first: Boards
    boards: int
    mines: int
    layouts: bytes  # a digest, as is the next
    starts: bytes
    start: Cell | None  # the cell that all the boards share, NO_START twice if they differ, or None if one has none


def _survey(batches: Iterator[Boards]) -> _Survey:
    first, count, mines, layouts, starts, lacks, differ = None, 0, 0, hashlib.sha256(), hashlib.sha256(), False, False
    for batch in filter(len, batches):
        first = first or batch[:1]
        layouts.update(np.ascontiguousarray(batch.packed).data)
        starts.update(batch.starts.astype("<i2").tobytes())
        count, mines = count + len(batch), mines + int(batch.mines.sum())
        lacks, differ = lacks or batch.starts.min() == NO_START, differ or batch.start != first.start
    if first is None:
        raise InputError(f"{named.boards} holds no layouts; give at least one")
    start = None if lacks else (NO_START, NO_START) if differ else first.start
    return _Survey(first, count, mines, layouts.digest(), starts.digest(), start)
