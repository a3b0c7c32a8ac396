"""Asking a user's strategy, and checking the move that it gives."""

import operator
from typing import Any

import numba

from minebatch.board.position import HIDDEN, what_is_there
from minebatch.kernel.basics import Struct, kernel
from minebatch.kernel.calls import Routine, call
from minebatch.player.knowledge import NO_CELL
from minebatch.player.own_functions import AnswerError, Answers, Custom
from minebatch.player.strategies import CUSTOM, Strategy
from minebatch.player.view import PlayerView, find_chances


class OwnStrategy(Struct):
    custom: Custom
    ask: Routine

    def __init__(self, player: PlayerView, strategy: Strategy) -> None:
        self.custom, player.reason = Custom(player, strategy.function, strategy.name, _MOVES), CUSTOM
        self.ask = self.custom.routine()


@kernel
def guess_own(own: OwnStrategy) -> int:
    custom, known = own.custom, own.custom.player.known
    find_chances(custom.player)
    call(own.ask)
    cell = custom.row * known.width + custom.col
    on_board = 0 <= custom.row < known.height and 0 <= custom.col < known.width
    if not (custom.gives_up or (on_board and known.seen[cell] == HIDDEN)):
        raise AnswerError
    custom.asking = False
    return NO_CELL if custom.gives_up else cell


def _take_move(custom: Custom, move: Any) -> None:
    custom.gives_up = move is None
    custom.row, custom.col = map(operator.index, (0, 0) if move is None else move)


@numba.njit
def _note_move(custom: Custom, move: Any) -> None:
    """This is a function of its own, since numba drops a branch that it cannot type only where an argument is None."""
    custom.gives_up = move is None
    if move is not None:
        row, col = move
        custom.row, custom.col = row | 0, col | 0  # fails to compile for a float, which assignment would truncate


def _illegal_move(custom: Custom, where: str) -> str:
    known, row, col = custom.player.known, custom.row, custom.col
    fault = f"is off the {known.width}x{known.height} board"
    if 0 <= row < known.height and 0 <= col < known.width:
        fault = f"is {what_is_there(known.seen[row * known.width + col])}"
    return f"chose ({row}, {col}){where}, which {fault}"


_MOVES = Answers("strategy", "(row, col) as two integers, or None", _take_move, _note_move, _illegal_move)
