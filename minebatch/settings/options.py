"""Declaring options. Each is a field of a dataclass, which is both a function's keyword and a command's flag.

The field's name gives the flag and the name in errors, as wording.py says. Its type says whether the flag takes
several values, and `option` adds the help. A field that is declared again, with another type or default, keeps the
help that it has in the shared groups of this folder. A flag's value stays text, which the study reads and checks.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

from minebatch.board.geometry import Cell
from minebatch.errors import InputError
from minebatch.files import PathName, saving
from minebatch.player.strategies import Strategy
from minebatch.settings.values import PAGE_ENDINGS, PICTURE_ENDINGS, output_path
from minebatch.wording import named

_Value = TypeVar("_Value")
_Result = TypeVar("_Result")
_Keywords = ParamSpec("_Keywords")

Several: TypeAlias = _Value | Iterable[_Value]
Number = int | float | str  # 1000000, 1e6 or "1M"
Start = Cell | str
Player = str | Strategy | Callable[[Any], tuple[int, int] | None]
Symbols = Mapping[str, str | int] | Iterable[str]
LABEL_PLACES = ("none", "top", "left", "both")
SYMBOL_MEANINGS = ("hidden", "flag", "zero", "mine", "safe")


def option(default: Any, metavar: str = "", help: str = "", **parsing: Any) -> Any:
    """Declare a field that has a flag. Without a `metavar` it is a switch. `parsing` goes to argparse.

    `positional=True` makes it an argument without a flag, and `in_sweeps` is more help for a type with several values.
    `fits` is a regular expression for the flag's values, which tells them from a positional argument that follows.
    """
    form = {"metavar": metavar} if metavar else {} if "action" in parsing else {"action": "store_const", "const": True}
    return field(default=default, metadata={"flag": {"help": help} | form | parsing})


def keyword_only(default: Any) -> Any:
    """Declare a field that has no flag."""
    return field(default=default, metadata={"flag": None})


def taking(
    options: Callable[_Keywords, _Value],
) -> Callable[[Callable[[_Value], _Result]], Callable[_Keywords, _Result]]:
    """Turn a function of some options into one that takes them as arguments, and is still type-checked."""

    def decorate(function: Callable[[_Value], _Result]) -> Callable[_Keywords, _Result]:
        @wraps(function)
        def public(*args: _Keywords.args, **keywords: _Keywords.kwargs) -> _Result:
            signature.bind(*args, **keywords)  # so that a TypeError names no class of ours
            return function(options(*args, **keywords))

        # The types would make help() too long to read, so they are only in the annotations.
        parameters = inspect.signature(options).parameters.values()
        signature = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
        vars(public)["__signature__"], returns = signature, function.__annotations__["return"]
        public.__annotations__ = {one.name: one.annotation for one in parameters} | {"return": returns}
        return public

    return decorate


@dataclass(eq=False, kw_only=True)
class Reading:
    """The options that say how to read a grid of text."""

    labels: str | None = option(
        None, "WHERE", f"where a grid has row or column labels, if that is in doubt: {', '.join(LABEL_PLACES)}"
    )
    symbols: Symbols | None = option(
        None,
        "NAME=SYMBOL",
        f"what a grid's symbols mean, as in hidden=. zero=space; the names are {', '.join(SYMBOL_MEANINGS)}",
        fits=".*=.*",
    )


@dataclass(eq=False, kw_only=True)
class Showing:
    """The options that show one board's steps."""

    explain: bool = option(False, help="give the reason for each step")
    image: PathName | None = option(None, "FILE", "also draw how it ends, as PNG, SVG or PDF")
    html: PathName | None = option(None, "FILE", "also write a page that steps through it")

    def paths(self) -> tuple[Path | None, Path | None]:
        """Give the files for the picture and for the page."""
        return output_path(self.image, named.image, *PICTURE_ENDINGS), output_path(self.html, named.html, *PAGE_ENDINGS)


@dataclass(eq=False, kw_only=True)
class Exporting:
    """The options of a table that is written whole, and that no run adds to."""

    out: PathName | None = option(None, "FILE", "store the table as Parquet, and print nothing")
    force: bool = option(False, help="overwrite the file if it exists")

    def exporter(self) -> Callable[[Any], None]:
        """Refuse now a path that will not do, and give the function that writes a DataFrame to it."""
        if (path := output_path(self.out, named.out, ".parquet", ".pq")) and path.exists() and not self.force:
            raise InputError(f"{path} exists already; pass {named(force=True)} to overwrite it, or name another file")

        def export(table: Any) -> None:
            if path:
                with saving(path) as scratch, scratch.open("wb") as file:
                    table.to_parquet(file, index=False, write_page_checksum=True)

        return export
