"""What a player sees."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import MAX_NEIGHBOURS, Geometry
from minebatch.board.topology import Topology

HIDDEN = -1
FLAGGED = -2
HOLE = -3  # a place in the array that is no cell
EDGES = ("top", "bottom", "left", "right")


def what_is_there(shown: int) -> str:
    """Say why a cell that is not HIDDEN cannot be opened."""
    return "already open" if shown >= 0 else "a hole" if shown == HOLE else "a proved mine"


@dataclass(frozen=True, eq=False)
class Position:
    """A view, its topology and, where it is known, the mine total. `solve` takes one in place of an array."""

    view: NDArray[np.int8]  # [row, col]: a clue where it is open, or else HIDDEN, FLAGGED or HOLE
    mines: int | None = None
    topology: str | Topology = "square"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.view, dtype=dtype, copy=copy)

    @property
    def can_be_shown(self) -> bool:
        view = np.asarray(self.view)
        codes = range(FLAGGED, 9) if self.topology == "square" else range(HOLE, MAX_NEIGHBOURS + 1)
        return bool(view.ndim == 2 and view.size and np.isin(view, codes).all())

    def __str__(self) -> str:
        """Give a grid under its size, which `solve` reads. With a mine total, squares give a .mine file."""
        if not self.can_be_shown:
            return repr(self)  # it is `solve` that says what is wrong with it
        height, width = (view := np.asarray(self.view)).shape
        if self.topology != "square":
            geometry = Geometry(width, height, self.topology)
            comments = graph_comments(geometry) + f"# mines: {self.mines}\n" * (self.mines is not None)
            return comments + graph_rows(np.where(geometry.holes, HOLE, view), geometry.tiling).removesuffix("\n")
        header = f"{height} {width}" if self.mines is None else f"{width}x{height}x{self.mines}"
        symbols = np.array(list("012345678FH"))[view.astype(int)]  # FLAGGED and HIDDEN count from the end
        return "\n".join([header, *map("".join, symbols.tolist())])

    def _repr_html_(self) -> str | None:
        from minebatch.display.notebook import position_html

        return position_html(self)


def graph_comments(geometry: Geometry) -> str:
    """Give the lines that name a topology in text, as formats/graph_text.py reads them."""
    if isinstance(own := geometry.topology, str) or own.tiling:
        return f"# topology: {geometry.tiling}\n"
    return f"# topology: {own}\n# neighbours: {json.dumps(own.neighbours, separators=(',', ':'))}\n"


def graph_rows(view: NDArray[Any], tiling: str) -> str:
    """Give a view under its column labels, as formats/graph_text.py reads it."""
    symbols, margin = [*map(str, range(MAX_NEIGHBOURS + 1)), "~", "X", "H"], len(str(len(view) - 1))
    cells = [[f"{symbols[code]:>2} " for code in row] for row in view.astype(int).tolist()]
    labels = "#" + " " * (margin + 1) + "".join(f"{col % 1000:>3} " for col in range(view.shape[1]))
    lines = [f"{row:>{margin}}: {laid_out(own, row, tiling)}" for row, own in enumerate(cells)]
    return "".join(f"{line.rstrip()}\n" for line in [labels, *lines])


def laid_out(cells: list[str], row: int, tiling: str, gap: str = " ") -> str:
    """Join a row of text cells: shifted by half a cell for hexagons, and between their sides for triangles."""
    if tiling == "triangle":
        return "".join("/\\"[(row + col) % 2] + cell for col, cell in enumerate([*cells, ""]))
    return "  " * (tiling == "hex" and row % 2) + "".join(gap + cell for cell in cells)
