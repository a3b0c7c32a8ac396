"""What a player sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

HIDDEN = -1
FLAGGED = -2
EDGES = ("top", "bottom", "left", "right")


@dataclass(frozen=True, eq=False)
class Position:
    """A view and, where it is known, the mine total. `solve` takes one in place of an array."""

    view: NDArray[np.int8]  # [row, col]: 0 to 8 open, HIDDEN or FLAGGED
    mines: int | None = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.view, dtype=dtype, copy=copy)

    def __str__(self) -> str:
        """Give a grid under its size, which `solve` reads. With a mine total it is a .mine file."""
        view = np.asarray(self.view)
        if view.ndim != 2 or not np.isin(view, range(FLAGGED, 9)).all():
            return repr(self)  # it is `solve` that says what is wrong with it
        height, width = view.shape
        header = f"{height} {width}" if self.mines is None else f"{width}x{height}x{self.mines}"
        symbols = np.array(list("012345678FH"))[view.astype(int)]  # FLAGGED and HIDDEN count from the end
        return "\n".join([header, *map("".join, symbols.tolist())])

    def _repr_html_(self) -> str | None:
        from minebatch.display.notebook import position_html

        return position_html(self)
