"""The picture of a pattern: reading it, working out what it proves, and turning it. docs/patterns.md has the marks."""

import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from minebatch.board.geometry import DIRECTIONS, Cell
from minebatch.errors import InputError

MOST_MARKS = 9  # along either side
MOST_CLUES = 12
MARKS = "?.012345678"
_MOST_TEXT = 2000  # characters, which leaves room for any spacing

Rows = tuple[str, ...]


class Digit(NamedTuple):
    cell: Cell
    mines: int  # among the `?` cells beside it
    directions: int  # a bit for each of those cells


def rows_of(picture: str) -> Rows:
    """Read a picture's rows, which end at a new line or a slash. Marks may be indented, and have spaces between."""
    too_large = f"is too large; the limit is {MOST_MARKS}x{MOST_MARKS} marks"
    if len(picture) > _MOST_TEXT:
        raise InputError(too_large)
    lines = textwrap.dedent("\n".join(unicodedata.normalize("NFKC", picture).splitlines())).strip("\n").split("\n")
    lines = [row.strip() for row in lines[0].split("/")] if len(lines) == 1 else [line.rstrip() for line in lines]
    if all(line[:1].strip() and all(len(mark) == 1 for mark in line.split()) for line in lines):
        lines = ["".join(line.split()) for line in lines]
    for row, line in enumerate(lines):
        for mark in [mark for mark in line if mark not in MARKS][:1]:
            raise InputError(f"has an unknown mark {mark!r} in row {row}; use ?, . and the digits 0 to 8")
        if len(line) != len(lines[0]):
            raise InputError(f"is ragged: row 0 has {len(lines[0])} marks and row {row} has {len(line)}; fill with .")
    if max(len(lines), len(lines[0])) > MOST_MARKS:
        raise InputError(too_large)
    if (clues := sum(mark.isdigit() for line in lines for mark in line)) > MOST_CLUES:
        raise InputError(f"has {clues} clues; the limit is {MOST_CLUES}")
    return tuple(lines)


def digits_of(rows: Rows) -> list[Digit]:
    """Give the digits in reading order."""
    marks = {(row, col): mark for row, line in enumerate(rows) for col, mark in enumerate(line)}

    def directions(row: int, col: int) -> int:
        beside = [marks.get((row + down, col + across)) for down, across in DIRECTIONS]
        return sum(1 << bit for bit, mark in enumerate(beside) if mark == "?")

    return [Digit(cell, int(mark), directions(*cell)) for cell, mark in marks.items() if mark.isdigit()]


def cells_beside(digit: Digit) -> list[Cell]:
    row, col = digit.cell
    return [(row + down, col + across) for bit, (down, across) in enumerate(DIRECTIONS) if digit.directions >> bit & 1]


def proved_by(digits: list[Digit]) -> dict[Cell, bool]:
    """Give the `?` cells that are the same in every way to meet the digits, each with whether it is a mine.

    The cells are filled one at a time. Partial fillings that leave each digit with the same need are merged, as in
    dynamic programming. They keep only which cells have been a mine in any of them, and which have been safe.
    """
    watchers: dict[Cell, list[int]] = defaultdict(list)
    for place, digit in enumerate(digits):
        for cell in cells_beside(digit):
            watchers[cell].append(place)
    unfilled = [digit.directions.bit_count() for digit in digits]
    ways = {tuple(digit.mines for digit in digits): (0, 0)}
    for bit, places in enumerate(watchers.values()):
        unfilled = [count - (place in places) for place, count in enumerate(unfilled)]
        earlier, ways = ways, {}
        for needs, (were_mines, were_safe) in earlier.items():
            for mine in (0, 1):
                if all(0 <= needs[place] - mine <= unfilled[place] for place in places):
                    left = tuple(need - mine * (place in places) for place, need in enumerate(needs))
                    mines, safe = ways.get(left, (0, 0))
                    ways[left] = mines | were_mines | mine << bit, safe | were_safe | (1 - mine) << bit
    if (met := ways.get((0,) * len(digits))) is None:
        raise InputError("is impossible: no way to fill its ? cells meets all of its digits")
    proved = {cell: bool(met[0] >> bit & 1) for bit, cell in enumerate(watchers) if (met[0] ^ met[1]) >> bit & 1}
    if not proved:
        raise InputError("proves nothing: none of its ? cells is the same in every way to meet its digits")
    return proved


def side_by_side(picture: str, proves: str) -> str:
    rows = enumerate(zip(*(text.replace("/", " ").split() for text in (picture, proves)), strict=True))
    return "\n".join(f"  {marks}  {'  ' if row else '->'}  {proved}" for row, (marks, proved) in rows)


def turns_of(rows: Rows) -> Iterator[Rows]:
    """Give the eight turns and mirror images, some of which may be alike. The first is the picture itself."""
    for upright in (rows, tuple(map("".join, zip(*rows, strict=True)))):
        for flipped in (upright, upright[::-1]):
            yield from (flipped, tuple(line[::-1] for line in flipped))


class Placing(NamedTuple):
    """One turn of a pattern, with its cells as offsets from its first digit."""

    digits: tuple[Digit, ...]
    proved: tuple[tuple[Cell, bool], ...]  # each with whether it is a mine
