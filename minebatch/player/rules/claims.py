"""Asking a user's rule, and taking in the cells that it claims, if exact counting proves them."""

from typing import Any

import numba
import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Struct, inline, short_range
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.monitor import halted
from minebatch.player.counting import COUNTED, IMPOSSIBLE
from minebatch.player.counting.prover import count_all, count_each
from minebatch.player.knowledge import MINE, NO_DENSITY, NO_TOTAL
from minebatch.player.own_functions import AnswerError, Answers, Custom
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.view import PlayerView, find_chances, write_proved
from minebatch.wording import named

_SAFE, _MINE = 1, 2  # the bits of a cell in `Custom.claims` and `Custom.proved`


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
        has_chances = known.mines != NO_TOTAL or known.density != NO_DENSITY  # Only `solve` can be told neither.
        outcome = count_all(player.prover) if has_chances else count_each(player.prover, known.active)
        if outcome == IMPOSSIBLE or halted(player.prover.monitor):
            return NOT_FOUND
        custom.over_budget, player.complete = outcome != COUNTED, has_chances and outcome == COUNTED
        if has_chances:
            find_chances(player)
        else:
            write_proved(known, player.chances, 0, np.nan)
        _note_proofs(custom)
        player.random = np.nan  # A rule that depended on chance would have no fixpoint.
        call(self.ask)
        for cell in short_range(0, known.cells):
            claim = custom.claims[cell]
            if claim and claim != custom.proved[cell]:
                custom.row, custom.col = divmod(cell, known.width)
                raise AnswerError
            if claim and known.seen[cell] == HIDDEN:
                note_cell(deduction, cell, claim == _MINE)
        custom.asking = False
        return 0 if deduction.count else NOT_FOUND


@inline
def _note_proofs(custom: Custom) -> None:
    """Note what may be claimed. Chances will not do: past the budget they are estimates, and `solve` may lack them."""
    known, prover = custom.player.known, custom.player.prover
    for cell in range(known.cells):
        seen = known.seen[cell]
        custom.proved[cell] = 0 if seen == HIDDEN else _MINE if seen == MINE else _SAFE
    for place in short_range(0, prover.proof_count):
        custom.proved[prover.proofs[place] >> 1] = _MINE if prover.proofs[place] & 1 else _SAFE


def _unproved_claim(custom: Custom, where: str) -> str:
    """Say what is wrong with the claim for the cell in the custom's `row` and `col`."""
    cell = custom.row * custom.player.known.width + custom.col
    said = {_SAFE: "safe", _MINE: "a mine"}.get(custom.claims[cell], "both safe and a mine")
    fault = "the clues do not prove"
    if custom.proved[cell] or custom.claims[cell] == _SAFE | _MINE:
        fault = "is false"
    elif custom.over_budget:
        fault = f"counting cannot check without a larger {named.budget}"
    return f"called ({custom.row}, {custom.col}) {said}{where}, which {fault}"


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


_CLAIMS = Answers("rule", "(safe, mines) as bool arrays [row, col]", _take_claims, _note_claims, _unproved_claim)
