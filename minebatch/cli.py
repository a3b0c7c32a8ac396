"""The command line. It imports only the chosen study, and makes the flags from that study's options."""

import argparse
import inspect
import logging
import re
import sys
import warnings
from collections.abc import Iterable
from dataclasses import MISSING, Field, fields
from typing import Any, NoReturn, get_args, get_origin

import minebatch
from minebatch.display.table_text import rows_text
from minebatch.errors import InputError, RunError
from minebatch.run.interrupts import INTERRUPTED
from minebatch.settings.options import Exporting, Reading, Showing
from minebatch.settings.playing import RateSweep
from minebatch.studies import COMMANDS, Command, import_all, note
from minebatch.wording import flag_of, harmless, named

DONE, FAILED, BAD_INPUT = 0, 1, 2  # exit statuses
_USUAL = "simulate"
_SHARED = {one.name: one for group in (Exporting, Reading, Showing, RateSweep) for one in fields(group)}


def main(argv: list[str]) -> int:
    named.as_flags = True
    try:
        name = argv[0] if argv and not argv[0].startswith("-") else ""
        parser = Parser(name)
        command, settings = parser.command, parser.settings(argv[bool(name) :])
        logging.getLogger("minebatch").setLevel(logging.WARNING if settings.get("quiet") else logging.INFO)
        printing = {name: settings.pop(name, one.default) for name, one in command.flags.items()}
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")  # type: ignore[assignment]
            if results := command.run(command.options(**settings), **printing):
                print(rows_text(results.table, results.rows))
                note(f"stored in {results.path}", settings.get("quiet") or not results.path)
    except InputError as error:
        return say(error, BAD_INPUT)
    except (RunError, OSError, MemoryError) as error:
        return say(str(error) or "out of memory", FAILED)
    except KeyboardInterrupt:
        return say("interrupted", INTERRUPTED)
    finally:
        named.as_flags = False
    return DONE


def say(message: object, status: int = DONE) -> int:
    print("minebatch:", harmless(" ".join(str(message).splitlines())), file=sys.stderr, flush=True)
    return status


def _command(name: str) -> Command:
    getattr(minebatch, name, None)  # This imports its study, which declares it.
    if name not in COMMANDS:
        import_all()
        raise InputError(f"unknown command {name!r}; choose from {', '.join(sorted(COMMANDS))}")
    return COMMANDS[name]


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str) -> None:
        """A flag that is not given is left out, so that the functions' defaults are the only ones."""
        self.name, self.command = name, _command(name or _USUAL)
        super().__init__(f"minebatch {name}".strip(), argument_default=argparse.SUPPRESS, allow_abbrev=False)
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        self.description, heading, examples = (inspect.getdoc(self.command.run) or "").partition("examples:")
        self.epilog = heading + examples
        self._negative_number_matcher = re.compile(r"-\.?\d")  # -1,3 is a bad value, not an unknown flag
        self._arguments: dict[str, Field[Any]] = {}  # the positional ones
        self._fits: dict[str, str] = {}
        for keyword, one in ({one.name: one for one in fields(self.command.options)} | self.command.flags).items():
            if flag := one.metadata.get("flag", keyword in _SHARED and _SHARED[keyword].metadata.get("flag")):
                self._add(keyword, one, dict(flag))
        words = [one.metadata["flag"]["metavar"] for one in self._arguments.values()]
        self.usage = " ".join([self.prog, *(words if name else ["[COMMAND]"]), "[FLAG ...]"])
        if not name:
            self.add_argument("--version", action="version", version=f"minebatch {minebatch.__version__}")

    def _add(self, keyword: str, one: Field[Any], flag: dict[str, Any]) -> None:
        takes_several = Iterable in map(get_origin, [one.type, *get_args(one.type)])
        flag["help"] = (flag["help"] + flag.pop("in_sweeps", "") * takes_several).replace("%", "%%")
        if keyword == "out" and self.command.default_out:
            flag |= {"default": self.command.default_out, "help": f"{flag['help']} (default: %(default)s)"}
        if "fits" in flag:
            self._fits[keyword] = flag.pop("fits")
        if flag.pop("positional", False):
            self._arguments[keyword] = one
            self.add_argument(keyword, nargs="*" if takes_several else "?", **flag)
        else:
            flag |= {"nargs": "+", "action": "extend"} if takes_several else {}
            self.add_argument(flag_of(keyword, flag.get("const", True)), dest=keyword, **flag)

    def settings(self, words: list[str]) -> dict[str, Any]:
        settings = vars(self.parse_intermixed_args(words))
        for keyword in [keyword for keyword in self._arguments if keyword not in settings]:
            for flag, pattern in self._fits.items():  # In `--symbols mine=9 FILE`, the flag has taken the file too.
                last = settings[flag][-1] if isinstance(settings.get(flag), list) else settings.get(flag)
                if keyword not in settings and isinstance(last, str) and not re.fullmatch(pattern, last, re.I):
                    settings[keyword], settings[flag] = last, settings[flag] == last or settings[flag][:-1]
            if keyword not in settings and (one := self._arguments[keyword]).default is MISSING:
                self.error(f"the following arguments are required: {one.metadata['flag']['metavar']}")
        return settings

    def format_help(self) -> str:
        if not self.name:
            import_all()
            summaries = {name: (one.run.__doc__ or "").partition("\n")[0] for name, one in sorted(COMMANDS.items())}
            listing = "".join(f"\n  {name:10}{summary}" for name, summary in summaries.items())
            self.description = (
                f"Simulate, solve and generate Minesweeper boards.\n\ncommands, each with its own --help:{listing}\n\n"
                f"With no command, it runs {_USUAL}. {self.description}"
            )
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")
