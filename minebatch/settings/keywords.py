"""The types that the public functions' keywords share, and `taking`, which gives a function its keywords."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

from minebatch.board.geometry import Cell
from minebatch.player.guessing.catalog import Strategy

_Value = TypeVar("_Value")
_Result = TypeVar("_Result")
_Keywords = ParamSpec("_Keywords")

Several: TypeAlias = _Value | Iterable[_Value]
Number = int | float | str  # 1000000, 1e6 or "1M"
Start = Cell | str
Player = str | Strategy | Callable[[Any], tuple[int, int] | None]

# help() lists keywords in this order, whichever groups they come from. Any others follow.
_ORDER = """size mines n density preset rules grade bbbv hard_rounds first_click start guess seed topology placement
use_total ci method walk_length tries timeout budget engine threads out records resume scheduler executor quiet"""


def taking(
    plan: Callable[_Keywords, _Value], last: str = ""
) -> Callable[[Callable[[_Value], _Result]], Callable[_Keywords, _Result]]:
    """Give a function of a plan the arguments that make one, so that they are written once and still type-checked.

    The arguments that `last` names come last, in that order, and can be given only by keyword.
    """
    given = dict(inspect.signature(plan).parameters)
    ending = [given.pop(name).replace(kind=inspect.Parameter.KEYWORD_ONLY) for name in last.split()]
    positional = [name for name, one in given.items() if one.kind != one.KEYWORD_ONLY]
    parameters = [given[name] for name in dict.fromkeys([*positional, *_ORDER.split(), *given]) if name in given]

    def decorate(function: Callable[[_Value], _Result]) -> Callable[_Keywords, _Result]:
        returns = function.__annotations__["return"]
        signature = inspect.Signature(parameters + ending, return_annotation=returns)

        @wraps(function)
        def public(*args: _Keywords.args, **keywords: _Keywords.kwargs) -> _Result:
            signature.bind(*args, **keywords)
            return function(plan(*args, **keywords))

        vars(public)["__signature__"] = signature
        public.__annotations__ = {one.name: one.annotation for one in parameters + ending} | {"return": returns}
        return public

    return decorate
