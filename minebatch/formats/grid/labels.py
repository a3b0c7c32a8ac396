"""Cutting row and column labels, and a spreadsheet's empty margins, away from the cells."""

from dataclasses import replace

from minebatch.errors import InputError
from minebatch.formats.grid.cells import CLUES, LAYOUT_ONLY, MINES, POSITION_ONLY, CellGrid, makes_sense
from minebatch.formats.grid.splitting import TextRow, doubted, require_rectangle
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import counts_up, quoted, run_length
from minebatch.wording import named

_CORNER_CLUES = ("0", "1", "2", "3")  # a run of labels that ends otherwise is past what a corner cell can show


def without_labels(rows: list[TextRow], options: ReadOptions) -> list[TextRow]:
    if options.labels is not None:
        body = rows[options.labels in ("top", "both") :]
        body = [row.cut(1) for row in body] if options.labels in ("left", "both") else body
        if not any(row.cells for row in body):
            raise InputError(
                f"line {rows[0].line}: {named.labels} {options.labels} leaves no cells; try {named(labels='none')}"
            )
        return body
    if rows[-1].joined and rows[0].joined:
        return rows
    rows = _without_repeated_labels(rows)
    if rows[-1].labelled or lacks_corner(rows):  # the shape alone shows the row labels
        headed = len(rows) > 1 and (not rows[0].labelled or lacks_corner(rows))
        _require_labels(rows[0] if headed else None, rows[headed:], options)
        # A label for each column shows that the spaces between the bars are only padding.
        return [replace(row.cut(1), spacing="") if headed else row.cut(1) for row in rows[headed:]]
    require_rectangle(rows, options)
    if len(rows) > 1 and rows[0].underlined and not rows[1].underlined and not any(rows[0].cells):
        if any("" in row.cells for row in rows[1:]):
            raise InputError(
                f"line {rows[0].line} could be an empty head or a row; "
                f"pass {named(labels='top')} or {named(labels='none')}"
            )
        rows = rows[1:]
    top, left, body = _most_labels(rows)
    are_labels = bool(body) and _are_labels(top, left, body, rows, options)
    if are_labels is not False:
        kept = _without_margins(body, options)
        if are_labels is None:
            edge, side = (f"line {rows[0].line}", "top") if top else ("the first column", "left")
            return doubted(
                kept, f"{edge} could be labels or cells; pass {named.labels} {side} or {named(labels='none')}"
            )
        if len(kept[0].cells) < len(top) or len(kept) < len(left):
            return doubted(kept, f"a row or column has only its label; remove it, or {_name_empty()}")
        return kept
    if len(rows) > 1 and not rows[0].cells[0]:
        # An empty corner with a run along one edge, too long for clues, calls for a run along the other.
        runs = [rows[0].cells[1:], [row.cells[0] for row in rows[1:]]]
        if any(len(run) > 2 and counts_up(run) for run in runs) and not makes_sense(rows, options):
            _require_labels(rows[0], rows[1:], options)
    return _without_margins(rows, options)


def heads_a_table(rows: list[TextRow]) -> bool:
    """Give whether the first row is beyond doubt a line of column labels."""
    cells = rows[0].cells
    if len(rows) < 2 or rows[1].joined:
        return False
    if (rows[1].barred and not rows[0].barred and counts_up(cells)) or lacks_corner(rows[:2]):
        return True
    return (not cells[0] and counts_up(cells[1:])) or (cells[-1] not in _CORNER_CLUES and counts_up(cells))


def lacks_corner(rows: list[TextRow]) -> bool:
    """Give whether the column labels have nothing above the row labels, as spaces leave them."""
    if len(rows) < 2 or len(rows[0].cells) + 1 != len(rows[1].cells) or rows[1].joined:
        return False
    return counts_up(rows[0].cells) and counts_up([row.cells[0] for row in rows[1:3]])


def _without_repeated_labels(rows: list[TextRow]) -> list[TextRow]:
    """Labels may stand below and on the right too. They are no cells, as they lack a label of their own."""
    head, top = rows[0], [cell for cell in rows[0].cells if cell]
    if len(rows) < 2 or rows[1].joined or len(top) >= len(rows[1].cells) or not counts_up(top):
        return rows
    body = rows[1:-1] if len(rows) > 2 and rows[-1].cells == head.cells else rows[1:]
    if not counts_up([row.cells[0] for row in body]):
        return rows
    if len(top) + 2 == len(body[0].cells) and all(row.cells[0] == row.cells[-1] for row in body):
        head, body = head if head.cells[-1] else head.cut(0, -1), [row.cut(0, -1) for row in body]
    return [head, *body]


def _require_labels(head: TextRow | None, rows: list[TextRow], options: ReadOptions) -> None:
    require_rectangle(rows, options)
    if (good := run_length([row.cells[0] for row in rows])) < len(rows):
        raise InputError(
            f"line {rows[good].line}: the row label {quoted(rows[good].cells[0])} is out of order; "
            f"restore the missing row, {_say_which()}"
        )
    if head:
        labels, width = [cell for cell in head.cells if cell], len(rows[0].cells) - 1
        labels = labels if counts_up(labels) else labels[1:]  # a name in the corner
        if len(labels) != width or not counts_up(labels):
            raise InputError(
                f"line {head.line} does not number the {width} columns below it; correct it, {_say_which()}"
            )


def _filled(rows: list[TextRow]) -> tuple[int, int, int, int]:
    """Give the rows and the columns, as two slices, outside which all cells are empty."""
    down = [at for at, row in enumerate(rows) if any(row.cells)] or [0]
    across = [at for at in range(len(rows[0].cells)) if any(row.cells[at] for row in rows)] or [0]
    return down[0], down[-1] + 1, across[0], across[-1] + 1


def _most_labels(rows: list[TextRow]) -> tuple[list[str], list[str], list[TextRow]]:
    """Give the top labels, the left labels and what they leave. They are sought at the edges of what is filled in."""
    first, last, begin, end = _filled(rows)
    top, left = list(rows[first].cells[begin:end]), [row.cells[begin] for row in rows[first:last]]
    # A digit in the corner more likely begins the column labels, unless the first column cannot be clues either.
    if counts_up(top[1:]) and counts_up(left[1:]) and not (top[0].isdigit() and left[-1] in _CORNER_CLUES):
        return top[1:], left[1:], [row.cut(begin + 1, end) for row in rows[first + 1 : last]]
    marked = rows[first].underlined or rows[first].barred != rows[-1].barred
    if counts_up(top) and (len(top) > 1 or marked or not top[0].isdigit()) and rows[first + 1 :]:
        return top, [], [row.cut(begin, end) for row in rows[first + 1 :]]
    if counts_up(left) and (len(left) > 1 or not left[0].isdigit()) and rows[0].cells[begin + 1 :]:
        return [], left, [row.cut(begin + 1) for row in rows[first:last]]
    return [], [], []


def _are_labels(
    top: list[str], left: list[str], body: list[TextRow], rows: list[TextRow], options: ReadOptions
) -> bool | None:
    """A short run such as 0 1 2 may be clues. The reading that makes sense wins, and a close call gives None."""
    if top and rows[0].barred != rows[-1].barred:
        return True
    line, as_cells = rows[0].line, makes_sense(rows, options)
    if not as_cells and any(run[-1] not in _CORNER_CLUES for run in (top, left) if run):
        return True
    if not makes_sense(_without_margins(body, options), options):
        return False
    if top and left:
        if not as_cells or rows[0].cells[0]:
            return not as_cells
        if min(len(top), len(left)) > 2 or not any("" in row.cells for row in rows[1:]):
            return True
        raise InputError(
            f"line {line} and the first column could be labels or clues; pass {named(labels='both')} or none"
        )
    is_head = top and rows[0].underlined and not rows[1].underlined
    return None if not as_cells or is_head or len(top + left) > 1 else False


def _without_margins(rows: list[TextRow], options: ReadOptions) -> list[TextRow]:
    """Empty rows and columns are cells where the grid leaves cells empty, but margins where it spells each one out."""
    if "" in options.symbols or not any("" in row.cells for row in rows) or not any(any(row.cells) for row in rows):
        return rows
    first, last, begin, end = _filled(rows)
    kept = [row.cut(begin, end) for row in rows if any(row.cells)]
    spelled_out = not any("" in row.cells for row in kept) and _spells_out(rows, options)
    if spelled_out is None:
        return doubted(kept, f"the empty cells at the edge could be a margin; remove them, or {_name_empty()}")
    if spelled_out:
        gap = next((row for row in rows[first:last] if not any(row.cells)), None)
    else:
        kept, gap = rows, rows[0] if rows[0].after_title and first else None
    return doubted(kept, f"line {gap.line} could be a gap or a row; remove it, or {_name_empty()}") if gap else kept


def _spells_out(rows: list[TextRow], options: ReadOptions) -> bool | None:
    """Give whether the grid has a symbol of its own for all that an empty cell could mean. A close call gives None."""
    try:
        grid = CellGrid(rows, options)
    except InputError:
        return False
    layout = options.kind == "layout" or (options.kind is None and grid.any(MINES) and not grid.any(POSITION_ONLY))
    unopened = MINES if layout else "H?X"
    # An empty cell would be a zero here, so it is out of place where zeros are written, or beside an unopened cell.
    no_zeros = grid.any(CLUES if layout else unopened) and (grid.any("0") or grid.touch(" ", unopened))
    if not no_zeros and not grid.any(".-" + LAYOUT_ONLY):
        return False
    if rows[0].barred or not (layout or grid.any("0" + LAYOUT_ONLY) or (grid.any(".-") and grid.any(unopened))):
        return None
    return True


def _say_which() -> str:
    return f"or say with {named.labels} which edges are labels"


def _name_empty() -> str:
    return f"say what an empty cell means with {named.symbols}, as in hidden=empty"
