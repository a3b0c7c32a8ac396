"""Lists of game IDs and links, which may be mixed, with titles and comments among them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.formats import pttacg, tatham
from minebatch.formats.batches import FoundLayout, gather
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line, is_remark, quoted

_FORMATS = ((tatham.PATTERN, tatham.layout), (pttacg.PATTERN, pttacg.layout))
# A line with these traces is a damaged ID or link. If it were skipped as a title, a board would be lost in silence.
_TRACES = re.compile(r"[0-9],[0-9]+,[um]|&m|://|[0-9][a-v0-9]{7}", re.I)
_ADDRESS = re.compile(r"\s*<?([a-z]+://|www\.|[\w.-]+\.(com|org|net|io|online|info|cn|uk|de)[/?#])", re.I)


def recognises(lines: list[Line]) -> bool:
    return any(_holds_link(line.text) for line in lines)


def read(lines: Iterator[Line], options: ReadOptions) -> Boards:
    return gather(_layouts(lines, options), options.board)


def refuse_unknown(text: str) -> None:
    """Give a clearer error for text that no format has recognised, if that text is a web address."""
    if _ADDRESS.match(text):
        raise InputError(
            "this is a link of an unknown kind, and nothing is fetched; give a link of Tatham's Mines, PTTACG or "
            "LlamaSweeper, which holds its board, or save the board as a file"
        )


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("# ")


def _holds_link(text: str) -> bool:
    if not (":" in text or "=" in text or "#" in text or "%" in text) or _is_comment(text):
        return False
    return any(pattern.search(unquote(text)) for pattern, _ in _FORMATS)


def _layouts(lines: Iterator[Line], options: ReadOptions) -> Iterator[FoundLayout]:
    for number, text in lines:
        if _holds_link(text):
            options.refuse_layout(f"line {number} is a game ID or a link")
            for pattern, layout in _FORMATS:
                # A Markdown link shows the same address twice.
                matches = {found[0]: found for found in pattern.finditer(unquote(text))}
                yield from (layout(found, f"line {number}") for found in matches.values())
        elif not _is_comment(text) and (not is_remark(text.strip(",; \t")) or _TRACES.search(text)):
            raise InputError(
                f"line {number}: {quoted(text.strip())} is not a whole game ID or a link of a known kind; "
                "put each on one line, and begin other lines with '# '"
            )
