"""What a player sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

HIDDEN = -1
FLAGGED = -2


@dataclass(frozen=True, eq=False)
class Position:
    """A view and, where it is known, the mine total. `solve` takes one in place of an array."""

    view: NDArray[np.int8]  # [row, col]: 0 to 8 open, HIDDEN or FLAGGED
    mines: int | None = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.view, dtype=dtype, copy=copy)

    def _repr_html_(self) -> str | None:
        from minebatch.display.notebook import position_html

        return position_html(self)
