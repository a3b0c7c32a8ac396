"""A solved position as a picture file. matplotlib loads only once there is something to draw."""

import numpy as np
from numpy.typing import NDArray

from minebatch.board.position import FLAGGED
from minebatch.board.size import Cell
from minebatch.display.marks import marks_of
from minebatch.display.picture_file import require_picture_path, save_figure
from minebatch.files import PathName


def check_image_path(path: PathName) -> None:
    """Refuse, before any solving, a path that `save_board_image` would refuse after it."""
    require_picture_path(path)


def save_board_image(
    path: PathName,
    view: NDArray[np.int8],
    safe: NDArray[np.bool_],
    mines: NDArray[np.bool_],
    probability: NDArray[np.float64] | None,
    guess: Cell | None = None,
) -> None:
    """Write the board with its marks and a legend, as PNG, SVG or PDF by the path's extension."""
    target = require_picture_path(path)
    from minebatch.display.board_figure import board_figure

    figure = board_figure(marks_of(view, safe, mines, probability), view == FLAGGED, guess)
    save_figure(figure, target, int(figure.dpi))
