"""A folder for each study. Its `__init__.py` declares its options, its functions and its commands.

That file loads neither numba nor pandas until a function is called, so that help and refusals come at once.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple, TypeVar

from minebatch.store.table import Frame, Results, Table
from minebatch.wording import harmless


class Shown(NamedTuple):
    """A table that a command has words of its own for. Whichever is not printed is not made."""

    frame: Callable[[], Frame]
    text: Callable[[], str]
    note: str = ""


_Run = TypeVar("_Run", bound=Callable[..., Results | Shown | None])


class Command(NamedTuple):
    options: type
    run: Callable[..., Results | Shown | None]  # Its docstring is the help, and ends with examples.
    default_out: str | None
    has_own_json: bool  # Then `run` is told whether `--json` was given. A table needs none of its own.


COMMANDS: dict[str, Command] = {}  # of the studies that have been imported


def command(name: str, options: type, default_out: str | None = None, own_json: bool = False) -> Callable[[_Run], _Run]:
    """Declare the command that goes with the public function of this name. A table that it gives is printed."""

    def declare(run: _Run) -> _Run:
        COMMANDS[name] = Command(options, run, default_out, own_json)
        return run

    return declare


def import_all() -> None:
    for module in iter_modules(__path__):
        if module.ispkg:
            import_module(f"{__name__}.{module.name}")


def all_tables() -> list[Table]:
    import_all()
    return [kind() for kind in Table.__subclasses__()]


def note(text: str, quiet: bool = False) -> None:
    """Say something beside a command's results, and after them."""
    if not quiet:
        sys.stdout.flush()
        print(harmless(text), file=sys.stderr)
