"""The settings that, with a board's index, decide its layout."""

import hashlib
from dataclasses import dataclass

from minebatch.board.size import Cell, Size
from minebatch.errors import InputError

FIRST_CLICKS = ("zero", "safe", "any", "xp")


@dataclass(frozen=True)
class Deal:
    size: Size
    mines: int
    first_click: str
    start: Cell
    seed: int

    def __post_init__(self) -> None:
        self.size.require_start(self.start)
        # xp deals over the whole board, but needs one free cell to move a mine to.
        room = self.size.cells - len(self.spared) - (self.first_click == "xp")
        if not 0 <= self.mines <= room:
            raise InputError(
                f"{self.mines} mines do not fit: {self.size} with first click '{self.first_click}' "
                f"at {self.start[0]},{self.start[1]} holds 0 to {room}"
            )

    @property
    def spared(self) -> list[Cell]:
        """The cells that the dealer leaves out."""
        if self.first_click != "zero":
            return [self.start] if self.first_click == "safe" else []
        row, col = self.start
        around = [(row + drow, col + dcol) for drow in (-1, 0, 1) for dcol in (-1, 0, 1)]
        return [cell for cell in around if self.size.holds(cell)]

    @property
    def fingerprint(self) -> int:
        """64 bits of the settings, so that runs with one seed and other settings draw unrelated numbers."""
        text = f"{self.size} {self.mines} {self.first_click} {self.start[0]},{self.start[1]}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little", signed=True)
