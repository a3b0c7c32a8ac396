"""Writing layouts and positions: the table of formats, and what each can hold."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import MAX_SIDE, Geometry
from minebatch.board.position import Position
from minebatch.errors import InputError, warn
from minebatch.files import PathName, require_free, saving
from minebatch.formats import graph_text, json_lines, mbf, npy, parquet, pttacg, ruled, tatham
from minebatch.formats.notes import MOST_LINES
from minebatch.formats.text import MAX_LINES, MAX_TEXT_BYTES
from minebatch.settings.options import FORMATS
from minebatch.settings.values import path_of, whole
from minebatch.wording import named, unknown

EXTENSIONS = {f".{name}": name for name in FORMATS}
EXTENSIONS |= {".pq": "parquet", ".txt": "table", ".abf": "mbf", ".jsonl": "json"}

Destination = PathName | None


class _Writer(NamedTuple):
    dump: Callable[[Boards], Iterator[bytes]]
    text_bytes: Callable[[Geometry], int] | None = None  # at most, for one board; None if binary
    keeps_start: bool = False
    keeps_model: bool = False  # the topology, and independent placement
    holds_many: bool = True
    extra_lines: int | None = None  # at most, for each board beside its rows; None if a board takes one line
    max_side: int = MAX_SIDE


_WRITERS = {
    "parquet": _Writer(parquet.dump, keeps_start=True, keeps_model=True),
    "npy": _Writer(npy.dump),
    "table": _Writer(ruled.dump, ruled.text_bytes, keeps_start=True, keeps_model=True, extra_lines=2 + MOST_LINES),
    "grid": _Writer(ruled.dump_plain, ruled.plain_bytes, keeps_start=True, keeps_model=True, extra_lines=2),
    "mbf": _Writer(mbf.dump, holds_many=False, max_side=mbf.MAX_SIDE),
    "tatham": _Writer(tatham.dump, tatham.text_bytes, keeps_start=True),
    "pttacg": _Writer(pttacg.dump, pttacg.text_bytes, keeps_start=True),
    "json": _Writer(json_lines.dump, json_lines.text_bytes, keeps_start=True, keeps_model=True),
}


def write(
    boards: Boards | Position | list[Position] | ArrayLike,
    path: Destination = None,
    format: str | None = None,
    force: bool = False,
) -> None:
    """Write layouts, given as `Boards` or as a bool array, so that `read` gives them back.

    `format` is parquet, npy, table, grid, mbf, tatham, pttacg or json. By default the extension of `path` decides.
    A `path` of None or "-" is standard output, where the default is the ruled table. A file appears whole or not at
    all, and replaces an existing one only with `force`. If the format has no room for the boards' start cell, their
    topology or their placement, a warning says so.

    A `Position` is written as `str` gives it, which is the format mine. A list of them, or an array of views, goes
    in one file as grid or json, which `read` gives back as a list.
    """
    if positions := _positions_in(boards):
        _write_positions(positions, _file(path), format, force)
        return
    if not isinstance(boards, Boards):
        boards = Boards.from_layouts(boards)
    check_write(boards.geometry, len(boards), path, format, force)
    file = _file(path)
    name = _format(file, format)
    writer = _writer(name, boards.geometry)
    if file is None:
        _print(writer, boards)
    else:
        _save(file, writer.dump(boards))
    if not writer.keeps_start:
        _warn_of_lost_starts(boards, name)
    for is_lost, what, cure in [
        (boards.topology != "square", "the topology", _naming(boards.geometry)),
        (boards.mine_chance is not None, "the independent placement", named(use_total=False)),
    ]:
        if is_lost and not writer.keeps_model:
            warn(f"the {name} format cannot hold {what}: pass {cure} to play; parquet, table and grid keep it")


def _naming(geometry: Geometry) -> str:
    """Give the options that put boards back on this topology."""
    if not geometry.tiling:
        return "the same Topology"
    return named(topology=geometry.tiling) + f" and {named.holes}" * (geometry.real_cells < geometry.cells)


def check_write(size: Geometry, count: int, path: Destination, format: str | None, force: bool) -> None:
    """Raise what `write` would, before time is spent on making the boards."""
    file = _file(path)
    name = _format(file, format)
    writer = _writer(name, size)
    if count < 1:
        raise InputError("there are no boards to write; give at least one")
    use_parquet = f"use {named(format='parquet')}"
    if max(size.width, size.height) > writer.max_side:
        raise InputError(f"{name} cannot hold the size {size}: its sides end at {writer.max_side}; {use_parquet}")
    if count > 1 and not writer.holds_many:
        raise InputError(f"{name} holds one board, not {count:,}; {use_parquet} or tatham")
    if file is None:
        if not writer.text_bytes and (sys.stdout.isatty() or not hasattr(sys.stdout, "buffer")):
            raise InputError(f"{name} is binary and cannot go to a terminal; name a file with {named.out}, or pipe it")
        return
    if writer.text_bytes:
        lines = count * (1 if writer.extra_lines is None else size.height + writer.extra_lines)
        if count * writer.text_bytes(size) > MAX_TEXT_BYTES or lines >= MAX_LINES:
            limit = f"the {MAX_TEXT_BYTES >> 20} MiB or {MAX_LINES:,} lines of text that can be read back"
            raise InputError(f"{count:,} boards of {size} as {name} would pass {limit}; {use_parquet}")
    require_free(file, force)


def _writer(name: str, geometry: Geometry) -> _Writer:
    if geometry.is_grid or name in ("parquet", "npy", "json"):
        return _WRITERS[name]
    if name not in ("table", "grid"):
        geometry.require_grid(f"the {name} format", "use parquet or table")
    return _WRITERS["table"]._replace(dump=graph_text.dump)


def _positions_in(given: Any) -> list[Position]:
    """An array is taken for views if it has a hidden cell, since no layout has a negative number."""
    if isinstance(given, np.ndarray) and given.dtype.kind == "i" and given.ndim in (2, 3) and (given < 0).any():
        return [Position(view) for view in given.reshape(-1, *given.shape[-2:])]
    items = given if isinstance(given, list | tuple) else [given]
    positions = items if all(isinstance(item, Position) for item in items) else []
    return [
        replace(one, view=view) for one in positions for view in (one.view if np.ndim(one.view) == 3 else [one.view])
    ]


def _write_positions(given: list[Position], file: Path | None, format: str | None, force: bool) -> None:
    from minebatch.settings.positions import checked_views  # which loads numba

    positions = []
    for one in given:
        view = checked_views(one, one.topology)
        total = None if one.mines is None else whole(one.mines, "a position's mine total", 0, view.size)
        positions.append(Position(view, total, one.topology))
    name = format or (file.suffix.lower().removeprefix(".") if file else "grid")
    if name not in ("mine", "grid", "txt", "json", "jsonl"):
        raise InputError(f"a position is written as text; use .mine, .txt or .jsonl, or {named(format='mine')}")
    if name == "mine" and (positions[1:] or positions[0].topology != "square"):
        raise InputError("a .mine file holds one position, of squares; use .txt")
    if name.startswith("json"):
        text = b"".join(map(json_lines.position_line, positions)).decode()
    else:
        marks = [f"# position {place} of a batch\n" * bool(positions[1:]) for place in range(len(positions))]
        text = "".join(f"{mark}{position}\n" for mark, position in zip(marks, positions, strict=True))
    if len(text) > MAX_TEXT_BYTES or text.count("\n") > MAX_LINES:
        raise InputError(f"{len(positions):,} positions are more text than can be read back; save them with numpy")
    if file is None:
        print(text, end="", flush=True)
    else:
        require_free(file, force)
        _save(file, [text.encode()])
    if name == "mine" and total is None:
        warn("the position has no mine total, which other programs expect in a .mine file")


def _save(file: Path, pieces: Iterable[bytes]) -> None:
    with saving(file) as scratch, scratch.open("wb") as stream:
        stream.writelines(pieces)


def _file(path: Destination) -> Path | None:
    return None if path is None or str(path) == "-" else path_of(path, "the file to write")


def _format(file: Path | None, format: str | None) -> str:
    if format is not None:
        if format not in FORMATS:
            raise InputError(unknown("format", format, FORMATS))
        return format
    if file is None:
        return "table"
    if file.suffix.lower() not in EXTENSIONS:
        raise InputError(f"the extension of {file} names no format; pass {named.format}, one of {', '.join(FORMATS)}")
    return EXTENSIONS[file.suffix.lower()]


def _print(writer: _Writer, boards: Boards) -> None:
    if writer.text_bytes:
        sys.stdout.writelines(piece.decode() for piece in writer.dump(boards))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(writer.dump(boards))
    sys.stdout.flush()


def _warn_of_lost_starts(boards: Boards, name: str) -> None:
    starts = boards.starts[boards.starts[:, 0] != NO_START]
    if not len(starts):
        return
    cell, start = f"{starts[0, 0]},{starts[0, 1]}", named(start=tuple(starts[0].tolist()))
    if boards.start:
        loss = f"the start cell {cell} (row, column from 0): open it first, or pass {start} to play"
    else:
        loss = f"start cells, which differ here: pass each to play, as in {start} for the first"
    warn(f"the {name} format cannot hold {loss}; parquet and the text formats keep it")
