"""All that a strategy is given. No field of it leads to a layout."""

import numpy as np

from minebatch.kernel.buffer import Floats
from minebatch.kernel.jit import inline
from minebatch.kernel.struct import Struct
from minebatch.player.counting.chances import estimate_chances, write_chances
from minebatch.player.counting.prover import Prover
from minebatch.player.knowledge import Around, Knowledge

# What a strategy, or a log of it, reads of a count. The less it reads, the quicker the count can be.
PROOFS, GROUPS, TABLES = range(3)


class PlayerView(Struct):
    known: Knowledge
    prover: Prover  # as `count_all` left it
    reads: int
    complete: bool  # false where counting passed its budget
    random: float  # uniform in [0, 1), and new for each guess
    chances: Floats
    around: Around
    reason: int  # left by the strategy for its latest guess: a place in `strategies.REASONS`

    def __init__(self, prover: Prover, reads: int = TABLES) -> None:
        self.known, self.prover, self.reads = prover.known, prover, reads
        self.chances = np.empty(prover.known.cells)
        self.around = Around(prover.known)


@inline
def find_chances(player: PlayerView) -> None:
    if player.complete:
        write_chances(player.prover, player.chances, 0)
    else:
        estimate_chances(player.known, player.chances)
