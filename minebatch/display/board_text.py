"""A solved position as text. The characters alone tell every mark apart; colour only speeds the eye."""

import numpy as np
from numpy.typing import NDArray

from minebatch.display.diagram import (
    CHANCE,
    KNOWN_MINE,
    LIKELY,
    MINE,
    SAFE,
    UNDECIDED,
    UNLIKELY,
    UNPROVED_FLAG,
    WRONG_FLAG,
    Diagram,
    Marks,
)

PREFIXES = ("", "F", "@")
BARE, FLAG, GUESS = range(len(PREFIXES))
# By mark. That of a flag is without its prefix.
SYMBOLS = (*"012345678", "S", "!F!", "*", "*", "X", ".", ".", "", "<1%", *map("{}%".format, range(1, 100)), ">99")

# A hidden cell sets both its ink and its ground, from the fixed part of the 256-colour palette,
# and a clue sets neither. That reads the same on a light terminal as on a dark one.
DIM = "2"
STYLES = {
    0: DIM,
    SAFE: "1;38;5;16;48;5;79",
    WRONG_FLAG: "1;38;5;231;48;5;127",
    MINE: "1;38;5;231;48;5;124",
    KNOWN_MINE: "38;5;240;48;5;253",
    UNDECIDED: "38;5;16;48;5;250",
    UNPROVED_FLAG: "38;5;16;48;5;250",
}
GUESS_STYLE = "1;38;5;231;48;5;26"
CHANCE_STYLES = tuple(f"38;5;16;48;5;{ground}" for ground in (230, 229, 222, 215, 209))


def board_text(diagram: Diagram, colour: bool = False) -> str:
    """Give the board under its column labels, then a legend of the marks in use. There is no final newline."""
    marks, (height, width) = diagram.marks, diagram.marks.shape
    prefixes = np.where(diagram.flagged & (marks != WRONG_FLAG), FLAG, BARE)
    for cell, meaning in diagram.outlines.items():
        if meaning.startswith("suggested guess"):
            prefixes[cell] = GUESS

    span = 4 if width <= 1000 else 5  # four-digit labels need a gap too
    texts = [
        [_paint(_align(front + symbol, span), _style(prefix, mark), colour) for mark, symbol in enumerate(SYMBOLS)]
        for prefix, front in enumerate(PREFIXES)
    ]
    cells = np.array(texts, dtype=object)[prefixes, marks]

    margin = len(str(height - 1))
    labels = "".join(f"{col:>{span - 1}} " for col in range(width)).rstrip()
    lines = [" " * (margin + 1) + _paint(labels, DIM, colour)]
    lines += [f"{_paint(f'{row:>{margin}}', DIM, colour)} {''.join(cells[row])}".rstrip() for row in range(height)]
    legend = _legend(marks, prefixes, colour)
    return "\n".join([*lines, "", legend] if legend else lines)


def _align(symbol: str, span: int) -> str:
    """Put a short symbol under the last digit of its column's label, and let a long one reach past it."""
    return (symbol + " " if len(symbol) < 3 else symbol).rjust(span)


def _style(prefix: int, mark: int) -> str:
    if prefix == GUESS:
        return GUESS_STYLE
    if mark >= CHANCE:
        return CHANCE_STYLES[(mark - CHANCE) * len(CHANCE_STYLES) // 101]
    return STYLES.get(mark, "1")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _legend(marks: Marks, prefixes: NDArray[np.intp], colour: bool) -> str:
    entries = [
        (marks == SAFE, SYMBOLS[SAFE], STYLES[SAFE], "safe"),
        ((marks == MINE) | (marks == KNOWN_MINE), SYMBOLS[MINE], STYLES[MINE], "mine"),
        ((marks >= UNLIKELY) & (marks < LIKELY), "n%", CHANCE_STYLES[1], "mine chance"),
        (marks == LIKELY, SYMBOLS[LIKELY], CHANCE_STYLES[-1], "mine chance over 99%"),
        (marks == UNDECIDED, SYMBOLS[UNDECIDED], STYLES[UNDECIDED], "undecided"),
        (prefixes == FLAG, PREFIXES[FLAG], STYLES[UNPROVED_FLAG], "flag"),
        (marks == WRONG_FLAG, SYMBOLS[WRONG_FLAG], STYLES[WRONG_FLAG], "flag on a safe cell"),
        (prefixes == GUESS, PREFIXES[GUESS], GUESS_STYLE, "suggested guess"),
    ]
    return "   ".join(
        f"{_paint(symbol, style, colour)} {meaning}" for where, symbol, style, meaning in entries if where.any()
    )
