"""The settings that, with a board's index, decide its layout."""

import hashlib
import math
from dataclasses import dataclass, replace
from functools import lru_cache

from minebatch.board.geometry import Cell, Geometry
from minebatch.errors import InputError

FIRST_CLICKS = ("zero", "safe", "any", "xp")
PLACEMENTS = ("fixed", "independent")


@dataclass(frozen=True, slots=True)
class Deal:
    geometry: Geometry
    mines: int  # where mines are independent, their mean number, rounded
    first_click: str
    start: Cell
    seed: int
    mine_chance: float | None = None  # of each cell, where mines are independent

    def __post_init__(self) -> None:
        self.geometry.require_start(self.start)
        # xp deals over the whole board, but needs one free cell to move a mine to.
        room = self.geometry.real_cells - len(self.spared) - (self.first_click == "xp")
        if self.is_fixed and not 0 <= self.mines <= room:
            board = f"{self.geometry} with first click '{self.first_click}' at {self.start[0]},{self.start[1]}"
            raise InputError(f"{self.mines} mines do not fit: {board} holds 0 to {room}")

    @classmethod
    def independent(cls, geometry: Geometry, chance: float, first_click: str, start: Cell, seed: int) -> "Deal":
        mean = chance * (geometry.real_cells - len(_spared(geometry, first_click, start)))
        return cls(geometry, math.floor(round(mean, 9) + 0.5), first_click, start, seed, chance)

    def from_start(self, start: Cell) -> "Deal":
        if self.mine_chance is None:
            return replace(self, start=start)
        return self.independent(self.geometry, self.mine_chance, self.first_click, start, self.seed)

    @property
    def is_fixed(self) -> bool:
        return self.mine_chance is None

    @property
    def placement(self) -> str:
        return "fixed" if self.is_fixed else "independent"

    @property
    def spared(self) -> list[Cell]:
        """The cells that the dealer leaves out."""
        return _spared(self.geometry, self.first_click, self.start)

    @property
    def fingerprint(self) -> int:
        """64 bits of the settings, so that runs with one seed and other settings draw unrelated numbers.

        The topology stays out, so that a run with walls and one without can be paired board by board.
        """
        mines = self.mines if self.is_fixed else f"chance {self.mine_chance!r}"
        text = f"{self.geometry} {mines} {self.first_click} {self.start[0]},{self.start[1]}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little", signed=True)


@lru_cache(maxsize=1024)  # a sweep asks again for each mine count and seed
def _spared(geometry: Geometry, first_click: str, start: Cell) -> list[Cell]:
    return {"zero": [start, *geometry.around(start)], "safe": [start]}.get(first_click, [])
