"""Making boards that need no guess where sifting would never find one. Each board has a walk of its own.

A walk adds mines to an empty board while it stays won, seeks the grade and 3BV asked for, and then moves mines until
it has forgotten how it came there. Its length is fixed before that last part begins: a walk that stopped after so
many kept moves would favour the boards that are easy to leave.
"""

import warnings
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from minebatch.board.boards import Boards
from minebatch.errors import InputError, worded
from minebatch.game.results import Wanted
from minebatch.game.walkers import MOST_CELLS, Goal, Walkers, add_mines, needs_a_zero
from minebatch.game.workspace import workspace_for
from minebatch.kernel.halt import Halt
from minebatch.player.rules.sets import LADDER
from minebatch.run.driver import Workers, driving
from minebatch.studies.chunks import rough_seconds, warn_of_budget
from minebatch.studies.generation.sieve import Deadline, Sieve, joined
from minebatch.studies.rare.trust import walk_fault

_FIRST_DEALS, _MOST_DEALS, _DEALS_APART = 256, 2**16, 2**30
_WARM_UP = 2  # kept moves for each mine, while the share kept is measured
_LEAST_KEPT = 0.002  # a walk that keeps fewer is not lengthened any further
_KNOWN_TO_MIX = 0.05  # the share kept down to which walks have been measured
_PATIENCE = 20  # proposals in a row that may bring a walk no nearer, for each cell


class _Made(NamedTuple):
    board: Boards
    kept: float  # the share of its proposals; 1 if it needed no walk
    over_budget: int


@dataclass
class Walk:
    sieve: Sieve  # it says what qualifies
    length: int  # kept moves for each mine

    def __post_init__(self) -> None:
        deal = self.sieve.deal
        if not deal.is_fixed:
            raise InputError("--method walk keeps the number of mines fixed; leave out --placement independent")
        if self.sieve.hard_rounds is not None:
            raise InputError("a walk cannot steer towards --hard-rounds; leave out --method walk")
        if deal.geometry.cells > MOST_CELLS:
            raise InputError(f"--method walk takes boards of up to {MOST_CELLS:,} cells, and {deal.geometry} has more")

    def find(self, n: int, workers: Workers, deadline: Deadline) -> Boards:
        batches, shares, over_budget, found = [], list[float](), 0, 0
        deal = self.sieve.deal

        def tick() -> None:
            deadline.check(found, n, ", or ask for fewer mines")
            driver.progress.show(found, n - found, f"{found:,} boards")

        seconds = rough_seconds(deal.geometry, self.sieve.settings) * 3 * self.length * (deal.mines + 20)
        with driving(workers) as driver:
            for span, (boards, each_kept, unknown) in driver.gather(self._make_span, driver.spans(n, seconds), tick):
                batches.append(boards)
                shares += each_kept
                found, over_budget = span.stop, over_budget + unknown
        warn_of_budget(over_budget, "which the walk took as lost")
        if min(shares) < 1 and (fault := walk_fault(deal, self.sieve.settings)):
            doubt = f"{fault}: these boards need no guess, but may be far from uniform; --method rejection is uniform"
            warnings.warn(worded(doubt), stacklevel=3)
        elif (kept := sum(shares) / n) < _KNOWN_TO_MIX:
            warnings.warn(
                f"the walk kept only {kept:.2%} of its moves, too few to know that it mixed: these boards need no "
                + worded("guess, but may be far from uniform; a greater --walk-length helps"),
                stacklevel=3,
            )
        return joined(batches)

    def _make_span(self, span: range, halt: Halt) -> tuple[Boards, tuple[float, ...], int]:
        boards, shares, over_budget = zip(*(self._make(index, halt) for index in span), strict=True)
        return replace(joined(list(boards)), index=np.array(span)), shares, sum(over_budget)

    def _make(self, index: int, halt: Halt) -> _Made:
        """Make a board. Each attempt first sifts a few, since one that is found so is exactly uniform."""
        sieve, deal, settings = self.sieve, self.sieve.deal, self.sieve.settings
        goal, dealt, walked, over_budget = Goal(sieve.lowest_grade > 0, sieve.bbbv), 0, 0, 0
        if sieve.lowest_grade:
            settings = replace(settings, rule_sets=(LADDER[sieve.lowest_grade - 1], settings.rules))
        for attempt in count():
            if dealt + walked >= sieve.tries or halt[0]:
                break
            first, more = index * _DEALS_APART + dealt, min(_FIRST_DEALS + dealt, _MOST_DEALS, sieve.tries)
            found, _ = sieve.sift(range(first, first + more), halt)
            if len(found):
                return _Made(found[0], 1.0, over_budget)
            dealt += more
            with workspace_for(deal.geometry, settings, Wanted.ONE_BY_ONE, 1) as workspace, workspace.naming_faults():
                walker = Walkers(workspace, halt, deal, 1, deal.fingerprint ^ ~attempt, index, goal)
                can_walk = needs_a_zero(deal, settings) and 0 < deal.mines < len(walker.cells)
                kept = self._walk(walker, halt) if can_walk and self._arrive(walker, halt) else 0.0
            walked, over_budget = walked + walker.played, over_budget + walker.over_budget
            if kept and len(found := sieve.sift(range(1), halt, walker.first_board(deal))[0]):
                return _Made(found, kept, over_budget)
        raise InputError(
            f"the walk found no such board in {dealt + walked:,} tries, and there may be none; "
            f"change the mines, the rules, --grade or --bbbv, or raise --tries from {sieve.tries:,}"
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
        """Walk on. Give the share of proposals kept, or 0 if the walk is shut in a pocket of a few boards."""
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
