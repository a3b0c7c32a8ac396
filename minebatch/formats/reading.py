"""Reading layouts and positions: fetching the bytes within limits, and trying each format on the content."""

import io
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any, TypeVar

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.board.topology import Topology, chosen_topology
from minebatch.errors import InputError
from minebatch.files import decode, expanded
from minebatch.formats import (
    graph_text,
    grid,
    json_lines,
    links,
    mbf,
    metasweeper,
    mine,
    notes,
    npy,
    parquet,
    rawvf,
    replays,
)
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import MAX_TEXT_BYTES, Line, first_lines, is_remark, lines_of, quoted
from minebatch.machine import require_memory
from minebatch.settings.options import Symbols

WHOLE_BYTES = 2**24  # A smaller file is never streamed, so that it gets every check and message of `read`.
_ARRAYS = (npy.MAGIC, parquet.MAGIC)  # how the files begin that are not bound by the limits on text
_BLOCK = 1 << 20
_GROWTH = 3  # the peak memory of reading, as a multiple of the file's size
_NEXT_POSITION = re.compile(r"# position \d+ of a batch")  # as `write` marks them
_TILDE_FENCE = re.compile(r"\s*~{3,}\s*([a-z]{3,})?\s*")
_One = TypeVar("_One", bound=Boards | Position)
Found = Boards | Position | list[Position]
_NO_BOARDS = {
    "an image, and no board is read from one; type its cells as a grid": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|....ftyp|(<\?xml.*)?<svg"
    ),
    "a PDF file; copy its grid into a text file": rb"%PDF-",
    "a workbook or an archive; save the sheet as CSV, or unpack it": rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x1f\x8b",
}


def read(
    source: str | os.PathLike[str],
    kind: str | None = None,
    *,
    hidden: str | None = None,
    labels: str | None = None,
    symbols: Symbols | None = None,
    board: int | None = None,
    topology: str | Topology | None = None,
) -> Found:
    """Read layouts as `Boards`, or a `Position` with its view and mine total; or a list of many positions.

    `source` is a path, "-" for standard input, or a Tatham game ID, a PTTACG link or MBF hex. The content decides the
    format: Parquet, .npy, MBF, a replay, .mine, Metasweeper's text, IDs and links, JSON lines, nested lists, a table or
    a grid. `board` picks the layout with that index, even from a file of several sizes. Clues are checked on
    `topology`, and the answer carries it; by default it is the file's own, or square.

    Bad input raises a `ValueError` that gives the place. Where a grid can be read in two ways, it names one of these:

    - `kind`: "layout" or "position".
    - `symbols`: what stands for "hidden", "flag", "zero", "mine", "safe" or "hole", as in `{"zero": "space"}`.
      A symbol is any token, "space" or "empty". `hidden="#"` is short for `symbols={"hidden": "#"}`.
    - `labels`: which edges of a grid are labels, not cells: "none", "top", "left" or "both".
    """
    options = ReadOptions.checked(kind, hidden, labels, symbols, board, topology)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"cannot read from a {type(source).__name__}; give a path, a game ID, a link or MBF hex")
    name = os.fspath(source)
    # os.path, unlike pathlib, does not raise for a string too long to be a file's name, or for an unknown ~user.
    path = str(expanded(name)) if name else name
    lines = list(lines_of(source)) if isinstance(source, str) and not os.path.lexists(path) else []
    try:
        if name == "-":
            name = "standard input"
            found = _read_bytes(_load_standard_input(), "", options)
        elif links.recognises(lines):
            name = quoted(name)
            options.require_squares("a game ID or a link")
            found = links.read(iter(lines), options)
        elif lines and mbf.is_hex(name) and len(name.strip()) >= 8 and name.strip(" \t\r\n,"):
            name = quoted(name)
            options.require_squares("MBF")
            found = mbf.read_hex(iter(lines), options)
        else:
            name = name if name.isprintable() and 0 < len(name) <= 255 else quoted(name, 255)
            links.refuse_unknown(lines[0].text if lines else "")
            found = _read_bytes(load_file(path), Path(path).suffix.lower(), options)
        if isinstance(found, list):
            return [_on_topology(one, options) for one in found]
        return _on_topology(found, options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _on_topology(found: _One, options: ReadOptions) -> _One:
    topology = chosen_topology(found.topology, options.topology if options.has_topology else None)
    if topology == found.topology:
        return found
    lost: dict[str, Any] = {"grade": None} if isinstance(found, Boards) else {}  # A grade holds on one topology.
    return replace(found, topology=topology, **lost)


def _read_bytes(data: bytes, suffix: str, options: ReadOptions) -> Found:
    try:
        if data.startswith(_ARRAYS):
            return (npy if data.startswith(npy.MAGIC) else parquet).read(data, options)
        if mbf.recognises(data):
            options.require_squares("MBF")
            return mbf.read(data, options)
        return _read_lines(lines_of(decode(data), options.symbols), options)
    except InputError:
        for kind, mark in _NO_BOARDS.items():
            if re.match(mark, data[:4096], re.S):
                raise InputError(f"this is {kind}") from None
        if data.startswith(_ARRAYS) or not (replay := replays.binary_kind(data, suffix)):
            raise
    options.require_squares("a replay")
    return replays.read(data, replay, options)


def _read_lines(lines: Iterator[Line], options: ReadOptions) -> Found:
    head = first_lines(lines)
    if json_lines.recognises(head):
        return json_lines.read(chain(head, lines), options)
    if head and _NEXT_POSITION.match(head[0].text):
        options.refuse_position(f"line {head[0].number} numbers a position")
        return _read_positions(chain(head, lines), replace(options, kind="position"))
    if graph_text.recognises(head, options):
        return graph_text.read(chain(head, lines), options)
    own = None if options.has_topology else notes.topology_in(head)
    if own:  # The clues are checked on it.
        options = replace(options, topology=own)
    if (own or options.has_topology) and "~" not in options.symbols and any(map(_may_hold_a_hole, head)):
        options, head = replace(options, symbols=options.symbols | {"~": "hole"}), _with_plain_fences(head)
    # Formats with a header come first, because their other lines may hold anything.
    for text in (metasweeper, rawvf, mine, links):
        if text.recognises(head):
            if text is not mine:
                options.require_squares("this file of another program")
            return text.read(chain(head, lines), options)
    reader = mbf.read_hex if not options.symbols and mbf.recognises_hex(head) else grid.read
    return reader(chain(head, lines), options)


def _may_hold_a_hole(line: Line) -> bool:
    return "~" in line.text and not _TILDE_FENCE.fullmatch(line.text) and not line.text.lstrip().startswith("#")


def _with_plain_fences(lines: list[Line]) -> list[Line]:
    """Write a pair of ~~~ round the whole grid as ```, since those Markdown fences would now be rows of holes."""
    rows = [line for line in lines if _TILDE_FENCE.fullmatch(line.text) or not is_remark(line.text)]
    if len(rows) < 3 or not all(_TILDE_FENCE.fullmatch(line.text) for line in (rows[0], rows[-1])):
        return lines
    if re.fullmatch(rf"[^\s,;|]{{{len(rows[0].text.strip())}}}", rows[1].text.strip()):
        cure = "write a fence as ```, or part the cells by spaces"
        raise InputError(f"line {rows[0].number} could be a fence or a row of holes; {cure}")
    return [Line(line.number, "```") if line in (rows[0], rows[-1]) else line for line in lines]


def _read_positions(lines: Iterator[Line], options: ReadOptions) -> list[Any]:
    """Read the position below each mark. If one were missing in silence, the later ones would get other numbers."""
    runs, found = groupby(lines, lambda line: bool(_NEXT_POSITION.match(line.text))), []
    for _, marks in runs:
        mark, *more_marks = marks
        if more_marks or not (below := next(runs, None)):
            raise InputError(f"line {mark.number} has no position below it; restore that, or remove the line")
        found.append(_read_lines(below[1], options))
    return found


def load_file(path: str, instead: str = "a path, - for standard input, a game ID, a link or MBF hex") -> bytes:
    if "\0" in path or not path:
        raise InputError("no such file; give a path")
    try:
        with Path(path).open("rb") as stream:
            return _load(stream, os.fstat(stream.fileno()).st_size)
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112, since it accepts any name. Windows only says "Permission denied".
            raise InputError("this is a folder; name a file") from None
        if isinstance(error, FileNotFoundError):
            raise InputError(f"no such file; give {instead}") from None
        raise InputError(f"cannot open it: {error.strerror}; check the path and its permissions") from None


def _load_standard_input() -> bytes:
    if sys.stdin is None:
        raise InputError("it is closed; name a file")
    if hasattr(sys.stdin, "buffer"):
        return _load(sys.stdin.buffer, 0)
    return _load(io.BytesIO(sys.stdin.read(MAX_TEXT_BYTES + 1).encode(errors="replace")), 0)


def _load(stream: IO[bytes], known_size: int) -> bytes:
    """A pipe has no size to check beforehand, so the limits are checked again as each block comes."""
    blocks = [stream.read(_BLOCK)]
    is_array = blocks[0].startswith(_ARRAYS)
    while True:
        size = max(known_size, (len(blocks) - 1) * _BLOCK + len(blocks[-1]))
        if not is_array and size > MAX_TEXT_BYTES:
            raise InputError(f"too large: text may take {MAX_TEXT_BYTES >> 20} MiB; split it, or use Parquet or .npy")
        if len(blocks[-1]) < _BLOCK:
            return b"".join(blocks)
        if not is_array and len(blocks) == 1 and not re.search(rb"[\r\n:=\[]", blocks[0]):
            raise InputError("line 1 is too long: only an ID, a link or a list can pass 1 MiB; is this a board?")
        if len(blocks) == 1 or not known_size:
            require_memory(size * _GROWTH, "reading it")
        blocks.append(stream.read(_BLOCK))


def is_streamed(path: Path) -> bool:
    """Give whether a file's layouts are to be read a batch at a time, so that they need not fit in memory."""
    if not path.is_file() or path.stat().st_size <= WHOLE_BYTES:
        return False
    with path.open("rb") as file:
        return file.read(8).startswith(_ARRAYS)


def stream(path: Path, written_at: int) -> Iterator[Boards]:
    """`written_at` is the time at which the file was last changed when the run began, in nanoseconds."""
    if path.stat().st_mtime_ns != written_at:
        raise InputError(f"{path} has changed during the run; what was stored is of its earlier boards")
    first = None
    try:
        with path.open("rb") as file:
            for batch in (parquet if file.read(8).startswith(parquet.MAGIC) else npy).stream(file):
                first = first or batch[:1]
                if (batch.geometry, batch.mine_chance) != (first.geometry, first.mine_chance):
                    raise InputError("its boards differ in size or in their model; put each kind in a file of its own")
                yield batch
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
