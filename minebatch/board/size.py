"""Board sizes and cells."""

import re
import unicodedata
from dataclasses import dataclass

from minebatch.errors import InputError

MAX_SIDE = 4096

Cell = tuple[int, int]  # (row, col), from 0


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
        sides = isinstance(text, str) and re.fullmatch(
            r"\s*([0-9]{1,18})\s*[xX×*]\s*([0-9]{1,18})\s*", unicodedata.normalize("NFKC", text)
        )
        if not sides:
            raise InputError(f"cannot read the size {text!r}; write WIDTHxHEIGHT, such as 30x16")
        return cls(int(sides[1]), int(sides[2]))

    @property
    def cells(self) -> int:
        return self.width * self.height

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def require_start(self, cell: Cell) -> None:
        if not self.holds(cell):
            raise InputError(
                f"start {cell[0]},{cell[1]} is off the {self} board; "
                f"rows are 0 to {self.height - 1} and columns 0 to {self.width - 1}"
            )
