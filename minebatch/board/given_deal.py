"""Boards that the caller gives to a sweep, which stand in for a deal and are read a stretch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from minebatch.board.boards import NO_START, Boards, joined
from minebatch.board.deal import Deal


@dataclass(frozen=True, slots=True)
class GivenDeal(Deal):
    """`mines` is the rounded mean of all the boards, played or not, so that a longer run has the same key.

    `start` is NO_START twice where each board keeps its own.
    """

    digest: str = ""  # of the layouts and their start cells, in order
    batches: Callable[[], Iterator[Boards]] = field(default=lambda: iter([]), compare=False)

    def __post_init__(self) -> None:
        """Nothing is dealt, so nothing has to fit."""

    @property
    def placement(self) -> str:
        return f"given {self.digest}"


class Reader:
    """It gives stretches of the boards, numbered by their places. Going on from the last stretch is quick."""

    def __init__(self, deal: GivenDeal) -> None:
        self._deal, self._first, self._end = deal, 0, 0
        self._batches: Iterator[Boards] = iter([])

    def take(self, places: range) -> Boards:
        if places.start < self._first or not self._end:
            self._batches, self._first, self._end = self._deal.batches(), 0, 0
        parts = []
        while True:
            if self._end > places.start:
                parts.append(self._batch[max(places.start - self._first, 0) : places.stop - self._first])
            if self._end >= places.stop:
                break
            self._batch: Boards = next(self._batches)
            self._first, self._end = self._end, self._end + len(self._batch)
        boards, start = joined(parts), self._deal.start
        starts = boards.starts if NO_START in start else np.broadcast_to(start, boards.starts.shape)
        index = np.arange(places.start, places.stop)
        return replace(boards, starts=starts, index=index, topology=self._deal.geometry.topology)
