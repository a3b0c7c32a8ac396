"""What to show in each cell of a board, and how it looks. Text, pictures, notebooks and the page all draw from this."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import MAX_NEIGHBOURS, Cell, Geometry
from minebatch.board.position import FLAGGED
from minebatch.board.topology import Topology

# A mark is the code for what a cell shows. The first are the clues, and CHANCE + p is a mine chance of p percent.
# The two ends of that scale stand for "under 1%" and "over 99%", because only a proof may say 0% or 100%.
CLUES = range(MAX_NEIGHBOURS + 1)
SAFE, WRONG_FLAG, MINE, KNOWN_MINE, FATAL, UNDECIDED, IN_PLAY, UNPROVED_FLAG, NO_CELL, CHANCE = range(33, 43)
UNLIKELY, LIKELY = CHANCE, CHANCE + 100

Marks = NDArray[np.uint8]


class Look(NamedTuple):
    symbol: str
    ground: str  # the background colour
    ink: str  # the symbol's colour
    meaning: str  # the words in the key, or "" for no entry


def _chance_look(percent: int) -> Look:
    # Neither end of the scale may pass for an open cell, and black must be readable on all of it.
    shades = zip((255, 247, 204), (254, 214, 125), (250, 173, 105), (240, 135, 105), strict=True)
    ground = "#" + "".join(f"{round(np.interp(percent, (0, 30, 60, 100), shade)):02X}" for shade in shades)
    return Look({0: "<1%", 100: ">99%"}.get(percent, f"{percent}%"), ground, "#000000", "")


_CLUE_INKS = ("#FFFFFF", "#1F4FBF", "#1B7A32", "#C62828", "#1A237E", "#7B1F1F", "#00797F", "#000000", "#666666")
# These are indexed by mark. New findings are dark and known cells are pale, so that they differ in greyscale too.
LOOKS = (
    *(Look(str(clue or ""), "#FFFFFF", _CLUE_INKS[clue] if clue <= 8 else "#000000", "") for clue in CLUES),
    Look("✓", "#00714F", "#FFFFFF", "safe"),
    Look("⚑", "#8E1080", "#FFFFFF", "flag on a safe cell"),
    Look("✹", "#AEB4BD", "#33363B", "mine"),
    Look("⚑", "#EDEFF2", "#656B75", "known mine"),
    Look("✕", "#A50F15", "#FFFFFF", ""),  # its outline is in the key
    Look("", "#CDD2D9", "#000000", "undecided"),
    Look("•", "#E4DDB0", "#4A4420", "undecided, beside a clue used"),
    Look("⚑", "#B9D7EE", "#1B2A38", "unproved flag"),
    Look("", "#3A3F47", "#000000", "hole"),
    *map(_chance_look, range(101)),
)


class Outline(NamedTuple):
    """A line round a cell. Outlines that can appear together differ in shape or dashes, and not only in colour."""

    colour: str
    line: str = "solid"
    is_round: bool = False


OUTLINES = {  # by their words in the key
    "clue used": Outline("#14171A", is_round=True),
    "opened": Outline("#0050E0"),
    "fatal cell": Outline("#A50F15"),
    "suggested guess": Outline("#0050E0"),
    "suggested guess, the safest": Outline("#0050E0"),
    "safest cell": Outline("#00714F", "dashed"),
    "your move": Outline("#8E1080", is_round=True),
    "risked": Outline("#8E1080"),
    "start": Outline("#0050E0", is_round=True),
}

_REMARKS = {
    "torus": "the edges wrap round",
    "cylinder": "the sides wrap round",
    "cross": "cells touch by their sides",
    "knight": "cells touch by knight's moves",
    "": "cells touch as your graph says",
}


@dataclass(eq=False)
class Diagram:
    marks: Marks
    flagged: NDArray[np.bool_]  # This is needed where the mark is a chance. Other marks tell of their flags.
    tiling: str  # as `Geometry.tiling` gives it
    outlines: dict[Cell, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        view: NDArray[np.int8],
        safe: NDArray[np.bool_] | bool = False,
        mines: NDArray[np.bool_] | bool = False,
        probability: NDArray[np.float64] | None = None,
        topology: str | Topology = "square",
    ) -> "Diagram":
        flagged = view == FLAGGED
        marks = np.where(flagged, UNPROVED_FLAG, UNDECIDED)
        if probability is not None:
            known = ~np.isnan(probability)
            chance = probability[known]
            marks[known] = CHANCE + np.select([chance < 0.01, chance > 0.99], [0, 100], np.floor(100 * chance + 0.5))
        geometry = Geometry(view.shape[1], len(view), topology)
        cases = [geometry.holes, view >= 0, mines & flagged, mines, safe & flagged, safe]
        marks = np.select(cases, [NO_CELL, view, KNOWN_MINE, MINE, WRONG_FLAG, SAFE], marks)
        return cls(marks.astype(np.uint8), flagged, geometry.tiling)

    @property
    def remark(self) -> str:
        """What the shapes of the cells do not show."""
        return _REMARKS.get(self.tiling, "")

    @property
    def keyed_marks(self) -> list[int]:
        """The marks in use that a key must explain."""
        return [mark for mark in np.unique(self.marks).tolist() if LOOKS[mark].meaning]

    @property
    def keyed_outlines(self) -> list[str]:
        return [meaning for meaning in OUTLINES if meaning in self.outlines.values()]
