"""Making boards that need no guess where sifting would never find one. Each board has a walk of its own.

A walk is a Markov chain over won boards. It adds mines to an empty board while that stays won, seeks the grade and
3BV asked for, and then moves mines until it has mixed. The number of proposals is fixed before that last part begins:
a walk that stopped after a number of accepted moves would favour the boards that are easy to leave.
"""

from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from minebatch.board.boards import Boards, joined
from minebatch.errors import InputError
from minebatch.game.results import Wanted
from minebatch.game.walkers import MOST_CELLS, Goal, Walkers, add_mines, needs_a_zero
from minebatch.game.workspace import workspace_for
from minebatch.kernel.halt import Halt
from minebatch.player.rules.sets import LADDER
from minebatch.studies.generate.sieve import Sieve
from minebatch.wording import named

_FIRST_DEALS, _MOST_DEALS, _DEALS_APART = 256, 2**16, 2**30
_DEALS_FROM = 2**62  # Boards that are dealt after a failed walk are numbered from here, far past all others.
_WARM_UP = 2  # accepted moves for each mine, during which the acceptance rate is measured
_LEAST_KEPT = 0.002  # An acceptance rate below this does not lengthen a walk any further.
_PATIENCE = 20  # proposals in a row that may bring a walk no nearer to its goal, for each cell


class Walked(NamedTuple):
    boards: Boards
    shares: list[float]  # each walk's acceptance rate; none for a board that was sifted instead
    over_budget: int


@dataclass
class Walk:
    sieve: Sieve  # it says what qualifies
    length: int  # accepted moves for each mine

    def __post_init__(self) -> None:
        deal, walk = self.sieve.deal, named(method="walk")
        deal.geometry.require_grid(walk, "leave it out")
        if not deal.is_fixed:
            raise InputError(f"{walk} keeps the number of mines fixed; leave out {named(placement='independent')}")
        if self.sieve.hard_rounds is not None or self.sieve.losing:
            raise InputError(f"a walk cannot steer towards {named.hard_rounds} or {named.needs}; leave out {walk}")
        if deal.geometry.cells > MOST_CELLS:
            raise InputError(f"{walk} takes boards of up to {MOST_CELLS:,} cells, and {deal.geometry} has more")

    @property
    def rough_games(self) -> int:
        """The games that one walk plays, within a factor of ten or so."""
        return 3 * self.length * (self.sieve.deal.mines + 20)

    def make(self, span: range, halt: Halt) -> Walked:
        boards, shares, over_budget = zip(*(self._make(index, halt) for index in span), strict=True)
        return Walked(joined(list(boards)), [share for some in shares for share in some], sum(over_budget))

    def unsteered(self, span: range, halt: Halt) -> Walked:
        """Walk among all the won boards, and give the ends that qualify. These walks are numbered down from -1."""
        unfiltered = replace(self, sieve=replace(self.sieve, lowest_grade=0, bbbv=None))
        walked = unfiltered.make(range(-span.stop, -span.start), halt)
        return walked._replace(boards=self.sieve.sift(range(len(span)), halt, walked.boards)[0])

    def _make(self, index: int, halt: Halt) -> Walked:
        """Make one board. Each failed walk is followed by some sifting, since no walk reaches certain boards."""
        sieve, deal, settings = self.sieve, self.sieve.deal, self.sieve.settings
        goal, dealt, walked, over_budget = Goal(sieve.lowest_grade > 0, sieve.bbbv), 0, 0, 0
        if sieve.lowest_grade:
            settings = replace(settings, rule_sets=(LADDER[sieve.lowest_grade - 1], settings.rules))
        for attempt in count():
            if dealt + walked >= sieve.tries or halt[0]:
                break
            with workspace_for(deal.geometry, settings, Wanted.ONE_BY_ONE, 1) as workspace, workspace.naming_faults():
                walker = Walkers(workspace, halt, deal, 1, deal.fingerprint ^ ~attempt, index, goal)
                can_walk = needs_a_zero(deal, settings) and 0 < deal.mines < len(walker.cells)
                kept = self._walk(walker, halt) if can_walk and self._arrive(walker, halt) else 0.0
            walked, over_budget = walked + walker.played, over_budget + walker.over_budget
            if kept and len(found := sieve.sift(range(1), halt, walker.first_board(deal))[0]):
                return Walked(found, [kept], over_budget)
            first = _DEALS_FROM + index * _DEALS_APART + dealt
            more = min(_FIRST_DEALS + dealt, _MOST_DEALS, sieve.tries)
            if len(found := sieve.sift(range(first, first + more), halt)[0]):
                return Walked(found[0], [], over_budget)
            dealt += more
        raise InputError(
            f"the walk found no such board in {dealt + walked:,} tries, and there may be none; "
            f"change the mines, the rules, {named.grade} or {named.bbbv}, or raise {named.tries} from {sieve.tries:,}"
        )

    def _arrive(self, walker: Walkers, halt: Halt) -> bool:
        """Walk to some board that qualifies, and give whether it got there."""
        sieve, mines = self.sieve, self.sieve.deal.mines
        patience = min(sieve.tries, _PATIENCE * len(walker.cells))
        if not add_mines(walker, mines, patience):
            return False
        failures = 0
        while (miss := walker.miss) and failures < patience and not halt[0]:
            walker.walk(1, mines + 20)
            failures = 0 if walker.miss < miss else failures + mines + 20
        return not walker.miss

    def _walk(self, walker: Walkers, halt: Halt) -> float:
        """Warm up, and then mix. Give the acceptance rate, or 0 if the walk is trapped among a few boards."""
        mines, size, share, moved, proposals = walker.mines, 1, 1.0, 0, 0
        wanted = _WARM_UP * (mines + 10)
        while moved < wanted and proposals * _LEAST_KEPT < wanted and not halt[0]:
            size = walker.best_size(share, size) if proposals else 1
            rounds = int(wanted / 4 / size / share) + 1
            kept = walker.walk(size, rounds)
            share, moved, proposals = max(kept / rounds, _LEAST_KEPT), moved + kept * size, proposals + rounds
        walker.changed.fill(0)
        rounds = int(self.length * mines / size / share) + 1
        share = walker.walk(size, rounds) / rounds
        return share if np.bitwise_count(walker.changed).sum() >= min(mines, len(walker.cells) - mines) else 0.0
