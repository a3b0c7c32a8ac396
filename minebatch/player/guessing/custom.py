"""Users' own strategies, in plain Python or compiled by numba."""

import operator
from functools import lru_cache
from typing import Any, NamedTuple

import numba
from numba.core import ir
from numba.core.errors import NumbaError
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import is_jitted

from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.kernel.buffer import Floats, Int8s, as_grid
from minebatch.kernel.calls import Callback, Routine, call_python
from minebatch.kernel.jit import kernel
from minebatch.kernel.struct import Struct
from minebatch.player.guessing.catalog import CUSTOM, Strategy
from minebatch.player.guessing.view import PlayerView, find_chances
from minebatch.player.knowledge import NO_CELL


class Turn(NamedTuple):
    """What a strategy is given when no cell is safe. Read its fields by name: more may come."""

    view: Int8s  # [row, col]: 0 to 8 open, -1 undecided, -2 a proved mine
    probability: Floats  # of a mine: NaN on open cells, 1 on proved mines
    mines: int  # the board's total, or -1 where the player is not told it
    random: float  # uniform in [0, 1), from the seed, the board's index and the number of the guess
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


class MoveError(Exception):
    """A strategy gave no legal move. `Custom.explain` says why."""


class Custom(Struct):
    player: PlayerView
    callback: int
    row: int  # the latest move
    col: int
    gives_up: bool
    asking: bool  # still set after an exception that is the strategy's doing

    def __init__(self, player: PlayerView, strategy: Strategy) -> None:
        self.player, player.reason = player, CUSTOM
        self._function, self._name = strategy.function, strategy.name
        self._failure: BaseException | None = None

    def routine(self) -> Routine:
        if not is_jitted(self._function):
            routine = Routine(_ask_python, self)
            self.callback = routine.hold(Callback(self._ask))
            return routine
        try:
            return Routine(_asker_of(self._function), self)
        except NumbaError as error:
            raise InputError(
                "numba cannot compile the strategy as a function from a turn to two integers or None"
            ) from error

    def explain(self, error: Exception, board: int) -> BaseException:
        """What to raise for an exception that came while `asking`."""
        who, failure = self._name, self._failure if isinstance(error, MoveError) else error
        if isinstance(failure, MoveError):
            return InputError(f"strategy '{who}' gave {failure} on board {board}; it must give (row, col) as integers")
        if failure is not None:
            failure.add_note(f"raised by strategy '{who}' on board {board}")
            return failure
        known = self.player.known
        fault = f"is off the {known.width}x{known.height} board"
        if 0 <= self.row < known.height and 0 <= self.col < known.width:
            fault = "is already open" if known.seen[self.row * known.width + self.col] >= 0 else "is a proved mine"
        return InputError(f"strategy '{who}' chose ({self.row}, {self.col}) on board {board}, which {fault}")

    def _ask(self) -> int:
        player, known = self.player, self.player.known
        view = known.seen[: known.cells].reshape(-1, known.width).copy()
        probability = player.chances.reshape(view.shape).copy()
        view.flags.writeable = probability.flags.writeable = False
        try:
            move = self._function(Turn(view, probability, known.mines, player.random, player.complete))
            self.gives_up = move is None
            try:
                self.row, self.col = map(operator.index, (0, 0) if move is None else move)
            except (TypeError, ValueError, OverflowError):
                raise MoveError(repr(move)) from None
        except BaseException as error:  # ctypes would only print it
            self._failure = error
        return self._failure is None


@kernel
def _ask_python(custom: Custom) -> int:
    find_chances(custom.player)
    custom.asking = True
    if not call_python(custom.callback):
        raise MoveError
    return _checked_move(custom)


@lru_cache(maxsize=32)
def _asker_of(function: Any) -> Any:
    @numba.njit(nogil=True)
    def ask(custom: Custom) -> int:
        player, known = custom.player, custom.player.known
        find_chances(player)
        view = as_grid(known.seen, known.height, known.width)
        probability = as_grid(player.chances, known.height, known.width)
        custom.asking = True
        _note_move(custom, function(Turn(view, probability, known.mines, player.random, player.complete)))
        return _checked_move(custom)

    return ask


@numba.njit
def _note_move(custom: Custom, move: Any) -> None:
    """This is a function of its own, since numba drops a branch that it cannot type only where an argument is None."""
    custom.gives_up = move is None
    if move is not None:
        row, col = move
        custom.row, custom.col = row | 0, col | 0  # fails to compile for a float, which assignment would truncate


@kernel
def _checked_move(custom: Custom) -> int:
    known = custom.player.known
    cell = custom.row * known.width + custom.col
    on_board = 0 <= custom.row < known.height and 0 <= custom.col < known.width
    if not (custom.gives_up or (on_board and known.seen[cell] == HIDDEN)):
        raise MoveError
    custom.asking = False
    return NO_CELL if custom.gives_up else cell
