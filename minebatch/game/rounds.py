"""Counting a game's rounds. In a round, the first rule that decides anything is applied everywhere at once."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.game.bitboard.window_round import EasyRounds
from minebatch.game.results import ROUND_COUNTS
from minebatch.kernel.basics import Int8s, Int32s, Struct, kernel
from minebatch.kernel.callbacks import Callback, call_python
from minebatch.kernel.calls import Routine, call
from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.smallest_proofs import ProofFinder

NO_TURN = -1


class RoundLog(Struct):
    rules: int
    opened: int  # the open cells before the round
    flagged: int
    # [board, rule], as in ROUND_COUNTS:
    rounds: Int32s
    safe: Int32s
    mines: Int32s
    sketch: Routine  # (the rule's place), or nothing
    has_easy: bool  # whether the first rule's turn runs `easy`, which makes many rounds of the first two rules
    easy: EasyRounds

    def __init__(self, rules: int, room: int, sketch: Routine, easy: EasyRounds | None) -> None:
        self.rules, self.sketch = rules, sketch
        if easy:
            self.has_easy, self.easy = True, easy
        self.rounds, self.safe, self.mines = np.zeros((3, room * rules), np.int32)

    def take(self, count: int) -> NDArray[np.void]:
        """Give the counts of the block's first games, as `[board, rule]`. The log is then empty."""
        taken = np.empty((count, self.rules), ROUND_COUNTS)
        for name in ROUND_COUNTS.names or ():
            counts = getattr(self, name)[: taken.size]
            taken[name], counts[:] = counts.reshape(taken.shape), 0
        return taken


@kernel
def count_round(log: RoundLog, board: int, rule: int, opened: int, flagged: int) -> int:
    """Count a rule's round, given the cells decided so far. NO_TURN gives the state before the first round."""
    at = board * log.rules + rule
    if rule == 0 and log.has_easy:
        log.rounds[at] += log.easy.first_rounds
        log.safe[at] += log.easy.first_cells
        log.rounds[at + 1] += log.easy.second_rounds
        log.safe[at + 1] += opened - log.opened - log.easy.first_cells
        log.mines[at + 1] += flagged - log.flagged
    elif rule != NO_TURN:
        log.rounds[at] += 1
        log.safe[at] += opened - log.opened
        log.mines[at] += flagged - log.flagged
    log.opened, log.flagged = opened, flagged
    return call(log.sketch, rule)


class Sketcher(Struct):
    """A sketcher collects the smallest proofs of each hard round, from the positions before and after that round."""

    known: Knowledge
    show: Routine
    before: Int8s
    first_hard: int  # the place of the first rule whose rounds are hard
    rule: int
    note: Callback

    def __init__(self, known: Knowledge, show: Routine, rules: Rules, finder: ProofFinder) -> None:
        self.known, self.show, self.before = known, show, np.empty(known.cells, np.int8)
        self.first_hard, self._finder = rules.easy_rules, finder
        self.note, self._found = Callback(self._note), Counter[tuple[Any, int]]()

    def take(self) -> Counter[tuple[Any, int]]:
        """Give how often each proof has been met, by its clues and the rule's place, and begin the count afresh."""
        found, self._found = self._found, Counter()
        return found

    def _note(self) -> None:
        self._found.update((proof, self.rule) for proof in self._finder.proofs(self.before, self.known.seen))


@kernel
def sketch_round(sketcher: Sketcher, rule: int) -> int:
    call(sketcher.show)
    if rule >= sketcher.first_hard:
        sketcher.rule = rule
        call_python(sketcher.note)
    for cell in range(len(sketcher.before)):
        sketcher.before[cell] = sketcher.known.seen[cell]
    return 0
