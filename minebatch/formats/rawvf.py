"""The board of a RAWVF replay. Its 0 is any safe cell, and its events are not needed."""

import logging
import re
from collections.abc import Iterable, Iterator

import numpy as np

from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.formats.batches import FoundLayout, gather, size_at
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import NUMBER, Line, is_fence, quoted

_KEY = re.compile(r"\s*(width|height|mines|board|rawvf_version)\s*:(.*)", re.I)


def recognises(lines: list[Line]) -> bool:
    """A lone "Board:" may be the title of a plain grid."""
    keys = _keys(lines)
    return "rawvf_version" in keys or ("board" in keys and ("width" in keys or "height" in keys))


def read(lines: Iterator[Line], options: ReadOptions) -> Boards:
    keys = _keys(lines)
    for key in ("board", "width", "height"):
        if key not in keys:
            raise InputError(f"the RAWVF header has no line '{key.title()}:'; add it, or export the replay again")
    top = keys["board"].number
    options.refuse_layout(f"line {top} begins the board of a RAWVF replay")
    size = size_at(f"line {keys['width'].number}", _number(keys["width"]), _number(keys["height"]))
    rows = _rows(lines)  # the keys have taken the lines above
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
    if any(re.match(r"\s*-?[0-9]+\.[0-9]+\s", text) for _, text in lines):
        logging.getLogger("minebatch").info("only the board of this replay is read; its own clicks are ignored")
    return gather([FoundLayout(f"line {top}", mines.reshape(size.height, size.width))], options.board)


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


def _rows(lines: Iterator[Line]) -> list[Line]:
    rows = []
    for number, text in lines:
        if ":" in text or is_fence(text) or re.match(r"\s*-?[0-9]+\.[0-9]+\s", text):  # "Events:", or an event
            break
        if cells := re.sub(r"[\s,;]", "", text):
            rows.append(Line(number, cells))
    return rows
