"""The .mine position of JSMinesweeper and similar programs: a line WIDTHxHEIGHTxMINES, then the rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.formats.batches import gather, size_at
from minebatch.formats.grid import layout_of, position_of
from minebatch.formats.grid.cells import CellGrid, makes_sense
from minebatch.formats.grid.rows import rows_of
from minebatch.formats.grid.sections import Section, sized
from minebatch.formats.notes import Notes
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import NUMBER, Line, is_fence, is_remark

_HEADER = re.compile(rf"\s*{NUMBER}\s*x\s*{NUMBER}\s*x\s*{NUMBER}[\s,;]*", re.I)


def recognises(lines: list[Line]) -> bool:
    """A line such as 2X3X2 is cells, not a header, if a corner can show its first clue and the next line is as long."""
    texts = (text.strip() for _, text in lines if not is_remark(text))
    if not (found := _HEADER.fullmatch(header := next(texts, ""))):
        return False
    below = next(texts, header)
    if " " in header and below != header:
        return len(header.split()) != len(below.split()) or int(found[1]) > 3
    if len(re.split(r"[\s,;]+", below)) == int(found[1]) > 1:
        return True
    return not (len(header) == len(below) != int(found[1]) and header[0] in "0123" and "9" not in header)


def read(lines: Iterator[Line], options: ReadOptions) -> Boards | Position:
    notes = Notes()
    lines = notes.collect(lines)
    number, found = next((number, found) for number, text in lines if (found := _HEADER.fullmatch(text)))
    size, total = size_at(f"line {number}", int(found[1]), int(found[2])), Line(number, found[3])
    gaps = "" if " " in options.symbols else None
    filled = (line for line in lines if line.text.strip(gaps))
    below = (line for line in filled if not is_fence(line.text) or line.text.lstrip()[0] in options.symbols)
    section = Section(sized(list(rows_of(islice(below, size.height), options)), size, number, options), total)
    rest = list(below)
    for second in (line.number for line in rest if "x" in line.text and _HEADER.fullmatch(line.text)):
        raise InputError(f"line {second} begins a second board, but a .mine file holds one; split the file")
    if options.kind == "layout" and CellGrid(section.rows, options).any("*X"):  # No .mine file has * or X.
        notes.first_lines.append(number)
        return notes.applied_to(gather([layout_of(section, options)], options.board), options)
    options.refuse_position(f"line {number} is the header of a .mine file")
    as_position = replace(options, kind="position", topology="square")
    for row in rows_of(iter(rest[:1]), options):
        if len(row.cells) == size.width and makes_sense([section.rows[-1], row], as_position):
            raise InputError(f"line {row.line} is a row more than the header on line {number} gives; correct either")
    return position_of(section, options)
