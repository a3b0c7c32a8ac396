"""Packing boards as they are read, and unpacking a few at a time to write them, so that large files fit in memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Cell, Size
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.machine import require_memory
from minebatch.wording import named

_BATCH_CELLS = 1 << 21


class FoundLayout(NamedTuple):
    place: str  # where the layout begins in its file, such as "line 3"
    mines: NDArray[np.bool_]
    start: Cell | None = None
    topology: str | Topology = "square"


def size_at(place: str, width: int, height: int) -> Size:
    try:
        return Size(width, height)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def gather(layouts: Iterable[FoundLayout], board: int | None) -> Boards:
    """Join the layouts of one file, or pick the one that `board` numbers, whatever the sizes of the others."""
    first, packed, starts = None, bytearray(), []
    for index, layout in enumerate(layouts):
        if board not in (None, index):
            continue
        first = first or layout
        height, width = first.mines.shape
        if layout.mines.shape != first.mines.shape:
            raise InputError(
                f"{layout.place}: this board is {layout.mines.shape[1]}x{layout.mines.shape[0]}, but the one at "
                f"{first.place} is {width}x{height}; pick one with {named.board}, or put each size in a file of its own"
            )
        if layout.topology != first.topology:
            cure = f"pick one with {named.board}, or put each shape in a file of its own"
            raise InputError(f"{layout.place}: this board has other holes than the one at {first.place}; {cure}")
        packed += np.packbits(layout.mines, axis=-1, bitorder="little").tobytes()
        starts.append(layout.start or (NO_START, NO_START))
        if len(starts) % 4096 == 0:  # The file's size is no bound, since a few bytes of MBF can mean a large board.
            require_memory(len(packed) // len(starts) * 4096, "reading the rest of these boards")
    if not first:
        raise InputError(f"no board has the index {board}; they run from 0 to {index}")
    rows = np.frombuffer(packed, np.uint8).reshape(len(starts), height, -1)
    indexes = np.arange(len(starts), dtype=np.int64) + (board or 0)
    return Boards(rows, width, np.array(starts, np.int64), indexes, topology=first.topology)


def rows_with_index(index: NDArray[np.int64], board: int | None) -> NDArray[np.intp] | slice:
    if board is not None and board not in index:
        raise InputError(f"no board has the index {board}; the first few are {index[:5].tolist()}")
    return slice(None) if board is None else np.flatnonzero(index == board)


def boards_a_batch(cells: int) -> int:
    return max(1, _BATCH_CELLS // cells)


def batches(boards: Boards) -> Iterator[tuple[Boards, NDArray[np.bool_]]]:
    step = boards_a_batch(boards.size.cells)
    for first in range(0, len(boards), step):
        batch = boards[first : first + step]
        yield batch, np.asarray(batch)
