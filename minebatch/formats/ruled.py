"""Writing grids: plain, or as a ruled table, with cells between bars and labels that count from 1."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebatch.board.boards import Boards
from minebatch.formats import notes
from minebatch.formats.batches import batches, framed


def ruled_table(symbols: ArrayLike) -> str:
    """Draw a 2-D array of one-character strings. Every line ends in a line feed."""
    codes = np.ascontiguousarray(symbols, "<U1").view("<u4")
    height, width = codes.shape
    if codes.max() < 128:  # a quarter of the memory, which counts on a large board
        return _heading(width, height) + _rows(codes.astype(np.uint8)).tobytes().decode("ascii")
    return _heading(width, height) + _rows(codes).tobytes().decode("utf-32-le")


def dump(boards: Boards) -> Iterator[bytes]:
    head = _heading(boards.width, boards.height).encode()
    for number, (batch, layouts) in enumerate(batches(boards)):
        bodies = _rows(np.where(layouts, np.uint8(ord("X")), np.uint8(ord("E"))))
        tables = b"".join(
            b"\n" + note + head + body.tobytes() for note, body in zip(notes.above(batch), bodies, strict=True)
        )
        yield tables if number else tables[1:]  # blank lines go between tables only


def text_bytes(width: int, height: int) -> int:
    return (height + 1) * (_margin(height) + 3 + width * _pitch(width)) + notes.MOST_BYTES


def dump_plain(boards: Boards) -> Iterator[bytes]:
    """Several boards get size lines, as in UVa 10189. With blank lines alone, boards of one row would read as one.

    Programs that read that form know no comments, but stop at its last line, 0 0. So the notes come after it.
    """
    several = len(boards) > 1
    if not several:
        yield notes.above(boards)[0]
    for batch, layouts in batches(boards):
        rows = np.full((len(batch), boards.height, boards.width + 1), ord("\n"), np.uint8)
        rows[..., :-1] = np.where(layouts, np.uint8(ord("*")), np.uint8(ord(".")))
        yield framed(f"{boards.height} {boards.width}\n".encode() if several else b"", rows)
    if several:
        yield b"0 0\n" + notes.after_all(boards)


def plain_bytes(width: int, height: int) -> int:
    return (width + 1) * height + len(f"{height} {width}\n# start: {height},{width}\n")


def _margin(height: int) -> int:
    return max(2, len(str(height)))


def _pitch(width: int) -> int:
    return max(4, len(str(width)) + 1)


def _heading(width: int, height: int) -> str:
    return " " * _margin(height) + "".join(str(col).rjust(_pitch(width)) for col in range(1, width + 1)) + "\n"


def _rows(codes: NDArray[Any]) -> NDArray[Any]:
    """Set character codes `[..., row, col]` into an empty table."""
    height, width = codes.shape[-2:]
    margin, pitch = _margin(height), _pitch(width)
    cells = "|".rjust(pitch) * width
    empty = "".join(f"{row:<{margin}} |{cells}\n" for row in range(1, height + 1))
    table = np.empty((*codes.shape[:-1], len(empty) // height), codes.dtype)
    table[:] = np.frombuffer(empty.encode(), np.uint8).reshape(height, -1)
    table[..., margin + pitch - 1 : -1 : pitch] = codes
    return table
