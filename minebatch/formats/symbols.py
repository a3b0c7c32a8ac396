"""A rectangle of cells as an array of symbols, one spelling for each."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from minebatch.errors import InputError
from minebatch.formats.request import size_at
from minebatch.formats.row import Row
from minebatch.formats.text import quoted, undecorated

CLUES = "012345678"
MINES = "X*M"  # or, in a position, flags
BLANKS = ".- "  # safe, hidden or an open zero; the space is an empty cell
LAYOUT_ONLY = "E"
POSITION_ONLY = "H?F"

_KNOWN = CLUES + MINES + BLANKS + LAYOUT_ONLY + POSITION_ONLY
_SPELLINGS = {"": " ", "-1": "H", "-2": "F", "TRUE": "*", "FALSE": "E", "\\*": "*"}
_UNKNOWN = "~"


@dataclass(frozen=True)
class Symbols:
    rows: list[Row]
    codes: NDArray[np.uint8]  # [row, col]
    used: frozenset[str]

    @classmethod
    def of(cls, rows: list[Row], hidden: str | None) -> "Symbols":
        require_rectangle(rows)
        size_at(f"line {rows[0].line}", len(rows[0].cells), len(rows))
        text = "".join([_spelled(row, hidden) for row in rows])
        codes = np.frombuffer(text.encode(), np.uint8).reshape(len(rows), -1)
        symbols = cls(rows, codes, frozenset(symbol for symbol in _KNOWN if symbol in text))
        if _UNKNOWN in text:
            raise InputError(
                f"{symbols.describe(symbols.where(_UNKNOWN))} is an unknown symbol; a layout holds X * M . E and "
                "clues, a position 0-8 H ? F (--hidden names another symbol for hidden cells)"
            )
        return symbols

    def any(self, these: str) -> bool:
        return not self.used.isdisjoint(these)

    def only(self, these: str) -> bool:
        return self.used.issubset(these)

    def where(self, these: str) -> NDArray[np.bool_]:
        return _membership(these)[self.codes]

    def describe(self, cells: NDArray[np.bool_]) -> str:
        """The first of these cells as it was written, with its place."""
        row, col = divmod(int(cells.argmax()), cells.shape[1])
        cell = self.rows[row].cells[col]
        return f"line {self.rows[row].line}, cell ({row}, {col}): {quoted(cell) if cell else 'an empty cell'}"


def require_rectangle(rows: list[Row]) -> None:
    widths = [len(row.cells) for row in rows]
    if min(widths) == max(widths):
        return
    usual = max(dict.fromkeys(widths), key=widths.count)
    odd = next(row for row in rows if len(row.cells) != usual)
    raise InputError(
        f"line {odd.line} has {len(odd.cells)} cells, but line {rows[widths.index(usual)].line} has {usual}; "
        "give every row the same number, and every board of a file the same size"
    )


@lru_cache(maxsize=64)
def _membership(these: str) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(these.encode()))


def _spelled(row: Row, hidden: str | None) -> str:
    joined = str(row.cells) if row.joined else "".join(row.cells)
    one_each = row.joined or (len(joined) == len(row.cells) and "" not in row.cells)
    if hidden is None and one_each and not joined.strip(_KNOWN):
        return joined
    return "".join([symbol_for(cell, hidden) for cell in row.cells])


@lru_cache(maxsize=256)
def symbol_for(cell: str, hidden: str | None) -> str:
    cell = undecorated(cell)
    if cell == hidden:
        return "H"
    cell = _SPELLINGS.get(cell, cell)
    return cell if len(cell) == 1 and cell in _KNOWN else _UNKNOWN
