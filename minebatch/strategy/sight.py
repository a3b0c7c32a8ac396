"""All that a strategy is given. No field of it leads to a layout."""

import numpy as np

from minebatch.counting.chances import estimate_chances, write_chances
from minebatch.counting.prover import Prover
from minebatch.kernel.buffer import Floats
from minebatch.kernel.jit import inline
from minebatch.kernel.struct import Struct
from minebatch.logic.knowledge import Knowledge


class Sight(Struct):
    known: Knowledge
    prover: Prover  # as `count_all` left it
    complete: bool  # false where counting passed its budget
    random: float  # uniform in [0, 1), and new for each guess
    chances: Floats

    def __init__(self, prover: Prover) -> None:
        self.known, self.prover = prover.known, prover
        self.chances = np.empty(prover.known.cells)


@inline
def find_chances(sight: Sight) -> None:
    if sight.complete:
        write_chances(sight.prover, sight.chances, 0)
    else:
        estimate_chances(sight.known, sight.chances)
