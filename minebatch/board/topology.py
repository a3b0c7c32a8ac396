"""Boards that have holes, or whose cells touch as the user says."""

import json
import operator
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebatch.board.geometry import MAX_GRAPH_CELLS, MAX_NEIGHBOURS, MAX_SIDE, TOPOLOGIES, Geometry, Size
from minebatch.errors import InputError


class Topology:
    """Which cells touch, on a board of one size. Give it as `topology=` wherever a name such as "hex" would do.

    `neighbours[row * width + col]` lists a cell's neighbours by the same numbers, or is None for a hole, which is no
    cell. A mapping does as well, and a number that it lacks is a hole. Without a `size`, the cells lie in one row.
    """

    name: str
    size: Size
    tiling: str = ""  # the built-in topology that it was cut from, if any
    table: NDArray[np.int32]  # [cell, place]: each cell's neighbours, and then -1
    holes: NDArray[np.bool_]  # [row, col]

    def __init__(self, neighbours: Iterable[Any] | Mapping[int, Any], size: str | None = None, name: str = "graph"):
        if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 100):
            raise InputError(f"a topology's name must be one line of text, of at most 100 characters, not {name!r:.60}")
        if name.strip().lower() in TOPOLOGIES:
            raise InputError(f"a topology cannot be named {name!r}, as a built-in one is; choose another name")
        shape, lists = _lists_by_cell(neighbours, None if size is None else Size.parse(size))
        rows = [_checked_list(cell, near, shape.cells) for cell, near in enumerate(lists)]
        table = np.full((shape.cells, max(map(len, rows))), -1, np.int32)
        table[np.arange(table.shape[1]) < np.array([*map(len, rows)])[:, None]] = [one for row in rows for one in row]
        holes = np.array([near is None for near in lists])
        _require_mutual(table, holes)
        self._hold(name, shape, table, holes)

    @classmethod
    def of(cls, name: str, size: str, holes: ArrayLike | None = None) -> "Topology":
        """Give a built-in topology, without the cells where `holes`, as `[row, col]`, is true."""
        shape = Size.parse(size)
        whole, self = Geometry(shape.width, shape.height, str(name)), cls.__new__(cls)
        _require_few(shape.cells)
        mask = np.zeros((shape.height, shape.width), np.bool_) if holes is None else np.array(holes, object)
        if mask.shape != (shape.height, shape.width) or not ((mask == 0) | (mask == 1)).all():
            raise InputError(f"the holes of a {shape} board must be {shape.height} rows of {shape.width} true or false")
        mask, table = mask.astype(np.bool_).ravel(), whole.table()
        table[mask[table] | mask[:, None]] = -1
        table = np.take_along_axis(table, np.argsort(table < 0, axis=1, kind="stable"), axis=1)
        self.tiling = name
        self._hold(f"{name} with holes" if mask.any() else name, shape, table[:, (table >= 0).any(axis=0)], mask)
        return self

    @classmethod
    def from_row(cls, row: Any) -> "Topology":
        """Give the topology that a row of a table was played on."""
        try:
            row = row._asdict() if isinstance(row, tuple) else dict(row)  # type: ignore[attr-defined]
            size, name, text = f"{row['width']}x{row['height']}", row["topology"], row.get("topology_definition")
            stored = json.loads(text) if isinstance(text, str) and text else {"tiling": name, "holes": []}
            if "neighbours" in stored:
                return cls(stored["neighbours"], size, name)
            holes = np.zeros((Size.parse(size).height, row["width"]), np.bool_)
            holes.flat[stored["holes"]] = True
            return cls.of(stored["tiling"], size, holes)
        except (AttributeError, LookupError, TypeError, ValueError):
            needed = "width, height, topology and topology_definition"
            raise InputError(f"give one row of a table of runs, with its {needed} as they were stored") from None

    def _hold(self, name: str, size: Size, table: NDArray[np.int32], holes: NDArray[np.bool_]) -> None:
        if holes.all():
            raise InputError("a board needs at least one cell that is not a hole")
        self.name, self.size, self.table, self.holes = name, size, table, holes.reshape(size.height, size.width)
        self.table.flags.writeable = self.holes.flags.writeable = False

    @property
    def neighbours(self) -> list[list[int] | None]:
        """Each cell's neighbours, or None for a hole."""
        rows = zip(self.table.tolist(), self.holes.ravel().tolist(), strict=True)
        return [None if is_hole else [near for near in row if near >= 0] for row, is_hole in rows]

    @cached_property
    def definition(self) -> str:
        """The graph, as JSON for stored rows and boards. It is empty where the name says all."""
        stored: dict[str, Any] = {"tiling": self.tiling, "holes": np.flatnonzero(self.holes).tolist()}
        if not self.tiling:
            stored = {"neighbours": [near and sorted(near) for near in self.neighbours]}
        return "" if self.name == self.tiling else json.dumps(stored, separators=(",", ":"))

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Topology) and (self.name, self.size) == (other.name, other.size)
        return is_alike and self.definition == other.definition  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.name, self.size, self.definition))

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Topology: {self.name}, {self.size}>"


def chosen_topology(own: str | Topology, asked: str | Topology | None) -> str | Topology:
    """Give the topology that was asked for, or else a board's own. Asking for a name leaves the board its holes."""
    if asked is None or asked == getattr(own, "tiling", ""):
        return own
    if isinstance(asked, str) and isinstance(own, Topology) and own.holes.any():
        return Topology.of(asked, str(own.size), own.holes)
    return asked


def _require_few(cells: int) -> None:
    if cells > MAX_GRAPH_CELLS:
        raise InputError(f"this graph is too large; the limit is {MAX_GRAPH_CELLS:,} cells, such as 1024x1024")


def _lists_by_cell(given: Any, size: Size | None) -> tuple[Size, list[Any]]:
    if isinstance(given, Mapping):
        _require_few(len(given))
        most = size.cells if size else MAX_GRAPH_CELLS
        for key in (key for key in given if not (isinstance(key, int | np.integer) and 0 <= key < most)):
            raise InputError(f"cell {key!r:.60} is out of range; number the cells from 0 to at most {most - 1}")
        given = map(given.get, range(size.cells if size else max(given, default=-1) + 1))
    elif isinstance(given, str | bytes) or not np.iterable(given):
        raise InputError(f"a topology takes a list of each cell's neighbours, not {given!r:.60}; or use Topology.of")
    _require_few(size.cells if size else 0)
    lists = list(islice(given, MAX_GRAPH_CELLS + 1))
    _require_few(len(lists))
    if not size and not 1 <= len(lists) <= MAX_SIDE:
        raise InputError(f"one row holds 1 to {MAX_SIDE} cells, not {len(lists):,}; give a size, such as 100x100")
    if size and size.cells != len(lists):
        raise InputError(f"{size} has {size.cells:,} cells, but there are {len(lists):,} lists; give None for a hole")
    return size or Size(len(lists), 1), lists


def _checked_list(cell: int, given: Any, cells: int) -> list[int]:
    try:
        near = [] if given is None else [*map(operator.index, islice(given, MAX_NEIGHBOURS + 1))]
    except TypeError:
        raise InputError(f"cell {cell} needs a list of its neighbours' numbers, or None, not {given!r:.60}") from None
    if len(near) > MAX_NEIGHBOURS:
        raise InputError(f"cell {cell} has more than {MAX_NEIGHBOURS} neighbours, which is the limit")
    if near and (min(near) < 0 or max(near) >= cells):
        stray = min(near) if min(near) < 0 else max(near)
        raise InputError(f"cell {cell} lists {stray}, which is out of range; the cells are 0 to {cells - 1}")
    if len({cell, *near}) <= len(near):
        raise InputError(f"cell {cell} lists {'itself' if cell in near else 'a neighbour twice'}")
    return near


def _require_mutual(table: NDArray[np.int32], holes: NDArray[np.bool_]) -> None:
    cells, places = np.nonzero(table >= 0)
    others = table[cells, places].astype(np.int64)
    unanswered = ~np.isin(others * len(table) + cells, cells * len(table) + others, assume_unique=True)
    for cell, other in zip(cells[unanswered], others[unanswered], strict=True):
        fault = "is a hole" if holes[other] else f"does not list {cell}; touching must be mutual"
        raise InputError(f"cell {cell} lists {other}, which {fault}")
