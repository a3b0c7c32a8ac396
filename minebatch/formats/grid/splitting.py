"""Splitting lines into cells, by whatever separates them, and spelling each cell as one character."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from minebatch.board.geometry import MAX_SIDE
from minebatch.errors import InputError
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import RULING, Line, counts_up, has_word, is_fence, quoted, undecorated
from minebatch.wording import named

KNOWN = "012345678X*M.- EH?F"
LARGE_CLUES = "9abcdefghijklmnopqrstuvw"  # 9 to 32, each spelled as one character
HOLE_SYMBOL, UNKNOWN = "~", "!"

_SPELLINGS = {"": " ", "-1": "H", "-2": "F", "TRUE": "*", "FALSE": "E", "\\*": "*"} | {c: c for c in KNOWN}
_MEANINGS = {"hidden": "H", "flag": "F", "zero": "0", "mine": "*", "safe": "E", "hole": HOLE_SYMBOL}
_LARGE_SPELLINGS = {str(clue): symbol for clue, symbol in enumerate(LARGE_CLUES, 9)}
_LONG_CELL = re.compile(r"-[12]|true|false|nan|-?[0-9]\.0{18}e\+00", re.I)


@dataclass(slots=True)
class TextRow:
    line: int
    text: str
    cells: Sequence[str]
    spacing: str = ""  # the cells as they were written, if nothing but spaces separates them
    labelled: bool = False  # its first cell stands outside the bars
    after_blank: bool = False
    after_title: bool = False
    underlined: bool = False  # as the head of a Markdown table is
    sized: bool = False  # a header gives the size, which proves that no cell was skipped
    total: Line | None = None  # the mine total, from a line above
    skipped: "TextRow | None" = None  # a line beside this one that was taken for a title, but has a row's shape
    doubt: str = ""  # the error to raise because the row has a second reading; a `sized` board ignores it

    @property
    def joined(self) -> bool:
        """Whether nothing separates the cells, as in 01H. `cells` is then the text itself."""
        return isinstance(self.cells, str)

    @property
    def barred(self) -> bool:
        return "|" in self.text

    def cut(self, begin: int, end: int | None = None) -> "TextRow":
        spacing = self.spacing.removeprefix(" ") if self.labelled else self.spacing if self.barred else ""
        return replace(self, cells=self.cells[begin:end], spacing=spacing)

    def spelled(self, options: ReadOptions) -> str:
        """Give a character for each cell."""
        joined = self.cells if isinstance(self.cells, str) else "".join(self.cells)
        one_each = joined is self.cells or (len(joined) == len(self.cells) and "" not in self.cells)
        if not options.symbols and one_each and not joined.strip(KNOWN):
            return joined
        spellings = {cell: symbol_for(cell, options) for cell in set(self.cells)}
        return "".join([spellings[cell] for cell in self.cells])


def symbol_for(cell: str, options: ReadOptions) -> str:
    plain = undecorated(cell)
    meaning = options.symbols.get(cell.upper()) or options.symbols.get(plain)
    if not meaning and plain in _LARGE_SPELLINGS and options.has_large_clues:
        return _LARGE_SPELLINGS[plain]
    return _MEANINGS[meaning] if meaning else _SPELLINGS.get(plain, UNKNOWN)


def doubted(rows: list[TextRow], doubt: str) -> list[TextRow]:
    return [replace(rows[0], doubt=doubt), *rows[1:]]


def unknown_symbol(place: str, cell: str) -> InputError:
    more = "" if cell.isascii() else ", or save the file as UTF-8 if that is not what it shows"
    more += ", as in 'hole=~'" * (cell == HOLE_SYMBOL)
    return InputError(
        f"{place}: {quoted(cell)} is an unknown symbol; a layout holds X * M . E and clues, a position 0-8 H ? F; "
        f"say what it means with {named.symbols} or {named.hidden}{more}"
    )


def ragged(message: str) -> InputError:
    """Give the error for rows that make no rectangle, adding the cause that a user is least likely to think of."""
    return InputError(f"{message} or, if spaces or skipped lines are cells, name them with {named.symbols}")


def require_known(rows: list[TextRow], options: ReadOptions) -> None:
    """Refuse an unknown symbol, unless it is a label. It is the likeliest cause of a row with the wrong length."""
    labelled = any(counts_up([cell for row in rows[top : top + 2] for cell in row.cells[:1]]) for top in (0, 1))
    for row in rows:
        if not row.joined and counts_up([cell for cell in row.cells[1:] if cell]):
            continue
        for cell in dict.fromkeys(row.cells):
            is_label = labelled and not row.joined and cell == row.cells[0]
            # Known characters are two cells that have run together, which is a fault of length.
            is_strange = any(symbol_for(character, options) == UNKNOWN for character in cell)
            if is_strange and not is_label and symbol_for(cell, options) == UNKNOWN:
                raise unknown_symbol(f"line {row.line}", cell)


def require_rectangle(rows: list[TextRow], options: ReadOptions) -> None:
    widths = [len(row.cells) for row in rows]
    if min(widths) != max(widths):
        require_known(rows, options)
        usual = max(dict.fromkeys(widths), key=widths.count)
        odd = next(row for row in rows if len(row.cells) != usual)
        fault = f"line {odd.line} has {len(odd.cells)} cells, but line {rows[widths.index(usual)].line} has {usual}"
        raise ragged(f"{fault}; give every row the same number")


class RowSplitter:
    """A splitter cuts up the lines of one file, in the manner that its first lines show."""

    def __init__(self, head: list[Line], options: ReadOptions) -> None:
        self.options, self.named = options, options.symbols
        self.separators = [mark for mark in "|;," if mark not in self.named]
        self.quote = "" if '"' in self.named else '"'
        self.letters = re.compile("|".join(filter(str.isalpha, self.named)) or "$^", re.I)
        bare = [text for _, text in head if not has_word(self.letters.sub(" ", text)) and not is_fence(text)]
        self.spaces = " " in self.named and not any(mark in text for text in bare for mark in [*self.separators, "\t"])
        if self.spaces and any(len(name) > 1 and name in text.upper() for name in self.named for _, text in head):
            raise InputError("spaces are cells, so each cell must be one character; or part the cells by commas")
        self.tabbed, self.one_column = "" in self.named or _is_tabbed([text for _, text in head], bare), False
        self.head = [self.split(line) for line in head]
        self.plain = [row for row in self.head if row.cells and not self.is_wordy(row)]
        # In a single column no separator shows that -1 is one cell.
        if all(len(row.cells) == 1 or self._is_long_cell(row.text) for row in self.plain):
            for row in self.plain:
                row.cells = row.cells if len(row.cells) == 1 else (row.text,)
            self.one_column = bool(self.plain)
        if " " in self.named:
            spaced = [row for row in self.plain if row.spacing and (self.spaces or row.barred)]
            rows = [row for row in spaced if self.holds_named(row) or not RULING.fullmatch(row.text)]
            _restore_spaces(rows, [row for row in self.head if not row.cells], options)

    def split(self, line: Line) -> TextRow:
        number, text = line
        bare = text.strip()
        row = TextRow(number, bare, ())
        separator = next((mark for mark in self.separators if mark in bare), None)
        if separator == "|" and " " in self.named and re.fullmatch(r"([^|]\|)+[^|]", text):
            row.cells = tuple(cell.strip() for cell in text[::2])  # no frame: the spaces at its ends are cells too
        elif separator == "|":
            *first, rest = bare.removeprefix("|").removesuffix("|").split("|")
            if " " in self.named and len(first) == 1 and not bare.endswith("|"):
                rest = text.rpartition("|")[2]  # The spaces that end the line are cells.
            row.labelled = bare.endswith("|") and not bare.startswith("|")
            if len(first) == 2 and first[0].strip() == rest.strip() and self._holds_several(first[1]):
                *first, rest = first  # The row's label stands on both sides.
            # Bars may separate all the cells, or only a label from them, as in 0 | 0 1 H, or frame them, as in |01H|.
            several = len(first) < 2 and self._holds_several(rest)
            several = several or (" " in self.named and not first and len(rest.strip()) < 2)
            is_title = has_word(self.letters.sub(" ", bare)) and not (first and first[0].strip().isdigit())
            if several and not is_title and not (first and RULING.fullmatch(bare)):
                cells = rest if " " in self.named else self._unparted(rest.strip())
                row.cells, row.labelled = ((first[0].strip(), *cells), True) if first else (cells, False)
                row.spacing = rest
            else:
                row.cells = tuple("|".join([*first, rest]).replace(" ", "").replace("\t", "").split("|"))
                row.spacing = rest if len(first) < 2 else ""
        elif separator:
            row.cells = tuple(cell.strip().strip(self.quote).strip() for cell in bare.split(separator))
        elif self.tabbed and "\t" in text and (not re.search(r"\S +\S", bare) or has_word(bare)):
            row.cells = tuple(cell.strip().strip(self.quote) for cell in text.split("\t"))
        else:
            row.cells, row.spacing = text if self.spaces else self._unparted(bare), text
        if len(row.cells) > MAX_SIDE + 1 and not has_word(text):  # one more may be a label
            raise InputError(f"line {number} has {len(row.cells):,} cells; each side must be 1 to {MAX_SIDE}")
        return row

    def _holds_several(self, text: str) -> bool:
        return len(text.strip()) > 1 and symbol_for(text.strip(), self.options) == UNKNOWN

    def _unparted(self, text: str) -> Sequence[str]:
        if " " in text or "\t" in text:
            return tuple(cell.strip(self.quote) for cell in text.split())
        if text == 2 * self.quote != "" or (text.upper() in self.named and len(text) > 1):
            return (text.strip(self.quote),)
        return (text,) if self.one_column and self._is_long_cell(text) else text.strip(self.quote)

    def _is_long_cell(self, text: str) -> bool:
        return bool(_LONG_CELL.fullmatch(text)) and text[0] not in self.named and not self.spaces

    def holds_named(self, row: TextRow) -> bool:
        return bool(self.named) and any(cell.upper() in self.named for cell in row.cells)

    def is_wordy(self, row: TextRow) -> bool:
        if self.holds_named(row) and UNKNOWN not in (spelled := row.spelled(self.options))[not row.joined :]:
            return spelled[0] == UNKNOWN and (has_word(row.cells[0]) or row.cells[0] == "#")  # else it is a label
        return has_word(row.text) or is_fence(row.text) or (row.text[:1] == "#" and "#" not in self.named)


def _is_tabbed(texts: list[str], bare: list[str]) -> bool:
    """Where tabs separate cells, those at the ends of a line mark empty cells. Elsewhere they are indents."""
    if any(len(cell.strip()) <= 2 for text in texts for cell in text.strip().split("\t")[1:]):
        return True
    # With at most one symbol a line, only its place tells a sparse grid from one indented column.
    indents = {text.count("\t", 0, len(text) - len(text.lstrip())) for text in bare if text}
    uneven = len(indents) > 1 or any(text.rstrip(" ").endswith("\t") for text in texts)
    return uneven and all(len(text.strip()) <= 1 for text in bare)


def _restore_spaces(rows: list[TextRow], empty: list[TextRow], options: ReadOptions) -> None:
    """Put back the spaces that an editor has trimmed from the ends of lines, since they were cells."""
    width = max((len(row.cells) for row in rows), default=0)
    if rows and not any(row.spacing.endswith(" ") or row.barred for row in rows):
        if empty:
            raise InputError(f"line {empty[0].line} is empty, but spaces are cells; fill it with them, or remove it")
        if short := [row for row in rows[1:] if len(row.cells) < width]:
            cure = "restore them, or give the size as a first line WIDTHxHEIGHT"
            doubt = f"line {short[0].line} is short, so spaces may be lost from every row; {cure}"
            for row in rows:
                row.cells, row.doubt = row.spacing.ljust(width), doubt
    lines = [row.spacing for row in rows if not RULING.fullmatch(row.text) or " " in row.text]
    gaps = next((first for first in (1, 0) if all(not line[first::2].strip() for line in lines)), None)
    if lines and width > 2 and gaps is not None:
        # A few mines may well stand in every second column, but clues, or many mines, hardly do.
        text = "\n".join(lines)
        parted = re.search(r"\S \S", text) and (re.search("[1-8]", text) or len(text.split()) >= 8)
        # A game opens the neighbours of a zero, so a space between a zero and an unopened cell can only be a gap.
        used = {symbol_for(character, options) for character in set(text) - {"\n"}}
        proved = parted and "0" in used and not used.isdisjoint("H?FX*M")
        for row in rows:
            if not proved:
                row.doubt = "every second column is spaces, which could be cells or gaps; part the cells by commas"
            if parted and not row.spacing[gaps::2].strip():
                cells = row.spacing.ljust(max(map(len, lines)))[1 - gaps :: 2]
                row.cells = (*row.cells[: row.labelled], *(cell.strip() for cell in cells))
