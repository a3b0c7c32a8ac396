"""Reading a command line. Only the chosen study is imported, and its options give the flags and their help."""

import argparse
import inspect
import os
import re
import shutil
import textwrap
from collections.abc import Iterable
from dataclasses import MISSING, Field, fields
from itertools import takewhile
from typing import Any, NoReturn, get_args, get_origin

import minebatch
from minebatch.errors import InputError
from minebatch.settings.dealing import Dealing
from minebatch.settings.options import Exporting, Reading, Showing
from minebatch.settings.playing import RateSweep
from minebatch.studies import COMMANDS, import_all
from minebatch.wording import flag_of, likely_meant, unknown

_USUAL = "simulate"
_WIDEST = 100
_SHORT = {"n": ["-n"], "out": ["-o"], "quiet": ["-q"]}
_SHARED = {one.name: one for group in (Reading, Showing, Exporting, RateSweep) for one in fields(group)}
# The headings of the help. A command's other flags come first.
_GROUPS = {
    "boards": ["boards", "preset", *(one.name for one in fields(Dealing)), "mines_left", "board"],
    "player": ["rules", "guess", "use_total", "trust_flags", "budget", "engine"],
    "reading a grid": ["labels", "symbols", "hidden"],
    "output": ["out", "format", "json", "resume", "records", "image", "html", "force"],
    "running": ["threads", "scheduler", "quiet"],
}


def parser_for(argv: list[str]) -> "tuple[Parser, list[str]]":
    """Give the parser of the command that is named, before the flags or after some, and the other words."""
    if argv and not argv[0].startswith("-"):
        return Parser(argv[0]), argv[1:]
    usual = Parser("")
    for place, word in enumerate(argv[1:], 1):
        if word.isalpha() and not usual.takes_value(argv[place - 1]) and _is_command(word):
            return Parser(word), argv[:place] + argv[place + 1 :]
    return usual, argv


def _is_command(name: str) -> bool:
    getattr(minebatch, name, None)  # This imports its study, which declares it.
    return name in COMMANDS


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str = "") -> None:
        """A flag that is not given is left out, so that the functions' defaults are the only ones."""
        if not _is_command(name or _USUAL):
            import_all()
            raise InputError(unknown("command", name, sorted(COMMANDS)))
        self.name, self.command = name, COMMANDS[name or _USUAL]
        super().__init__(f"minebatch {name}".strip(), argument_default=argparse.SUPPRESS, allow_abbrev=False)
        self.description, heading, examples = (inspect.getdoc(self.command.run) or "").partition("examples:")
        self.formatter_class, self.epilog = _Formatter, heading + examples
        self._negative_number_matcher = re.compile(r"-\.?\d")  # -1,3 is a bad value, not an unknown flag
        self._groups: dict[str, Any] = {}
        for title, keywords in _GROUPS.items():
            self._groups |= dict.fromkeys(keywords, self.add_argument_group(title))
        self._flags: dict[str, argparse.Action] = {}
        self._arguments: dict[argparse.Action, bool] = {}  # the positional ones, and whether each is required
        self._fits: dict[str, str] = {}
        places = {keyword: place for place, keyword in enumerate(self._groups)}
        for one in sorted(fields(self.command.options), key=lambda one: places.get(one.name, -1)):
            if flag := one.metadata.get("flag", one.name in _SHARED and _SHARED[one.name].metadata.get("flag")):
                self._add(one, dict(flag))
        if self.command.has_own_json or issubclass(self.command.options, Exporting):
            self._add_flag("json", {"action": "store_true", "help": "print JSON"})
        words = [f"{one.metavar}{' ...' * (one.nargs == '*')}" for one in self._arguments]
        words = [word if needed else f"[{word}]" for word, needed in zip(words, self._arguments.values(), strict=True)]
        self.usage = " ".join([self.prog, *(words if name else ["[COMMAND]"]), "[FLAG ...]"])
        if not name:
            self.add_argument("--version", action="version", version=f"minebatch {minebatch.__version__}")
            self.add_argument("--completion", metavar="SHELL", help="print a script for bash, zsh, tcsh or fish")

    def _add(self, one: Field[Any], flag: dict[str, Any]) -> None:
        takes_several = Iterable in map(get_origin, [one.type, *get_args(one.type)])
        flag["help"] = (flag["help"] + flag.pop("in_sweeps", "") * takes_several).replace("%", "%%")
        if one.name == "out" and self.command.default_out:
            flag |= {"default": self.command.default_out, "help": f"{flag['help']} (default: %(default)s)"}
        if "fits" in flag:
            self._fits[one.name] = flag.pop("fits")
        if flag.pop("positional", False):
            action = self.add_argument(one.name, nargs="*" if takes_several else "?", **flag)
            self._arguments[action] = one.default is MISSING
        else:
            self._add_flag(one.name, flag | ({"nargs": "+", "action": "extend"} if takes_several else {}))

    def _add_flag(self, keyword: str, flag: dict[str, Any]) -> None:
        names = [*_SHORT.get(keyword, []), flag_of(keyword, flag.get("const", True))]
        action = self._groups.get(keyword, self).add_argument(*names, dest=keyword, **flag)
        self._flags |= dict.fromkeys(action.option_strings, action)

    def takes_value(self, word: str) -> bool:
        return word in self._flags and self._flags[word].nargs != 0

    def settings(self, words: list[str]) -> dict[str, Any]:
        settings, rest = self._parsed(words)
        if freed := self._swallowed(words, settings):
            settings, rest = self._parsed([words[at] for at in sorted(range(len(words)), key=lambda at: at in freed)])
        for word in [word.partition("=")[0] for word in rest if re.match("-.", word)]:
            meant = likely_meant(word.strip("-"), [flag[2:] for flag in self._flags if flag.startswith("--")])
            self.error(f"unknown flag {word}{meant.replace('mean ', 'mean --')}")
        if rest:
            self.error(f"unrecognized arguments: {' '.join(rest)}")
        if "completion" in settings:
            print(_completion(settings["completion"]))
            self.exit()
        missing = [str(one.metavar) for one, needed in self._arguments.items() if needed and one.dest not in settings]
        if missing:
            self.error(f"the following arguments are required: {', '.join(missing)}")
        return settings

    def _parsed(self, words: list[str]) -> tuple[dict[str, Any], list[str]]:
        found, rest = self.parse_known_intermixed_args(words)
        return vars(found), rest

    def _swallowed(self, words: list[str], settings: dict[str, Any]) -> set[int]:
        """In `--size 9x9 16x16 FILE`, the flag has taken the file too. Give the places of the words to put last."""
        wanted = [one for one in self._arguments if one.dest not in settings or one.nargs == "*"]
        runs, tails = set[int](), list[list[int]]()
        for place, word in enumerate(words if wanted and "--" not in words else []):
            if (flag := self._flags.get(word)) and flag.nargs in ("+", "?"):
                values = list(takewhile(lambda at: not re.match("-.", words[at]), range(place + 1, len(words))))
                tails.append([])
                while len(values) - len(tails[-1]) > (flag.nargs == "+"):
                    if not self._is_argument(words[at := values[-1 - len(tails[-1])]], flag, wanted[0]):
                        break
                    tails[-1].append(at)
                runs.update([place, *values])
        found = [at for tail in tails for at in tail]
        if found and wanted[0].nargs != "*" and len(found) > len(wanted):
            if sum(map(bool, tails)) > 1:
                self.error(f"cannot tell {wanted[0].metavar} from the values of the flags; put it before them")
            found = found[: len(wanted)]
        return runs - set(found) if found else set()

    def _is_argument(self, word: str, flag: argparse.Action, argument: argparse.Action) -> bool:
        if flag.dest in self._fits:
            return not re.fullmatch(self._fits[flag.dest], word, re.I)
        is_file = argument.metavar == "FILE" and os.path.isfile(word)  # noqa: PTH113, since it accepts any name
        return is_file or bool(re.fullmatch(self._fits.get(argument.dest, ""), word, re.I))

    def format_help(self) -> str:
        if not self.name:
            import_all()
            summaries = {name: (one.run.__doc__ or "").partition("\n")[0] for name, one in sorted(COMMANDS.items())}
            listing = "".join(f"\n  {name:11}{summary}" for name, summary in summaries.items())
            self.description = (
                f"Simulate, solve and generate Minesweeper boards.\n\ncommands, each with its own --help:{listing}\n\n"
                f"With no command, it runs {_USUAL}. {self.description}"
            )
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=30, width=min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))

    def _split_lines(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """Wrap the prose as the flags' help is wrapped. An indented line stays a line, and a command stays whole."""
        lines = []
        for line in re.sub(r"(?m)^(\S.*(?:\n\S.*)*)", lambda prose: prose[0].replace("\n", " "), text).split("\n"):
            hanging = " " * len(re.match(r"  \w+  +| *", line)[0])  # type: ignore[index]
            wrapped = textwrap.wrap(line, width, subsequent_indent=hanging, break_on_hyphens=False)
            lines += [line] if line.startswith("  minebatch") or not line else wrapped
        return "\n".join(lines)


def _completion(shell: str) -> str:
    import shtab

    if shell not in shtab.SUPPORTED_SHELLS:
        raise InputError(unknown("shell", shell, shtab.SUPPORTED_SHELLS))
    import_all()
    commands = (usual := Parser()).add_subparsers(parser_class=lambda prog, **_: Parser(prog.split()[-1]))  # type: ignore[call-overload]
    parsers = [usual]
    for name, command in COMMANDS.items():
        parsers.append(commands.add_parser(name, help=(command.run.__doc__ or "").partition("\n")[0]))
    for action in [action for parser in parsers for action in parser._actions]:
        vars(action).update({"complete": shtab.FILE} if action.metavar in ("FILE", "DIR") else {})
    return str(shtab.complete(usual, shell))
