"""Asking a user's own function, in plain Python or compiled by numba. A strategy and a rule are asked alike."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import ir
from numba.core.errors import NumbaError
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import is_jitted

from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.kernel.buffer import Floats, Int8s, as_grid
from minebatch.kernel.calls import Callback, Routine, call, call_python
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.player.guessing.catalog import CUSTOM, Strategy
from minebatch.player.guessing.view import PlayerView, find_chances
from minebatch.player.knowledge import NO_CELL, SAFE


class Turn(NamedTuple):
    """What a strategy or a `Rule` is given when no cell is safe. Read its fields by name: more may come."""

    view: Int8s  # [row, col]: 0 to 8 open, -1 undecided, -2 a proved mine
    probability: Floats  # of a mine: NaN on open cells, 1 on proved mines
    mines: int  # the board's total, or -1 where the player is not told it
    random: float  # uniform in [0, 1), from the seed, the board's index and the number of the guess; NaN for a rule
    complete: bool  # false where counting passed its budget, and `probability` is only an estimate


@register_rewrite("after-inference")
class _ViewByPlace(Rewrite):
    """numba refuses an attribute named `view` on anything but an array, so it is shown `turn[0]` for `turn.view`."""

    def match(self, _function: Any, block: Any, type_of: Any, _calls: Any) -> bool:
        self._block, self._reads = block, []
        for line in block.find_insts(ir.Assign):
            is_view = isinstance(read := line.value, ir.Expr) and read.op == "getattr" and read.attr == "view"
            if is_view and getattr(type_of[read.value.name], "instance_class", None) is Turn:
                self._reads.append(line)
        return bool(self._reads)

    def apply(self) -> Any:
        for line in self._reads:
            line.value = ir.Expr.static_getitem(line.value.value, Turn._fields.index("view"), None, line.loc)
        return self._block


class AnswerError(Exception):
    """The function gave no good answer. `Custom.explain` says why."""


class Answers(NamedTuple):
    """How the answers of one kind of function are taken in."""

    noun: str
    form: str
    take: Callable[["Custom", Any], None]  # from plain Python; it raises TypeError or ValueError for a bad form
    note: Any  # the same, compiled by numba
    fault: Callable[["Custom", str], InputError]  # for an answer that has the right form, but is wrong


class Custom(Struct):
    player: PlayerView
    shown: Int8s  # the view
    callback: int
    asking: bool  # It stays set until the answer has been checked, so an exception is then the function's doing.
    # The latest answer: a strategy's move, or a rule's claims.
    row: int
    col: int
    gives_up: bool
    claims: Int8s  # by cell

    def __init__(self, player: PlayerView, function: Any, name: str, answers: Answers) -> None:
        self.player, self._function, self._name, self._answers = player, function, name, answers
        self.shown, self.claims = np.zeros((2, player.known.cells), np.int8)
        self._failure: BaseException | None = None

    def routine(self) -> Routine:
        """The routine that asks, once the player's chances have been found."""
        if not is_jitted(self._function):
            routine = Routine(_ask_python, self)
            self.callback = routine.hold(Callback(self._ask))
            return routine
        try:
            return Routine(_asker_of(self._function, self._answers.note), self)
        except NumbaError as error:
            noun, form, *_ = self._answers
            raise InputError(f"numba cannot compile the {noun} as a function from a turn to {form}") from error

    def explain(self, error: Exception, board: int | None) -> BaseException:
        """What to raise for an exception that came while `asking`."""
        who, where = f"{self._answers.noun} '{self._name}'", "" if board is None else f" on board {board}"
        failure = self._failure if isinstance(error, AnswerError) else error
        if isinstance(failure, AnswerError):
            return InputError(f"{who} gave {failure}{where}; it must give {self._answers.form}")
        if failure is None:
            return self._answers.fault(self, where)
        failure.add_note(f"raised by {who}{where}")
        return failure

    def _ask(self) -> int:
        player, known = self.player, self.player.known
        view = self.shown.reshape(-1, known.width).copy()
        probability = player.chances.reshape(view.shape).copy()
        view.flags.writeable = probability.flags.writeable = False
        try:
            answer = self._function(Turn(view, probability, known.mines, player.random, player.complete))
            try:
                self._answers.take(self, answer)
            except (TypeError, ValueError, OverflowError):
                raise AnswerError(" ".join(repr(answer).split())[:60]) from None
        except BaseException as error:  # ctypes would only print it.
            self._failure = error
        return self._failure is None


@kernel
def _begin_asking(custom: Custom) -> None:
    known, custom.asking = custom.player.known, True
    for cell in range(known.cells):  # In `solve`, a cell may be proved safe and yet not be open.
        custom.shown[cell] = HIDDEN if known.seen[cell] == SAFE else known.seen[cell]


@kernel
def _ask_python(custom: Custom) -> int:
    _begin_asking(custom)
    if not call_python(custom.callback):
        raise AnswerError
    return 0


@lru_cache(maxsize=32)
def _asker_of(function: Any, note: Any) -> Any:
    @numba.njit(nogil=True)
    def ask(custom: Custom) -> int:
        player, known = custom.player, custom.player.known
        _begin_asking(custom)
        view = as_grid(custom.shown, known.height, known.width)
        probability = as_grid(player.chances, known.height, known.width)
        note(custom, function(Turn(view, probability, known.mines, player.random, player.complete)))
        return 0

    return ask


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


def _illegal_move(custom: Custom, where: str) -> InputError:
    known, row, col = custom.player.known, custom.row, custom.col
    fault = f"is off the {known.width}x{known.height} board"
    if 0 <= row < known.height and 0 <= col < known.width:
        fault = "is already open" if known.seen[row * known.width + col] >= 0 else "is a proved mine"
    return InputError(f"strategy '{custom._name}' chose ({row}, {col}){where}, which {fault}")


_MOVES = Answers("strategy", "(row, col) as two integers, or None", _take_move, _note_move, _illegal_move)
