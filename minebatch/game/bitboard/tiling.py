"""How windows of 16 x 32 cells cover a board of any size.

Two clues that a rule joins span at most 5 cells with their neighbours, so windows that overlap by 4 hold every
such pair whole. For a wider pattern they overlap by 8. Along one axis, where two windows meet:

    first    … o o o o t .          o  owned: each cell of the board is owned by one window
    second         . t o o o o …    t  trusted too: its whole neighbourhood lies in the window

A torus is unrolled, with a rim of half the overlap from the far side. Its last window then meets its first likewise.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Geometry
from minebatch.kernel.basics import UInt32s, aligned_zeros
from minebatch.kernel.plane import COLS, PARTS, ROWS

USUAL_OVERLAP, WIDE_OVERLAP = 4, 8


class Tiling(NamedTuple):
    """The number of windows down and across, and three planes for each window, in reading order."""

    down: int
    across: int
    on_board: UInt32s
    trusted: UInt32s
    owned: UInt32s


@lru_cache(maxsize=4)
def tile(geometry: Geometry, overlap: int) -> Tiling:
    planes = []
    for margin in (0, 1, overlap // 2):
        rows = _inside(geometry.height, ROWS, overlap, margin, geometry.wraps)
        cols = _inside(geometry.width, COLS, overlap, margin, geometry.wraps)
        row_bits = np.packbits(cols, axis=1, bitorder="little").view(np.uint32)
        in_parts = np.hstack([rows[:, part::PARTS] for part in range(PARTS)])
        planes.append(aligned_zeros(len(rows) * len(cols) * ROWS, np.uint32))
        planes[-1][:] = (in_parts[:, None, :] * row_bits).ravel()
    return Tiling(len(rows), len(cols), *planes)


def _inside(side: int, span: int, overlap: int, margin: int, wraps: bool) -> NDArray[np.bool_]:
    """Mark, as `[window, place]` along one axis, what is on the board and `margin` away from a neighbouring window."""
    side += overlap * wraps
    places = np.arange(0, max(1, side - overlap), span - overlap)[:, None] + np.arange(span)
    inside = (places >= margin * wraps) & (places < side - margin * wraps)
    inside[1:, :margin] = False
    inside[:-1, span - margin :] = False
    return inside
