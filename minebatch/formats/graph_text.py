r"""Text for boards that are not grids: clues may pass 9, a hole is ~, and the rows lie as the cells do.

    # topology: hex           # topology: triangle
    #    0   1   2            #    0   1   2
    0:   1   H   ~            0: / 1 \ H /10 \
    1:     2   X   H          1: \ 2 / X \ H /

A user's graph has one more comment, with its neighbours. Any other text goes to grid/, whatever the topology.
"""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import MAX_NEIGHBOURS, TOPOLOGIES, Geometry, clues_of
from minebatch.board.position import FLAGGED, HIDDEN, HOLE, Position, graph_comments, graph_rows
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.formats import notes
from minebatch.formats.batches import FoundLayout, batches, gather, size_at
from minebatch.formats.grid.rows import TOTAL
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line, quoted, run_length

_CODES = {str(clue): clue for clue in range(MAX_NEIGHBOURS + 1)} | {"~": HOLE}
_CODES |= {"H": HIDDEN, "?": HIDDEN, "X": FLAGGED, "F": FLAGGED}
_ABOVE_ROWS = re.compile(r"\s*#\s+(0[\s0-9,;]*$|neighbours)")  # the columns' labels, or a graph
_PARTED = re.compile(r"[,;|]\s*[^\s,;|]")  # A spreadsheet may add separators after the last cell.
_COMMENT = re.compile(r"\s*#\s*(topology|neighbours)\s*[:=]\s*(.*?)\s*", re.I)
_LABEL = re.compile(r"\s*[0-9]+:")


def dump(boards: Boards) -> Iterator[bytes]:
    yield graph_comments(boards.geometry).encode()
    for batch, layouts in batches(boards):
        views = np.where(layouts, FLAGGED, batch.clues)
        for note, view in zip(notes.above(batch), views, strict=True):
            yield b"\n" + note + graph_rows(view, boards.geometry.tiling).encode()


def _cells(text: str) -> list[str]:
    return re.findall(r"[^\s,;|/\\]+", _LABEL.sub("", text.upper(), count=1))


def _is_row(line: Line) -> bool:
    text = line.text.strip()
    return bool(text) and not text.startswith(("#", "```")) and not TOTAL.fullmatch(text)


def recognises(lines: list[Line], options: ReadOptions) -> bool:
    """Take rows as minebatch writes them. Those that people type are for grid/, where X may be hidden."""
    is_named = any("#" in line.text and _COMMENT.fullmatch(line.text) for line in lines)
    if options.symbols or (options.topology in ("square", "torus") and not is_named):
        return False
    if not (rows := [line.text for line in lines if _is_row(line)]):
        return is_named and len(lines[-1].text) > 2**16  # The neighbours of a large graph fill the head by themselves.
    is_labelled = all(map(_LABEL.match, rows)) and any(_ABOVE_ROWS.match(line.text) for line in lines)
    are_ours = is_labelled or all("/" in row and "\\" in row for row in rows)
    return are_ours and not any(map(_PARTED.search, rows))


def read(lines: Iterator[Line], options: ReadOptions) -> Boards | Position:
    every, noted, comments = list(lines), notes.Notes(), dict[str, str]()
    for number, text in every:
        if (found := _COMMENT.fullmatch(text)) and comments.setdefault(found[1].lower(), found[2]) != found[2]:
            raise InputError(f"line {number} gives a second topology; put each kind of board in a file of its own")
    totals = [Line(number, found[1]) for number, text in every if (found := TOTAL.fullmatch(text))]
    rest = noted.collect(line for line in every if not _COMMENT.fullmatch(line.text))
    grids = [list(rows) for is_row, rows in groupby(rest, _is_row) if is_row]
    if not grids:
        raise InputError("there is no board below the comments")
    noted.first_lines, first = [rows[0].number for rows in grids], _view(grids[0])
    topology = _topology(comments, first, options)
    if options.kind == "position" or (options.kind is None and (first == HIDDEN).any()):
        if len(grids) > 1:
            raise InputError(f"line {grids[1][0].number} begins a second grid, but a file holds one position")
        return Position(first, int(totals[0].text) if totals else None, topology)
    total_above = {bisect(noted.first_lines, total.number): total for total in totals}
    boards = gather((_layout(rows, total_above.get(at), topology) for at, rows in enumerate(grids)), options.board)
    return replace(noted.applied_to(boards, options), topology=topology)


def _view(rows: list[Line]) -> NDArray[np.int8]:
    cells = [_cells(row.text) for row in rows]
    size_at(f"line {rows[0].number}", len(cells[0]), len(rows))
    labels = [label[0].strip() for row in rows if (label := _LABEL.match(row.text))]
    if len(labels) == len(rows) and (good := run_length(labels)) < len(rows):
        raise InputError(f"line {rows[good].number}: its row label is out of order; restore the missing row")
    for row, own in zip(rows, cells, strict=True):
        if len(own) != len(cells[0]):
            raise InputError(f"line {row.number} has {len(own)} cells, but line {rows[0].number} has {len(cells[0])}")
        for cell in {*own} - _CODES.keys():
            raise InputError(f"line {row.number}: {quoted(cell)} is no cell; write a clue, H, X, or ~ for a hole")
    return np.array([[_CODES[cell] for cell in own] for own in cells], np.int8)


def _topology(comments: dict[str, str], view: NDArray[np.int8], options: ReadOptions) -> str | Topology:
    """Give the caller's topology if there is one, or else the file's. A built-in one takes the holes of the view."""
    (height, width), own = view.shape, options.topology if options.has_topology else comments.get("topology", "graph")
    if "neighbours" in comments and not options.has_topology:
        try:
            lists = json.loads(comments["neighbours"])
        except (ValueError, RecursionError):
            raise InputError("the comment with the neighbours is damaged; write the file again") from None
        own = Topology(lists, f"{width}x{height}", str(own))
    elif isinstance(own, str):
        if (name := own.lower().rstrip(".,; ")) not in TOPOLOGIES:
            raise InputError(f"the topology {quoted(own)} is not built in, and the comment with its neighbours is gone")
        own = Topology.of(name, f"{width}x{height}", view == HOLE)
    return Geometry(width, height, own).topology


def _layout(rows: list[Line], total: Line | None, topology: str | Topology) -> FoundLayout:
    view, place = _view(rows), f"line {rows[0].number}"
    if (view == HIDDEN).any():
        ReadOptions("layout").refuse_position(f"the grid at {place} has hidden cells")
    holes = Geometry(view.shape[1], view.shape[0], topology).holes
    right = np.select([holes, view == FLAGGED], [HOLE, FLAGGED], clues_of(view == FLAGGED, topology))
    for row, col in np.argwhere(view != right)[:1].tolist():
        raise InputError(f"line {rows[row].number}: cell ({row}, {col}) disagrees with the layout on '{topology}'")
    if total and int(total.text) != (mines := (view == FLAGGED).sum()):
        raise InputError(f"line {total.number} gives {total.text} mines, but the layout has {mines}; correct either")
    return FoundLayout(place, view == FLAGGED)
