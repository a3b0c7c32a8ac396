"""What the symbols of a rectangle of cells mean, and whether any skipped line or space could be cells too."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Geometry, clues_of
from minebatch.board.position import FLAGGED, HIDDEN, HOLE
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.formats.batches import size_at
from minebatch.formats.grid.splitting import (
    HOLE_SYMBOL,
    KNOWN,
    LARGE_CLUES,
    UNKNOWN,
    TextRow,
    require_rectangle,
    symbol_for,
    unknown_symbol,
)
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import RULING, quoted, undecorated
from minebatch.wording import named

CLUES = "012345678" + LARGE_CLUES
MINES = "X*M"  # or, in a position, flags
BLANKS = ".- "  # safe, hidden or an open zero; the space is an empty cell
LAYOUT_ONLY = "E"
POSITION_ONLY = "H?F"

_CLUE_OF_CODE = np.array([max(CLUES.find(chr(code)), 0) for code in range(256)], np.int8)
_EDGES: dict[str, tuple[Any, Any]] = {  # the index of each edge, and of the row or column next to it
    "first row": (np.s_[0], np.s_[1:2]),
    "last row": (np.s_[-1], np.s_[-2:-1]),
    "first column": (np.s_[:, 0], np.s_[:, 1:2]),
    "last column": (np.s_[:, -1], np.s_[:, -2:-1]),
}


class CellGrid:
    def __init__(self, rows: list[TextRow], options: ReadOptions) -> None:
        require_rectangle(rows, options)
        self.size = size_at(f"line {rows[0].line}", len(rows[0].cells), len(rows))
        text = "".join([row.spelled(options) for row in rows])
        self.rows, self.options = rows, options
        self.codes = np.frombuffer(text.encode(), np.uint8).reshape(len(rows), -1)
        self.used = {symbol for symbol in KNOWN + LARGE_CLUES if symbol in text}  # A hole bears on no reading.
        if UNKNOWN in text:
            raise unknown_symbol(*self._first(self.where(UNKNOWN)))

    def any(self, these: str) -> bool:
        return not self.used.isdisjoint(these)

    def only(self, these: str) -> bool:
        return self.used.issubset(these)

    def where(self, these: str) -> NDArray[np.bool_]:
        return _membership(these)[self.codes]

    def around(self, cells: NDArray[np.bool_]) -> NDArray[np.int8]:
        return clues_of(cells, self.options.topology)

    def touch(self, these: str, those: str) -> bool:
        return bool((self.where(these) & (self.around(self.where(those)) > 0)).any())

    def describe(self, cells: NDArray[np.bool_]) -> str:
        """Give the first of these cells as it was written, with its place."""
        place, cell = self._first(cells)
        return f"{place}: {quoted(cell) if cell else 'an empty cell'}"

    def _first(self, cells: NDArray[np.bool_]) -> tuple[str, str]:
        row, col = divmod(int(cells.argmax()), cells.shape[1])
        return f"line {self.rows[row].line}, cell ({row}, {col})", self.rows[row].cells[col]

    def kind(self) -> str:
        """Work out what the symbols mean, for a caller who has not said."""
        if self.any(POSITION_ONLY):
            return "position"
        if self.any(LAYOUT_ONLY) or not self._shows_clues():
            return "layout"
        wrong = self._wrong_clues()
        if not wrong.any() and not self.any(BLANKS):
            return "layout"  # every safe cell shows its clue, which leaves nothing to solve
        if not wrong.any() or self.only("01 "):
            raise InputError(
                f"{self.describe(self.where(BLANKS))} could be a safe cell of a layout or a cell of a position; "
                f"pass kind='layout' or kind='position', or say what it means with {named.symbols}"
            )
        if self.any(MINES) and 3 * wrong.sum() <= self.where(CLUES).sum():
            raise InputError(
                f"{self.describe(wrong)} is a wrong clue in a layout, but may be right in a position; "
                "correct it, or pass kind='position'"
            )
        return "position"

    def layout(self) -> NDArray[np.bool_]:
        if self.any(POSITION_ONLY):
            if any(undecorated(cell) == "-1" for row in self.rows for cell in row.cells):
                self.options.refuse_clues(self._view())
            evidence = f"{self.describe(self.where(POSITION_ONLY))} is hidden or flagged"
            ReadOptions("layout").refuse_position(evidence, f", or say what it means with {named.symbols}")
        clued = self._shows_clues()
        mines = self.where(MINES if clued else MINES + "1")
        if clued and (wrong := self._wrong_clues()).any():
            raise InputError(
                f"{self.describe(wrong)} disagrees with the layout, where that clue is "
                f"{self.around(mines).flat[wrong.argmax()]}; correct it, give a position to solve, "
                f"another board its {named.topology}, or say what it means with {named.symbols}"
            )
        unwritten = "zero" if clued and not self.any("0E" + BLANKS) else None if mines.any() else "mine"
        if not self.rows[0].sized:
            self._check_padding(is_layout=True)
            self._account_for("safe" if mines.all() else unwritten, mines, sensible=not mines.all())
        return mines

    def view(self) -> NDArray[np.int8]:
        if self.any(LAYOUT_ONLY):
            evidence = f"{self.describe(self.where(LAYOUT_ONLY))} is safe but shows no clue"
            ReadOptions("position").refuse_layout(evidence, f", or say what it means with {named.symbols}")
        view = self._view()
        if self.any(BLANKS) and not self.any("H"):
            self._weigh_blanks(view)
        unwritten = "hidden" if not (view == HIDDEN).any() else None if (view == 0).any() else "zero"
        if not self.rows[0].sized:
            self._check_padding(is_layout=False)
            self._account_for(unwritten, view < 0, sensible=unwritten != "hidden" or self._has_room(view))
        view[self.where(HOLE_SYMBOL)] = HOLE
        return view

    def topology(self) -> str | Topology:
        """Give the topology that the grid is read on. A built-in one takes the grid's holes."""
        own, holes = self.options.topology, self.where(HOLE_SYMBOL)
        if self.options.tiling == "hex" and " " not in self.options.symbols:
            self._check_indents()
        if isinstance(own, str):
            return Topology.of(own, str(self.size), holes) if holes.any() else own
        if (stray := holes & ~Geometry(self.size.width, self.size.height, own).holes).any():
            raise InputError(f"{self.describe(stray)} is a hole, but '{own}' has a cell there")
        return own

    def _check_indents(self) -> None:
        """Hexagons that are drawn with other rows to the right than ours have other neighbours."""
        starts = [len(row.spacing) - len(row.spacing.lstrip()) for row in self.rows]
        ends = [start + len(row.cells[0]) for start, row in zip(starts, self.rows, strict=True)]
        for edge in starts, ends:  # Cells of several characters may be aligned at either end.
            if edge[2:] == edge[:-2] and edge[0] == min(edge):
                return
        cure = "indent just the odd rows, counted from 0, or none"
        raise InputError(f"the rows from line {self.rows[0].line} are not indented as hexagons lie here; {cure}")

    def is_sensible(self) -> bool:
        # A layout that shows some clues shows them all, apart from zeros.
        faulty = self._shows_clues() and (self._wrong_clues().any() or self.touch(BLANKS + LAYOUT_ONLY, MINES))
        if self.options.kind != "position" and not self.any(POSITION_ONLY) and not faulty:
            return True
        return self.options.kind != "layout" and not self.any(LAYOUT_ONLY) and self._has_room(self._view())

    def _shows_clues(self) -> bool:
        """In a grid of only 0 and 1 the digits are not clues, even if the user has named one of the two."""
        meanings = self.options.symbols.values()
        if "mine" in meanings:
            return self.any(CLUES[1:])
        return self.any(CLUES) and not self.only("01E" if "safe" in meanings else "01")

    def _wrong_clues(self) -> NDArray[np.bool_]:
        return self.where(CLUES) & (_CLUE_OF_CODE[self.codes] != self.around(self.where(MINES)))

    def _view(self) -> NDArray[np.int8]:
        view = _CLUE_OF_CODE[self.codes]
        view[self.where(MINES + "F")] = FLAGGED
        view[self.where(self._hidden_symbols())] = HIDDEN
        return view

    def _hidden_symbols(self) -> str:
        """A grid writes its flags in one way, so beside F a star is free to mean hidden."""
        stars = "*" if self.any("F") and "mine" not in self.options.symbols.values() else ""
        return next((symbols for symbols in ("H?", "X", stars) if self.any(symbols)), BLANKS)

    def _has_room(self, view: NDArray[np.int8]) -> bool:
        """Give whether each clue has enough unopened neighbours for its mines."""
        return bool((view <= self.around(view < 0)).all())

    def _weigh_blanks(self, view: NDArray[np.int8]) -> None:
        """Refuse a grid that fits two readings: blanks as zeros and marks as hidden, or as hidden cells and flags."""
        blank, marks = self.describe(self.where(BLANKS)), MINES + "?F"
        cure = f"name the hidden cells with {named.hidden} or {named.symbols}"
        if self.any(MINES) and not self.any(CLUES + "?F"):
            evidence = f"{self.describe(self.where(MINES))} with no clue anywhere"
            raise InputError(f"{evidence} looks like a layout, which play takes; if it is a position, {cure}")
        two_blanks = len(self.used.intersection(BLANKS)) > 1
        # Games write zeros in one way and open their neighbours, and players flag no more than a clue allows.
        flags, clued = self.around(self.where(marks)), self.where(CLUES)
        alone, apart = not (two_blanks or self.any("0")), not self.touch(BLANKS, marks)
        as_flags = (flags <= view)[clued].all()
        if self._hidden_symbols() != BLANKS:
            doubtful = as_flags or not (alone and apart) or not self._has_room(view)
        else:
            doubtful = two_blanks or (flags.any() and alone and (apart or not as_flags) and (view <= flags).all())
        if doubtful:
            raise InputError(f"{blank} could be hidden or an open zero; {cure}")

    def _account_for(self, unwritten: str | None, unopened: NDArray[np.bool_], sensible: bool) -> None:
        """Refuse a grid whose spaces or skipped lines may be cells. `unwritten` is a meaning that no symbol has."""
        if sensible and unwritten in self.options.symbols.values():
            unwritten = None  # It has a symbol, which this grid happens not to need.
        for line in (row.skipped for row in self.rows if row.skipped):
            # No title has so few symbols.
            scribble = len(set("".join(line.cells))) <= 2 < len(line.cells) and not RULING.fullmatch(line.text)
            if unwritten or scribble or any(symbol_for(cell, self.options) in self.used for cell in line.cells):
                place = f"line {line.line}, {quoted(line.spacing or line.text)},"
                raise InputError(f"{place} could be a row of cells; remove it, or name its cells with {named.symbols}")
        spaced = [row for row in self.rows if " " in row.spacing] if unwritten else []
        if spaced and " " not in self.options.symbols and all(len(cell) == 1 for r in self.rows for cell in r.cells):
            shapes = {re.sub(r"\S", "x", row.spacing.rstrip()) for row in self.rows}
            if self.options.tiling == "hex" and all(" " in shape.strip() for shape in shapes):
                shapes = set(map(str.lstrip, shapes))  # `_check_indents` judges those of hexagons.
            uneven = len(shapes) > 1 or len(set(re.findall(" +", min(shapes).strip()))) > 1
            # An even margin is an indent, unless it could be zeros, which no unopened cell would touch.
            margins = (edge for edge in (0, -1) if all(row.spacing[edge:][:1] == " " for row in self.rows))
            if uneven or (unwritten == "zero" and any(not unopened[:, edge].any() for edge in margins)) or not sensible:
                raise InputError(
                    f"a space on line {spaced[0].line} could be a cell, since no symbol here means {unwritten}; "
                    f"name the symbol that does with {named.symbols}, as in {unwritten}=space"
                )
        if doubt := next((row.doubt for row in self.rows if row.doubt), None):
            raise InputError(doubt)

    def _check_padding(self, is_layout: bool) -> None:
        """Padding that is taken for cells, or cells that are taken for padding, would change the board's size."""
        if self.codes.shape[1] == 1 and all(row.barred for row in self.rows):
            filled = [row for row in self.rows if row.cells[0] and row.cells[0] in row.spacing]
            places = {row.spacing.index(row.cells[0]) for row in filled}
            is_padded = any(len(row.spacing) > 1 and not row.spacing.strip() for row in self.rows)
            if all(len(row.cells[0]) < 2 for row in self.rows) and (len(places) > 1 or is_padded):
                cure = f"say what a space means with {named.symbols}"
                raise InputError(f"line {self.rows[0].line}: the spaces between the bars could be cells; {cure}")
        if not (meaning := self.options.symbols.get("")):
            return
        blank = np.array([[not cell.strip() for cell in row.cells] for row in self.rows])
        for name, (edge, inner) in _EDGES.items():
            if not blank[edge].all():
                continue
            # A game opens the neighbours of a zero, so reading padding as zeros would wrongly prove cells safe.
            if meaning == "zero" and self.around(self.where("H?"))[edge].any():
                raise InputError(
                    f"the {name} is only spaces or empty cells, which would be zeros beside hidden cells; "
                    "remove it if it is padding, or write its zeros as 0"
                )
            is_thin = "column" in name and blank[inner].size and not blank[inner].all()
            is_margin = meaning != "zero" and is_thin and not self.rows[0].barred
            widens = is_layout and name == "last column" and not self.rows[0].text.endswith("|")
            if self.rows[0].spacing and (is_margin or widens):
                cure = "remove them, or give the size as a first line WIDTHxHEIGHT"
                raise InputError(f"the {name} is only spaces, which could be padding; {cure}")


def makes_sense(rows: list[TextRow], options: ReadOptions) -> bool:
    """Give whether these rows could be a real board. Callers use it to choose between readings of a file."""
    try:
        return CellGrid(rows, options).is_sensible()
    except InputError:
        return False


@lru_cache(maxsize=64)
def _membership(these: str) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(these.encode()))
