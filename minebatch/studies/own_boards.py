"""The caller's own boards in a sweep, where they stand in for a deal."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import fields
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
from minebatch.settings import ranges
from minebatch.settings.dealing import ONLY_DEALING, Dealing
from minebatch.settings.options import Number, Reading, Several, Start, option
from minebatch.settings.values import whole
from minebatch.wording import named


class OwnBoards(Reading, Dealing, kw_only=True):
    """The options of a sweep that plays dealt boards, or else the caller's. None leaves a setting to those boards."""

    boards: Boards | ArrayLike | PathName | None = option(None, "FILE", "play these layouts, in place of dealt ones")
    start: Several[Start] | None = None  # type: ignore[assignment]
    topology: Several[Any] | None = None  # type: ignore[assignment]
    seed: Several[Number] | None = None  # type: ignore[assignment]

    def deals(self, each: int = 1) -> dict[Deal, float]:
        if self.boards is None:
            self.require_no_symbols()
            given = {name: value for name, value in self.values_of(Dealing).items() if value is not None}
            return Dealing(**given).deals(each)
        for one in fields(Dealing):
            if one.name in ONLY_DEALING and np.any(getattr(self, one.name) != one.default):
                flag = getattr(named, one.name)
                raise InputError(f"{flag} deals boards, but {named.boards} gives them; leave one out")
        from minebatch.studies.given import BoardSource  # A run of dealt boards should not wait for this.

        topologies = [None] if self.topology is None else ranges.topologies(self.topology)
        only_topology = topologies[0] if len(topologies) == 1 else None  # A file's clues are checked on it.
        source = BoardSource(self.boards, labels=self.labels, symbols=self.symbols, topology=only_topology)
        batches = self._batches(source.given)
        first, count, mines, layouts, starts, own_start = _survey(batches())
        if self.start is None and own_start is None:
            raise InputError(f"not all of these boards carry a start cell; give {named.start}, such as center")
        self.n: Any = count if self.n is None else whole(self.n, f"{named.n}, for these boards,", 1, count)
        seeds, deals = ranges.seeds((first.seed or 0) if self.seed is None else self.seed), dict[Deal, float]()
        for topology in topologies:
            geometry, mean = BoardSource(first, topology=topology, holes=self.holes).given().geometry, mines / count
            cells = [own_start] if own_start and self.start is None else ranges.starts(self.start, geometry)
            for cell, seed in product(cells, seeds):
                digest = hashlib.sha256(layouts + starts * (NO_START in cell)).hexdigest()[:16]
                deal = GivenDeal(geometry, round(mean), "given", cell, seed, first.mine_chance, digest, batches)
                deals[deal] = mean / geometry.real_cells
                ranges.require_few(each * len(deals))
        return deals

    def _batches(self, read_whole: Callable[[], Boards]) -> Callable[[], Iterator[Boards]]:
        """Give a function that goes through the boards from the first."""
        from minebatch.formats.reading import is_streamed, stream  # The readers are slow to load.

        path = expanded(self.boards) if isinstance(self.boards, str | os.PathLike) else None
        if path and not self.symbols and is_streamed(path):
            return partial(stream, path, path.stat().st_mtime_ns)
        return partial(iter, [read_whole()])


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
