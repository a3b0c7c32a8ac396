"""Writing grids: plain, or as a ruled table, with cells between bars and labels that count from 1."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import Size
from minebatch.formats import notes
from minebatch.formats.batches import batches


def ruled_table(symbols: ArrayLike, first: int = 1) -> str:
    """Draw a 2-D array of single ASCII characters, with labels that count from `first`. Every line is ended."""
    codes = np.ascontiguousarray(symbols, "<U1").view("<u4")
    return _heading(codes.shape[1], len(codes), first) + _rows(codes, first).tobytes().decode()


def dump(boards: Boards) -> Iterator[bytes]:
    head = _heading(boards.width, boards.height).encode()
    for number, (batch, layouts) in enumerate(batches(boards)):
        bodies = _rows(np.where(layouts, np.uint8(ord("X")), np.uint8(ord("E"))))
        tables = [note + head + body.tobytes() for note, body in zip(notes.above(batch), bodies, strict=True)]
        yield (b"\n" if number else b"") + b"\n".join(tables)


def text_bytes(size: Size) -> int:
    return (size.height + 1) * (_margin(size.height) + 3 + size.width * _pitch(size.width)) + notes.MOST_BYTES


def dump_plain(boards: Boards) -> Iterator[bytes]:
    """Write plain grids. Several get size lines, as in UVa 10189, or boards of one row would read as a single board.

    Programs that read UVa's form know no comments, but stop at its last line, "0 0". So the notes come after that.
    """
    several = len(boards) > 1
    size_line = np.frombuffer(f"{boards.height} {boards.width}\n".encode() if several else b"", np.uint8)
    if not several:
        yield notes.above(boards)[0]
    for batch, layouts in batches(boards):
        rows = np.full((len(batch), boards.height, boards.width + 1), ord("\n"), np.uint8)
        rows[..., :-1] = np.where(layouts, np.uint8(ord("*")), np.uint8(ord(".")))
        yield np.hstack([np.tile(size_line, (len(batch), 1)), rows.reshape(len(batch), -1)]).tobytes()
    if several:
        yield b"0 0\n" + notes.after_all(boards)


def plain_bytes(size: Size) -> int:
    return (size.width + 1) * size.height + len(f"{size}\n# start: {size}\n")


def _margin(height: int) -> int:
    return max(2, len(str(height)))


def _pitch(width: int) -> int:
    return max(4, len(str(width)) + 1)


def _heading(width: int, height: int, first: int = 1) -> str:
    return " " * _margin(height) + "".join(str(first + col).rjust(_pitch(width)) for col in range(width)) + "\n"


def _rows(codes: NDArray[Any], first: int = 1) -> NDArray[Any]:
    """Set character codes `[..., row, col]` into an empty table."""
    height, width = codes.shape[-2:]
    margin, pitch = _margin(height), _pitch(width)
    cells = "|".rjust(pitch) * width
    empty = "".join(f"{row:<{margin}} |{cells}\n" for row in range(first, first + height))
    table = np.empty((*codes.shape[:-1], len(empty) // height), np.uint8)
    table[:] = np.frombuffer(empty.encode(), np.uint8).reshape(height, -1)
    table[..., margin + pitch - 1 : -1 : pitch] = codes
    return table
