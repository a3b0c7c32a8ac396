"""Cutting row and column labels, and a spreadsheet's empty margins, away from the cells."""

import warnings
from typing import NamedTuple

from minebatch.errors import InputError
from minebatch.formats.margins import without_padding
from minebatch.formats.meaning import makes_sense
from minebatch.formats.request import Request
from minebatch.formats.row import Row
from minebatch.formats.runs import counted, counts_up
from minebatch.formats.symbols import require_rectangle
from minebatch.formats.text import quoted

_CORNER_CLUES = ("0", "1", "2", "3")  # a run of labels that ends otherwise is past what a corner cell can show


class _Labelled(NamedTuple):
    top: list[str]
    left: list[str]
    body: list[Row]


def without_labels(rows: list[Row], request: Request) -> list[Row]:
    if request.labels is not None:
        return _as_told(rows, request.labels)
    if rows[-1].joined and rows[0].joined:
        return rows
    if rows[-1].begins_outside_bars or _lacks_corner(rows):
        return _inside_ruled(rows)
    require_rectangle(rows)
    if len(rows) > 1 and rows[0].underlined and not rows[1].underlined and not any(rows[0].cells):
        if any("" in row.cells for row in rows[1:]):
            raise InputError(f"line {rows[0].line} could be an empty head or a row; pass --labels top or --labels none")
        rows = rows[1:]
    found = _labelled(rows)
    if found and _are_labels(found, rows, request):
        rows = found.body
    elif len(rows) > 1 and not rows[0].cells[0]:
        _refuse_broken_labels(rows, request)
    return without_padding(rows, request)


def heads_a_table(rows: list[Row]) -> bool:
    """Whether the first row is beyond doubt a line of column labels."""
    cells = rows[0].cells
    if len(rows) < 2 or rows[1].joined:
        return False
    if (rows[1].barred and not rows[0].barred and counts_up(cells)) or _lacks_corner(rows[:2]):
        return True
    return _has_empty_corner(rows[0]) or (cells[-1] not in _CORNER_CLUES and counts_up(cells))


def _has_empty_corner(head: Row) -> bool:
    return not head.cells[0] and counts_up(head.cells[1:])


def _as_told(rows: list[Row], labels: str) -> list[Row]:
    body = rows[1:] if labels in ("top", "both") else rows
    if labels in ("left", "both"):
        body = [row.with_cells(row.cells[1:]) for row in body]
    if not body or not any(row.cells for row in body):
        raise InputError(f"line {rows[0].line}: --labels {labels} leaves no cells; try --labels none")
    return body


def _lacks_corner(rows: list[Row]) -> bool:
    """Column labels with nothing above the row labels, as spaces leave them."""
    if len(rows) < 2 or len(rows[0].cells) + 1 != len(rows[1].cells) or rows[1].joined:
        return False
    return counts_up(rows[0].cells) and counts_up([row.cells[0] for row in rows[1:3]])


def _inside_ruled(rows: list[Row]) -> list[Row]:
    """The cells of a table whose shape alone shows its row labels."""
    head = None
    if len(rows) > 1 and (not rows[0].begins_outside_bars or _lacks_corner(rows)):
        head, rows = rows[0], rows[1:]
    require_rectangle(rows)
    _require_row_labels(rows)
    if head:
        _require_column_labels(head, len(rows[0].cells) - 1)
    return [row.with_cells(row.cells[1:]) for row in rows]


def _refuse_broken_labels(rows: list[Row], request: Request) -> None:
    """An empty corner with a run along one edge, too long for clues, calls for a run along the other."""
    runs = [rows[0].cells[1:], [row.cells[0] for row in rows[1:]]]
    if any(len(run) > 2 and counts_up(run) for run in runs) and not makes_sense(rows, request):
        _require_row_labels(rows[1:])
        _require_column_labels(rows[0], len(rows[0].cells) - 1)


def _require_column_labels(head: Row, width: int) -> None:
    labels = [cell for cell in head.cells if cell]
    if not counts_up(labels):
        labels = labels[1:]  # a name in the corner
    if len(labels) != width or not counts_up(labels):
        raise InputError(
            f"line {head.line} does not number the {width} columns below it; "
            "correct it, or say with --labels which edges are labels"
        )


def _require_row_labels(rows: list[Row]) -> None:
    if (good := counted([row.cells[0] for row in rows])) < len(rows):
        raise InputError(
            f"line {rows[good].line}: the row label {quoted(rows[good].cells[0])} is out of order; "
            "restore the missing row, or say with --labels which edges are labels"
        )


def _labelled(rows: list[Row]) -> _Labelled | None:
    """The reading with the most labels. They are sought at the edges of what is filled in, wherever that lies."""
    filled = [at for at, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return None
    columns = [at for at in range(len(rows[0].cells)) if any(row.cells[at] for row in rows)]
    first, last, begin, end = filled[0], filled[-1] + 1, columns[0], columns[-1] + 1
    top = list(rows[first].cells[begin:end])
    left = [row.cells[begin] for row in rows[first:last]]
    # A digit in the corner more likely begins the column labels, unless the first column cannot be clues either.
    if counts_up(top[1:]) and counts_up(left[1:]) and not (top[0].isdigit() and left[-1] in _CORNER_CLUES):
        return _Labelled(top[1:], left[1:], _cut(rows[first + 1 : last], begin + 1, end))
    marked = rows[first].underlined or rows[first].barred != rows[-1].barred
    if counts_up(top) and (len(top) > 1 or marked or not top[0].isdigit()) and rows[first + 1 :]:
        return _Labelled(top, [], _cut(rows[first + 1 :], begin, end))
    if counts_up(left) and (len(left) > 1 or not left[0].isdigit()) and rows[0].cells[begin + 1 :]:
        return _Labelled([], left, _cut(rows[first:last], begin + 1, None))
    return None


def _cut(rows: list[Row], begin: int, end: int | None) -> list[Row]:
    return [row.with_cells(row.cells[begin:end]) for row in rows]


def _are_labels(found: _Labelled, rows: list[Row], request: Request) -> bool:
    """A short run such as 0 1 2 may be clues. The reading that makes sense wins, and a close call is made known."""
    if found.top and rows[0].barred != rows[-1].barred:
        return True
    line, as_cells = rows[0].line, makes_sense(rows, request)
    if not as_cells and any(run[-1] not in _CORNER_CLUES for run in (found.top, found.left) if run):
        return True
    if not makes_sense(without_padding(found.body, request), request):
        return False
    if found.top and found.left:
        if not as_cells or rows[0].cells[0]:
            return not as_cells
        if min(len(found.top), len(found.left)) > 2 or not any("" in row.cells for row in rows[1:]):
            return True
        raise InputError(f"line {line} and the first column could be labels or clues; pass --labels both or none")
    labels = not as_cells or bool(found.top and rows[0].underlined and not rows[1].underlined)
    if labels or len(found.top + found.left) > 1:
        edge, side = (f"line {line}", "top") if found.top else ("the first column", "left")
        taken, other = ("labels", "none") if labels else ("cells", side)
        warnings.warn(f"{edge} is read as {taken}; if that is wrong, pass --labels {other}", stacklevel=2)
    return labels
