"""A pattern's form on clues."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits
from minebatch.player.knowledge import MINE, Knowledge
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.rules.picture import Placing


class Matcher(Struct):
    """A matcher tries a clue as each digit of each placing, which is one turn or mirror image of the pattern."""

    deduction: Deduction
    digits: int  # in a placing
    proofs: int
    # [placing, digit]:
    digit_row: Int64s
    digit_col: Int64s
    digit_mines: Int64s
    digit_directions: Int64s
    # [placing, proof]:
    proof_row: Int64s
    proof_col: Int64s
    proof_is_mine: Int64s

    def __init__(self, deduction: Deduction, placings: list[Placing]) -> None:
        self.deduction, self.digits, self.proofs = deduction, len(placings[0].digits), len(placings[0].proved)
        digits = np.array([(*cell, *rest) for placing in placings for cell, *rest in placing.digits], np.int64)
        self.digit_row, self.digit_col, self.digit_mines, self.digit_directions = digits.T.copy()
        proofs = np.array([(*cell, is_mine) for placing in placings for cell, is_mine in placing.proved], np.int64)
        self.proof_row, self.proof_col, self.proof_is_mine = proofs.T.copy()

    @kernel
    def find(self, clue: int, first: int) -> int:
        known = self.deduction.known
        (row, col), (mines, unknown) = divmod(clue, known.width), _surroundings(known, clue)
        for digit in short_range(first, len(self.digit_row)):
            if _fits(self, digit, known.seen[clue], mines, unknown) and _note_placing(
                self, digit // self.digits, row - self.digit_row[digit], col - self.digit_col[digit]
            ):
                return digit
        return NOT_FOUND


@inline
def _surroundings(known: Knowledge, cell: int) -> tuple[int, int]:
    """Give a bit for each direction with a proved mine, and a bit for each with an undecided cell."""
    mines = unknown = 0
    for direction in range(8):
        seen = known.seen[known.neighbours[8 * cell + direction]]
        mines, unknown = mines | int(seen == MINE) << direction, unknown | int(seen == HIDDEN) << direction
    return mines, unknown


@inline
def _fits(matcher: Matcher, digit: int, shown: int, mines: int, unknown: int) -> bool:
    others = ~matcher.digit_directions[digit]
    return not unknown & others and shown - count_bits(mines & others) == matcher.digit_mines[digit]


@inline
def _cell_at(known: Knowledge, row: int, col: int) -> int:
    """Give a cell's index, which past a wall is that of the extra cell."""
    if known.wraps:
        return row % known.height * known.width + col % known.width
    return row * known.width + col if 0 <= row < known.height and 0 <= col < known.width else known.cells


@kernel
def _note_placing(matcher: Matcher, placing: int, row: int, col: int) -> bool:
    """Note a placing's cells if it fits with its first digit at this cell, and give whether it decides anything."""
    deduction, known, decides = matcher.deduction, matcher.deduction.known, False
    for place in short_range(0, matcher.digits):
        digit = placing * matcher.digits + place
        cell = deduction.clues[place] = _cell_at(known, row + matcher.digit_row[digit], col + matcher.digit_col[digit])
        mines, unknown = _surroundings(known, cell)
        if not _fits(matcher, digit, known.seen[cell], mines, unknown):  # as with any cell that is not open
            return False
    for proof in short_range(placing * matcher.proofs, (placing + 1) * matcher.proofs):
        cell = _cell_at(known, row + matcher.proof_row[proof], col + matcher.proof_col[proof])
        if known.seen[cell] == HIDDEN:
            note_cell(deduction, cell, matcher.proof_is_mine[proof] != 0)
            decides, deduction.clue_count = True, matcher.digits
    return decides
