"""Cutting row and column labels, and a spreadsheet's empty margins, away from the cells."""

from dataclasses import replace

from minebatch.errors import InputError
from minebatch.formats.grid.cells import CLUES, LAYOUT_ONLY, MINES, POSITION_ONLY, CellGrid, makes_sense
from minebatch.formats.grid.splitting import TextRow, doubted, require_rectangle
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import counts_up, quoted, run_length
from minebatch.wording import named

_CORNER_CLUES = ("0", "1", "2", "3")  # A corner cell shows no other clue, so a run that ends higher must be labels.


def without_labels(rows: list[TextRow], options: ReadOptions) -> list[TextRow]:
    if options.labels is not None:
        body = rows[options.labels in ("top", "both") :]
        body = [row.cut(1) for row in body] if options.labels in ("left", "both") else body
        if not any(row.cells for row in body):
            given = named(labels=options.labels)
            raise InputError(f"line {rows[0].line}: {given} leaves no cells; try {named(labels='none')}")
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
            raise InputError(f"line {rows[0].line} could be an empty head or a row; {_choose_labels('top')}")
        rows = rows[1:]
    top, left, body = _most_labels(rows)
    are_labels = bool(body) and _are_labels(top, left, body, rows, options)
    if are_labels is not False:
        kept = _without_margins(body, options)
        if are_labels is None:
            edge, side = (f"line {rows[0].line}", "top") if top else ("the first column", "left")
            return doubted(kept, f"{edge} could be labels or cells; {_choose_labels(side)}")
        if len(kept[0].cells) < len(top) or len(kept) < len(left):
            cure = f"remove it, or name empty cells with {named.symbols}, as in hidden=empty"
            return doubted(kept, f"a row or column has only its label; {cure}")
        return kept
    if len(rows) > 1 and not rows[0].cells[0]:
        # If the corner is empty and one edge counts higher than clues can, the other edge must be labels too.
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
    """Give whether the column labels lack a cell above the row labels, as they do when spaces separate cells."""
    if len(rows) < 2 or len(rows[0].cells) + 1 != len(rows[1].cells) or rows[1].joined:
        return False
    return counts_up(rows[0].cells) and counts_up([row.cells[0] for row in rows[1:3]])


def _without_repeated_labels(rows: list[TextRow]) -> list[TextRow]:
    """Drop a second copy of the labels, below or on the right. Unlike a line of cells, it has no label of its own."""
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
    cure = f"or say with {named.labels} which edges are labels"
    if (good := run_length([row.cells[0] for row in rows])) < len(rows):
        place, label = f"line {rows[good].line}", quoted(rows[good].cells[0])
        raise InputError(f"{place}: the row label {label} is out of order; restore the missing row, {cure}")
    if head:
        labels, width = [cell for cell in head.cells if cell], len(rows[0].cells) - 1
        labels = labels if counts_up(labels) else labels[1:]  # a name in the corner
        if len(labels) != width or not counts_up(labels):
            raise InputError(f"line {head.line} does not number the {width} columns below it; correct it, {cure}")


def _filled(rows: list[TextRow]) -> tuple[int, int, int, int]:
    """Give the bounding box of the cells that are not empty: the start and stop of its rows, then of its columns."""
    down = [at for at, row in enumerate(rows) if any(row.cells)] or [0]
    across = [at for at in range(len(rows[0].cells)) if any(row.cells[at] for row in rows)] or [0]
    return down[0], down[-1] + 1, across[0], across[-1] + 1


def _most_labels(rows: list[TextRow]) -> tuple[list[str], list[str], list[TextRow]]:
    """Give all that could be top labels and left labels, at the edges of the filled cells, and the rows within them."""
    first, last, begin, end = _filled(rows)
    top, left = list(rows[first].cells[begin:end]), [row.cells[begin] for row in rows[first:last]]
    is_numbered = left[0].isdigit() and left[-1] not in _CORNER_CLUES and (len(top) == 2 or top[1:2] == ["0"])
    if counts_up(left) and top[1:] and (is_numbered or left[0].endswith(":")):
        return [], left, [row.cut(begin + 1) for row in rows[first:last]]  # The corner begins the row labels.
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
        raise InputError(f"line {line} and the first column could be labels or clues; {_choose_labels('both')}")
    is_head = top and rows[0].underlined and not rows[1].underlined
    return None if not as_cells or is_head or len(top + left) > 1 else False


def _without_margins(rows: list[TextRow], options: ReadOptions) -> list[TextRow]:
    """Drop empty rows and columns as margins if the grid writes a symbol in every cell. Otherwise they are cells."""
    if "" in options.symbols or not any("" in row.cells for row in rows) or not any(any(row.cells) for row in rows):
        return rows
    first, last, begin, end = _filled(rows)
    kept = [row.cut(begin, end) for row in rows if any(row.cells)]
    spelled_out = not any("" in row.cells for row in kept) and _spells_out(rows, options)
    cure = f"name empty cells with {named.symbols}, as in hidden=empty"
    if spelled_out is None:
        return doubted(kept, f"the empty cells at the edge could be a margin; remove them, or {cure}")
    if spelled_out:
        gap = next((row for row in rows[first:last] if not any(row.cells)), None)
    else:
        kept, gap = rows, rows[0] if rows[0].after_title and first else None
    return doubted(kept, f"line {gap.line} could be a gap or a row; remove it, or {cure}") if gap else kept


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


def _choose_labels(edges: str) -> str:
    return f"pass {named(labels=edges)} or {named(labels='none')}"
