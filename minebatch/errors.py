"""The ways in which a run ends early: errors that a user can mend, and Ctrl-C.

Messages are written with the command's flags, such as --first-click. A caller in Python reads the keywords instead.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from types import FrameType
from typing import NoReturn

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130  # the command's exit statuses

_TRIFLE = 10_000_000  # bytes; asking the system what is free takes longer than most calls that need less

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # with those that reverse a line
_FLAG = (
    r"(?<![^\s(])--(?P<name>[a-z]+(?:-[a-z]+)*)"
    r"(?: (?:(?P<word>walk|none|top|left|both|parquet|independent|random|exists|torus)|(?P<cell>\d+,\d+))\b)?"
)
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_SWITCHES = {"no-total": "use_total=False", "no-fewest": "fewest=False", "force": "force=True", "resume": "resume=True"}

_names_like_flags: set[str] = set()
_in_command = False


@contextlib.contextmanager
def naming_flags() -> Iterator[None]:
    """Leave the messages of every thread as they are written, for a reader at the command line."""
    global _in_command
    before, _in_command = _in_command, True
    try:
        yield
    finally:
        _in_command = before


def keep_as_written(names: tuple[str, ...]) -> None:
    """Note the names of a user's files and folders, so that one such as "run --seed 3" is never reworded."""
    _names_like_flags.update(name for name in names if re.search(_FLAG, name))


def worded(message: str) -> str:
    """Give the message with keywords in place of flags, outside a command. Quoted text is the user's own, and stays."""

    def keyword(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        value = f"='{found['word']}'" if found["word"] else f"=({found['cell']})" if found["cell"] else ""
        return _SWITCHES.get(found["name"], found["name"].replace("-", "_")) + value

    names = map(re.escape, sorted(_names_like_flags, key=len, reverse=True))
    return message if _in_command else re.sub("|".join([*names, _QUOTED, _FLAG]), keyword, message)


def harmless(text: str) -> str:
    """Give a user's text with its control characters written out, so that a terminal shows them and obeys none."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


class _Worded(Exception):
    def __str__(self) -> str:
        return "\n".join(map(harmless, worded(super().__str__()).split("\n")))


class InputError(_Worded, ValueError):
    """Bad input. The message is one line that names the cause and what would work."""


class RunError(_Worded, RuntimeError):
    """A run failed for a reason outside its input, such as a full disk or a lost cluster."""


def require_memory(size: int, what: str) -> None:
    """Refuse at once what would otherwise end in swapping or a killed process."""
    if size < _TRIFLE:
        return
    from minebatch.machine import free_memory

    if size > (free := free_memory()):
        raise InputError(
            f"{what} would take {size / 1e9:,.2f} GB of memory and {free / 1e9:,.2f} GB is free; ask for less"
        )


def interrupt(_: int, frame: FrameType | None) -> NoReturn:
    """Handle the command's Ctrl-C. An import would print KeyboardInterrupt, or turn it into another error."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            exit_interrupted()
        frame = frame.f_back
    raise KeyboardInterrupt


def exit_interrupted() -> NoReturn:
    with contextlib.suppress(OSError):
        os.write(2, b"minebatch: interrupted\n")
    os._exit(INTERRUPTED)
