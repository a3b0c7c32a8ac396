"""Sizes, and which cells touch. A cell's index is `row * width + col`.

Squares and the torus, without holes, are the grids. Their neighbours are numbered by direction:

0 1 2
3 . 4        so that 7 - d is the direction opposite to d.
5 6 7

On any other board, a direction is just a place in the cell's list of neighbours.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from minebatch.errors import InputError
from minebatch.wording import named, unknown

if TYPE_CHECKING:
    from minebatch.board.topology import Topology

MAX_SIDE = 4096
MAX_GRAPH_CELLS = 1024 * 1024  # of any board but a grid
MAX_NEIGHBOURS = 32

Cell = tuple[int, int]  # (row, col), from 0
DIRECTIONS = [(drow, dcol) for drow in (-1, 0, 1) for dcol in (-1, 0, 1) if drow or dcol]
# The offsets from a clue to each other clue with which it may share a neighbour.
PAIR_OFFSETS = [(drow, dcol) for drow in range(-2, 3) for dcol in range(-2, 3) if drow or dcol]
# The offsets to the neighbours of an even cell. For an odd one they are turned half round: see `Geometry._step`.
_OFFSETS = {
    "square": DIRECTIONS,
    "torus": DIRECTIONS,
    "cylinder": DIRECTIONS,
    "hex": [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)],
    "triangle": [(drow, dcol) for drow, dcol in PAIR_OFFSETS if drow in (0, 1) or (drow == -1 and abs(dcol) < 2)],
    "cross": [(drow, dcol) for drow, dcol in DIRECTIONS if not drow * dcol],
    "knight": [(drow, dcol) for drow, dcol in PAIR_OFFSETS if abs(drow * dcol) == 2],
}
TOPOLOGIES = tuple(_OFFSETS)


@dataclass(frozen=True)
class Size:
    width: int
    height: int

    def __post_init__(self) -> None:
        if not (1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE):
            raise InputError(f"size {self} is out of range; each side must be 1 to {MAX_SIDE}")

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @classmethod
    def parse(cls, text: object) -> Self:
        plain = unicodedata.normalize("NFKC", text) if isinstance(text, str) else ""
        if not (sides := re.fullmatch(r"\s*([0-9]{1,18})\s*[xX×*]\s*([0-9]{1,18})\s*", plain)):
            raise InputError(f"cannot read the size {text!r}; write WIDTHxHEIGHT, such as 30x16")
        return cls(int(sides[1]), int(sides[2]))

    @property
    def cells(self) -> int:
        return self.width * self.height

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width


@dataclass(frozen=True)
class Geometry(Size):
    """A size and a topology. `cells` counts the places in its array, and `real_cells` those that are not holes."""

    topology: "str | Topology" = "square"  # a name, wherever that says all

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(own := self.topology, str):
            if not hasattr(own, "tiling"):
                raise InputError(f"{named.topology} must be a name or a Topology, not {own!r:.60}")
            if own.size != Size(self.width, self.height):
                raise InputError(f"the topology '{own}' is {own.size}, not {self}")
            vars(self)["topology"] = own.name if own.name == own.tiling else own
        elif own not in TOPOLOGIES:
            raise InputError(unknown(named.topology, own, TOPOLOGIES))
        elif self.wraps and min(self.width, self.height) < 3:  # a cell would be its own neighbour, or one twice
            raise InputError(f"a torus needs both sides to be at least 3, and {self} is narrower")
        elif own == "cylinder" and self.width < 3:
            raise InputError(f"a cylinder needs a width of at least 3, and {self} is narrower")
        elif not self.is_grid and self.cells > MAX_GRAPH_CELLS:
            limit = f"the limit is {MAX_GRAPH_CELLS:,} cells, as in 1024x1024"
            raise InputError(f"{self} is too large for '{own}'; {limit}")

    def __hash__(self) -> int:
        return self.width << 13 | self.height  # A sweep asks for each combination, and seldom has many topologies.

    @cached_property
    def is_grid(self) -> bool:
        return self.topology in ("square", "torus")

    @property
    def wraps(self) -> bool:
        return self.topology == "torus"

    @property
    def tiling(self) -> str:
        """The built-in topology that it is, or was cut from; or "" for a user's graph."""
        return self.topology if isinstance(self.topology, str) else self.topology.tiling

    @property
    def definition(self) -> str:
        return "" if isinstance(self.topology, str) else self.topology.definition

    @property
    def holes(self) -> NDArray[np.bool_]:
        """True on the holes, as `[row, col]`."""
        return np.zeros((self.height, self.width), np.bool_) if isinstance(self.topology, str) else self.topology.holes

    @cached_property
    def real_cells(self) -> int:
        return self.cells - (0 if isinstance(self.topology, str) else int(self.holes.sum()))

    @cached_property
    def most_neighbours(self) -> int:
        return len(_OFFSETS[self.topology]) if isinstance(self.topology, str) else int(self.topology.table.shape[1])

    def require_start(self, cell: Cell) -> None:
        if not self.holds(cell):
            limits = f"rows are 0 to {self.height - 1} and columns 0 to {self.width - 1}"
            raise InputError(f"start {cell[0]},{cell[1]} is off the {self} board; {limits}")
        if self.real_cells < self.cells and self.holes[cell]:
            raise InputError(f"start {cell[0]},{cell[1]} is a hole; choose a cell that exists")

    def require_grid(self, what: str, advice: str = "") -> None:
        if not self.is_grid:
            fault = f"{what} works only on squares or a torus, without holes, and this board is '{self.topology}'"
            raise InputError(f"{fault}; {advice}" if advice else fault)

    def around(self, cell: Cell) -> list[Cell]:
        """Give a cell's neighbours, in the order of their directions."""
        if isinstance(self.topology, str):
            near = [self._step(*cell, offset) for offset in _OFFSETS[self.topology]]
        else:
            near = self.topology.table[cell[0] * self.width + cell[1]].tolist()
        return [divmod(index, self.width) for index in near if index >= 0]

    def table(self) -> NDArray[np.int32]:
        """Give each cell's neighbours as `[cell, direction]`, with -1 where there is none."""
        if not isinstance(self.topology, str):
            return self.topology.table
        rows, cols = np.arange(self.height, dtype=np.int32)[:, None], np.arange(self.width, dtype=np.int32)
        return np.stack([self._step(rows, cols, offset).ravel() for offset in _OFFSETS[self.topology]], axis=1)

    def _step(self, row: Any, col: Any, offset: Cell) -> Any:
        """Give the index of the cell at an offset, or -1 past a wall. The row and column may be arrays."""
        is_odd = row % 2 if self.topology == "hex" else (row + col) % 2 if self.topology == "triangle" else 0
        row, col = row + offset[0] * (1 - 2 * is_odd), col + offset[1] * (1 - 2 * is_odd)
        row = row % self.height if self.wraps else row
        col = col % self.width if self.topology in ("torus", "cylinder") else col
        return (row * self.width + col + 1) * ((row >= 0) & (row < self.height) & (col >= 0) & (col < self.width)) - 1


@lru_cache(maxsize=4)
def neighbour_table(geometry: Geometry) -> NDArray[np.int32]:
    """Give `[cell, direction]` for kernels, with at least eight directions.

    Where there is no neighbour stands an extra cell, `geometry.cells`, which borders itself.
    """
    table = np.full((geometry.cells + 1, max(geometry.most_neighbours, 8)), geometry.cells, np.int32)
    table[:-1, : geometry.most_neighbours] = geometry.table()
    table[table < 0] = geometry.cells
    return table if geometry.is_grid else np.sort(table)  # so that no result depends on the order of a user's lists


def clues_of(layouts: NDArray[np.bool_], topology: "str | Topology" = "square") -> NDArray[np.int8]:
    """Give the number of mines around each cell, over the last two axes."""
    clues, geometry = np.zeros(layouts.shape, np.int8), Geometry(layouts.shape[-1], layouts.shape[-2], topology)
    if geometry.is_grid:
        border = [(0, 0)] * (layouts.ndim - 2) + [(1, 1), (1, 1)]
        padded = np.pad(layouts, border, "wrap" if geometry.wraps else "constant")
        for row, col in DIRECTIONS:
            clues += padded[..., 1 + row : 1 + row + geometry.height, 1 + col : 1 + col + geometry.width]
    else:
        padded = np.pad(layouts.reshape(-1, geometry.cells), [(0, 0), (0, 1)])
        for near in neighbour_table(geometry)[:-1].T:
            clues += padded[:, near].reshape(clues.shape)
    return clues
