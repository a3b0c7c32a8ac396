"""A board as a picture: the grid, its labels, and the key beside it."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon
from matplotlib.path import Path as Shape
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from minebatch.display.diagram import CHANCE, LIKELY, LOOKS, OUTLINES, UNPROVED_FLAG, Diagram
from minebatch.display.tiles import TILED, bounds, centres, corners

MOST_CELLS_WITH_SYMBOLS = 128 * 128
LONGEST_SIDE_WITH_SYMBOLS = 200
CELL_INCHES = 0.32
MARGIN_INCHES = 0.48
KEY_INCHES = 2.4
KEY_LINE_INCHES = 0.2
TILE_PIXELS = 24

_GRID_COLOUR = (154, 160, 166)
_GROUNDS = np.rint([255 * np.array(to_rgb(look.ground)) for look in LOOKS]).astype(np.uint8)


def board_figure(diagram: Diagram) -> Figure:
    side = max(diagram.marks.shape)
    symbols = diagram.marks.size <= MOST_CELLS_WITH_SYMBOLS and side <= LONGEST_SIDE_WITH_SYMBOLS
    # The page is laid out by hand so that a cell is a whole number of pixels, and none is lost in resampling.
    dpi = 100 if symbols and side > 50 else 150
    cell = CELL_INCHES if symbols else max(1, 1500 // side) / dpi
    width, height = _extent(diagram)
    entries, chances = _key(diagram), (diagram.marks >= CHANCE).any()
    key_height = KEY_LINE_INCHES * (len(entries) + (4 if chances else 0))
    page = (MARGIN_INCHES + width * cell + KEY_INCHES, MARGIN_INCHES + max(height * cell, key_height) + 0.16)
    figure = Figure(figsize=page, dpi=dpi)
    figure.set_layout_engine("none")

    def place(left: float, down: float, across: float, tall: float) -> Axes:
        bottom = page[1] - MARGIN_INCHES - down - tall
        return figure.add_axes((left / page[0], bottom / page[1], across / page[0], tall / page[1]))

    _draw_board(place(MARGIN_INCHES, 0, width * cell, height * cell), diagram, cell, symbols)
    left = page[0] - KEY_INCHES + 0.2
    corner = (left / page[0], 1 - MARGIN_INCHES / page[1])
    style = {"frameon": False, "fontsize": 9, "borderaxespad": 0, "borderpad": 0, "handlelength": 1.4}
    figure.legend(handles=entries, loc="upper left", bbox_to_anchor=corner, **style)
    if chances:
        bar = place(left + 0.05, KEY_LINE_INCHES * len(entries) + 0.15, 1.5, 0.12)
        scale = ScalarMappable(Normalize(0, 1), ListedColormap(_GROUNDS[CHANCE:] / 255))
        figure.colorbar(scale, bar, orientation="horizontal", ticks=[0, 0.5, 1], format=PercentFormatter(1))
        bar.set_xlabel("mine chance", fontsize=9)
        bar.tick_params(labelsize=8)
    return figure


def _extent(diagram: Diagram) -> tuple[float, float]:
    left, top, right, bottom = bounds(diagram.tiling, *diagram.marks.shape)
    return right - left, bottom - top


def _draw_board(axes: Axes, diagram: Diagram, cell: float, symbols: bool) -> None:
    (height, width), tiling = diagram.marks.shape, diagram.tiling
    # Where no symbols will be drawn, a flag needs its own colour even on a chance.
    marks = np.where(diagram.flagged & (diagram.marks >= CHANCE) & (not symbols), UNPROVED_FLAG, diagram.marks)
    if tiling in TILED:
        shapes = corners(tiling, *np.indices(marks.shape).reshape(2, -1))
        left, top, right, bottom = bounds(tiling, height, width)
        style: dict[str, Any] = {"edgecolors": "#9AA0A6" if symbols else "face", "linewidths": 0.5, "clip_on": False}
        axes.add_collection(PolyCollection(list(shapes), facecolors=_GROUNDS[marks.ravel()] / 255, **style), False)
        axes.set(xlim=(left, right), ylim=(bottom, top), frame_on=False)
    else:
        axes.imshow(_GROUNDS[marks], interpolation="nearest", origin="upper", aspect="auto")
    axes.autoscale(False)
    axes.grid(False)
    axes.xaxis.tick_top()
    axes.tick_params(length=0 if symbols else 3, labelsize=8, colors="#444444")
    axes.spines[["left", "right"]].set_linestyle("dashed" if tiling in ("torus", "cylinder") else "solid")
    axes.spines[["top", "bottom"]].set_linestyle("dashed" if tiling == "torus" else "solid")
    steps = centres(tiling, 0, 1)[0], centres(tiling, 2, 0)[1] / 2 - centres(tiling, 0, 0)[1] / 2
    for axis, count, step in zip((axes.xaxis, axes.yaxis), (width, height), steps, strict=True):
        some = MaxNLocator(max(1, int(count * cell)), integer=True, min_n_ticks=1).tick_values(-0.5, count - 0.5)
        labels = range(count) if symbols else [int(label) for label in some if 0 <= label < count]
        axis.set_ticks([label * step for label in labels], list(map(str, labels)))
    if symbols and tiling not in TILED:
        axes.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, color="#9AA0A6", linewidth=0.5)
        axes.vlines(np.arange(1, width) - 0.5, -0.5, height - 0.5, color="#9AA0A6", linewidth=0.5)
    if symbols:
        _draw_symbols(axes, diagram, 72 * cell)
    reach = max(0.5, 0.08 / cell)  # An outline has a least size, so that it can be found among tiny cells.
    for (row, col), meaning in diagram.outlines.items():
        centre = centres(tiling, row, col)
        tile = Polygon(centre + 2 * reach * (corners(tiling, row, col) - centre))
        axes.add_patch(_outlined(Circle(centre, 0.9 * reach) if OUTLINES[meaning].is_round else tile, meaning))


def _draw_symbols(axes: Axes, diagram: Diagram, cell_points: float) -> None:
    def stamp(where: NDArray[np.bool_], shape: Shape, ink: str, name: str, right: float = 0, down: float = 0) -> None:
        # One artist stamps a shape on all its cells; a Text for each cell takes ten times as long.
        # A shape is measured in cells, and matplotlib scales a marker by the vertex that lies farthest out.
        x, y = centres(diagram.tiling, *np.nonzero(where))
        size = 2 * np.abs(shape.vertices).max() * cell_points
        axes.plot(x + right, y + down, ls="", marker=shape, ms=size, mew=0, color=ink, label=name)

    for mark in np.unique(diagram.marks).tolist():
        symbol, _, ink, meaning = LOOKS[mark]
        if symbol:
            if mark >= CHANCE:
                size = 0.28 if mark == LIKELY else 0.33
            else:
                size = 0.7 if meaning else 0.6 if len(symbol) == 1 else 0.48
            stamp(diagram.marks == mark, _lettering(symbol, size, bold=mark < CHANCE), ink, meaning or symbol)
    flag = LOOKS[UNPROVED_FLAG]
    stamp(diagram.flagged & (diagram.marks >= CHANCE), _lettering(flag.symbol, 0.36), flag.ink, "flag", -0.32, -0.3)


def _lettering(text: str, size: float, bold: bool = False) -> Shape:
    """Give the outline of a text, centred on the origin, at a font size given in cells."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    outline = TextPath((0, 0), text, size=size, prop=font)
    # The vertex that closes a stroke is a placeholder, not a point of the outline.
    points = np.asarray(outline.vertices)[np.asarray(outline.codes) != Shape.CLOSEPOLY]
    return outline.transformed(Affine2D().translate(*-(points.min(axis=0) + points.max(axis=0)) / 2))


def _outlined(patch: Patch, meaning: str) -> Patch:
    colour, line, _ = OUTLINES[meaning]
    patch.set(fill=False, clip_on=False, zorder=5, label=meaning, edgecolor=colour, linewidth=2.5)
    patch.set_linestyle((0, (1.6, 0.9)) if line == "dashed" else "solid")
    return patch


def _key(diagram: Diagram) -> list[Artist]:
    entries: list[Artist] = [
        Patch(facecolor=LOOKS[mark].ground, edgecolor="#777777", linewidth=0.5, label=LOOKS[mark].meaning)
        for mark in diagram.keyed_marks
    ]
    for meaning in diagram.keyed_outlines:
        colour, _, is_round = OUTLINES[meaning]
        ring = Line2D([], [], ls="", marker="o", ms=9, mew=2, mfc="none", color=colour, label=meaning)
        box = _outlined(Patch(facecolor=colour), meaning)
        box.set_fill(meaning == "fatal cell")  # as it is on the board
        entries.append(ring if is_round else box)
    if diagram.remark:
        line = "dashed" if diagram.tiling in ("torus", "cylinder") else ""
        entries.append(Line2D([], [], ls=line, linewidth=0.8, color="black", label=diagram.remark))
    return entries


def frame_of(diagram: Diagram) -> NDArray[np.uint8]:
    """Draw a frame of a video, as `[y, x, rgb]`. Squares are pasted from tiles, since a figure is slow."""
    if diagram.tiling in TILED:
        across, down = _extent(diagram)
        canvas = FigureCanvasAgg(Figure((across * CELL_INCHES, down * CELL_INCHES), dpi=TILE_PIXELS / CELL_INCHES))
        _draw_board(canvas.figure.add_axes((0, 0, 1, 1)), diagram, CELL_INCHES, True)
        canvas.draw()
        return np.array(canvas.buffer_rgba())[..., :3]
    height, width = diagram.marks.shape
    return _tiles()[diagram.marks].swapaxes(1, 2).reshape(height * TILE_PIXELS, width * TILE_PIXELS, 3)


@cache
def _tiles() -> NDArray[np.uint8]:
    tiles = np.empty((CHANCE, TILE_PIXELS, TILE_PIXELS, 3), np.uint8)
    for tile, (symbol, ground, ink, _) in zip(tiles, LOOKS, strict=False):
        canvas = FigureCanvasAgg(Figure(figsize=(1, 1), dpi=TILE_PIXELS, facecolor=ground))
        lettering = {"family": "DejaVu Sans", "weight": "bold", "size": 48}
        canvas.figure.text(0.5, 0.45, symbol, lettering, color=ink, ha="center", va="center")
        canvas.draw()
        tile[:] = np.asarray(canvas.buffer_rgba())[..., :3]
    tiles[:, -1] = tiles[:, :, -1] = _GRID_COLOUR
    return tiles
