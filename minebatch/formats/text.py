"""From bytes to numbered lines, with the look-alike characters of word processors and input methods undone."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from minebatch.errors import InputError, require_memory

MAX_LINES = 10_000_000
NUMBER = "([0-9]{1,30})"  # bounded, because int() refuses very long numbers
CELL_CHARACTERS = "0123456789XxMmEeHhFf*.-?"

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("│┃║¦丨∣", "|")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("─━═", "=")
    | dict.fromkeys("┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝┏┳┓┣╋┫┗┻┛", "+")
    | dict.fromkeys("。·・", ".")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", "")
    | {"、": ",", "×": "x", "∗": "*"}
)
_LINE_BYTES = 400  # the memory that a line takes while it is read, apart from its text
_WORD = re.compile(r"[^\W\d_]{2,}")


class Line(NamedTuple):
    number: int
    text: str


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if 0 in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # GBK is what Chinese Windows saves. Text in another code page loses only the accents of its title.
        return data.decode("gb18030", "replace")


def lines_of(text: str) -> list[Line]:
    count = max(text.count("\n"), text.count("\r"))
    if count > MAX_LINES:
        raise InputError(f"too large: the limit for text is {MAX_LINES:,} lines; split it, or use Parquet or .npy")
    if count > 100_000:
        require_memory(count * _LINE_BYTES, "reading it")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return [Line(number, line) for number, line in enumerate(text.rstrip("\x1a").splitlines(), 1)]


def is_fence(text: str) -> bool:
    return text.lstrip().startswith(("```", "~~~"))


def has_word(text: str) -> bool:
    """Whether a line holds a word, as opposed to cells with at most a slip of the finger among them."""
    if not text.strip(CELL_CHARACTERS + " \t|,;"):
        return False
    for word in _WORD.findall(text):
        foreign = set(word.upper()) - set(CELL_CHARACTERS)
        spelled_as_word = word.istitle() and len(set(word)) > 2
        if word.upper() not in ("TRUE", "FALSE") and len(foreign) >= (1 if spelled_as_word else 2):
            return True
    return False


def is_remark(text: str) -> bool:
    """A blank line, a fence, a comment or a title."""
    return not text.strip() or is_fence(text) or text.lstrip().startswith("#") or has_word(text)


def undecorated(cell: str) -> str:
    """A cell or a label in upper case, less Markdown's emphasis and the decimals that pandas and NumPy add."""
    cell = cell.strip("`'").upper()
    found = re.fullmatch(r"\*\*(.+)\*\*", cell) or re.fullmatch(r"(-?[0-9]+)(?:\.0+)?(?:E\+0+)?", cell)
    return found[1] if found else cell


def quoted(text: str) -> str:
    """A piece of the input, fit for a one-line message."""
    return repr(text if len(text) <= 24 else text[:20] + "...")
