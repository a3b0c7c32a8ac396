"""Choosing the command, and turning its end into an exit status. No command loads numba until it runs."""

import argparse
import logging
import re
import sys
import warnings
from typing import Any, NoReturn

from minebatch import __version__
from minebatch.cli import (
    census,
    clicks,
    compare,
    compile,
    estimate,
    generate,
    optimum,
    patterns,
    play,
    plot,
    profile,
    review,
    rules,
    simulate,
    solve,
)
from minebatch.errors import BAD_INPUT, DONE, FAILED, INTERRUPTED, InputError, RunError, harmless, naming_flags

COMMANDS = {
    "simulate": simulate,
    "estimate": estimate,
    "compare": compare,
    "play": play,
    "solve": solve,
    "generate": generate,
    "optimum": optimum,
    "clicks": clicks,
    "review": review,
    "census": census,
    "patterns": patterns,
    "rules": rules,
    "plot": plot,
    "profile": profile,
    "compile": compile,
}


_OVERVIEW = """Simulate, solve and generate Minesweeper boards.

commands, each with its own --help:{listing}

With no command, it runs simulate. {simulate}"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A flag that is not given is left out, so that the functions' defaults are the only ones.
        options.update(argument_default=argparse.SUPPRESS, formatter_class=argparse.RawDescriptionHelpFormatter)
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # -1,3 is a bad value, not an unknown flag

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _parsers() -> dict[str, _Parser]:
    listing = "".join(f"\n  {name:10}{_summary(command)}" for name, command in COMMANDS.items())
    parsers = {"": _Parser(prog="minebatch", usage="minebatch [COMMAND] [FLAG ...]", epilog=simulate.EXAMPLES)}
    parsers[""].description = _OVERVIEW.format(listing=listing, simulate=simulate.__doc__)
    parsers[""].add_argument("--version", action="version", version=f"minebatch {__version__}")
    simulate.add_flags(parsers[""])
    for name, command in COMMANDS.items():
        parsers[name] = _Parser(prog=f"minebatch {name}", description=command.__doc__, epilog=command.EXAMPLES)
        command.add_flags(parsers[name])
    return parsers


def _summary(command: Any) -> str:
    return str(command.__doc__).splitlines()[0]


@naming_flags()
def main(argv: list[str]) -> int:
    try:
        name = argv[0] if argv and not argv[0].startswith("-") else ""
        if name and name not in COMMANDS:
            raise InputError(f"unknown command {name!r}; choose from {', '.join(COMMANDS)}")
        settings = vars(_parsers()[name].parse_args(argv[bool(name) :]))
        logging.getLogger("minebatch").setLevel(logging.WARNING if settings.get("quiet") else logging.INFO)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            COMMANDS[name or "simulate"].execute(**settings)
    except InputError as error:
        return _end(error, BAD_INPUT)
    except (RunError, OSError, MemoryError) as error:
        return _end(str(error) or "out of memory", FAILED)
    except KeyboardInterrupt:
        return _end("interrupted", INTERRUPTED)
    return DONE


def _show_warning(message: object, *_: object, **__: object) -> None:
    say(f"warning: {message}")


def _end(message: object, status: int) -> int:
    say(message)
    return status


def say(message: object) -> None:
    print("minebatch:", harmless(" ".join(str(message).splitlines())), file=sys.stderr, flush=True)
