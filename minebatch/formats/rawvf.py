"""A RAWVF replay. Each of its games has a header, a board whose 0 is any safe cell, and the events of the mouse."""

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
_BUTTON = re.compile(r"\s*(?:(\S+)\s+)?([lrm][cr]|sc|mt)\b", re.I)
_WORD_EVENT = re.compile(r"\s*(?:[-0-9.,]+\s+)?([a-z]+)\b(.*)", re.I)  # an event of any kind: its name, and the rest
_PIXEL = re.compile(r"\(\s*(-?[0-9]{1,9})[\s,]+(-?[0-9]{1,9})\s*\)")
_CHEATS = ("autoflag", "lawnmower", "elmartechnique", "nonomouse", "superflag")
_ONE_BOARD = "but a game must keep one layout; if a new game begins, give it a header that starts with 'Description:'"
_NO_GUESS_LEVELS = ("easy", "medium", "hard", "evil")
_MODE_NAMES = dict.fromkeys(["normal", "standard", "beginner", "intermediate", "expert", "custom"], "classic")
_MODE_NAMES |= dict.fromkeys(["no guess", "no guessing", "noguess"], "ng")
_ENDINGS = dict.fromkeys(["won", "win"], "won") | dict.fromkeys(["lost", "loss", "boom", "blast"], "lost")
_ENDINGS |= {"nonstandard": "unfinished"}


class GameText(NamedTuple):
    """The part of a file that holds one game."""

    keys: dict[str, Line]  # the header, by its keys in lower case
    mines: NDArray[np.bool_]
    events: list[Line]  # without those that only move the mouse

    def setting(self, key: str) -> str:
        return self.keys[key].text.lower() if key in self.keys else ""

    def is_on(self, key: str) -> bool:
        """A setting is off unless it is given."""
        if self.setting(key) not in ("on", "true", "yes", "1", "off", "false", "no", "0", ""):
            raise InputError(f"line {self.keys[key].number}: {quoted(self.keys[key].text)} is neither On nor Off")
        return self.setting(key) in ("on", "true", "yes", "1")


class Event(NamedTuple):
    time: float
    button: str  # l, r or m, and then c for pressed or r for released
    row: int  # off the board, these are its height and width
    col: int
    has_marks: bool  # whether a right click turns a flag into a question mark


def recognises(lines: list[Line]) -> bool:
    """The key "Board:" is not enough, since it may be the title of a plain grid."""
    keys = _keys(lines)
    return "rawvf_version" in keys or ("board" in keys and ("width" in keys or "height" in keys))


def read(lines: Iterator[Line], options: ReadOptions) -> Boards:
    return gather(map(_layout, _sections(lines, options)), options.board)


def games_of(lines: Iterator[Line]) -> list[dict[str, Any]]:
    """Read all that mouse.py needs of each game."""
    return [_game(section) for section in _sections(lines, ReadOptions())]


def _layout(section: GameText) -> FoundLayout:
    start = None
    with suppress(InputError):  # Damaged events cost only the start cell, since the layout is still right.
        start = _first_click(_events(section), len(section.mines))
    return FoundLayout(f"line {section.keys['board'].number}", section.mines, start)


def _game(section: GameText) -> dict[str, Any]:
    for key, (number, value) in section.keys.items():
        if (key in _CHEATS and section.is_on(key)) or (key == "lives" and value not in ("", "0", "1")):
            raise InputError(f"line {number}: the cheat {key} changes what a click does; such games are not reviewed")
    mode = section.setting("mode") or ("ng" if section.setting("level") in _NO_GUESS_LEVELS else "classic")
    # With a cell after it, "blast" only shows a mine.
    words = [found[1] for _, text in section.events if (found := _WORD_EVENT.match(text)) and not found[2].strip()]
    return {
        "player": section.keys["player"].text if "player" in section.keys else "",
        "layout": section.mines.astype(int).tolist(),
        "mode": _MODE_NAMES.get(mode, mode),
        "stated_endings": [_ENDINGS[w] for w in map(str.lower, [section.setting("status"), *words]) if w in _ENDINGS],
        "left_chords": section.is_on("superclick"),
        "events": list(_events(section)),
    }


def _sections(lines: Iterator[Line], options: ReadOptions) -> Iterator[GameText]:
    """Cut a file into games. A board that follows events belongs to a new game only if it has a header of its own."""
    keys = _keys(lines)
    while keys:
        mines, after_board = _board(keys, lines, options)
        events, header = [], []
        for line in chain(after_board, lines):
            if ":" in line.text and (found := _KEY.match(line.text)) and not found[1].isdigit():  # 0:01.5 is a time
                header.append(line)
                if found[1].lower() == "board":
                    break
            elif " mv " not in line.text:
                if (found := _WORD_EVENT.match(line.text)) and found[1].lower() == "reset":
                    raise InputError(f"line {line.number}: the board is reset here, {_ONE_BOARD}")
                events.append(line)
        following = _keys(header)
        if "board" in following and not following.keys() & {"description", "rawvf_version", "width", "height"}:
            raise InputError(f"line {following['board'].number}: a second board begins here, {_ONE_BOARD}")
        yield GameText(keys, mines, events)
        keys = following if following.keys() & {"board", "description", "rawvf_version"} else {}


def _events(section: GameText) -> Iterator[Event]:
    height, width = section.mines.shape
    pixels = max(_number(section.keys["squaresize"]), 1) if "squaresize" in section.keys else 16
    has_marks = section.is_on("marks") or section.is_on("questionmarks")
    left = ""  # what the left button last acted as: "l", or "m" with Shift held, which chords as the middle one does
    latest = 0.0
    for number, text in section.events:
        if not (found := _BUTTON.match(text)):
            continue
        if (button := found[2].lower()) == "mt":
            has_marks = not has_marks
            continue
        if not (pixel := _PIXEL.search(text)) or not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", found[1] or ""):
            raise InputError(f"line {number}: cannot read this event; write it as in 1.250 lr (40 8)")
        if max(time := float(found[1]), 0) < latest:  # Before the clock starts, programs give 0 or less.
            raise InputError(f"line {number}: the time runs backwards, from {latest:g} to {time:g}; correct it")
        latest = max(time, latest)
        row, col = int(pixel[2]) // pixels, int(pixel[1]) // pixels
        if not (0 <= row < height and 0 <= col < width):
            row, col = height, width
        if button == "lr" and not left:  # some programs begin to record at the first release
            yield Event(time, "lc", row, col, has_marks)
        left = {"lc": "l", "sc": "m"}.get(button, left or "l" * (button == "lr"))
        yield Event(time, left + button[1] if button in ("lr", "sc") else button, row, col, has_marks)


def _first_click(events: Iterator[Event], height: int) -> Cell | None:
    """Give the first release of the left button alone on a cell without a flag. This needs no ms-toollib."""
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


def _board(keys: dict[str, Line], lines: Iterator[Line], options: ReadOptions) -> tuple[NDArray[np.bool_], list[Line]]:
    """Give the mines, and the line that follows them if there is one."""
    for key in ("board", "width", "height"):
        if key not in keys:
            end = max(line.number for line in keys.values())
            raise InputError(f"line {end}: the RAWVF header has no line '{key.title()}:'; add it, or export it again")
    top = keys["board"].number
    options.refuse_layout(f"line {top} begins the board of a RAWVF replay")
    size = size_at(f"line {keys['width'].number}", _number(keys["width"]), _number(keys["height"]))
    rows, rest = _rows(lines)  # Reading the keys has used up the lines as far as "Board:".
    for number, cells in rows:
        if stray := re.search("[^*0]", cells):
            raise InputError(f"line {number}: unknown symbol {quoted(stray[0])}; a RAWVF board holds * and 0")
        if len(cells) != size.width:
            raise InputError(f"line {number} has {len(cells)} cells, but Width is {size.width}; correct one of them")
    if len(rows) != size.height:
        fault = f"Height is {size.height}, but the board has {len(rows)} rows"
        raise InputError(f"line {keys['height'].number}: {fault}; correct one")
    mines = np.frombuffer("".join(row.text for row in rows).encode(), np.uint8) == ord("*")
    if (total := keys.get("mines")) and _number(total) != mines.sum():
        raise InputError(f"line {total.number}: Mines is {total.text}, but the board has {mines.sum()}; correct one")
    return mines.reshape(size.height, size.width), rest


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


def _rows(lines: Iterator[Line]) -> tuple[list[Line], list[Line]]:
    rows: list[Line] = []
    for number, text in lines:
        if ":" in text or is_fence(text) or re.match(r"\s*-?[0-9]+\.[0-9]+\s", text):  # "Events:", or an event
            return rows, [Line(number, text)]
        if cells := re.sub(r"[\s,;]", "", text):
            rows.append(Line(number, cells))
    return rows, []
