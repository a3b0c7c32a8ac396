"""Telling the rows of a grid from the titles, comments and rules around them.

A row taken for a title would shrink the board unseen, so a line that is close to a row counts as one, and its
strange symbol is then refused.
"""

import re
from typing import NamedTuple

from minebatch.errors import InputError
from minebatch.formats.row import Row, split_lines
from minebatch.formats.runs import counts_up
from minebatch.formats.text import CELL_CHARACTERS, NUMBER, Line, has_word, is_fence, quoted

_TOTAL = re.compile(rf"[#\s\"]*mines\s*[:=,;\t][\s,;]*{NUMBER}[\s,;\"]*", re.I)
_RULING = re.compile(r"[|\s]*[-=_+:][-=_+:|\s]*")
_ROW_NAME = re.compile(r"ROW[ _]?[0-9]+|[A-Z]{2}")
_LONG_CELL = re.compile(r"-[12]|true|false|-?[0-9]\.0{18}e\+00", re.I)


class _Plain(NamedTuple):
    """The lines that are rows beyond doubt, against which the others are judged."""

    rows: list[Row]
    widths: set[int]
    symbols: set[str]


def rows_of(lines: list[Line], hidden: str | None) -> list[Row]:
    split = split_lines(lines)
    wordy = [has_word(row.text) or is_fence(row.text) or (row.text[:1] == "#" and hidden != "#") for row in split]
    plain = _plain([row for row, words in zip(split, wordy, strict=True) if row.cells and not words])
    rows: list[Row] = []
    blank, title, total = False, None, None
    for row, words in zip(split, wordy, strict=True):
        if not row.cells:
            blank = True
        elif words and (found := _TOTAL.fullmatch(row.text)):
            title, total = row, Line(row.line, found[1])
        elif words and not _resembles_row(row, plain):
            title = row
        elif _RULING.fullmatch(row.text) and _is_rule(row, plain, title):
            if rows and rows[-1].barred:
                rows[-1].underlined = True
            else:
                blank = True
        elif title and rows and not blank and not rows[0].after_title:
            raise InputError(f"line {title.line}: {quoted(title.text)} stands inside the grid; correct or remove it")
        else:
            row.after_blank, row.after_title, row.total = blank, title is not None, total
            rows.append(row)
            blank, title, total = False, None, None
    return rows


def _plain(rows: list[Row]) -> _Plain:
    # In a single column no separator shows that -1 is one cell.
    if all(len(row.cells) == 1 or _LONG_CELL.fullmatch(row.text) for row in rows):
        for row in rows:
            row.cells = row.cells if len(row.cells) == 1 else (row.text,)
    rows = [row for row in rows if not _RULING.fullmatch(row.text)]
    symbols = {cell.upper() for row in rows[:100] for cell in set(row.cells) if cell}
    return _Plain(rows, {len(row.cells) for row in rows}, symbols)


def _resembles_row(row: Row, plain: _Plain) -> bool:
    """Whether a line with a word or a leading # is a row all the same: labelled, mistyped, or in unknown symbols."""
    cells = [cell.upper() for cell in row.cells]
    fits = len(cells) in plain.widths
    if is_fence(row.text):
        return False
    if not has_word(row.text):
        return fits and len(cells) > 1 and 2 * sum(cell in "#" + CELL_CHARACTERS for cell in cells) > len(cells)
    if row.joined:
        return 2 * sum(cell in plain.symbols or cell in ".*" for cell in cells) > len(cells)
    if len(cells) > 2 and (fits or len(cells) + 1 in plain.widths) and (counts_up(cells) or counts_up(cells[1:])):
        return True
    filled = [cell for cell in cells if cell]
    known = sum(len(cell) == 1 and cell in CELL_CHARACTERS for cell in filled)
    if not any(separator in row.text for separator in "|,;\t"):
        return fits and 2 * known > len(filled)
    if len(cells) < 2 or (plain.widths and not fits):
        return False
    return 2 * known >= len(filled) or not cells[0] or bool(_ROW_NAME.fullmatch(cells[0]))


def _is_rule(row: Row, plain: _Plain, title: Row | None) -> bool:
    """A dash is a cell as well, so a line of dashes is a rule only where the other rows say so."""
    if row.text.strip("-| \t"):
        return True
    if not row.joined:
        # Markdown lets one dash a column underline the head.
        heads = len(plain.rows) > 1 and row.line == plain.rows[0].line + 1 and row.barred and "-" not in plain.symbols
        return "--" in row.text or (heads and (" " not in row.text or counts_up(plain.rows[0].cells[1:])))
    if not plain.rows or len(row.text) < 3:
        return False
    if any(not other.joined and not other.text.replace(" ", "").isdigit() for other in plain.rows[:3]):
        return True
    if "-" in plain.symbols:
        return False
    if title and title.line == row.line - 1:
        return True
    if plain.symbols & {".", "E"}:
        if len(row.cells) not in plain.widths:
            return True
        raise InputError(f"line {row.line} could be a rule or a row of cells; remove it, or write it like the others")
    return False
