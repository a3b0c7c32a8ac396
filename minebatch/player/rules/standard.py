"""The patterns that players know by name, and telling whether some clues make one of them."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import Any

from minebatch.board.geometry import DIRECTIONS, Cell
from minebatch.board.position import FLAGGED, HIDDEN
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import Digit, Rows, turns_of

PICTURES = {
    "1-1": "???/11.",
    "1-2": "????/.12.",
    "1-2-1": "?????/.121.",
    "1-2-2-1": "??????/.1221.",
    "hole": "?1?/?1?/???",
    "deep-hole": ".1./?.?/?1?/???",
    "1-3-1": "????/?31./?1../?...",
    "2-2-2": "????/?22./?2../?...",
}


@cache
def standard(name: str) -> Pattern:
    return Pattern(PICTURES[name], name)


def name_of_picture(picture: Rows) -> str | None:
    """Give the built-in pattern that has just this picture, in any turn.

    A picture with a `.` in place of one of a pattern's `?` does not count as it. A proved mine there counts towards the
    pattern's digits and not towards the picture's, so the picture then fits and the pattern does not.
    """
    return next((name for name, rows in PICTURES.items() if picture in turns_of(tuple(rows.split("/")))), None)


def standard_name(shown: Callable[[int, int], int], clues: Collection[Cell]) -> str | None:
    """Give the first pattern that fits with just these clues as its digits, if there is one.

    `shown` gives a cell as a view does. On a torus the clues must be given side by side, even past an edge.
    """
    top, left = min(clues)
    offsets = tuple(sorted((row - top, col - left) for row, col in clues))

    def fits(digit: Digit) -> bool:
        row, col, mines = top + digit.cell[0], left + digit.cell[1], digit.mines
        for bit, (drow, dcol) in enumerate(DIRECTIONS):
            if not digit.directions >> bit & 1:
                if (seen := shown(row + drow, col + dcol)) == HIDDEN:
                    return False
                mines += seen == FLAGGED
        return shown(row, col) == mines

    return next((name for name, digits in _placings_of(offsets) if all(map(fits, digits))), None)


@lru_cache(maxsize=256)
def _placings_of(cells: tuple[Cell, ...]) -> list[tuple[str, Any]]:
    """Give each turn of each pattern whose digits lie at just these cells."""
    every = [(name, digits) for name in PICTURES for digits, _ in standard(name).placings]
    return [(name, digits) for name, digits in every if tuple(digit.cell for digit in digits) == cells]
