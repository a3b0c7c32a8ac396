"""What to show of the answer for one position."""

import numpy as np

from minebatch.board.position import FLAGGED
from minebatch.display.diagram import Diagram
from minebatch.studies.positions.solution import Solution


def diagram_of(found: Solution) -> Diagram:
    """Give the diagram of one position. That of a hint shows only what the hint decides."""
    wraps = found._task.geometry.wraps
    if found.hint is not None:
        safe, mines = np.zeros_like(found.safe), (found.view == FLAGGED) & found._task.trust_flags
        steps = found.hint if isinstance(found.hint, list) else []
        for step in steps:
            for marked, cells in [(safe, step.safe), (mines, step.mines)]:
                for cell in cells:
                    marked[cell] = True
        diagram = Diagram.of(found.view, safe, mines, None, wraps)
        diagram.outlines = {clue: "clue used" for step in steps for clue in step.clues}
        return diagram
    diagram = Diagram.of(found.view, found.safe, found.mines, found.probability, wraps)
    if advice := found.guess:
        diagram.outlines[advice.cell] = "suggested guess" + ", the safest" * (advice.cell == advice.safest)
        diagram.outlines.setdefault(advice.safest, "safest cell")
    if found.move:
        diagram.outlines.setdefault(found.move.cell, "your move")
    return diagram
