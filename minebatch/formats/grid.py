"""Plain grids. Reading them takes in ruled tables too, which differ only in their bars and labels."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.formats.batches import batches, framed
from minebatch.formats.meaning import kind_of, layout_of, view_of
from minebatch.formats.request import Layout, Request, gather
from minebatch.formats.rows import rows_of
from minebatch.formats.sections import Section, sections_of
from minebatch.formats.symbols import Symbols
from minebatch.formats.text import Line, quoted


def read(lines: list[Line], request: Request) -> Boards | Position:
    rows = rows_of(lines, request.hidden)
    if not rows:
        first = next((line for line in lines if line.text.strip()), None)
        found = f"line {first.number}: {quoted(first.text.strip())} is not a board" if first else "it is empty"
        raise InputError(f"{found}; give a grid, a ruled table, a .mine or RAWVF file, MBF, a game ID or a link")
    sections = sections_of(rows, request)
    first_section = next(sections)
    second = next(sections, None)
    if request.kind != "layout":
        grid = Symbols.of(first_section.rows, request.hidden)
        if (request.kind or kind_of(grid)) == "position":
            position = position_of(grid, first_section.total)
            if second:
                raise InputError(
                    f"line {second.rows[0].line} begins a second grid, but a file holds one position; "
                    "split the file, or remove the line above if the two are one board"
                )
            return position
    return gather(checked_layout(section) for section in chain([first_section], [second] if second else [], sections))


def position_of(grid: Symbols, total: Line | None) -> Position:
    view = view_of(grid)
    if total and int(total.text) > view.size:
        raise InputError(f"line {total.number}: {total.text} mines do not fit in {view.size} cells; correct the total")
    return Position(view, int(total.text) if total else None)


def checked_layout(section: Section) -> Layout:
    mines, total = layout_of(Symbols.of(section.rows, None)), section.total
    if total and int(total.text) != mines.sum():
        raise InputError(
            f"line {total.number} gives {total.text} mines, but the layout has {mines.sum()}; "
            "correct one of them or, if this is a position, give it to solve"
        )
    return Layout(f"line {section.rows[0].line}", mines)


def dump(boards: Boards) -> Iterator[bytes]:
    """Several boards get size lines, as in UVa 10189. With blank lines alone, boards of one row would read as one."""
    several = len(boards) > 1
    for batch, layouts in batches(boards):
        rows = np.full((len(batch), boards.height, boards.width + 1), ord("\n"), np.uint8)
        rows[..., :-1] = np.where(layouts, np.uint8(ord("*")), np.uint8(ord(".")))
        yield framed(f"{boards.height} {boards.width}\n".encode() if several else b"", rows)
    if several:
        yield b"0 0\n"


def text_bytes(width: int, height: int) -> int:
    return (width + 1) * height + 14
