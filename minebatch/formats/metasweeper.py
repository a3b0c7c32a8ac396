"""Metasweeper's board text: `key: value` lines, then the layout under [real] and the position under [view].

The symbols are those of its MINESWEEPER-BOARD specification, version 0.1, in ASCII and in emoji.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.formats.batches import gather, size_at
from minebatch.formats.grid import layout_of, position_of
from minebatch.formats.grid.sections import Section, sized
from minebatch.formats.grid.splitting import TextRow
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import NUMBER, Line, is_remark

_HEADER = re.compile(r"\s*#\s*MINESWEEPER-BOARD\s+v[0-9]", re.I)
_KINDS = {"[real]": "layout", "[view]": "position"}
# A lost game shows its mines and its wrong flags. They are read as they stood before the loss, when there was a choice.
_SYMBOLS = {
    "layout": dict.fromkeys("*💣", "mine"),
    "position": dict.fromkeys("U⬜?❓X💥@💣*", "hidden") | dict.fromkeys("F🚩#❌", "flag"),
}
_CELLS = {*"012345678", *_SYMBOLS["position"]}


def recognises(lines: list[Line]) -> bool:
    return any(_HEADER.match(line.text) for line in lines)


def read(lines: Iterator[Line], options: ReadOptions) -> Boards | Position:
    keys, sections = _parts(lines)
    if not sections:
        raise InputError("this Metasweeper board has no [real] and no [view]; copy all of it again")
    if options.kind is None and len(sections) > 1:
        raise InputError("this holds a layout and a position; pass kind='layout' or kind='position'")
    if "layout" not in sections:
        options.refuse_position("there is a [view] but no [real]")
    if "position" not in sections:
        options.refuse_layout("there is a [real] but no [view]")
    kind = options.kind or next(iter(sections))
    height, width, total = (_count(keys, key) for key in ("rows", "columns", "mines"))
    size = size_at(f"line {height.number}", int(width.text), int(height.text))
    options = replace(options, kind=kind, symbols=_SYMBOLS[kind] | options.symbols)
    section = Section(sized(sections[kind], size, height.number, options), total)
    return position_of(section, options) if kind == "position" else gather([layout_of(section, options)], options.board)


def _parts(lines: Iterator[Line]) -> tuple[dict[str, Line], dict[str, list[TextRow]]]:
    """Give the values by their keys, and the rows by the kind of board that they hold."""
    keys: dict[str, Line] = {}
    sections: dict[str, list[TextRow]] = {}
    rows = None
    for number, line in lines:
        text = line.strip(" \t,;")
        kind = _KINDS.get(text.lower())
        if kind in sections or (sections and _HEADER.match(text)):
            raise InputError(f"line {number} begins a second board; put each in a file of its own")
        if kind:
            rows = sections[kind] = []
        elif rows is None:
            key, _, value = text.partition(":")
            keys[key.strip().lower()] = Line(number, value.strip())
        elif text and (_CELLS.issuperset(text) or not is_remark(text)):  # A row may begin with a wrong flag, #.
            rows.append(TextRow(number, text, "".join(text.split())))
    return keys, sections


def _count(keys: dict[str, Line], key: str) -> Line:
    if key not in keys:
        raise InputError(f"this Metasweeper board has no line '{key}:'; copy all of it again")
    if not re.fullmatch(NUMBER, keys[key].text):
        raise InputError(f"line {keys[key].number}: '{key}:' takes a whole number; correct it")
    return keys[key]
