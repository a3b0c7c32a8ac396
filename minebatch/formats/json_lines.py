"""JSON lines: an object on each line, with a `layout` or a `view` as nested lists."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Geometry
from minebatch.board.position import Position
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.formats.batches import FoundLayout, batches, gather, rows_with_index
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line
from minebatch.player.ladder import RUNGS
from minebatch.wording import unknown

# Between the objects there may be an array's brackets and commas, comments, and the fences of Markdown.
_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?://|```).*)*+")
_DECODER = json.JSONDecoder(parse_float=lambda text: int(value) if (value := float(text)).is_integer() else value)


def _is_whole(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63


# A test of each optional value, and the words for what passes it.
_FIELDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(["board", "mines", "seed"], (_is_whole, "a whole number")),
    "start": (lambda cell: isinstance(cell, list) and len(cell) == 2 and all(map(_is_whole, cell)), "[row, col]"),
    "topology": (lambda name: isinstance(name, str), "a name"),
    "mine_chance": (lambda chance: type(chance) in (int, float) and 0 <= chance <= 1, "a number from 0 to 1"),
}


def recognises(lines: list[Line]) -> bool:
    text = "\n".join(line.text for line in lines)
    return bool(re.match(_BETWEEN.pattern + r'(?s:\{.*?"(layout|view)"\s*:)', text))


def dump(boards: Boards) -> Iterator[bytes]:
    shared = {"seed": boards.seed, "mine_chance": boards.mine_chance} | geometry_fields(boards.geometry)
    for batch, layouts in batches(boards):
        grades = [None] * len(batch) if batch.grade is None else batch.grade.tolist()
        columns = batch.index.tolist(), batch.mines.tolist(), batch.starts.tolist(), grades, layouts.view(np.uint8)
        for board, mines, start, grade, layout in zip(*columns, strict=True):
            own = {"board": board, "mines": mines, "start": None if NO_START in start else start}
            yield _line(own | {"grade": grade or None} | shared | {"layout": layout.tolist()})


def text_bytes(size: Geometry) -> int:
    return 2 * (size.width + 1) * size.height + 170 + len(_line(geometry_fields(size)))


def position_line(position: Position) -> bytes:
    geometry = Geometry(position.view.shape[1], position.view.shape[0], position.topology)
    return _line({"mines": position.mines} | geometry_fields(geometry) | {"view": position.view.tolist()})


def geometry_fields(geometry: Geometry) -> dict[str, Any]:
    graph = {"topology_definition": geometry.definition} if geometry.definition else {}
    return {"width": geometry.width, "height": geometry.height, "topology": str(geometry.topology)} | graph


def _line(row: dict[str, Any]) -> bytes:
    return f"{json.dumps(row, separators=(',', ':'))}\n".encode()


def read(lines: Iterator[Line], options: ReadOptions) -> Boards | Position | list[Position]:
    rows = list(_rows("\n".join(line.text for line in lines)))
    (first, *_), places = rows, [row["place"] for row in rows]
    for row, name in product(rows, ("kind", "topology", "topology_definition", "mine_chance")):
        if row.get(name) != first.get(name):
            raise InputError(f"{row['place']} has another {name} than {places[0]}; keep one kind of board in a file")
    height, width = first["cells"].shape
    topology = first.get("topology") or "square"
    if first.get("topology_definition"):
        topology = Topology.from_row(first | {"width": width, "height": height})
    if first["kind"] == "view":
        options.refuse_position(f"{places[0]} holds a view")
        found = [Position(row["cells"], row.get("mines"), topology) for row in rows]
        return found if len(found) > 1 else found[0]
    options.refuse_layout(f"{places[0]} holds a layout")
    index = np.array([at if row.get("board") is None else row["board"] for at, row in enumerate(rows)], np.int64)
    chosen = np.arange(len(rows))[rows_with_index(index, options.board)]
    boards = gather((FoundLayout(places[at], rows[at]["cells"] != 0, rows[at].get("start")) for at in chosen), None)
    grades, (seed, *others) = [rows[at].get("grade") or "" for at in chosen], {row.get("seed") for row in rows}
    boards = replace(boards, index=index[chosen], grade=np.array(grades, np.str_) if any(grades) else None)
    return replace(boards, seed=None if others else seed, topology=topology, mine_chance=first.get("mine_chance"))


def _rows(text: str) -> Iterator[dict[str, Any]]:
    line, start, end = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line, start = line + text.count("\n", start, between.end()), between.end()
        try:
            row, end = _DECODER.raw_decode(text, start)
            cells = np.array(row[kind := "layout" if "layout" in row else "view"])
        except (ValueError, TypeError, KeyError, RecursionError):
            fault = "is not a JSON object with a layout or a view, as rows of equal length"
            raise InputError(f"line {line} {fault}") from None
        yield _checked(row, kind, cells, f"line {line}")


def _checked(row: dict[str, Any], kind: str, cells: NDArray[Any], place: str) -> dict[str, Any]:
    """Check the kind of each value that will be used."""
    least, most = (0, 1) if kind == "layout" else (-3, 32)
    if cells.ndim != 2 or cells.dtype.kind not in "bi" or not least <= cells.min() <= cells.max() <= most:
        raise InputError(f"{place}: its {kind} must be rows of whole numbers from {least} to {most}")
    if [row.get("height", len(cells)), row.get("width", cells.shape[1])] != list(cells.shape):
        raise InputError(f"{place}: its {kind} has {len(cells)} rows of {cells.shape[1]}, unlike its height and width")
    for name, (fits, kind_of_value) in _FIELDS.items():
        if row.get(name) is not None and not fits(row[name]):
            raise InputError(f"{place}: its {name} must be {kind_of_value}")
    if row.get("grade") not in (None, *RUNGS):
        raise InputError(f"{place}: {unknown('grade', row['grade'], RUNGS)}")
    if kind == "layout" and row.get("mines") not in (None, cells.sum()):
        raise InputError(f"{place} gives {row['mines']} mines, and its layout has {cells.sum()}; correct either")
    return row | {"place": place, "kind": kind, "cells": cells.astype(np.int8), kind: None}
