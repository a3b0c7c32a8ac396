"""Asking a user's own function, in plain Python or compiled by numba. A strategy and a rule are asked alike."""

from collections.abc import Callable, Iterable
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
from minebatch.kernel.basics import Floats, Int8s, Struct, kernel
from minebatch.kernel.buffer import as_grid
from minebatch.kernel.callbacks import Callback, call_python, cause_of
from minebatch.kernel.calls import Routine
from minebatch.player.knowledge import NO_DENSITY, NO_TOTAL, SAFE
from minebatch.player.view import PlayerView

_BY_POSITION = "mb.solve(**error.replay, rules=rules)"


class Turn(NamedTuple):
    """What a strategy or a `Rule` is given when no cell is safe. Read its fields by name: more may come."""

    view: Int8s  # [row, col]: a clue where it is open, -1 undecided, -2 a proved mine, -3 a hole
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
    """The function gave no good answer. Its argument, if any, is an answer that has not even the right form."""


class Answers(NamedTuple):
    """How the answers of one kind of function are taken in."""

    noun: str
    form: str
    take: Callable[["Custom", Any], None]  # from plain Python; it raises TypeError or ValueError for a bad form
    note: Any  # like `take`, but compiled by numba, for a compiled function
    fault: Callable[["Custom", str], str]  # (custom, where): it says what is wrong with a well-formed answer


class Custom(Struct):
    """One function of the user's, with room for its latest answer."""

    player: PlayerView
    shown: Int8s  # the view
    callback: Callback
    asking: bool  # set until the answer has been checked, so that an exception meanwhile is blamed on the function
    # The latest answer: a strategy's move, or a rule's claims.
    row: int
    col: int
    gives_up: bool
    claims: Int8s  # by cell
    proved: Int8s  # by cell: what a rule may claim
    over_budget: bool  # whether a longer count might have proved more

    def __init__(self, player: PlayerView, function: Any, name: str, answers: Answers) -> None:
        self.player, self._function, self._name, self._answers = player, function, name, answers
        self.shown, self.claims, self.proved = np.zeros((3, player.known.cells), np.int8)
        self.callback = Callback(self._ask)

    def routine(self) -> Routine:
        """Make the routine that asks, which is to be called once the player's chances have been found."""
        if not is_jitted(self._function):
            return Routine(_ask_python, self)
        try:
            return Routine(_asker_of(self._function, self._answers.note), self)
        except NumbaError as error:
            noun, form, *_ = self._answers
            raise InputError(f"numba cannot compile the {noun} as a function from a turn to {form}") from error

    def explain(self, error: BaseException, where: str, replay: str) -> BaseException:
        """Give what to raise for an exception that came while `asking`."""
        noun, form, *_ = self._answers
        how = f"; replay it with {replay or _BY_POSITION}" if noun == "rule" else ""
        if isinstance(error, AnswerError):
            fault = f"gave {error}{where}; it must give {form}" if error.args else self._answers.fault(self, where)
            error = InputError(f"{noun} '{self._name}' {fault}{how}")
        else:
            error.add_note(f"raised by {noun} '{self._name}'{where}{how}")
        if how:
            vars(error)["replay"] = self._position()
        return error

    def _position(self) -> dict[str, Any]:
        """Give the keywords with which `solve` shows a rule this same turn."""
        known = self.player.known
        seen = known.seen[: known.cells].reshape(known.height, known.width)
        return {
            "view": np.where(seen == SAFE, HIDDEN, seen),
            "mines": None if known.mines == NO_TOTAL else known.mines,
            "density": known.density if known.mines == NO_TOTAL and known.density != NO_DENSITY else None,
            "topology": known.geometry.topology,
            "trust_flags": True,
            "budget": self.player.prover.budget,
        }

    def _ask(self) -> None:
        player, known = self.player, self.player.known
        view = self.shown.reshape(-1, known.width).copy()
        probability = player.chances.reshape(view.shape).copy()
        view.flags.writeable = probability.flags.writeable = False
        answer = self._function(Turn(view, probability, known.mines, player.random, player.complete))
        try:
            self._answers.take(self, answer)
        except (TypeError, ValueError, OverflowError):
            raise AnswerError(" ".join(repr(answer).split())[:60]) from None


def customs_of(finders: Iterable[Any]) -> list[Custom]:
    """Give the user's functions among the finders of some rules."""
    return [finder.custom for finder in finders if hasattr(finder, "custom")]


def explained(error: Exception, customs: Iterable[Custom], where: str, replay: str = "") -> BaseException:
    """Give what to raise for a kernel's exception, naming the user's function if one was being asked.

    `where` is words such as " on board 7". `replay` is a call that plays the whole game again, where there is one.
    """
    cause = cause_of(error)
    return next((custom.explain(cause, where, replay) for custom in customs if custom.asking), cause)


@kernel
def _begin_asking(custom: Custom) -> None:
    known, custom.asking = custom.player.known, True
    for cell in range(known.cells):  # In `solve`, a cell may be proved safe and yet not be open.
        custom.shown[cell] = HIDDEN if known.seen[cell] == SAFE else known.seen[cell]


@kernel
def _ask_python(custom: Custom) -> int:
    _begin_asking(custom)
    return call_python(custom.callback)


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
