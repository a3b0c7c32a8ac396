"""Reading layouts and positions: the table of formats, tried in order on the content."""

import os
from pathlib import Path

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.files import expanded
from minebatch.formats import grid, links, mbf, mine, npy, parquet, rawvf
from minebatch.formats.request import Request
from minebatch.formats.source import load_file, load_standard_input
from minebatch.formats.text import Line, decode, lines_of, quoted

_BINARY_READERS = (
    (npy.recognises, npy.read),
    (parquet.recognises, parquet.read),
    (mbf.recognises, mbf.read),
)
# Formats with a header come first, because their other lines may hold anything. What is left is a grid or a table.
_TEXT_READERS = (
    (rawvf.recognises, rawvf.read),
    (mine.recognises, mine.read),
    (links.recognises, links.read),
    (mbf.recognises_hex, mbf.read_hex),
)


def read(
    source: str | os.PathLike[str], kind: str | None = None, *, hidden: str | None = None, labels: str | None = None
) -> Boards | Position:
    """Read layouts as `Boards`, or a `Position` with its view and mine total.

    `source` is a path, "-" for standard input, or a Tatham game ID, a PTTACG link or MBF hex. The content decides the
    format: Parquet, .npy, MBF, RAWVF, .mine, IDs and links, a ruled table or a plain grid.

    Bad input raises a `ValueError` that gives the place. Where a grid can be read in two ways, it names one of these:

    - `kind`: "layout" or "position".
    - `hidden`: the character that stands for a position's hidden cells, or "empty".
    - `labels`: which edges of a grid are labels, not cells: "none", "top", "left" or "both".
    """
    request = Request.checked(kind, hidden, labels)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"cannot read from a {type(source).__name__}; give a path, a game ID, a link or MBF hex")
    name = os.fspath(source)
    try:
        if name == "-":
            name = "standard input"
            return _read_bytes(load_standard_input(), request)
        # os.path, unlike pathlib, bears with a string too long to be a file's name, and with an unknown ~user.
        path = str(expanded(name)) if name else name
        if isinstance(source, str) and not os.path.lexists(path):
            lines = lines_of(source)
            if links.recognises(lines):
                name = quoted(source)
                return links.read(lines, request)
            if mbf.is_hex(source) and len(source.strip()) >= 8 and source.strip(" \t\r\n,"):
                name = quoted(source)
                return mbf.read_hex(lines, request)
        if not name.isprintable() or not 0 < len(name) <= 255:
            name = quoted(name)
        if "\0" in path or not path:
            raise InputError("no such file; give a path")
        return _read_bytes(load_file(Path(path)), request)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read_bytes(data: bytes, request: Request) -> Boards | Position:
    for recognises, reader in _BINARY_READERS:
        if recognises(data):
            return reader(data, request)
    return _read_lines(lines_of(decode(data)), request)


def _read_lines(lines: list[Line], request: Request) -> Boards | Position:
    for recognises, reader in _TEXT_READERS:
        if recognises(lines):
            return reader(lines, request)
    return grid.read(lines, request)
