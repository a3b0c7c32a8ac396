"""Reading grids as people write them: plain, ruled or in brackets. All guesswork about text is in this folder.

`splitting` cuts lines into cells, `rows` drops titles and rules, `sections` divides the rows into boards, `labels`
removes each board's row and column labels, and `cells` reads its symbols. `lists` does the first four for nested lists.
"""

import re
from collections.abc import Iterator
from itertools import chain

from minebatch.board.boards import Boards
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.formats import links
from minebatch.formats.batches import FoundLayout, gather
from minebatch.formats.grid import lists
from minebatch.formats.grid.cells import CellGrid
from minebatch.formats.grid.rows import rows_of
from minebatch.formats.grid.sections import Section, sections_of
from minebatch.formats.notes import Notes
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line, first_lines, quoted
from minebatch.wording import named

_JSON_OBJECT = re.compile(r"""[\s\[]*\{\s*["']""")


def read(lines: Iterator[Line], options: ReadOptions) -> Boards | Position:
    notes = Notes()
    lines = notes.collect(lines)
    head = first_lines(lines)
    if _JSON_OBJECT.match("".join(line.text for line in head[:20])):
        raise InputError("this JSON object is not a line with a layout or a view; save only its nested list of cells")
    if lists.recognises(head):
        sections = lists.sections_in(chain(head, lines), options)
    elif row := next(rows := rows_of(chain(head, lines), options), None):
        sections = sections_of(chain([row], rows), options)
    else:
        number, text = next((line for line in head if line.text.strip()), Line(0, ""))
        links.refuse_unknown(text)
        found = f"line {number}: {quoted(text.strip())} is not a board" if text else "it is empty"
        known = "a grid, a .mine or RAWVF file, MBF, a game ID or a link"
        raise InputError(f"{found}; give {known}, or name its cells with {named.symbols}")
    first = next(sections)
    if (options.kind or CellGrid(first.rows, options).kind()) == "layout":
        return notes.applied_to(gather(_layouts(chain([first], sections), notes, options), options.board), options)
    position = position_of(first, options)
    if second := next(sections, None):
        raise InputError(
            f"line {second.rows[0].line} begins a second grid, but a file holds one position; split the file, "
            f"remove the line above if the two are one board or, if that line is cells, name them with {named.symbols}"
        )
    if len({note.text for note in notes.found["topology"]}) > 1 and not options.has_topology:
        raise InputError(f"line {notes.found['topology'][-1].number} gives a second topology; keep one")
    return position


def _layouts(sections: Iterator[Section], notes: Notes, options: ReadOptions) -> Iterator[FoundLayout]:
    for section in sections:
        notes.first_lines.append(section.rows[0].line)
        yield layout_of(section, options)


def position_of(section: Section, options: ReadOptions) -> Position:
    grid = CellGrid(section.rows, options)
    view, total = grid.view(), section.total
    if total and int(total.text) > view.size:
        raise InputError(f"line {total.number}: {total.text} mines do not fit in {view.size} cells; correct the line")
    return Position(view, int(total.text) if total else None, grid.topology())


def layout_of(section: Section, options: ReadOptions) -> FoundLayout:
    grid = CellGrid(section.rows, options)
    mines, total = grid.layout(), section.total
    if total and int(total.text) != mines.sum():
        raise InputError(
            f"line {total.number} gives {total.text} mines, but the layout has {mines.sum()}; "
            f"correct one of them, give a position to solve, or name the cells with {named.symbols}"
        )
    return FoundLayout(f"line {section.rows[0].line}", mines, topology=grid.topology())
