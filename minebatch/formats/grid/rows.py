"""Telling the rows of a grid from the titles, comments and rules around them.

A row that was taken for a title would shrink the board in silence. So a line that is nearly a row counts as one, and
its unknown symbol is refused later. A skipped line that has a row's shape is kept with a row, for `cells` to judge.
"""

import re
from collections.abc import Iterator
from itertools import chain

from minebatch.errors import InputError
from minebatch.formats.grid.splitting import RowSplitter, TextRow, ragged, symbol_for
from minebatch.formats.notes import NOTE
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import CELL_CHARACTERS, RULING, Line, counts_up, first_lines, has_word, is_fence, quoted
from minebatch.wording import named

TOTAL = re.compile(r"[#\s\"]*mines\s*[:=,;\t][\s,;]*([0-9]{1,30})[\s,;\"]*", re.I)
_SIZE = re.compile("[0-9]+ +[0-9]+")  # This has a space even in a file whose rows have none.
_SIZE_AND_TOTAL = re.compile("[0-9]+ +[0-9]+ +[0-9]+")
_ROW_NAME = re.compile(r"ROW[ _]?[0-9]+|[A-Z]{2}")


def rows_of(lines: Iterator[Line], options: ReadOptions) -> Iterator[TextRow]:
    style = _GridStyle(first_lines(lines), options)
    last, title, total, skipped = None, None, None, None
    blank = titled = False
    for row in chain(style.head, map(style.split, lines)):
        words = style.is_wordy(row)
        if not row.cells:
            blank = True
        elif words and (found := TOTAL.fullmatch(row.text)):
            title, total = row, Line(row.line, found[1])
            continue
        elif words and NOTE.fullmatch(row.text):
            title = row
            continue
        elif words and not style.resembles_row(row):
            title = row
        elif RULING.fullmatch(row.text) and style.is_rule(row, title):
            if last and last.barred:
                last.underlined = True
            else:
                blank = True
        elif title and last and not blank and not titled:
            raise ragged(f"line {title.line}: {quoted(title.text)} stands inside the grid; remove it")
        else:
            titled = titled if last else title is not None
            yield from [last] if last else []
            row.after_blank, row.after_title, row.total, row.skipped = blank, title is not None, total, skipped
            last, blank, title, total, skipped = row, False, None, None, None
            continue
        skipped = row if style.has_shape_of_row(row) else skipped
    if last:
        last.skipped = last.skipped or skipped
        yield last


class _GridStyle(RowSplitter):
    """The widths, symbols and separators of the lines that are certainly rows. Other lines are compared with these."""

    def __init__(self, head: list[Line], options: ReadOptions) -> None:
        super().__init__(head, options)
        self.rows = [row for row in self.plain if not RULING.fullmatch(row.text)]
        self.symbols = {cell.upper() for row in self.rows[:100] for cell in set(row.cells) if cell}
        self.widths = {len(row.cells) for row in self.rows}
        self.spelled = {symbol_for(cell, options) for cell in (*self.symbols, *self.named)}
        likely = self.rows or self.plain
        self.shapes = {(row.joined, len(row.cells)) for row in likely}
        self.lengths = {len(row.spacing) for row in likely}
        if len(likely) > 1 and likely[1].joined and _SIZE_AND_TOTAL.fullmatch(likely[0].text):
            likely = likely[1:]
        self.parted = any(row.barred or not (row.joined or _SIZE.fullmatch(row.text)) for row in likely[:3])
        self.parted &= not self.one_column or any(row.barred for row in likely[:3])
        lines = {row.line for row in self.plain}
        self.dash_rows = any(not row.text.strip("-") and row.line - 1 in lines for row in self.plain)

    def resembles_row(self, row: TextRow) -> bool:
        """Give whether a line with a word or a leading # is still a row: labelled, mistyped, or in unknown symbols."""
        cells = ["H" if cell.strip() and cell.upper() in self.named else cell.upper() for cell in row.cells]
        fits = len(cells) in self.widths
        if is_fence(row.text):
            return False
        if self.holds_named(row) and self.has_shape_of_row(row):
            return True
        if not has_word(row.text):
            return fits and len(cells) > 1 and 2 * sum(cell in "#" + CELL_CHARACTERS for cell in cells) > len(cells)
        if row.joined:
            alike = sum(cell in self.symbols or cell in ".*" for cell in row.text.upper())
            return not self.parted and 2 * alike > len(row.text)
        if len(cells) > 2 and (fits or len(cells) + 1 in self.widths) and (counts_up(cells) or counts_up(cells[1:])):
            return True
        filled = [cell for cell in cells if cell]
        known = sum(len(cell) == 1 and cell in CELL_CHARACTERS for cell in filled)
        if not any(separator in row.text for separator in "|,;\t"):
            return fits and 2 * known > len(filled)
        if len(cells) < 2 or (self.widths and not fits):
            return False
        return 2 * known >= len(filled) or not cells[0] or bool(_ROW_NAME.fullmatch(cells[0]))

    def is_rule(self, row: TextRow, title: TextRow | None) -> bool:
        """A dash is a cell as well, so a line of dashes is a rule only where the other rows say so."""
        fits, under_title = len(row.cells) in self.widths, title is not None and title.line == row.line - 1
        doubtful = under_title and title is not None and len(title.text) == len(row.text)
        long = bool(self.rows) and len(row.text) > 2
        only_sizes = self.rows and all(_SIZE.fullmatch(other.text) for other in self.rows)
        if only_sizes and not row.text.strip("-") and self.rows[0].text.split()[1] == str(len(row.text)):
            return False  # the header calls for such rows, and there are no others
        unlike = self.parted and row.joined and not row.barred
        if self.holds_named(row) and not unlike:
            if doubtful and self.rows and not fits:
                return True
        elif row.text.strip("-| \t"):
            return True
        elif not row.joined:
            # Markdown lets one dash a column underline the head.
            heads = len(self.rows) > 1 and row.line == self.rows[0].line + 1 and row.barred and "-" not in self.symbols
            return "--" in row.text or (heads and (" " not in row.text or counts_up(self.rows[0].cells[1:])))
        elif (unlike and len(row.text) > 2) or (long and doubtful and not fits):
            return True
        elif self.rows and "-" not in self.symbols:
            # Dashes are hidden cells, safe cells or zeros, so they are not needed where each of these has a symbol.
            hides = self.options.kind == "layout" or bool(self.spelled & set("H?X"))
            needless = bool(self.spelled & set(".E")) or (hides and "0" in self.spelled)
            if needless and (self.named or (long and (under_title or not fits))):
                return True
            if needless and long:
                raise InputError(f"line {row.line} could be a rule or a row; remove it, or use {named.symbols}")
            if long and under_title and not (fits and self.dash_rows):
                return True
            doubtful = doubtful or needless or (hides and long and not self.spelled <= set("X*M"))
        if doubtful:
            cure = "put a blank line above it" if self.holds_named(row) else f"name its symbol with {named.symbols}"
            row.doubt = f"line {row.line} could be a rule or a row of cells; remove a rule, or else {cure}"
        return False

    def has_shape_of_row(self, row: TextRow) -> bool:
        """Give whether a line is like a row but for at most two strange symbols, as nearly no title is."""
        # A spreadsheet pads a title with empty cells. It is no row if it has several words, or no row has such cells.
        padded = len(row.cells) > 1 and not any(row.cells[1:]) and has_word(row.cells[0])
        if padded and (" " in row.cells[0] or not any("" in other.cells for other in self.rows)):
            return False
        shaped = (row.joined, len(row.cells)) in self.shapes or not (self.rows or row.joined)
        if shaped and not any("--" in cell for cell in row.cells):
            cells = {cell.upper() for cell in row.cells}
            if len(cells) == len(row.cells) and any(len(cell) > 1 for cell in cells):
                return False
        elif " " in row.spacing and len(row.spacing) in self.lengths:
            cells = set(row.text.upper())
        else:
            return False
        return "`" not in cells and len(cells - self.symbols - {"", *" 012345678"}) <= 2
