"""What to show in each cell of a solved position, as one small number that text and pictures both look up."""

import numpy as np
from numpy.typing import NDArray

# Marks 0 to 8 are the clues. CHANCE + p is a mine chance of p percent, but for the two ends, which
# stand for "under 1%" and "over 99%": only a proof may say 0% or 100%.
SAFE, MINE, UNDECIDED, CHANCE = range(9, 13)
UNLIKELY, LIKELY = CHANCE, CHANCE + 100
MARKS = LIKELY + 1

SYMBOLS = (*"012345678", "S", "*", ".", "<1%", *(f"{percent}%" for percent in range(1, 100)), ">99")


def marks_of(
    view: NDArray[np.int8], safe: NDArray[np.bool_], mines: NDArray[np.bool_], probability: NDArray[np.float64] | None
) -> NDArray[np.intp]:
    """Each cell's mark. Flags and the guess lie on top of these."""
    marks = np.full(view.shape, UNDECIDED, dtype=np.intp)
    if probability is not None:
        known = ~np.isnan(probability)
        chance = probability[known]
        marks[known] = CHANCE + np.select([chance < 0.01, chance > 0.99], [0, 100], np.floor(100 * chance + 0.5))
    marks[safe] = SAFE
    marks[mines] = MINE
    return np.where(view >= 0, view, marks)
