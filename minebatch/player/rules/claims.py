"""Asking a user's rule, and taking in the cells that it claims."""

from typing import Any

import numba
import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.jit import inline
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.counting.chances import write_proved
from minebatch.player.counting.components import COUNTED, IMPOSSIBLE
from minebatch.player.counting.prover import count_all
from minebatch.player.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.guessing.custom import AnswerError, Answers, Custom
from minebatch.player.guessing.view import PlayerView, find_chances
from minebatch.player.knowledge import MINE, NO_DENSITY, NO_TOTAL

_SAFE, _MINE = 1, 2  # the bits of a cell in `Custom.claims`


class Claims(Struct):
    deduction: Deduction
    custom: Custom
    ask: Routine

    def __init__(self, deduction: Deduction, player: PlayerView, function: Any, name: str) -> None:
        self.deduction, self.custom = deduction, Custom(player, function, name, _CLAIMS)
        self.ask = self.custom.routine()

    @inline
    def find(self, clue: int, first: int) -> int:
        deduction, custom, player, known = self.deduction, self.custom, self.custom.player, self.deduction.known
        if not known.undecided:
            return NOT_FOUND
        if known.mines == NO_TOTAL and known.density == NO_DENSITY:  # Only `solve` can be told neither.
            player.complete = False
            write_proved(known, player.chances, 0, np.nan)
        else:
            outcome = count_all(player.prover)
            if outcome == IMPOSSIBLE:
                return NOT_FOUND
            player.complete = outcome == COUNTED
            find_chances(player)
        player.random = np.nan  # A rule that drew lots would have no fixpoint.
        call(self.ask)
        for cell in short_range(0, known.cells):
            claim, seen = custom.claims[cell], known.seen[cell]
            if claim:
                is_sure = player.complete and player.chances[cell] in (0.0, 1.0)
                truth = (_MINE if seen == MINE else _SAFE) if seen != HIDDEN else claim
                truth = (_MINE if player.chances[cell] else _SAFE) if seen == HIDDEN and is_sure else truth
                if claim != truth or claim == _SAFE | _MINE:
                    custom.row, custom.col = divmod(cell, known.width)
                    raise AnswerError
                if seen == HIDDEN:
                    note_cell(deduction, cell, claim == _MINE)
        custom.asking = False
        return 0 if deduction.count else NOT_FOUND


def _false_claim(custom: Custom, who: str, where: str) -> InputError:
    """Make the error for the cell in the custom's `row` and `col`."""
    claim = custom.claims[custom.row * custom.player.known.width + custom.col]
    said = {_SAFE: "safe", _MINE: "a mine"}.get(claim, "both safe and a mine")
    return InputError(f"{who} called ({custom.row}, {custom.col}) {said}{where}, which is false")


def _take_claims(custom: Custom, answer: Any) -> None:
    known = custom.player.known
    safe, mines = (np.zeros((known.height, known.width), np.bool_),) * 2 if answer is None else map(np.asarray, answer)
    if any(cells.dtype != np.bool_ or cells.shape != (known.height, known.width) for cells in (safe, mines)):
        raise ValueError
    custom.claims[:] = (_SAFE * safe + _MINE * mines).ravel()


@numba.njit
def _note_claims(custom: Custom, answer: Any) -> None:
    (safe, mines), known = answer, custom.player.known
    if safe.shape != (known.height, known.width) or mines.shape != safe.shape:
        raise ValueError("a rule must give two arrays of the board's shape")
    for row in range(known.height):
        for col in range(known.width):
            custom.claims[row * known.width + col] = _SAFE * (safe[row, col] != 0) + _MINE * (mines[row, col] != 0)


_CLAIMS = Answers("rule", "(safe, mines) as bool arrays [row, col]", _take_claims, _note_claims, _false_claim)
