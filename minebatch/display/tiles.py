"""Where the cells of each tiling lie on the page. A hexagon or a square is 1 wide, and y runs downwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

TILED = ("hex", "triangle")  # Any other board is drawn as the squares of its array.
_SIDE = 1.8  # of a triangle: then it has room for the same symbols
_RISE = 3**0.5 / 2  # the height of a triangle over its side
# The corners of a cell, from its centre. Those of a triangle are for one that points up.
_CORNERS = {
    "hex": np.array([(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]) * (1 / 2, _RISE / 3),
    "triangle": np.array([(0, -2), (1, 1), (-1, 1)]) * (_SIDE / 2, _SIDE * _RISE / 3),
    "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2,
}


def centres(tiling: str, rows: Any, cols: Any) -> tuple[Any, Any]:
    """Give x and y, for one cell or for arrays of them."""
    if tiling == "triangle":
        return cols * _SIDE / 2, (rows + (0.5 - (rows + cols) % 2) / 3) * _SIDE * _RISE
    return (cols + rows % 2 / 2, rows * _RISE) if tiling == "hex" else (cols, rows)


def corners(tiling: str, rows: Any, cols: Any) -> NDArray[np.float64]:
    """Give `[..., corner, x or y]`."""
    turn = 1 - 2 * ((rows + cols) % 2) * (tiling == "triangle")
    offsets = np.multiply.outer(turn, _CORNERS.get(tiling, _CORNERS["square"]))
    return np.asarray(np.stack(centres(tiling, rows, cols), axis=-1)[..., None, :] + offsets)


def bounds(tiling: str, height: int, width: int) -> tuple[float, float, float, float]:
    """Give the left, top, right and bottom of a board."""
    rows, cols = np.meshgrid([0, min(1, height - 1), height - 1], [0, width - 1])
    points = corners(tiling, rows, cols).reshape(-1, 2)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom
