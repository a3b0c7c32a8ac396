"""Dividing the rows of a file into boards, at size headers, mine totals, titles and blank lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from minebatch.board.geometry import MAX_SIDE, Size
from minebatch.errors import InputError
from minebatch.formats.batches import size_at
from minebatch.formats.grid.cells import makes_sense
from minebatch.formats.grid.labels import heads_a_table, lacks_corner, without_labels
from minebatch.formats.grid.splitting import TextRow, ragged, require_known
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import NUMBER, Line, counts_up
from minebatch.wording import named

_ROWS_COLS = re.compile(rf"{NUMBER}[\s,;]+{NUMBER}[\s,;]*")
_SIZE_AND_TOTAL = re.compile(rf"{NUMBER}[\s,;]+{NUMBER}[\s,;]+{NUMBER}[\s,;]*")
_WIDTH_HEIGHT = re.compile(rf"{NUMBER}\s*x\s*{NUMBER}[\s,;]*", re.I)
_COUNT = re.compile(r"([1-9][0-9]{0,29})[\s,;]*")
_AHEAD = 2 * MAX_SIDE + 8  # only this many rows are held at a time: two of the tallest boards


class Section(NamedTuple):
    rows: list[TextRow]  # cells only
    total: Line | None


def sections_of(rows: Iterator[TextRow], options: ReadOptions) -> Iterator[Section]:
    ahead = list(islice(rows, _AHEAD))
    headed = _begins_with_header(ahead, options) or (
        _lift_total(ahead, 0, options) and _begins_with_header(ahead, options)
    )
    # The line "0 0" ends a file of UVa 10189. Where the rows have separators too, it may be a row.
    if not headed and ahead[0].joined and ahead[-1].cells == ("0", "0"):
        ahead.pop()
    while ahead and not (headed and len(ahead) == 1 and _is_end(ahead[0])):
        yield from _take_headed(ahead, options) if headed else _take_titled(ahead, options)
        ahead += islice(rows, _AHEAD - len(ahead))


def sized(rows: list[TextRow], size: Size, header_line: int, options: ReadOptions) -> list[TextRow]:
    """Take the rows that have the size that a header gives."""
    says = f"the header on line {header_line} gives {size.height} rows of {size.width} cells"
    if len(rows) != size.height or any(len(row.cells) != size.width for row in rows):
        require_known(rows, options)
    for row in rows:
        if len(row.cells) != size.width:
            raise ragged(f"line {row.line} has {len(row.cells)} cells, but {says}; correct one")
        row.sized = True
    if len(rows) != size.height:
        raise ragged(f"{says}, but the grid has {len(rows)} rows; correct one")
    return rows


def _header(rows: list[TextRow]) -> tuple[int, int, int]:
    """Give the width and height that a header states and the number of its lines, or zeros if there is no header."""
    if found := _ROWS_COLS.fullmatch(rows[0].text):
        return int(found[2]), int(found[1]), 1
    if found := _WIDTH_HEIGHT.fullmatch(rows[0].text):
        return int(found[1]), int(found[2]), 1
    if len(rows) > 1 and (found := _SIZE_AND_TOTAL.fullmatch(rows[0].text)):
        sides, across = [int(found[1]), int(found[2])], len(rows[1].cells)  # The row below tells which is the width.
        return (across, sum(sides) - across, 1) if across in sides and not lacks_corner(rows[:3]) else (0, 0, 0)
    if len(rows) > 1 and (height := _COUNT.fullmatch(rows[0].text)) and (width := _COUNT.fullmatch(rows[1].text)):
        return int(width[1]), int(height[1]), 2
    return 0, 0, 0


def _is_end(row: TextRow) -> bool:
    return row.text.split() == ["0", "0"]


def _is_total(row: TextRow, beside: TextRow) -> bool:
    """Give whether a number is alone on a line, where that cannot be a row."""
    unlike = len(row.cells) != len(beside.cells) or (not beside.joined and len(row.cells) > 1)
    return row.joined and unlike and bool(row.text == "0" or _COUNT.fullmatch(row.text))


def _is_padded_total(row: TextRow, below: list[TextRow], options: ReadOptions) -> bool:
    """A spreadsheet pads the total's line with empty cells. That line is not a row if they could have no meaning."""
    if len(row.cells) < 3 or not _COUNT.fullmatch(row.text) or row.joined or not row.cells[0].isdigit():
        return False
    if "" in options.symbols or any("" in other.cells for other in below):
        return False
    used = {symbol for other in below for symbol in other.spelled(options)}
    if len(row.cells[0]) > 1 or used & set("E.") or ("0" in used and (options.kind == "layout" or used & set("H?X-"))):
        return True
    row.doubt = (
        f"line {row.line} could be a row or the mine total; write '# mines:' before a total, "
        f"or say what an empty cell means with {named.symbols}, as in zero=empty"
    )
    return False


def _lift_total(rows: list[TextRow], at: int, options: ReadOptions) -> bool:
    """If `rows[at]` is a mine total, remove it and note it on the row below. Give whether it was."""
    if len(rows) < at + 2:
        return False
    if not _is_total(rows[at], rows[at + 1]) and not _is_padded_total(rows[at], rows[at + 1 :], options):
        return False
    if lacks_corner(rows[at : at + (2 if rows[at + 1].labelled else 3)]):  # the label of a single column
        return False
    lone = rows.pop(at)
    total = _only_total(lone, rows[at].total)
    rows[at] = replace(rows[at], total=total, skipped=rows[at].skipped or lone.skipped)
    if options.kind != "layout" and int(total.text) == len(rows) - at == len(rows[at].cells):
        cure = "write '# mines:' before a total, or remove it"
        rows[at].doubt = f"line {lone.line} could be the size or the mine total; {cure}"
    return True


def _only_total(lone: TextRow, other: Line | None) -> Line:
    count = lone.text.rstrip(" \t,;")
    if (other := other or lone.total) and other.text != count:
        raise InputError(f"line {lone.line} and line {other.number} give two mine totals; remove one of them")
    return Line(lone.line, count)


def _begins_with_header(rows: list[TextRow], options: ReadOptions) -> bool:
    """A header is made of digits, so on a narrow board it may be a row, or the column labels."""
    width, height, lines = _header(rows)
    head, body = rows[:lines], rows[lines:]
    if not width or not height or not body:
        return min(width, height) > 0 and max(width, height) > 8 and bool(_ROWS_COLS.fullmatch(rows[0].text))
    fits = len(body[0].cells) == width
    if any(len(row.cells) != len(body[0].cells) for row in head):
        if lines == 2 and not fits and (len(head[1].cells) == len(body[0].cells) or _header(rows[1:])[2] == 2):
            return _header(rows[1:])[2] == 2 and len(rows[-1].cells) == width  # else the first line is a mine total
        return fits or not heads_a_table(rows[:3])
    if body[0].joined != head[0].joined and (fits or body[0].joined or _WIDTH_HEIGHT.fullmatch(head[0].text)):
        return True
    if head[0].spacing and re.search("[,;]", body[0].text) and not counts_up(head[0].cells):
        return True  # Rows have one separator throughout.
    if options.labels is not None or (body[0].barred and heads_a_table(rows[:3])):
        return False
    if not fits or len(body) < height:
        return lines == 1 and width == len(body[0].cells) == 2 and height > 3
    if len(body) > height and not (len(body) == height + 1 and counts_up(body[0].cells) and width > 2):
        followed = lines == 1 and _ROWS_COLS.fullmatch(body[height].text) is not None
        return followed and (len(body[height].cells) != width or _is_end(rows[-1]) or not makes_sense(rows, options))
    is_checked = options.kind == "layout" and _ROWS_COLS.fullmatch(rows[0].text)  # Both clues had to be right.
    if (as_cells := makes_sense(rows, options)) and lines == 1 and not is_checked:
        rows[0].doubt = (
            f"line {rows[0].line} could be a row or a size header; "
            f"pass {named(labels='none')} for a row, or write the header as WIDTHxHEIGHTxMINES"
        )
    return not as_cells


def _take_headed(rows: list[TextRow], options: ReadOptions) -> Iterator[Section]:
    """Remove a size header and its board from the front of the rows."""
    first, (width, height, at) = rows[0], _header(rows)
    if found := _SIZE_AND_TOTAL.fullmatch(first.text):
        first.total = Line(first.line, found[3])
    if not at:
        raise InputError(f"line {first.line} is a row more than the header above it gives; correct one of them")
    size = size_at(f"line {first.line}", width, height)
    if at < len(rows) and len(rows[at].cells) != width:
        _lift_total(rows, at, ReadOptions("layout"))
    labelled = options.labels in ("top", "both") or (at < len(rows) and heads_a_table(rows[at : at + 2]))
    block = body = rows[at : at + height + labelled]
    del rows[: at + len(block)]
    if block and _is_end(block[-1]) and len(block[-1].cells) != width:
        block.pop()
    if block and (len(block), len(block[0].cells)) != (height, width):
        body = without_labels(block, options)
    yield Section(sized(body, size, first.line, options), first.total or block[0].total)


def _take_titled(rows: list[TextRow], options: ReadOptions) -> Iterator[Section]:
    """Remove the boards before the next title, mine total or line of column labels from the front of the rows."""
    _lift_total(rows, 0, options)
    end = next((at for at in range(1, len(rows)) if _opens_board(rows, at)), len(rows))
    if end == _AHEAD:
        end = next((at for at in range(end - 1, 0, -1) if rows[at].after_blank), 0)
        if not end:
            raise InputError(f"line {rows[0].line} begins over {MAX_SIDE} rows; each side must be 1 to {MAX_SIDE}")
    part, only = rows[:end], end == len(rows)
    del rows[:end]
    if len(part) > 1 and _is_total(part[-1], part[-2]) and (part[-1].after_blank or options.kind != "layout"):
        part[0].total = _only_total(lone := part.pop(), part[0].total)
        if not lone.after_blank and "9" not in lone.text:  # No row of squares has a 9.
            cure = "complete a row, or put a blank line above a total"
            part[-1].doubt = f"line {lone.line} could be a short row or the mine total; {cure}"
    for block in _blocks(part, only and options.board is not None, options):
        yield Section(without_labels(block, options), block[0].total)


def _opens_board(rows: list[TextRow], at: int) -> bool:
    if rows[at].after_title or (rows[at - 1].barred and not rows[at].barred and heads_a_table(rows[at : at + 2])):
        return True
    return rows[at].after_blank and at + 1 < len(rows) and _is_total(rows[at], rows[at + 1])


def _blocks(rows: list[TextRow], picking: bool, options: ReadOptions) -> list[list[TextRow]]:
    """Split at blank lines if the blocks have equal heights or differ in width. Otherwise they are one spaced board."""
    opens = [at for at in range(1, len(rows)) if rows[at].after_blank]
    blocks = [rows[begin:end] for begin, end in pairwise([0, *opens, len(rows)])]
    if len(blocks) in (1, len(rows)):
        return [rows]
    if heads_a_table(rows[:2]) or rows[0].labelled:
        afresh = all(block[0].cells[0] == rows[0].cells[0] for block in blocks)
        return blocks if afresh and len(blocks[0]) > 1 else [rows]
    if all(len(block) == len(blocks[0]) for block in blocks):
        return [rows] if len(blocks) == 2 and _clues_join(blocks, rows, options) else blocks
    if len({len(row.cells) for row in rows}) > 1:
        return blocks if all(len({len(row.cells) for row in block}) == 1 for block in blocks) else [rows]
    if picking:
        return blocks
    if not _clues_join(blocks, rows, options):
        below, cure = blocks[1][0], "split the file" if options.kind == "position" else f"pick one with {named.board}"
        below.doubt = f"the blank line above line {below.line} could part two boards; remove it, or {cure}"
    return [rows]


def _clues_join(blocks: list[list[TextRow]], rows: list[TextRow], options: ReadOptions) -> bool:
    """Give whether the clues can be right only if the blocks are one board."""
    return not all(makes_sense(block, options) for block in blocks) and makes_sense(rows, options)
