"""A rule that is drawn. What it proves is worked out from its picture, so it cannot be unsound."""

from functools import cached_property
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import DIRECTIONS
from minebatch.errors import InputError
from minebatch.kernel.formula import Plane, intersection, union
from minebatch.player.rules.picture import Digit, Placing, digits_of, proved_by, rows_of, side_by_side, turns_of
from minebatch.player.rules.planes import ALL_MINES, CLUES, UNDECIDED, moved_to
from minebatch.player.rules.rule import BaseRule, Found, PlaneSweep, checked_name

if TYPE_CHECKING:
    from minebatch.player.knowledge import Knowledge
    from minebatch.player.rules.deduction import Deduction

_CELL = '<td style="width:2em;padding:.3em 0;text-align:center;border:1px solid;color:#000;background:{}">{}</td>'
_COLOURS = {"?": "#CCC", "s": "#9FD9C3", "*": "#F2B08A"}


class Pattern(BaseRule):
    """A small picture of clues, such as "???\\n11.", that decides cells wherever it fits, in any turn or mirror image.

    A digit is an open cell with that many mines in the `?` cells beside it, and `.` is decided or off the board.
    `safe` and `mines` are the cells that it proves, as bool `[row, col]`. Without a `name`, its picture is its name.
    """

    uses_finished_clues = True

    def __init__(self, picture: str, name: str | None = None) -> None:
        if not isinstance(picture, str):
            raise InputError(f"a pattern's picture must be text, such as '???/11.', not {type(picture).__name__}")
        try:
            self._rows = rows_of(picture)
            self._proved = proved_by(digits := digits_of(self._rows))
        except InputError as error:
            raise InputError(f"{'the picture' if name is None else f'pattern {name!r}'} {error}") from None
        self.name = "/".join(self._rows) if name is None else checked_name(name, "pattern")
        lines = [sorted({digit.cell[axis] for digit in digits}) for axis in (0, 1)]
        self.span = max(line[-1] - line[0] for line in lines) + 3
        self.gap = max([1, *(after - before for line in lines for before, after in pairwise(line))])

    @property
    def picture(self) -> str:
        return "\n".join(self._rows)

    @property
    def proves(self) -> str:
        """The picture, with `s` in each cell that it proves safe and `*` in each that it proves a mine."""
        marks = np.where(self.mines, "*", np.where(self.safe, "s", [*map(list, self._rows)]))
        return "\n".join(map("".join, marks))

    @property
    def safe(self) -> NDArray[np.bool_]:
        return self._cells(False)

    @property
    def mines(self) -> NDArray[np.bool_]:
        return self._cells(True)

    def _cells(self, are_mines: bool) -> NDArray[np.bool_]:
        cells = np.zeros((len(self._rows), len(self._rows[0])), np.bool_)
        for cell, is_mine in self._proved.items():
            cells[cell] = is_mine == are_mines
        return cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and (self.name, self._rows) == (other.name, other._rows)

    def __hash__(self) -> int:
        return hash((self.name, self._rows))

    def __str__(self) -> str:
        return self.picture

    def __repr__(self) -> str:
        return f"Pattern {self.name!r}, where s is safe and * is a mine:\n{side_by_side(self.picture, self.proves)}"

    def _repr_html_(self) -> str:
        cells = ["".join(_CELL.format(_COLOURS.get(mark, "#FFF"), mark) for mark in row) for row in self.proves.split()]
        caption = f"Pattern <code>{escape(self.name)}</code>, where s is safe and * is a mine:"
        return f"<p>{caption}</p><table><tr>{'</tr><tr>'.join(cells)}</tr></table>"

    @cached_property
    def placings(self) -> list[Placing]:
        """Its turns and mirror images, each once."""
        # A picture of the proofs is turned along with that of the marks, so that they are worked out only once.
        found = []
        for rows, turned in zip(turns_of(self._rows), turns_of(tuple(self.proves.split())), strict=True):
            top, left = (digits := digits_of(rows))[0].cell
            moved = tuple(digit._replace(cell=(digit.cell[0] - top, digit.cell[1] - left)) for digit in digits)
            marks = [(row, col, mark) for row, line in enumerate(turned) for col, mark in enumerate(line)]
            proved = tuple(((row - top, col - left), mark == "*") for row, col, mark in marks if mark in "s*")
            found.append(Placing(moved, proved))
        return list(dict.fromkeys(found))

    def sweeps(self) -> list[PlaneSweep]:
        marks = []
        for digits, proved in self.placings:
            fits = intersection(_fits(digit).at(*digit.cell) for digit in digits)
            marks += [(fits, cell) for cell, _ in proved]
        return [PlaneSweep(moved_to(marks))]

    def finder(self, deduction: "Deduction", player: Any) -> Any:
        from minebatch.player.rules.matching import Matcher  # Drawing a pattern should not wait for numba.

        deduction.known.geometry.require_grid(f"the pattern '{self.name}'")
        return Matcher(deduction, self.placings)

    def sentence(self, known: "Knowledge", found: Found) -> str:
        from minebatch.player.words import name_clue

        clues = [name_clue(known, clue) for clue in found.clues]
        listed = f"{', '.join(clues[:-1])} and {clues[-1]} make" if clues[1:] else f"{clues[0]} makes"
        return f"{listed} the pattern {self.name}, and these cells are the same in every way to meet it"


def _fits(digit: Digit) -> Plane:
    """Give the clues with only decided cells outside the digit's `?` cells, and its number of mines inside them."""
    inside = [offset for bit, offset in enumerate(DIRECTIONS) if digit.directions >> bit & 1]
    fits = CLUES
    if outside := [offset for offset in DIRECTIONS if offset not in inside]:
        fits &= ~union(UNDECIDED.at(*offset) for offset in outside)
    at_least: list[Plane] = []  # item k holds where the cells so far have more than k mines
    for mine in (ALL_MINES.at(*offset) for offset in inside):
        with_it = [mine, *(plane & mine for plane in at_least)]
        at_least = [*(a | b for a, b in zip(at_least, with_it, strict=False)), with_it[-1]]
    if digit.mines:
        fits &= at_least[digit.mines - 1]
    return fits & ~at_least[digit.mines] if digit.mines < len(inside) else fits
