"""The board that the format tests share: 5 wide and 3 high, with three mines."""

import io
import sys
from unittest import mock

import numpy as np

from minebatch.board.boards import Boards
from minebatch.formats.reading import read
from minebatch.formats.writing import write

MINES = np.array([[0, 0, 0, 0, 1], [0, 0, 0, 0, 0], [0, 0, 1, 1, 0]], bool)
VIEW = [[0, 0, 0, 1, -1], [0, 1, 2, 3, -1], [0, 1, -1, -1, -1]]
RAWVF = "Width: 5\nHeight: 3\nMines: 3\nLevel: Expert\nBoard:\n0000*\n00000\n00**0\nEvents:\n0.000 lc (0 0)\n"


def parse(content, kind=None, **keywords):
    data = content.encode() if isinstance(content, str) else content
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data))):
        return read("-", kind, **keywords)


def drawn(found):
    """Rows parted by slashes: a layout in . and *, or a position in digits, H and F."""
    cells = np.asarray(found)
    marks = "012345678FH" if cells.ndim == 2 else ".*"
    return "/".join("".join(marks[int(cell)] for cell in row) for row in cells.reshape(-1, cells.shape[-1]))


def dumped(boards, format):
    stream = io.TextIOWrapper(io.BytesIO(), newline="")
    with mock.patch.object(sys, "stdout", stream):
        write(boards, None, format)
    return stream.buffer.getvalue()


def npy_bytes(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def random_boards(count, width, height, density=0.3, seed=0):
    return Boards.from_layouts(np.random.default_rng(seed).random((count, height, width)) < density)
