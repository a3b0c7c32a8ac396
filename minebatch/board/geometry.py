"""Sizes, and which cells touch. A cell's index is `row * width + col`, and its neighbours are numbered

0 1 2
3 . 4        so that 7 - d is the direction opposite to d.
5 6 7
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.errors import InputError
from minebatch.wording import named, unknown

MAX_SIDE = 4096

Cell = tuple[int, int]  # (row, col), from 0
TOPOLOGIES = ("square", "torus")
DIRECTIONS = [(drow, dcol) for drow in (-1, 0, 1) for dcol in (-1, 0, 1) if drow or dcol]
# The offsets from a clue to each other clue with which it may share a neighbour.
PAIR_OFFSETS = [(drow, dcol) for drow in range(-2, 3) for dcol in range(-2, 3) if drow or dcol]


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
    def parse(cls, text: object) -> "Size":
        plain = unicodedata.normalize("NFKC", text) if isinstance(text, str) else ""
        if not (sides := re.fullmatch(r"\s*([0-9]{1,18})\s*[xX×*]\s*([0-9]{1,18})\s*", plain)):
            raise InputError(f"cannot read the size {text!r}; write WIDTHxHEIGHT, such as 30x16")
        return cls(int(sides[1]), int(sides[2]))

    @property
    def cells(self) -> int:
        return self.width * self.height

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def require_start(self, cell: Cell) -> None:
        if not self.holds(cell):
            limits = f"rows are 0 to {self.height - 1} and columns 0 to {self.width - 1}"
            raise InputError(f"start {cell[0]},{cell[1]} is off the {self} board; {limits}")


@dataclass(frozen=True)
class Geometry(Size):
    """A size, and whether its rows and columns end at walls or wrap round."""

    topology: str = "square"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.topology not in TOPOLOGIES:
            raise InputError(unknown(named.topology, self.topology, TOPOLOGIES))
        if self.wraps and min(self.width, self.height) < 3:  # a cell would be its own neighbour, or one twice
            raise InputError(f"a torus needs both sides to be at least 3, and {self} is narrower")

    @property
    def wraps(self) -> bool:
        return self.topology == "torus"

    def around(self, cell: Cell) -> list[Cell]:
        """Give a cell's neighbours, in the order of their directions."""
        cells = [(cell[0] + drow, cell[1] + dcol) for drow, dcol in DIRECTIONS]
        if self.wraps:
            return [(row % self.height, col % self.width) for row, col in cells]
        return [cell for cell in cells if self.holds(cell)]

    def neighbours_of(self, grids: NDArray[Any], beyond: int) -> list[NDArray[Any]]:
        """Give, for each direction, each cell's neighbour over the last two axes; or `beyond` past a wall."""
        border = [(0, 0)] * (grids.ndim - 2) + [(1, 1), (1, 1)]
        padded = np.pad(grids, border, "wrap") if self.wraps else np.pad(grids, border, constant_values=beyond)
        return [padded[..., 1 + row : 1 + row + self.height, 1 + col : 1 + col + self.width] for row, col in DIRECTIONS]


@lru_cache(maxsize=4)
def neighbour_table(geometry: Geometry) -> NDArray[np.int32]:
    """Give `table[8 * cell + direction]`. Past the walls lies an extra cell, `geometry.cells`, which borders itself."""
    indices = np.arange(geometry.cells, dtype=np.int32).reshape(geometry.height, geometry.width)
    table = np.full((geometry.cells + 1, 8), geometry.cells, np.int32)
    for direction, neighbours in enumerate(geometry.neighbours_of(indices, geometry.cells)):
        table[:-1, direction] = neighbours.ravel()
    return table.ravel()


def clues_of(layouts: NDArray[np.bool_], topology: str = "square") -> NDArray[np.int8]:
    """Give the number of mines around each cell, over the last two axes."""
    clues = np.zeros(layouts.shape, np.int8)
    for mines in Geometry(layouts.shape[-1], layouts.shape[-2], topology).neighbours_of(layouts, False):
        clues += mines
    return clues
