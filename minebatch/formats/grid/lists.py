"""Nested lists, as Python, JSON and NumPy print them. Their brackets say where each row and board ends."""

import re
from collections.abc import Iterator
from typing import Any

from minebatch.errors import InputError
from minebatch.formats.grid.rows import TOTAL
from minebatch.formats.grid.sections import Section
from minebatch.formats.grid.splitting import UNKNOWN, TextRow, symbol_for
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import RULING, Line, is_remark, quoted
from minebatch.wording import named

# This matches up to a list's first bracket, past any "board = np.array(". A bracket before a word begins a title.
_OPENING = re.compile(r"\s*(\w+\s*=\s*)?([\w.]+\()?(?=\[(?!(?!true|false|none|null|nan|np\.)[^\W\d]{2}))", re.I)
_LONE_TOTAL = re.compile(r"\s*(0|[1-9][0-9]{0,7})\s*")
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|[\[\]]|[^\s,\[\]]+|,\s*,""")
_CELL = re.compile(r"""None|null|nan|NaN|['"](.*)['"]|np\.\w+\((.*)\)|np\.(\w+)_|(-?[0-9]+)\.|(.*)""")


def recognises(lines: list[Line]) -> bool:
    """A flat list on one line may also be a title in brackets. It is taken for a title if a grid follows it."""
    for at, (_, text) in enumerate(lines):
        if _OPENING.match(text):
            if text.count("[") > 1 or "]" not in text or all(_is_outside(line.text) for line in lines[at:]):
                return True
        elif not _is_outside(text) and not _LONE_TOTAL.fullmatch(text):
            return False
    return False


def sections_in(lines: Iterator[Line], options: ReadOptions) -> Iterator[Section]:
    total, begins = None, 0
    lists: list[list[Any]] = [[]]  # a stack of the open lists; the bottom one gathers rows that no list encloses
    for number, text in lines:
        opening = _OPENING.match(text) if len(lists) == 1 else None
        if len(lists) == 1 and not opening:
            found = TOTAL.fullmatch(text) or (None if begins or total else _LONE_TOTAL.fullmatch(text))
            if not found and not _is_outside(text):
                raise InputError(f"line {number}: {quoted(text.strip())} stands outside the brackets; remove it")
            yield from [Section(lists[0], total)] if lists[0] else []
            lists, total = [[]], Line(number, found[1]) if found else total
            continue
        for token in _TOKEN.finditer(text, opening.end() if opening else 0):
            if token[0] == "[":
                lists, begins = [*lists[:5], []], number
            elif token[0] == "...":
                raise InputError(f"line {number} leaves cells out; print the whole array, or use numpy.save")
            elif token[0] != "]":
                lists[-1].append(token[0])
            elif board := _close(lists, begins, options):
                yield Section(board, total)
            if len(lists) == 1:
                if not re.fullmatch(r"[\s,;)]*(dtype=[^\[\]]*|#.*)?", text[token.end() :]):
                    raise InputError(f"line {number} goes on after its list has ended; remove the rest")
                break
    if len(lists) > 1:
        raise InputError(f"the list is cut off after line {begins}; copy all of it again")
    yield from [Section(lists[0], total)] if lists[0] else []


def _is_outside(text: str) -> bool:
    return is_remark(text) or bool(_OPENING.match(text) or RULING.fullmatch(text))


def _close(lists: list[list[Any]], line: int, options: ReadOptions) -> list[TextRow]:
    """End the innermost list, and give its rows if it is a board. Its parent gets a TextRow for a row, else None."""
    items = lists.pop()
    kinds = {type(item) for item in items}
    if len(kinds) != 1 or len(lists) > 3:
        raise InputError(f"the list on line {line} is empty or nested unevenly; give rows of cells, or boards of rows")
    if kinds == {str}:
        plain = {item: "".join(filter(None, found.groups())) for item in set(items) if (found := _CELL.fullmatch(item))}
        cells = tuple(plain[item] for item in items)
        strings = all(item[0] in "'\"" and len(cell) > 1 for item, cell in plain.items())
        numbers = len(lists) > 1 and all(cell.isdigit() for cell in plain.values())
        if not strings or numbers or all(symbol_for(cell, options) != UNKNOWN for cell in plain.values()):
            lists[-1].append(TextRow(line, "", cells))
            return []
        if " " in "".join(cells) and " " not in options.symbols:
            raise InputError(f"line {line} has spaces in its rows; remove them, or name them with {named.symbols}")
        items = [TextRow(line, "", row) for row in cells]  # as in ["01H", "01H"]
    lists[-1] += [None] if len(lists) > 1 else []
    return [] if items[0] is None else items
