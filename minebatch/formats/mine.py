"""The .mine position of JSMinesweeper and its kin: a line WIDTHxHEIGHTxMINES, then the rows."""

import re
import warnings

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.formats.grid import checked_layout, position_of
from minebatch.formats.meaning import makes_sense
from minebatch.formats.request import Request, gather, size_at
from minebatch.formats.rows import rows_of
from minebatch.formats.sections import Section, require_size
from minebatch.formats.symbols import Symbols
from minebatch.formats.text import NUMBER, Line, is_fence, is_remark

_HEADER = re.compile(rf"\s*{NUMBER}\s*x\s*{NUMBER}\s*x\s*{NUMBER}[\s,;]*", re.I)


def recognises(lines: list[Line]) -> bool:
    """2X3X2 is also a row of clues and mines: it is one if the next is as long and a corner can show its first clue."""
    at = _first_line(lines)
    found = _HEADER.fullmatch(lines[at].text) if at < len(lines) else None
    if not found:
        return False
    header = found[0].strip()
    below = next((text.strip() for _, text in lines[at + 1 :] if not is_remark(text)), header)
    if " " in header and below != header:
        return len(header.split()) != len(below.split()) or int(found[1]) > 3
    return not (len(header) == len(below) != int(found[1]) and header[0] in "0123" and "9" not in header)


def read(lines: list[Line], request: Request) -> Boards | Position:
    at = _first_line(lines)
    number, found = lines[at].number, _HEADER.fullmatch(lines[at].text)
    assert found
    size, total = size_at(f"line {number}", int(found[1]), int(found[2])), Line(number, found[3])
    below = [line for line in lines[at + 1 :] if line.text.strip() and not is_fence(line.text)]
    rows = rows_of(below[: size.height], request.hidden)
    require_size(rows, size, number)
    grid = Symbols.of(rows, request.hidden)
    if request.kind == "layout" and grid.any("*X"):  # no .mine file has these: it is a layout with its size on top
        return gather([checked_layout(Section(rows, total))])
    request.refuse_position(f"line {number} is the header of a .mine file")
    for row in rows_of(below[size.height :][:1], request.hidden):
        if len(row.cells) == size.width and makes_sense([rows[-1], row], Request("position", request.hidden)):
            warnings.warn(
                f"line {row.line} is ignored: the header on line {number} ends the rows above it", stacklevel=2
            )
    return position_of(grid, total)


def _first_line(lines: list[Line]) -> int:
    return next((at for at, line in enumerate(lines) if not is_remark(line.text)), len(lines))
