"""MBF, as bytes or as hex: width, height, a big-endian count of two bytes, then the column and row of each mine."""

import re
import struct
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.formats.batches import FoundLayout, gather, size_at
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line, is_remark
from minebatch.wording import named

MAX_SIDE = 255  # The mines need no limit: the count goes to 65,535, which is more than so large a board's cells.

_HEADER = struct.Struct(">BBH")
_HEX = re.compile(r"[0-9a-fA-F\s,]+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


def recognises(data: bytes) -> bool:
    """MBF has no signature. Any data that is not text is claimed too, so that `read` can say what is wrong with it."""
    return _is_valid(data) or bool(_CONTROL.search(decode(data[:4096])))


def read(data: bytes, options: ReadOptions) -> Boards:
    try:
        layout = _layout(data, "")
    except InputError as error:
        raise InputError(f"not text, Parquet or .npy, and as MBF it fails at {error}") from None
    options.refuse_layout("the bytes are MBF")
    return gather([layout], options.board)


def recognises_hex(lines: list[Line]) -> bool:
    """A grid may consist of hex digits too, so the text must either be valid MBF or be laid out as no grid is."""
    if not all((is_hex(text) and text.strip(", \t")) or is_remark(text) for _, text in lines):
        return False
    found = list(_hex_lines(lines))
    words = [word for line in found for word in line.text.split()]
    digits = "".join(words)
    if not words or len(words[0]) == 1:
        return len(digits) > 8 and bool(digits.strip("01")) and _is_valid_hex(digits)
    if len(words) > max(2, len(found)) and all(len(word) == 2 for word in words[:-1]):
        return True
    if not digits.strip("01") or (len(found) == 2 and len(digits) == 8):  # a row of clues above a row of zeros
        return False
    is_no_row = len(found) == 1 and bool(re.search("[9a-dA-D]", digits))
    return _is_valid_hex(digits) or _is_valid_hex(found[0].text) or is_no_row


def read_hex(lines: Iterator[Line], options: ReadOptions) -> Boards:
    rest = _hex_lines(lines)
    first = next(rest)
    options.refuse_layout(f"line {first.number} is MBF hex", f"; if it is a grid, name its cells with {named.symbols}")
    if not _is_valid_hex(first.text):  # Then one board is wrapped over all the lines.
        first = Line(first.number, first.text + "".join(line.text for line in rest))
    return gather((_layout(_bytes(line), f"line {line.number}, ") for line in chain([first], rest)), options.board)


def is_hex(text: str) -> bool:
    return bool(_HEX.fullmatch(text))


def dump(boards: Boards) -> Iterator[bytes]:
    rows, cols = np.nonzero(np.asarray(boards)[0])
    yield _HEADER.pack(boards.width, boards.height, len(rows))
    yield np.stack([cols, rows], axis=1).astype(np.uint8).tobytes()


def _hex_lines(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        if is_hex(line.text) and (text := line.text.replace(",", " ").strip()):
            yield Line(line.number, text)
        elif not is_remark(line.text):
            raise InputError(f"line {line.number} is not MBF hex like the lines above it; remove it")


def _bytes(line: Line) -> bytes:
    digits = "".join(line.text.split())
    if len(digits) % 2:
        raise InputError(f"line {line.number}: the MBF hex has an odd number of digits; copy all of it again")
    return bytes.fromhex(digits)


def _is_valid_hex(text: str) -> bool:
    digits = "".join(text.split())
    return len(digits) % 2 == 0 and _is_valid(bytes.fromhex(digits))


def _is_valid(data: bytes) -> bool:
    try:
        _layout(data, "")
    except InputError:
        return False
    return True


def _layout(data: bytes, where: str) -> FoundLayout:
    if len(data) < _HEADER.size:
        raise InputError(f"{where}byte {len(data)}: the MBF header of 4 bytes is cut off; copy all of it again")
    width, height, count = _HEADER.unpack_from(data)
    size = size_at(f"{where}byte 0", width, height)
    if len(data) != (needed := _HEADER.size + 2 * count):
        raise InputError(f"{where}byte 2: {count} mines take {needed} bytes, not {len(data)}; copy all the MBF again")
    mines = np.zeros((height, width), np.bool_)
    for offset in range(_HEADER.size, needed, 2):
        cell = data[offset + 1], data[offset]
        if not size.holds(cell) or mines[cell]:
            fault = "listed twice" if size.holds(cell) else f"off the {size} board"
            raise InputError(f"{where}byte {offset}: the mine at {cell} is {fault}; export the board again")
        mines[cell] = True
    return FoundLayout(f"{where}byte 0", mines)
