"""The patterns that players know by name, and telling whether some clues make one of them."""

from collections.abc import Callable, Collection
from functools import cache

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
    offsets = sorted((row - top, col - left) for row, col in clues)

    def fits(digit: Digit) -> bool:
        row, col = top + digit.cell[0], left + digit.cell[1]
        others = [(row + at[0], col + at[1]) for bit, at in enumerate(DIRECTIONS) if not digit.directions >> bit & 1]
        seen = [shown(*cell) for cell in others]
        return HIDDEN not in seen and shown(row, col) - seen.count(FLAGGED) == digit.mines

    for name in PICTURES:
        for digits, _ in standard(name).placings:
            if [digit.cell for digit in digits] == offsets and all(map(fits, digits)):
                return name
    return None
