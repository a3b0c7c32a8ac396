"""The look of a board's cells in a picture: their colours, and the symbols on them."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from minebatch.display.marks import CHANCE, LIKELY, MINE, SAFE, SYMBOLS

OPEN_COLOUR = "#FFFFFF"
SAFE_COLOUR = "#6FD0B0"
MINE_COLOUR = "#33363B"
UNDECIDED_COLOUR = "#C4C8CE"
WRONG_FLAG_COLOUR = "#B0179B"
FLAG_COLOUR = "#56B4E9"
GUESS_COLOUR = "#0050E0"
CLUE_INKS = ("", "#1F4FBF", "#1B7A32", "#C62828", "#1A237E", "#7B1F1F", "#00797F", "#000000", "#666666")
# Neither end of the scale may pass for an open cell or a proved mine, and black must be readable on all of it.
CHANCE_COLOURS = ListedColormap(colormaps["YlOrRd"](np.linspace(0.08, 0.68, 101)))

FLAG_SHAPE = Path([(-0.5, -1), (-0.5, 1), (0.9, 0.45), (-0.25, -0.05), (-0.25, -1), (0, 0)], closed=True)
MINE_SHAPE = Path.unit_regular_star(8, innerCircle=0.6)


def cell_colours(marks: NDArray[np.intp], flagged: NDArray[np.bool_], symbols: bool) -> NDArray[np.uint8]:
    """An RGB image of a pixel a cell. Where no symbols will be drawn, flags need a colour of their own."""
    plain = [to_rgb(colour) for colour in (*[OPEN_COLOUR] * 9, SAFE_COLOUR, MINE_COLOUR, UNDECIDED_COLOUR)]
    palette = np.vstack([plain, CHANCE_COLOURS(np.arange(101))[:, :3]])
    image = _bytes(palette)[marks]
    if not symbols:
        image[flagged & (marks != MINE)] = _bytes(np.array(to_rgb(FLAG_COLOUR)))
    image[flagged & (marks == SAFE)] = _bytes(np.array(to_rgb(WRONG_FLAG_COLOUR)))
    return image


def draw_symbols(axes: Axes, marks: NDArray[np.intp], flagged: NDArray[np.bool_], cell_points: float) -> None:
    def stamp(where: NDArray[np.bool_], shape: Path, ink: str, name: str, right: float = 0, down: float = 0) -> None:
        # One artist stamps a shape on all its cells; a Text for each cell takes ten times as long.
        # A shape is in cells, and matplotlib scales a marker by the vertex that lies farthest out.
        if where.any():
            rows, cols = np.nonzero(where)
            size = 2 * np.abs(shape.vertices).max() * cell_points
            axes.plot(cols + right, rows + down, ls="", marker=shape, ms=size, mew=0, color=ink, label=name)

    for mark in np.unique(marks).tolist():
        here, symbol = marks == mark, SYMBOLS[mark]
        if 1 <= mark <= 8:
            stamp(here, _lettering(symbol, 0.6, bold=True), CLUE_INKS[mark], symbol)
        elif mark == SAFE:
            stamp(here & ~flagged, _lettering(symbol, 0.5, bold=True), "#06402F", symbol)
            stamp(here & flagged, _scaled(FLAG_SHAPE, 0.32), "white", "wrong flag")
        elif mark == MINE:
            stamp(here, _scaled(MINE_SHAPE, 0.25), "white", symbol)
        elif mark >= CHANCE:
            lettering = _lettering(">99%", 0.28) if mark == LIKELY else _lettering(symbol, 0.33)
            stamp(here, lettering, "black", symbol)
    small_flag = _scaled(FLAG_SHAPE, 0.16)
    stamp(flagged & (marks == MINE), small_flag, FLAG_COLOUR, "flag", -0.32, -0.3)
    stamp(flagged & (marks > MINE), small_flag, "black", "flag", -0.32, -0.3)


def _bytes(colours: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.rint(255 * colours).astype(np.uint8)


def _scaled(shape: Path, factor: float) -> Path:
    return shape.transformed(Affine2D().scale(factor))


def _lettering(text: str, size: float, bold: bool = False) -> Path:
    """The outline of a text, centred on the origin, at a font size given in cells."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    outline = TextPath((0, 0), text, size=size, prop=font)
    # The vertex that closes a stroke is a placeholder, not a point of the outline.
    points = np.asarray(outline.vertices)[np.asarray(outline.codes) != Path.CLOSEPOLY]
    return outline.transformed(Affine2D().translate(*-(points.min(axis=0) + points.max(axis=0)) / 2))
