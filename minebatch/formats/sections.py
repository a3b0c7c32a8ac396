"""Parting the rows of a file into boards, at size headers, titles and blank lines."""

import re
import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from minebatch.board.size import Size
from minebatch.errors import InputError
from minebatch.formats.labels import heads_a_table, without_labels
from minebatch.formats.meaning import makes_sense
from minebatch.formats.request import Request, size_at
from minebatch.formats.row import Row
from minebatch.formats.text import NUMBER, Line

_ROWS_COLS = re.compile(rf"{NUMBER}[\s,;]+{NUMBER}[\s,;]*")
_WIDTH_HEIGHT = re.compile(rf"{NUMBER}\s*x\s*{NUMBER}[\s,;]*", re.I)
_COUNT = re.compile(r"([1-9][0-9]{0,29})[\s,;]*")


class Section(NamedTuple):
    rows: list[Row]  # cells only
    total: Line | None


class _Header(NamedTuple):
    width: int
    height: int
    lines: int


def sections_of(rows: list[Row], request: Request) -> Iterator[Section]:
    if _begins_with_header(rows, request):
        yield from _under_headers(rows, request)
        return
    if rows[0].joined and _is_end(rows[-1]):  # among parted rows, it may be a row that is whole or cut short
        rows = rows[:-1]
    opens = [at for at in range(1, len(rows)) if rows[at].after_title or _opens_ruled_table(rows, at)]
    for part in _cut(rows, opens):
        for block in _blocks(part, request):
            yield Section(without_labels(block, request), block[0].total)


def require_size(rows: list[Row], size: Size, header_line: int) -> None:
    says = f"the header on line {header_line} gives {size.height} rows of {size.width} cells"
    for row in rows:
        if len(row.cells) != size.width:
            raise InputError(f"line {row.line} has {len(row.cells)} cells, but {says}; correct one of them")
    if len(rows) != size.height:
        raise InputError(f"{says}, but the grid has {len(rows)} rows; correct one of them")


def _header(rows: list[Row]) -> _Header | None:
    if found := _ROWS_COLS.fullmatch(rows[0].text):
        return _Header(int(found[2]), int(found[1]), 1)
    if found := _WIDTH_HEIGHT.fullmatch(rows[0].text):
        return _Header(int(found[1]), int(found[2]), 1)
    if len(rows) > 1 and (height := _COUNT.fullmatch(rows[0].text)) and (width := _COUNT.fullmatch(rows[1].text)):
        return _Header(int(width[1]), int(height[1]), 2)
    return None


def _is_end(row: Row) -> bool:
    return row.text.split() == ["0", "0"]


def _begins_with_header(rows: list[Row], request: Request) -> bool:
    """A header is made of digits, so on a narrow board it may be a row, or the column labels."""
    header = _header(rows[:2])
    if not header or not header.width or not header.height:
        return False
    head, body = rows[: header.lines], rows[header.lines :]
    if not body:
        return (
            header.lines == 1
            and max(header.width, header.height) > 8
            and _ROWS_COLS.fullmatch(rows[0].text) is not None
        )
    fits = len(body[0].cells) == header.width
    if any(len(row.cells) != len(body[0].cells) for row in head):
        ragged_matrix = header.lines == 2 and not fits and not (head[0].text + head[1].text).strip("01")
        return not ragged_matrix and (fits or not heads_a_table(rows[:3]))
    if body[0].joined and not head[0].joined:
        return True
    if request.labels is not None or (body[0].barred and heads_a_table(rows[:3])):
        return False
    if not fits or len(body) < header.height:
        return header.lines == 1 and header.width == len(body[0].cells) == 2 and header.height > 3
    if len(body) > header.height:
        followed = header.lines == 1 and _ROWS_COLS.fullmatch(body[header.height].text) is not None
        return followed and (
            len(body[header.height].cells) != header.width or _is_end(rows[-1]) or not makes_sense(rows, request)
        )
    return not makes_sense(rows, request)


def _under_headers(rows: list[Row], request: Request) -> Iterator[Section]:
    at = 0
    while at < len(rows) and not (at == len(rows) - 1 and _is_end(rows[at])):
        first, header = rows[at], _header(rows[at : at + 2])
        if not header:
            raise InputError(f"line {first.line} is a row more than the header above it gives; correct one of them")
        size = size_at(f"line {first.line}", header.width, header.height)
        at += header.lines
        labelled = request.labels in ("top", "both") or (at < len(rows) and heads_a_table(rows[at : at + 2]))
        block = rows[at : at + size.height + labelled]
        at += len(block)
        if block and _is_end(block[-1]) and size.width != 2:
            block.pop()
        body = block
        if block and (len(block), len(block[0].cells)) != (size.height, size.width):
            body = without_labels(block, request)
        require_size(body, size, first.line)
        yield Section(body, first.total or block[0].total)


def _opens_ruled_table(rows: list[Row], at: int) -> bool:
    return rows[at - 1].barred and not rows[at].barred and heads_a_table(rows[at : at + 2])


def _cut(rows: list[Row], opens: list[int]) -> list[list[Row]]:
    return [rows[begin:end] for begin, end in pairwise([0, *opens, len(rows)])]


def _blocks(rows: list[Row], request: Request) -> list[list[Row]]:
    """Blank lines part boards of one height. Others are spacing within a board."""
    blocks = _cut(rows, [at for at in range(1, len(rows)) if rows[at].after_blank])
    if len(blocks) in (1, len(rows)):
        return [rows]
    if heads_a_table(rows[:2]) or rows[0].begins_outside_bars:
        return blocks if all(block[0].cells[0] == rows[0].cells[0] for block in blocks) else [rows]
    if all(len(block) == len(blocks[0]) for block in blocks):
        halves = len(blocks) == 2 and not all(makes_sense(block, request) for block in blocks)
        return [rows] if halves and makes_sense(rows, request) else blocks
    if len({len(row.cells) for row in rows}) == 1:
        warnings.warn(
            f"the blank line above line {blocks[1][0].line} is skipped; the rows around it make one board", stacklevel=2
        )
    return [rows]
