"""What the caller has said about a file, and what every reader does with its findings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.size import Cell, Size
from minebatch.errors import InputError, require_memory
from minebatch.formats.names import KINDS, LABELS


@dataclass(frozen=True)
class Request:
    kind: str | None = None
    hidden: str | None = None  # in upper case; "" is an empty cell
    labels: str | None = None

    @classmethod
    def checked(cls, kind: str | None, hidden: str | None, labels: str | None) -> "Request":
        if kind not in (None, *KINDS):
            raise InputError(f"unknown kind {kind!r}; use 'layout' or 'position'")
        if labels not in (None, *LABELS):
            raise InputError(f"unknown --labels {labels!r}; use one of {', '.join(LABELS)}")
        if hidden is None:
            return cls(kind, None, labels)
        if kind == "layout":
            raise InputError("a layout has no hidden cells; leave out --hidden, or give the file to solve")
        if not isinstance(hidden, str) or (len(hidden) > 1 and hidden != "empty"):
            raise InputError(f"cannot use --hidden {hidden!r}; give one character, or the word empty")
        return cls("position", "" if hidden == "empty" else hidden.strip().upper(), labels)

    def refuse_position(self, evidence: str) -> None:
        """Called by a reader that has found a position."""
        if self.kind == "layout":
            raise InputError(f"{evidence}, so this is a position, not a layout; solve takes positions")

    def refuse_layout(self, evidence: str) -> None:
        """Called by a reader that has found a layout."""
        if self.kind == "position":
            raise InputError(f"{evidence}, so this is a layout, not a position; play takes layouts")


class Layout(NamedTuple):
    place: str  # where it begins, such as "line 3"
    mines: NDArray[np.bool_]
    start: Cell | None = None


def size_at(place: str, width: int, height: int) -> Size:
    try:
        return Size(width, height)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def gather(layouts: Iterable[Layout]) -> Boards:
    """Join the layouts of one file. Each is packed as it comes, since a few bytes of MBF can mean a large board."""
    remaining = iter(layouts)
    first = next(remaining)
    height, width = first.mines.shape
    packed = bytearray(np.packbits(first.mines, axis=-1, bitorder="little").tobytes())
    starts = [first.start or (NO_START, NO_START)]
    for layout in remaining:
        if layout.mines.shape != first.mines.shape:
            raise InputError(
                f"{layout.place}: this board is {layout.mines.shape[1]}x{layout.mines.shape[0]}, but the one at "
                f"{first.place} is {width}x{height}; put each size in a file of its own"
            )
        if len(starts) % 4096 == 0:
            require_memory(len(packed) // len(starts) * 4096, "reading the rest of these boards")
        packed += np.packbits(layout.mines, axis=-1, bitorder="little").tobytes()
        starts.append(layout.start or (NO_START, NO_START))
    rows = np.frombuffer(packed, np.uint8).reshape(len(starts), height, -1)
    return Boards(rows, width, np.array(starts, np.int64), np.arange(len(starts), dtype=np.int64))
