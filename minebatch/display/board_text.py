"""A solved position as text. The characters alone tell every mark apart; colour only speeds the eye."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.position import FLAGGED
from minebatch.board.size import Cell
from minebatch.display.marks import CHANCE, LIKELY, MARKS, MINE, SAFE, SYMBOLS, UNDECIDED, UNLIKELY, marks_of

PREFIXES = ("", "F", "@")
BARE, FLAG, GUESS = range(len(PREFIXES))
WRONG_FLAG = "!F!"

# A hidden cell sets both its ink and its ground, from the fixed part of the 256-colour palette,
# and a clue sets neither. That reads the same on a light terminal as on a dark one.
DIM = "2"
SAFE_STYLE = "1;38;5;16;48;5;79"
MINE_STYLE = "1;38;5;231;48;5;124"
WRONG_FLAG_STYLE = "1;38;5;231;48;5;127"
GUESS_STYLE = "1;38;5;231;48;5;26"
UNDECIDED_STYLE = "38;5;16;48;5;250"
CHANCE_STYLES = tuple(f"38;5;16;48;5;{ground}" for ground in (230, 229, 222, 215, 209))


def board_text(
    view: NDArray[np.int8],
    safe: NDArray[np.bool_],
    mines: NDArray[np.bool_],
    probability: NDArray[np.float64] | None,
    guess: Cell | None = None,
    colour: bool = False,
) -> str:
    """The board under its column labels, then a legend of the marks in use. There is no final newline."""
    height, width = view.shape
    marks = marks_of(view, safe, mines, probability)
    prefixes = np.where(view == FLAGGED, FLAG, BARE)
    if guess is not None:
        prefixes[guess] = GUESS

    span = 4 if width <= 1000 else 5  # four-digit labels need a gap too
    texts = [
        [_paint(_align(_symbol(prefix, mark), span), _style(prefix, mark), colour) for mark in range(MARKS)]
        for prefix in (BARE, FLAG, GUESS)
    ]
    cells = np.array(texts, dtype=object)[prefixes, marks]

    margin = len(str(height - 1))
    labels = "".join(f"{col:>{span - 1}} " for col in range(width)).rstrip()
    lines = [" " * (margin + 1) + _paint(labels, DIM, colour)]
    lines += [f"{_paint(f'{row:>{margin}}', DIM, colour)} {''.join(cells[row])}".rstrip() for row in range(height)]
    legend = _legend(marks, prefixes, colour)
    return "\n".join([*lines, "", legend] if legend else lines)


def _symbol(prefix: int, mark: int) -> str:
    if prefix == FLAG and mark == SAFE:
        return WRONG_FLAG
    if prefix != BARE and mark == UNDECIDED:
        return PREFIXES[prefix]
    return PREFIXES[prefix] + SYMBOLS[mark]


def _align(symbol: str, span: int) -> str:
    """Put a short symbol under the last digit of its column's label, and let a long one reach past it."""
    return (symbol + " " if len(symbol) < 3 else symbol).rjust(span)


def _style(prefix: int, mark: int) -> str:
    if prefix == GUESS:
        return GUESS_STYLE
    if mark >= CHANCE:
        return CHANCE_STYLES[(mark - CHANCE) * len(CHANCE_STYLES) // 101]
    safe_style = WRONG_FLAG_STYLE if prefix == FLAG else SAFE_STYLE
    return {0: DIM, SAFE: safe_style, MINE: MINE_STYLE, UNDECIDED: UNDECIDED_STYLE}.get(mark, "1")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _legend(marks: NDArray[np.intp], prefixes: NDArray[np.intp], colour: bool) -> str:
    flagged, safe = prefixes == FLAG, marks == SAFE
    entries = [
        (safe & ~flagged, SYMBOLS[SAFE], SAFE_STYLE, "safe"),
        (marks == MINE, SYMBOLS[MINE], MINE_STYLE, "mine"),
        ((marks >= UNLIKELY) & (marks < LIKELY), "n%", CHANCE_STYLES[1], "mine chance"),
        (marks == LIKELY, SYMBOLS[LIKELY], CHANCE_STYLES[-1], "mine chance over 99%"),
        ((marks == UNDECIDED) & (prefixes == BARE), SYMBOLS[UNDECIDED], UNDECIDED_STYLE, "undecided"),
        (flagged & ~safe, PREFIXES[FLAG], UNDECIDED_STYLE, "flag"),
        (flagged & safe, WRONG_FLAG, WRONG_FLAG_STYLE, "flag on a safe cell"),
        (prefixes == GUESS, PREFIXES[GUESS], GUESS_STYLE, "suggested guess"),
    ]
    return "   ".join(
        f"{_paint(symbol, style, colour)} {meaning}" for where, symbol, style, meaning in entries if where.any()
    )
