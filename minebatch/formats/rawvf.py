"""A RAWVF replay: a header, a board whose 0 is any safe cell, and the events of the mouse."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import Cell
from minebatch.errors import InputError
from minebatch.formats.batches import FoundLayout, gather, size_at
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import NUMBER, Line, is_fence, quoted

_KEY = re.compile(r"\s*(\w+)\s*:(.*)")
_BUTTON = re.compile(r"\s*(\S+)\s+([lrm][cr]|sc|mt)\b")
_PIXEL = re.compile(r"\(\s*(-?[0-9]{1,9})[\s,]+(-?[0-9]{1,9})\s*\)")
_CHEATS = ("autoflag", "lawnmower", "elmartechnique", "nonomouse", "superclick", "superflag")


class Event(NamedTuple):
    time: float
    button: str  # l, r or m, and then c for pressed or r for released
    row: int  # off the board, these are its height and width
    col: int
    has_marks: bool  # whether a right click turns a flag into a question mark


def recognises(lines: list[Line]) -> bool:
    """A lone "Board:" may be the title of a plain grid."""
    keys = _keys(lines)
    return "rawvf_version" in keys or ("board" in keys and ("width" in keys or "height" in keys))


def read(lines: Iterator[Line], options: ReadOptions) -> Boards:
    keys, mines, rest = _board(lines, options)
    start = None
    with suppress(InputError):  # the board is whole, whatever became of the events
        start = _first_click(_events(keys, rest, *mines.shape), len(mines))
    return gather([FoundLayout(f"line {keys['board'].number}", mines, start)], options.board)


def game_of(lines: Iterator[Line]) -> dict[str, Any]:
    """Read all that mouse.py needs of a game."""
    keys, mines, rest = _board(lines, ReadOptions())
    for key, (number, value) in keys.items():
        if (key in _CHEATS and value.lower() == "on") or (key == "lives" and value not in ("", "0", "1")):
            raise InputError(f"line {number}: this setting changes what a click does, and such games are not reviewed")
    player = keys["player"].text if "player" in keys else ""
    return {"player": player, "layout": mines.astype(int).tolist(), "events": list(_events(keys, rest, *mines.shape))}


def _events(keys: dict[str, Line], lines: Iterator[Line], height: int, width: int) -> Iterator[Event]:
    pixels = max(_number(keys["squaresize"]), 1) if "squaresize" in keys else 16
    has_marks = any(keys[key].text.lower() == "on" for key in ("marks", "questionmarks") if key in keys)
    left = ""  # the button that the left one stands for: with Shift it chords, as the middle one does
    for number, text in lines:
        if not (found := _BUTTON.match(text)):
            continue
        time, button = found.groups()
        if button == "mt":
            has_marks = not has_marks
            continue
        if not (pixel := _PIXEL.search(text)) or not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", time):
            raise InputError(f"line {number}: cannot read this event; write it as in 1.250 lr (40 8)")
        row, col = int(pixel[2]) // pixels, int(pixel[1]) // pixels
        cell = (row, col) if 0 <= row < height and 0 <= col < width else (height, width)
        if button == "lr" and not left:  # some programs begin to record at the first release
            yield Event(float(time), "lc", *cell, has_marks)
        left = {"lc": "l", "sc": "m"}.get(button, left or "l" * (button == "lr"))
        yield Event(float(time), left + button[1] if button in ("lr", "sc") else button, *cell, has_marks)


def _first_click(events: Iterator[Event], height: int) -> Cell | None:
    """Give the first release of the left button alone on a cell without a flag. This much needs no ms-toollib."""
    held: set[str] = set()
    marks: Counter[Cell] = Counter()
    for _, button, row, col, has_marks in events:
        which, how = button[0], button[1]
        if how == "c":
            marks[row, col] = (marks[row, col] + (which == "r" and not held)) % (3 if has_marks else 2)
            held |= {which, "chord"} if held - {which} else {which}
        elif held == {"l"} == {which} and row < height and marks[row, col] != 1:
            return row, col
        else:
            held = held - {which} if held - {which, "chord"} else set()
    return None


def _board(lines: Iterator[Line], options: ReadOptions) -> tuple[dict[str, Line], NDArray[np.bool_], Iterator[Line]]:
    """Give the header, the mines, and the lines that follow."""
    keys = _keys(lines)
    for key in ("board", "width", "height"):
        if key not in keys:
            raise InputError(f"the RAWVF header has no line '{key.title()}:'; add it, or export the replay again")
    top = keys["board"].number
    options.refuse_layout(f"line {top} begins the board of a RAWVF replay")
    size = size_at(f"line {keys['width'].number}", _number(keys["width"]), _number(keys["height"]))
    rows, rest = _rows(lines)  # the keys have taken the lines above
    for number, cells in rows:
        if stray := re.search("[^*0]", cells):
            raise InputError(f"line {number}: unknown symbol {quoted(stray[0])}; a RAWVF board holds * and 0")
        if len(cells) != size.width:
            raise InputError(f"line {number} has {len(cells)} cells, but Width is {size.width}; correct one of them")
    if len(rows) != size.height:
        raise InputError(
            f"line {keys['height'].number}: Height is {size.height}, but the board has {len(rows)} rows; correct one"
        )
    mines = np.frombuffer("".join(row.text for row in rows).encode(), np.uint8) == ord("*")
    if "mines" in keys and _number(keys["mines"]) != mines.sum():
        raise InputError(
            f"line {keys['mines'].number}: Mines is {keys['mines'].text}, but the board has {mines.sum()}; correct one"
        )
    return keys, mines.reshape(size.height, size.width), rest


def _keys(lines: Iterable[Line]) -> dict[str, Line]:
    keys = {}
    for number, text in lines:
        if ":" in text and (found := _KEY.match(text)):
            keys[found[1].lower()] = Line(number, found[2].strip())
            if "board" in keys:
                break
    return keys


def _number(value: Line) -> int:
    if not re.fullmatch(NUMBER, value.text):
        raise InputError(f"line {value.number}: {quoted(value.text)} is not a count; write a whole number")
    return int(value.text)


def _rows(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    rows: list[Line] = []
    for number, text in lines:
        if ":" in text or is_fence(text) or re.match(r"\s*-?[0-9]+\.[0-9]+\s", text):  # "Events:", or an event
            return rows, chain([Line(number, text)], lines)
        if cells := re.sub(r"[\s,;]", "", text):
            rows.append(Line(number, cells))
    return rows, lines
