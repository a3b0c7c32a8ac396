"""Game IDs of Simon Tatham's Mines, such as 5x3:0,0,mb19e. They carry the start cell, column first."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import Size
from minebatch.errors import InputError
from minebatch.formats.batches import FoundLayout, batches, size_at
from minebatch.formats.text import NUMBER, quoted

# After "#" in place of ":" comes a random seed. It is matched so that it can be refused by name.
PATTERN = re.compile(
    rf"(?<![0-9]){NUMBER}x{NUMBER}(?:n{NUMBER})?([a-z0-9]{{0,30}})([:#])((?:[0-9]+,[0-9]+,)?[^\s\"'<>)\]`|,;]+)", re.I
)
_DESCRIPTION = re.compile(rf"(?:{NUMBER},{NUMBER},)?([um]?)(.*)")
_TILINGS = {"1": "squares that wrap", "2": "hexagons", "5": "triangles"}


def layout(found: re.Match[str], place: str) -> FoundLayout:
    width, height, total, settings, mark, description = found.groups()
    if tiling := re.search("t([0-9]+)", settings.lower()):
        name = f"{tiling[0]}, {_TILINGS[tiling[1]]}" if tiling[1] in _TILINGS else tiling[0]
        raise InputError(f"{place}: this game ID has the tiling {name}; only IDs of plain squares are read")
    size = size_at(place, int(width), int(height))
    description = description.lower().rstrip(".")
    if mark == "#" or description.startswith("r"):
        raise InputError(f"{place}: this game ID holds no layout yet; open a cell in the game, then copy its Game ID")
    parts = _DESCRIPTION.fullmatch(description)
    assert parts  # its last group takes anything
    col, row, masking, digits = parts.groups()
    if stray := re.search("[^0-9a-f]", digits):
        raise InputError(f"{place}: {quoted(stray[0])} in the game ID is not a hex digit; copy the ID again")
    if len(digits) != (needed := (size.cells + 3) // 4):
        fault = "is cut off" if len(digits) < needed else "is too long"
        raise InputError(f"{place}: the game ID {fault}: {size} takes {needed} digits, not {len(digits)}; recopy it")
    data = bytes.fromhex(digits + "0" * (needed % 2))
    if data != _without_padding(data, size.cells):
        raise InputError(f"{place}: the game ID's last digit has mines beyond the {size} board; copy the ID again")
    if masking == "m":
        data = _unmask(data, size.cells)
    mines = np.unpackbits(np.frombuffer(data, np.uint8), count=size.cells).view(np.bool_)
    if total is not None and int(total) != mines.sum():
        raise InputError(f"{place}: the game ID says {total} mines, but its layout has {mines.sum()}; copy it again")
    start = None if row is None else (int(row), int(col))
    if start and not size.holds(start):
        raise InputError(f"{place}: the game ID starts at column {col}, row {row}, off the {size} board; copy it again")
    return FoundLayout(place, mines.reshape(size.height, size.width), start)


def dump(boards: Boards) -> Iterator[bytes]:
    """Write game IDs, masked as the game does it, so that one can be handed to a player without showing the mines."""
    size = boards.size
    digits = (size.cells + 3) // 4
    for batch, layouts in batches(boards):
        packed, lines = np.packbits(layouts.reshape(len(batch), -1), axis=1), []
        for bits, (row, col) in zip(packed, batch.starts.tolist(), strict=True):
            start = "" if row == NO_START else f"{col},{row},"
            lines.append(f"{size}:{start}m{_mask(bits.tobytes(), size.cells).hex()[:digits]}\n")
        yield "".join(lines).encode()


def text_bytes(size: Size) -> int:
    return size.cells // 4 + 24


def _mask(data: bytes, cells: int) -> bytes:
    """The game masks a layout by a Feistel network of two rounds: each half is XORed with a hash of the other."""
    left, right = data[: len(data) // 2], data[len(data) // 2 :]
    left = _xor_stream(left, right)
    return _without_padding(left + _xor_stream(right, left), cells)


def _unmask(data: bytes, cells: int) -> bytes:
    left, right = data[: len(data) // 2], data[len(data) // 2 :]
    right = _without_padding(_xor_stream(right, left), cells)
    return _xor_stream(left, right) + right


def _without_padding(data: bytes, cells: int) -> bytes:
    return data[:-1] + bytes([data[-1] & (0xFF << -cells % 8)])


def _xor_stream(data: bytes, key: bytes) -> bytes:
    keyed = hashlib.sha1(key, usedforsecurity=False)  # hashed once and copied, or a large board takes quadratic time
    stream = bytearray()
    for counter in range(-(-len(data) // keyed.digest_size)):
        block = keyed.copy()
        block.update(b"%d" % counter)
        stream += block.digest()
    return (int.from_bytes(data) ^ int.from_bytes(stream[: len(data)])).to_bytes(len(data))
