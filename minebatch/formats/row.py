"""One line of a grid, split into cells by whatever parts them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from minebatch.board.size import MAX_SIDE
from minebatch.errors import InputError
from minebatch.formats.text import Line, has_word


@dataclass(slots=True)
class Row:
    line: int
    text: str
    cells: Sequence[str]
    after_blank: bool = False
    after_title: bool = False
    underlined: bool = False  # as the head of a Markdown table is
    total: Line | None = None  # the number from a line "mines: 99" above

    @property
    def joined(self) -> bool:
        """Nothing parts the cells, and the line itself serves as their sequence."""
        return isinstance(self.cells, str)

    @property
    def barred(self) -> bool:
        return "|" in self.text

    @property
    def begins_outside_bars(self) -> bool:
        return self.text.endswith("|") and not self.text.startswith("|")

    def with_cells(self, cells: Sequence[str]) -> "Row":
        return Row(self.line, self.text, cells, self.after_blank, self.after_title, self.underlined, self.total)


def split_lines(lines: list[Line]) -> list[Row]:
    # Where tabs part cells, those at the ends of a line mark empty cells. Elsewhere they are indents.
    tabbed = any("\t" in text.strip() for _, text in lines) and any(_parts_by_tabs(text) for _, text in lines)
    tabbed = tabbed or (all(len(text.strip()) <= 1 or has_word(text) for _, text in lines) and _indents_differ(lines))
    return [_row(line, tabbed) for line in lines]


def _row(line: Line, tabbed: bool) -> Row:
    cells = _cells(line.text, tabbed)
    if len(cells) > MAX_SIDE + 1 and not has_word(line.text):  # one more may be a label
        raise InputError(f"line {line.number} has {len(cells):,} cells; each side must be 1 to {MAX_SIDE}")
    return Row(line.number, line.text.strip(), cells)


def _parts_by_tabs(text: str) -> bool:
    return "\t" in text.strip() and any(len(cell.strip()) <= 2 for cell in text.strip().split("\t")[1:])


def _indents_differ(lines: list[Line]) -> bool:
    """With at most one symbol a line, only this tells a sparse grid from one indented column."""
    return len({len(text) - len(text.lstrip("\t")) for _, text in lines if text and not has_word(text)}) > 1 or any(
        text.endswith("\t") for _, text in lines
    )


def _cells(text: str, tabbed: bool) -> Sequence[str]:
    bare = text.strip()
    if "|" in bare:
        return tuple(bare.removeprefix("|").removesuffix("|").replace(" ", "").replace("\t", "").split("|"))
    for separator in ";,":
        if separator in bare:
            return tuple(cell.strip().strip('"').strip() for cell in bare.split(separator))
    if tabbed and "\t" in text and (not re.search(r"\S +\S", bare) or has_word(bare)):
        return tuple(cell.strip().strip('"') for cell in text.split("\t"))
    if " " in bare or "\t" in bare:
        return tuple(cell.strip('"') for cell in bare.split())
    return ("",) if bare == '""' else bare.strip('"')
