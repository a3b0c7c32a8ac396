"""Cutting text into numbered lines of plain characters, and telling whether a line holds words or labels."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice, product
from string import ascii_uppercase
from typing import NamedTuple

from minebatch.errors import InputError

MAX_TEXT_BYTES = 256 << 20
MAX_LINES = 10_000_000
NUMBER = "([0-9]{1,30})"  # bounded, because int() refuses very long numbers
CELL_CHARACTERS = "0123456789XxMmEeHhFf*.-?"
RULING = re.compile(r"[|\s]*[-=_+:][-=_+:|\s]*")  # a horizontal rule, such as ----- or |---|---|

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("│┃║¦丨∣", "|")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("─━═", "=")
    | dict.fromkeys("┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝┏┳┓┣╋┫┗┻┛", "+")
    | dict.fromkeys("。·・", ".")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0f\u20e3", "")
    | {"、": ",", "×": "x", "∗": "*"}
)
_PIECE = 1 << 19  # characters. A line takes hundreds of bytes, so only a piece of the text is split at a time
_LINE_END = re.compile(r"\r\n?|\n|$")
_FIRST_LABEL = re.compile(r"([^\W\d]*[ _]?)(0*[01])([.:)]?)")
_MISSING = ("NAN", "NONE", "NULL", "NA")  # how programs print an empty cell
_WORD = re.compile(r"[^\W\d_]{2,}")
_WESTERN_CELLS = f"{CELL_CHARACTERS}·×–—|\xa0".encode("cp1252")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(text: str, symbols: Container[str] = ()) -> Iterator[Line]:
    """Cut the text into lines, and replace the characters that look like ASCII, unless they are the user's symbols."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"too large: the limit for text is {MAX_LINES:,} lines; split it, or use Parquet or .npy")
    look_alikes = {code: plain for code, plain in _LOOK_ALIKES.items() if chr(code) not in symbols}
    numbers, at = count(1), 0
    while at < len(text) and (end := _LINE_END.search(text, at + _PIECE)):
        piece, at = text[at : end.end()], max(end.end(), at + 1)
        if not piece.isascii():
            piece = unicodedata.normalize("NFKC", piece).translate(look_alikes)
        yield from (Line(next(numbers), line) for line in piece.rstrip("\x1a").splitlines())


def first_lines(lines: Iterator[Line]) -> list[Line]:
    """Take enough lines to tell a format and its style by: all those of any but a huge file."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        if (size := size + len(line.text) + 4) > _PIECE:
            break
    return head


def is_fence(text: str) -> bool:
    return text.lstrip().startswith(("```", "~~~"))


def has_word(text: str) -> bool:
    """Give whether a line holds a word, as opposed to cells with at most one typo among them."""
    if not text.strip(CELL_CHARACTERS + " \t|,;"):
        return False
    for word in _WORD.findall(text):
        if not word.encode("gb18030").strip(_WESTERN_CELLS):
            continue  # Cells such as · and × pair up into Chinese characters if their file is taken for GBK.
        foreign = set(word.upper()) - set(CELL_CHARACTERS)
        spelled_as_word = word.istitle() and len(set(word)) > 2
        if word.upper() not in ("TRUE", "FALSE", *_MISSING) and len(foreign) >= (1 if spelled_as_word else 2):
            return True
    return False


def is_remark(text: str) -> bool:
    """Give whether a line is blank, or is a Markdown code fence, a comment or a title."""
    return not text.strip() or is_fence(text) or text.lstrip().startswith("#") or has_word(text)


@lru_cache(maxsize=256)
def undecorated(cell: str) -> str:
    """Give a cell or a label in upper case, less Markdown's emphasis and the decimals that pandas and NumPy add."""
    cell = cell.strip("`'").upper()
    found = re.fullmatch(r"\*\*(.+)\*\*", cell) or re.fullmatch(r"(-?[0-9]+)(?:\.0+)?(?:E\+0+)?", cell)
    return found[1] if found else "" if cell.strip("<>") in _MISSING else cell


def counts_up(labels: Sequence[str]) -> bool:
    """Give whether these are a run of the kind that people use as labels: 0 1 2, 1 2 3, A B C, col1 col2 col3."""
    return bool(labels) and run_length(labels) == len(labels)


def run_length(labels: Sequence[str]) -> int:
    """Give how many of the labels, from the first on, keep to such a run."""
    run = _label_run(undecorated(labels[0]), len(labels))
    if tuple(labels) == run:
        return len(run)
    return next((at for at, label in enumerate(run) if undecorated(labels[at]) != label), len(run))


@lru_cache(maxsize=32)
def _label_run(first: str, length: int) -> tuple[str, ...]:
    if first == "A":  # After Z come AA, AB and so on, as in a spreadsheet.
        names = ("".join(name) for letters in count(1) for name in product(ascii_uppercase, repeat=letters))
        return tuple(islice(names, length))
    if found := _FIRST_LABEL.fullmatch(first[:40]):
        stem, digits, end = found.groups()
        return tuple(f"{stem}{int(digits) + step:0{len(digits)}}{end}" for step in range(length))
    return ()


def quoted(text: str, longest: int = 24) -> str:
    """Give a piece of the input, fit for a one-line message."""
    return repr(text if len(text) <= longest else text[:20] + "...")


def printable(name: str) -> str:
    """Replace the control characters and stray bytes in a name, which a terminal would obey or Parquet refuse."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in name)
