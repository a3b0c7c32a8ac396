"""Lists of game IDs and links, which may be mixed, with titles and comments among them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.formats import pttacg, tatham
from minebatch.formats.request import Layout, Request, gather
from minebatch.formats.text import Line, is_remark, quoted

_FORMATS = ((tatham.PATTERN, tatham.layout), (pttacg.PATTERN, pttacg.layout))
# A line with these traces is a damaged ID or link. Passed over as a title, it would take a board with it.
_TRACES = re.compile(r"[0-9],[0-9]+,[um]|&m|://|[0-9][a-v0-9]{7}", re.I)


def recognises(lines: list[Line]) -> bool:
    return any(_holds_link(line.text) for line in lines)


def read(lines: list[Line], request: Request) -> Boards:
    return gather(_layouts(lines, request))


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("# ")


def _holds_link(text: str) -> bool:
    if not (":" in text or "=" in text or "#" in text or "%" in text) or _is_comment(text):
        return False
    return any(pattern.search(unquote(text)) for pattern, _ in _FORMATS)


def _layouts(lines: list[Line], request: Request) -> Iterator[Layout]:
    for number, text in lines:
        if _holds_link(text):
            request.refuse_layout(f"line {number} is a game ID or a link")
            for pattern, layout in _FORMATS:
                # A Markdown link shows the same address twice.
                matches = {found[0]: found for found in pattern.finditer(unquote(text))}
                yield from (layout(found, f"line {number}") for found in matches.values())
        elif not _is_comment(text) and (not is_remark(text) or _TRACES.search(text)):
            raise InputError(
                f"line {number}: {quoted(text.strip())} is not a whole game ID or link; "
                "put each on one line, and begin other lines with '# '"
            )
