"""The page of a board's picture: the grid, its labels, and the key beside it."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from minebatch.board.size import Cell
from minebatch.display import board_cells as look
from minebatch.display.marks import CHANCE, MINE, SAFE, UNDECIDED

MOST_CELLS_WITH_SYMBOLS = 128 * 128
LONGEST_SIDE_WITH_SYMBOLS = 200
CELL_INCHES = 0.32
MARGIN_INCHES = 0.48
KEY_INCHES = 2.08
KEY_LINE_INCHES = 0.2


def board_figure(marks: NDArray[np.intp], flagged: NDArray[np.bool_], guess: Cell | None) -> Figure:
    height, width = marks.shape
    side = max(height, width)
    symbols = marks.size <= MOST_CELLS_WITH_SYMBOLS and side <= LONGEST_SIDE_WITH_SYMBOLS
    # The page is laid out by hand so that a cell is a whole number of pixels, and none is lost in resampling.
    dpi = 100 if symbols and side > 50 else 150
    cell = CELL_INCHES if symbols else max(1, 1500 // side) / dpi
    entries, chances = _key(marks, flagged, guess, symbols), (marks >= CHANCE).any()
    key_height = KEY_LINE_INCHES * (len(entries) + (4 if chances else 0))
    page = (MARGIN_INCHES + width * cell + KEY_INCHES, MARGIN_INCHES + max(height * cell, key_height) + 0.16)
    figure = Figure(figsize=page, dpi=dpi)
    figure.set_layout_engine("none")

    def place(left: float, down: float, across: float, tall: float) -> Axes:
        bottom = page[1] - MARGIN_INCHES - down - tall
        return figure.add_axes((left / page[0], bottom / page[1], across / page[0], tall / page[1]))

    axes = place(MARGIN_INCHES, 0, width * cell, height * cell)
    axes.imshow(look.cell_colours(marks, flagged, symbols), interpolation="nearest", origin="upper", aspect="auto")
    axes.autoscale(False)
    _label(axes, width, height, cell, symbols)
    if symbols:
        axes.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, color="#9AA0A6", linewidth=0.5)
        axes.vlines(np.arange(1, width) - 0.5, -0.5, height - 0.5, color="#9AA0A6", linewidth=0.5)
        look.draw_symbols(axes, marks, flagged, 72 * cell)
    if guess is not None:
        reach = max(0.5, 0.08 / cell)  # the frame stays easy to find however small the cells are
        frame = Rectangle((guess[1] - reach, guess[0] - reach), 2 * reach, 2 * reach, fill=False, clip_on=False)
        frame.set(edgecolor=look.GUESS_COLOUR, linewidth=2.5, zorder=5)
        axes.add_patch(frame)

    left = page[0] - KEY_INCHES + 0.2
    corner = (left / page[0], 1 - MARGIN_INCHES / page[1])
    figure.legend(
        handles=entries,
        loc="upper left",
        bbox_to_anchor=corner,
        frameon=False,
        fontsize=9,
        borderaxespad=0,
        borderpad=0,
    )
    if chances:
        bar = place(left + 0.05, KEY_LINE_INCHES * len(entries) + 0.15, 1.5, 0.12)
        scale = ScalarMappable(Normalize(0, 1), look.CHANCE_COLOURS)
        figure.colorbar(scale, bar, orientation="horizontal", ticks=[0, 0.5, 1], format=PercentFormatter(1))
        bar.set_xlabel("mine chance", fontsize=9)
        bar.tick_params(labelsize=8)
    return figure


def _label(axes: Axes, width: int, height: int, cell: float, symbols: bool) -> None:
    axes.grid(False)
    axes.xaxis.tick_top()
    axes.tick_params(length=0 if symbols else 3, labelsize=8, colors="#444444")
    for axis, count in ((axes.xaxis, width), (axes.yaxis, height)):
        if symbols:
            axis.set_ticks(range(count))
        else:
            axis.set_major_locator(MaxNLocator(max(1, int(count * cell)), integer=True, min_n_ticks=1))


def _key(marks: NDArray[np.intp], flagged: NDArray[np.bool_], guess: Cell | None, symbols: bool) -> list[Artist]:
    swatches = [
        (marks < SAFE, look.OPEN_COLOUR, "open"),
        ((marks == SAFE) & ~flagged, look.SAFE_COLOUR, "safe"),
        (marks == MINE, look.MINE_COLOUR, "mine"),
        (marks == UNDECIDED, look.UNDECIDED_COLOUR, "undecided"),
        ((marks == SAFE) & flagged, look.WRONG_FLAG_COLOUR, "flag on a safe cell"),
        ((marks > MINE) & flagged & (not symbols), look.FLAG_COLOUR, "unproved flag"),
    ]
    entries: list[Artist] = [
        Patch(facecolor=colour, edgecolor="#777777", linewidth=0.5, label=meaning)
        for where, colour, meaning in swatches
        if where.any()
    ]
    if symbols and (flagged & (marks != SAFE)).any():
        entries.append(Line2D([], [], ls="", marker=look.FLAG_SHAPE, ms=9, mew=0, color="black", label="flag"))
    if guess is not None:
        entries.append(Patch(fill=False, edgecolor=look.GUESS_COLOUR, linewidth=2, label="suggested guess"))
    return entries
