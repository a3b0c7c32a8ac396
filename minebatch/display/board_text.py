"""A solved position as text. The characters alone tell every mark apart; colour is only an aid."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.position import laid_out
from minebatch.display import diagram
from minebatch.display.diagram import Diagram, Marks

PREFIXES = ("", "F", "@")
BARE, FLAG, GUESS = range(len(PREFIXES))
# These are indexed by mark. A flag's "F" is not part of its symbol, but a prefix.
_DECIDED = ("S", "!F!", "*", "*", "X")  # from SAFE to FATAL
_CHANCES = ("<1%", *map("{}%".format, range(1, 100)), ">99")
SYMBOLS = (*map(str, diagram.CLUES), *_DECIDED, ".", ".", "", "~", *_CHANCES)

# These are ANSI codes. A hidden cell sets both foreground and background, from the fixed part of the 256-colour
# palette, and a clue sets neither. So a board reads the same on a light terminal as on a dark one.
DIM = "2"
STYLES = {
    0: DIM,
    diagram.NO_CELL: DIM,
    diagram.SAFE: "1;38;5;16;48;5;79",
    diagram.WRONG_FLAG: "1;38;5;231;48;5;127",
    diagram.MINE: "1;38;5;231;48;5;124",
    diagram.KNOWN_MINE: "38;5;240;48;5;253",
    diagram.UNDECIDED: "38;5;16;48;5;250",
    diagram.UNPROVED_FLAG: "38;5;16;48;5;250",
}
GUESS_STYLE = "1;38;5;231;48;5;26"
CHANCE_STYLES = tuple(f"38;5;16;48;5;{ground}" for ground in (230, 229, 222, 215, 209))


def board_text(board: Diagram, colour: bool = False) -> str:
    """Give the board under its column labels, then a legend of the marks in use. There is no final newline."""
    marks, (height, width) = board.marks, board.marks.shape
    prefixes = np.where(board.flagged & (marks != diagram.WRONG_FLAG), FLAG, BARE)
    for cell, meaning in board.outlines.items():
        if meaning.startswith("suggested guess"):
            prefixes[cell] = GUESS

    span = 4 if width <= 1000 else 5  # four-digit labels need a gap too
    texts = [
        [_paint(_align(front + symbol, span), _style(prefix, mark), colour) for mark, symbol in enumerate(SYMBOLS)]
        for prefix, front in enumerate(PREFIXES)
    ]
    cells = np.array(texts, dtype=object)[prefixes, marks]

    margin = len(str(height - 1))
    labels = "".join(f"{col:>{span - 1 + (board.tiling == 'triangle')}} " for col in range(width)).rstrip()
    lines = [" " * (margin + 1) + _paint(labels, DIM, colour)]
    rows = (laid_out(list(cells[row]), row, board.tiling, "") for row in range(height))
    lines += [f"{_paint(f'{row:>{margin}}', DIM, colour)} {text}".rstrip() for row, text in enumerate(rows)]
    legend = _legend(marks, prefixes, colour)
    return "\n".join([*lines, "", legend] if legend else lines)


def _align(symbol: str, span: int) -> str:
    """Put a short symbol under the last digit of its column's label, and let a long one reach past it."""
    return (symbol + " " if len(symbol) < 3 else symbol).rjust(span)


def _style(prefix: int, mark: int) -> str:
    if prefix == GUESS:
        return GUESS_STYLE
    if mark >= diagram.CHANCE:
        return CHANCE_STYLES[(mark - diagram.CHANCE) * len(CHANCE_STYLES) // 101]
    return STYLES.get(mark, "1")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _legend(marks: Marks, prefixes: NDArray[np.intp], colour: bool) -> str:
    def entry(meaning: str, mark: int, *alike: int) -> tuple[NDArray[np.bool_], str, str, str]:
        return np.isin(marks, [mark, *alike]), SYMBOLS[mark], _style(BARE, mark), meaning

    entries = [
        entry("safe", diagram.SAFE),
        entry("mine", diagram.MINE, diagram.KNOWN_MINE),
        ((marks >= diagram.UNLIKELY) & (marks < diagram.LIKELY), "n%", CHANCE_STYLES[1], "mine chance"),
        entry("mine chance over 99%", diagram.LIKELY),
        entry("undecided", diagram.UNDECIDED),
        entry("hole", diagram.NO_CELL),
        (prefixes == FLAG, PREFIXES[FLAG], STYLES[diagram.UNPROVED_FLAG], "flag"),
        entry("flag on a safe cell", diagram.WRONG_FLAG),
        (prefixes == GUESS, PREFIXES[GUESS], GUESS_STYLE, "suggested guess"),
    ]
    used = (f"{_paint(symbol, style, colour)} {meaning}" for where, symbol, style, meaning in entries if where.any())
    return "   ".join(used)
