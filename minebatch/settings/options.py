"""Declaring options. Each is a field of an `Options` class, and is both a function's keyword and a command's flag.

The field's name gives the flag and the name in errors, as wording.py says. Its type says whether the flag takes
several values, and `option` adds the help. A field that is declared again, with another type or default, keeps the
help that it has in the shared groups of this folder. A flag's value stays text, which the study reads and checks.
"""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, dataclass_transform

from minebatch.board.geometry import Cell
from minebatch.errors import InputError
from minebatch.files import PathName, require_free
from minebatch.player.strategies import Strategy
from minebatch.settings.values import PAGE_ENDINGS, PICTURE_ENDINGS, output_path, path_of
from minebatch.store.export import export
from minebatch.store.table import Frame
from minebatch.wording import likely_meant, named

_Value = TypeVar("_Value")
_Result = TypeVar("_Result")
_Keywords = ParamSpec("_Keywords")

Several: TypeAlias = _Value | Iterable[_Value]
Number = int | float | str  # 1000000, 1e6 or "1M"
Start = Cell | str
Player = str | Strategy | Callable[[Any], tuple[int, int] | None]
Symbols = Mapping[str, str | int] | Iterable[str]
LABEL_PLACES = ("none", "top", "left", "both")
SYMBOL_MEANINGS = ("hidden", "flag", "zero", "mine", "safe", "hole")
FORMATS = ("parquet", "npy", "table", "grid", "mbf", "tatham", "pttacg", "json")  # that boards can be written in


@dataclass_transform(eq_default=False)
class Options:
    """Each subclass is a dataclass, with only an `__init__`: anything more would slow the start of every command."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Without one, `dataclass` would write out the whole signature.
        dataclass(eq=False, repr=False, kw_only=kw_only)(cls)

    def values_of(self, group: Any) -> dict[str, Any]:
        """Give the values that these options have for the fields of a group."""
        return {one.name: getattr(self, one.name) for one in fields(group)}


def option(default: Any, metavar: str = "", help: str = "", **parsing: Any) -> Any:
    """Declare a field that has a flag. Without a `metavar` it is a switch. `parsing` goes to argparse.

    `positional=True` makes it an argument without a flag, and `in_sweeps` is more help for a type with several values.
    `fits` is a regular expression for the values, which tells a flag's last ones from a positional argument after them.
    """
    form = {"metavar": metavar} if metavar else {} if "action" in parsing else {"action": "store_const", "const": True}
    return field(default=default, metadata={"flag": {"help": help} | form | parsing})


def keyword_only(default: Any) -> Any:
    """Declare a field that has no flag."""
    return field(default=default, metadata={"flag": None})


def require_keywords(caller: str, given: Iterable[str], known: Collection[str]) -> None:
    for keyword in [keyword for keyword in given if keyword not in known]:
        raise TypeError(f"{caller}() got an unexpected keyword argument {keyword!r}{likely_meant(keyword, known)}")


def taking(
    options: Callable[_Keywords, _Value],
) -> Callable[[Callable[[_Value], _Result]], Callable[_Keywords, _Result]]:
    """Turn a function of some options into one that takes them as arguments, and is still type-checked."""

    def decorate(function: Callable[[_Value], _Result]) -> Callable[_Keywords, _Result]:
        @wraps(function)
        def public(*args: _Keywords.args, **keywords: _Keywords.kwargs) -> _Result:
            require_keywords(function.__name__, keywords, signature.parameters)
            try:
                asked = options(*args, **keywords)
            except TypeError:
                signature.bind(*args, **keywords)  # This gives the same error, without naming a class of ours.
                raise
            return function(asked)

        # The types would make help() too long to read, so they are only in the annotations.
        parameters = inspect.signature(options).parameters.values()
        signature = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
        vars(public)["__signature__"], returns = signature, function.__annotations__["return"]
        public.__annotations__ = {one.name: one.annotation for one in parameters} | {"return": returns}
        return public

    return decorate


class Reading(Options, kw_only=True):
    """The options that say how to read a grid of text."""

    labels: str | None = option(
        None, "WHERE", f"where a grid has row or column labels, if that is in doubt: {', '.join(LABEL_PLACES)}"
    )
    symbols: Symbols | None = option(
        None,
        "NAME=SYMBOL",
        f"what a grid's symbols mean, as in hidden=. zero=space; the names are {', '.join(SYMBOL_MEANINGS)}",
        fits=r"\s*[a-z]+\s*=.*",
    )

    def require_no_symbols(self) -> None:
        """Refuse symbols for boards that come from no file, since ignoring them would misread the boards."""
        if self.symbols:
            cure = "give one, or leave it out"
            raise InputError(f"{named.symbols} is for a file's symbols, and no file is given; {cure}")


class Writing(Options, kw_only=True):
    """The options of all that writes a picture, a page or an export."""

    force: bool = option(False, help="replace a file that you may have made; a table of runs is only ever added to")
    quiet: bool = False

    def __post_init__(self) -> None:
        out = getattr(self, "out", None)
        for name in [name for name in ("image", "html") if out is not None and getattr(self, name, None) is not None]:
            flag = getattr(named, name)
            if path_of(getattr(self, name), flag).resolve() == path_of(out, named.out).resolve():
                raise InputError(f"{flag} and {named.out} name the same file; give each its own")


class Showing(Writing, kw_only=True):
    """The options that show one board's steps."""

    explain: bool = option(False, help="give the reason for each step")
    image: PathName | None = option(None, "FILE", "also draw how it ends, as PNG, SVG or PDF")
    html: PathName | None = option(None, "FILE", "also write a page that steps through it")

    def paths(self) -> tuple[Path | None, Path | None]:
        """Give the files for the picture and for the page."""
        image = output_path(self.image, named.image, PICTURE_ENDINGS, self.force)
        return image, output_path(self.html, named.html, PAGE_ENDINGS, self.force)


class Exporting(Writing, kw_only=True):
    """The options of a table that is written whole."""

    out: PathName | None = option(None, "FILE", "write the table as Parquet, .csv or .jsonl, or with - print it as CSV")

    def exporter(self) -> Callable[[Frame], None]:
        """Refuse now a path that will not do, and give the function that writes a DataFrame to it."""
        return (lambda table: None) if self.out is None else partial(export, path=self.export_path())

    def export_path(self) -> Path | None:
        """Give the file that `out` names, or None for standard output."""
        if path := None if self.out == "-" else path_of(self.out, named.out):
            require_free(path, self.force)
        return path
