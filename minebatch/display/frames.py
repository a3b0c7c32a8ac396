"""A view as a frame of a video: pasted together from tiles, since a figure for each would take too long."""

from functools import cache

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from minebatch.display.diagram import CHANCE, LOOKS, Diagram

TILE_PIXELS = 24
_GRID_COLOUR = (154, 160, 166)


def frame_of(diagram: Diagram) -> NDArray[np.uint8]:
    """Draw a diagram without chances, as `[y, x, rgb]`."""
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
