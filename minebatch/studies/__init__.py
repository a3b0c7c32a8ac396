"""A folder for each study. Its `__init__.py` declares its options, its functions and its commands.

That file loads neither numba nor pandas until a function is called, so that help and refusals come at once.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.display.table_text import rows_text
from minebatch.settings.options import option
from minebatch.store.table import Table
from minebatch.wording import harmless

if TYPE_CHECKING:
    from minebatch.store.table_file import Results


class Command(NamedTuple):
    options: type
    run: Callable[..., None]  # Its docstring is the command's help, and ends with examples.
    default_out: str | None
    flags: dict[str, Any]  # options that only shape what is printed, which `run` takes by name


JSON = option(False, help="print JSON")
COMMANDS: dict[str, Command] = {}  # of the studies that have been imported


def command(name: str, options: type, default_out: str | None = None, **flags: Any) -> Callable[[Any], None]:
    """Declare the command that goes with the public function of this name."""
    return lambda run: COMMANDS.update({name: Command(options, run, default_out, flags)})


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


def print_results(results: "Results", quiet: bool) -> None:
    print(rows_text(results.table, results.rows))
    note(f"stored in {results.path}", quiet or not results.path)
