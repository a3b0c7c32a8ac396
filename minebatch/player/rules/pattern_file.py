"""A text file of named pictures. Blank lines part them, `#` begins a comment, and a name stands above its picture."""

import re
from pathlib import Path

from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import MARKS

MOST_ADDITIONS = 64  # to one rung, beside the built-in rules that are no patterns
_MOST_BYTES = 2**20


def read_patterns(path: Path) -> list[Pattern]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise InputError("it is too large for a file of patterns")
        blocks = _blocks(decode(data).lstrip("\ufeff"))
        if not 0 < len(blocks) <= MOST_ADDITIONS:
            raise InputError(f"it has {len(blocks)} pictures, and a set of rules takes 1 to {MOST_ADDITIONS}")
        return [_pattern(lines, path.stem if len(blocks) == 1 else None) for lines in blocks]
    except (OSError, InputError) as error:
        raise InputError(f"cannot read the patterns in {path}: {getattr(error, 'strerror', error)}") from None


def _blocks(text: str) -> list[list[str]]:
    """Give the lines of each picture, after that of its name. A line with a colon always begins another."""
    blocks: list[list[str]] = [[]]
    for line in text.splitlines():
        if line.lstrip().startswith("#") and not re.fullmatch(rf"[#{MARKS}]*[{MARKS}][#{MARKS}]*", line.strip()):
            continue  # A row that uses # as a mark is no comment, and is refused.
        last = blocks[-1]
        waits_for_rows = len(last) == 1 and _is_name(last[0], "") and not last[0].partition(":")[2].strip()
        if ":" in line or not (line.strip() or waits_for_rows):
            blocks.append([])
        blocks[-1] += [line] if line.strip() else []
    return [block for block in blocks if block]


def _is_name(line: str, next_row: str) -> bool:
    """A line that looks much like a row is taken as one, so that a mistyped mark is refused and not lost."""
    marks = "".join(line.split())
    strangers = sum(mark not in MARKS + "/" for mark in marks)
    looks_like_row = len(marks) == len("".join(next_row.split())) and 2 * strangers <= len(marks) and "-" not in marks
    return ":" in line or bool(strangers and "?" not in marks and not looks_like_row)


def _pattern(lines: list[str], usual_name: str | None) -> Pattern:
    if not _is_name(lines[0], "".join(lines[1:2])):
        return Pattern("\n".join(lines), usual_name)
    name, _, beside = lines[0].rpartition(":") if ":" in lines[0] else (lines[0], "", "")
    rows = [beside.strip(), *lines[1:]] if beside.strip() else lines[1:]
    if not rows:
        raise InputError(f"there is no picture under the name {name.strip()!r}")
    return Pattern("\n".join(rows), name.strip())
