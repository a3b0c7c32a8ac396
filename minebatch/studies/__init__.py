"""A folder for each study. Its `__init__.py` declares its options, its functions and its commands.

That file loads neither numba nor pandas until a function is called, so that help and refusals come at once.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple, TypeVar

from minebatch.settings.options import option
from minebatch.store.table import Results, Table
from minebatch.wording import harmless

_Run = TypeVar("_Run", bound=Callable[..., Results | None])


class Command(NamedTuple):
    options: type
    run: Callable[..., Results | None]  # Its docstring is the help, and ends with examples. Results are printed.
    default_out: str | None
    flags: dict[str, Any]  # options that only shape what is printed, which `run` takes by name


JSON = option(False, help="print JSON")
COMMANDS: dict[str, Command] = {}  # of the studies that have been imported


def command(name: str, options: type, default_out: str | None = None, **flags: Any) -> Callable[[_Run], _Run]:
    """Declare the command that goes with the public function of this name."""

    def declare(run: _Run) -> _Run:
        COMMANDS[name] = Command(options, run, default_out, flags)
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
