"""Boards as HTML, for notebooks. They have no script, and their symbols still read where styles are stripped."""

from collections.abc import Callable
from html import escape

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.geometry import clues_of
from minebatch.board.position import HIDDEN, Position
from minebatch.display.diagram import CHANCE, LOOKS, OUTLINES, Diagram
from minebatch.display.tiles import TILED, bounds, centres, corners

_MOST_BOARDS = 6
_MOST_CELLS = 10_000  # in all

_BOX = "padding:0;min-width:26px;height:26px;text-align:center;vertical-align:middle;line-height:1"
_LABEL = f"{_BOX};font-size:10px;font-weight:normal;color:#888"


def boards_html(boards: Boards) -> str | None:
    def captioned(board: int) -> tuple[Diagram, str]:
        one = boards[board]
        layout = np.asarray(one)[0]
        view = np.where(layout, HIDDEN, clues_of(layout, boards.topology))
        diagram = Diagram.of(view, mines=layout, topology=boards.topology)
        diagram.outlines = {one.start: "start"} if one.start else {}
        return diagram, f"Board {one.index[0]}, mines: {one.mines[0]}"

    return notebook_html(len(boards), boards.size.cells, captioned)


def position_html(position: Position) -> str | None:
    view, mines = np.asarray(position.view), position.mines
    if not position.can_be_shown:
        return None  # A display must not raise, so `solve` is left to say what is wrong with the view.
    caption = "A position" if mines is None else f"A position, mines: {mines}"
    return notebook_html(1, view.size, lambda _: (Diagram.of(view, topology=position.topology), caption))


def notebook_html(count: int, cells: int, captioned: Callable[[int], tuple[Diagram, str]]) -> str | None:
    """Show the first few of `count` boards. Give None if even one is too large, so that a notebook shows the repr."""
    shown = [captioned(board) for board in range(min(count, _MOST_BOARDS, _MOST_CELLS // cells))]
    if not shown:
        return None
    more = f"<p>and {count - len(shown):,} more</p>" if count > len(shown) else ""
    return f'<div style="display:flex;flex-wrap:wrap;gap:16px">{"".join(_figure(*one) for one in shown)}</div>{more}'


def _figure(diagram: Diagram, caption: str) -> str:
    key = [f"{LOOKS[mark].symbol} {LOOKS[mark].meaning}" for mark in diagram.keyed_marks if LOOKS[mark].symbol]
    for meaning in diagram.keyed_outlines:
        cells = (f"({row},{col})" for (row, col), own in diagram.outlines.items() if own == meaning)
        key.append(f"{meaning}: {' '.join(cells)}")
    board = _tiles(diagram) if diagram.tiling in TILED else _table(diagram)
    words = " · ".join(filter(None, [caption, diagram.remark, *key]))
    return (
        f'<div style="max-width:100%;overflow-x:auto">{board}'
        f'<div style="font-size:12px;width:0;min-width:max(100%,12em)">{escape(words)}</div></div>'
    )


def _tiles(diagram: Diagram) -> str:
    """Draw hexagons or triangles as SVG. A cell's tooltip gives its row and column."""
    tiling, shapes, outlines = diagram.tiling, [], []
    for (row, col), mark in np.ndenumerate(diagram.marks):
        (symbol, ground, ink, _), (x, y) = LOOKS[mark], centres(tiling, row, col)
        polygon = '<polygon points="' + " ".join(f"{26 * x:.1f},{26 * y:.1f}" for x, y in corners(tiling, row, col))
        size = 9 if mark >= CHANCE else 14
        text = f'<text x="{26 * x:.1f}" y="{26 * y:.1f}" dy=".35em" font-size="{size}" fill="{ink}">'
        text += "⚑" * bool(mark >= CHANCE and diagram.flagged[row, col]) + escape(symbol)
        shapes.append(f'<g><title>({row},{col})</title>{polygon}" fill="{ground}" stroke="#aaa"/>{text}</text></g>')
        if meaning := diagram.outlines.get((row, col)):
            outlines.append(f'{polygon}" fill="none" stroke="{OUTLINES[meaning].colour}" stroke-width="3"/>')
    left, top, right, bottom = 26 * np.array(bounds(tiling, *diagram.marks.shape)) + (-2, -2, 2, 2)
    box = f'width="{right - left:.0f}" viewBox="{left:.1f} {top:.1f} {right - left:.1f} {bottom - top:.1f}"'
    return f'<svg {box} text-anchor="middle" font-family="sans-serif">{"".join(shapes + outlines)}</svg>'


def _table(diagram: Diagram) -> str:
    height, width = diagram.marks.shape
    rows = [f'<th style="{_LABEL}"></th>' + "".join(f'<th style="{_LABEL}">{col}</th>' for col in range(width))]
    for row in range(height):
        cells = (_cell(diagram, row, col) for col in range(width))
        rows.append(f'<th style="{_LABEL}">{row}</th>{"".join(cells)}')
    table = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    return f'<table style="border-collapse:collapse;margin:0;width:auto;font-family:sans-serif">{table}</table>'


def _cell(diagram: Diagram, row: int, col: int) -> str:
    mark = diagram.marks[row, col]
    symbol, ground, ink, _ = LOOKS[mark]
    style = f"{_BOX};border:1px solid #aaa;background:{ground};color:{ink};"
    style += "font-size:10px" if mark >= CHANCE else "font-size:15px;font-weight:bold"
    if meaning := diagram.outlines.get((row, col)):
        style += f";outline:3px {OUTLINES[meaning].line} {OUTLINES[meaning].colour};outline-offset:-2px"
    flag = "⚑" if mark >= CHANCE and diagram.flagged[row, col] else ""
    return f'<td style="{style}">{flag}{escape(symbol)}</td>'
