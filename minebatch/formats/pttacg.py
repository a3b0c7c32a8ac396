"""Links of the PTTACG calculator and LlamaSweeper, such as ?b=53&m=106: five cells a character, in base 32.

The sites know no start cell. It goes in a field of our own, as in &start=r2c0, so that each line stays one link.
"""

import re
from collections.abc import Iterator

import numpy as np

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Cell, Size
from minebatch.errors import InputError
from minebatch.formats.batches import FoundLayout, batches, size_at
from minebatch.formats.text import NUMBER, quoted

PATTERN = re.compile(r"(?:^|(?<=[?&#\s\"'(<`|,;]))(?:b=[0-9]|m=\w+&)(?:(?<=&)amp;|[^\s\"'<>)\]`|,;])*", re.I)

_SITE = "https://llamasweeper.com/#/game/board-editor"
_PRESETS = {"1": Size(9, 9), "2": Size(16, 16), "3": Size(30, 16)}
_ALPHABET = np.frombuffer(b"0123456789abcdefghijklmnopqrstuv", np.uint8)


def layout(found: re.Match[str], place: str) -> FoundLayout:
    query = found[0].lower().replace("&amp;", "&").partition("#")[0].rstrip(".")
    fields = {name: value for name, _, value in (field.partition("=") for field in query.split("&"))}
    if "b" not in fields or "m" not in fields:
        raise InputError(f"{place}: the link is cut off, and lacks b= or m=; copy all of it, and quote it in a shell")
    size, digits = _size(fields["b"], place), fields["m"]
    if stray := re.search("[^0-9a-v]", digits):
        raise InputError(f"{place}: {quoted(stray[0])} cannot stand after m=, only 0-9 and a-v; copy the link again")
    if len(digits) != (needed := (size.cells + 4) // 5):
        fault = "is cut off" if len(digits) < needed else "is too long"
        raise InputError(f"{place}: the link {fault}: {size} takes {needed} characters, not {len(digits)}; recopy it")
    values = np.searchsorted(_ALPHABET, np.frombuffer(digits.encode(), np.uint8)).astype(np.uint8)
    cells = np.unpackbits(values[:, None], axis=1)[:, 3:].ravel().view(np.bool_)
    if cells[size.cells :].any():
        raise InputError(f"{place}: the link's last character has mines beyond the {size} board; copy the link again")
    mines = cells[: size.cells].reshape(size.height, size.width)
    return FoundLayout(place, mines, _start(fields["start"], size, place) if "start" in fields else None)


def dump(boards: Boards) -> Iterator[bytes]:
    size = boards.size
    places = len(str(max(size.width, size.height)))
    preset_codes = {preset: code for code, preset in _PRESETS.items()}
    code = preset_codes.get(size, f"{size.width:0{places}}{size.height:0{places}}")
    for batch, layouts in batches(boards):
        cells = np.pad(layouts.reshape(len(batch), -1), [(0, 0), (0, -size.cells % 5)]).view(np.uint8)
        values = sum(cells[:, cell::5] << (4 - cell) for cell in range(5))
        yield "".join(
            f"{_SITE}?b={code}&m={digits.tobytes().decode()}" + ("\n" if row == NO_START else f"&start=r{row}c{col}\n")
            for digits, (row, col) in zip(_ALPHABET[values], batch.starts.tolist(), strict=True)
        ).encode()


def text_bytes(size: Size) -> int:
    return size.cells // 5 + len(_SITE) + 33


def _start(field: str, size: Size, place: str) -> Cell:
    found = re.fullmatch(f"r{NUMBER}c{NUMBER}", field)
    if not found or not size.holds(start := (int(found[1]), int(found[2]))):
        raise InputError(f"{place}: start={quoted(field)} is no cell of the {size} board; copy the link again")
    return start


def _size(code: str, place: str) -> Size:
    if code in _PRESETS:
        return _PRESETS[code]
    if not re.fullmatch("[0-9]{2,30}", code):
        raise InputError(f"{place}: b={quoted(code)} is not a size; use 1, 2, 3, or width and height as in 3009")
    return size_at(place, int(code[: len(code) // 2]), int(code[len(code) // 2 :]))
