"""What `method="walk"` does: it takes exactly uniform boards for as long as they are affordable, and walks to the rest.

Each stage goes on where the one before gave up. A stage's allowance is counted in boards, never in seconds, and grows
with each board found. So the first boards of a seed are the same on any threads, and for any number asked for.
Giving up biases nothing, since how long a board took to find says nothing about which board it is.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from minebatch.board.boards import Boards, joined
from minebatch.board.deal import Deal
from minebatch.errors import InputError, warn
from minebatch.game.walkers import free_cells, needs_a_zero, sampling_fault
from minebatch.kernel.basics import Int64s
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Driver, Workers, driving
from minebatch.studies.chunks import rough_seconds, warn_of_budget
from minebatch.studies.enumeration import Family, boards_of, deals_behind, tasks_of, with_a_zero, without_a_zero
from minebatch.studies.generate.sieve import Deadline, FoundBoards, Sieve
from minebatch.studies.generate.walk import Walk, Walked
from minebatch.wording import named

_LEAST_WALKED_CELLS = 81  # On smaller boards a long sift is affordable at nearly any density.
_KNOWN_TO_MIX = 0.05  # the lowest acceptance rate at which walks have been measured to mix
_MOST_WALKS_A_BOARD = 32  # where whole walks are sifted for a grade or a 3BV
_PYTHON_SLOWNESS = 20  # A rule that is a user's function is this many times slower than `tries` assumes.


class _Allowance(NamedTuple):
    """How many boards a stage may try."""

    at_first: int
    for_each_found: int


_BRIEF = _Allowance(2**11, 2**14)  # On expert, these take about a twentieth and a half of one walk's time.
_BRIEF_CELLS = 2**20  # Large boards are dearer to deal, so fewer are tried at first.


def search(walk: Walk, n: int, workers: Workers, deadline: Deadline) -> Boards:
    sieve, deal = walk.sieve, walk.sieve.deal
    fault, is_filtered = sampling_fault(deal, sieve.settings), bool(sieve.lowest_grade or sieve.bbbv)
    is_trusted = not fault and deal.geometry.cells >= _LEAST_WALKED_CELLS
    patience = sieve.tries // 4 // (_PYTHON_SLOWNESS if sieve.settings.calls_python else 1) + 1
    with driving(workers) as driver:
        found = _Stages(walk, n, driver, deadline)
        if is_trusted and not _is_hopeless(deal):
            found.sift(_BRIEF._replace(at_first=min(_BRIEF.at_first, _BRIEF_CELLS // deal.geometry.cells + 16)))
        if is_trusted and is_filtered:
            found.sift_walks(min(patience // walk.rough_games + 1, _MOST_WALKS_A_BOARD))
        if is_filtered or not is_trusted:
            if families := with_a_zero(deal, 2 * patience):
                layouts = sum(math.comb(family.cells, family.mines) for family in families)
                found.sift(_BRIEF._replace(at_first=layouts))
                found.draw_from_all(families + without_a_zero(deal))
            else:
                found.sift(_Allowance(patience, patience // 4))
        has_walked = found.walk_to_the_rest()
    warn_of_budget(found.over_budget, "which were taken as lost")
    doubt = "these boards need no guess, but may be far from uniform"
    if has_walked and (fault or is_filtered):
        cause = fault or "a walk misses some boards of a rare grade or 3BV"
        warn(f"{cause}: {doubt}; {named(method='rejection')} is uniform")
    elif found.shares and (kept := float(np.mean(found.shares))) < _KNOWN_TO_MIX:
        cause = f"the walk kept only {kept:.2%} of its moves, too few to know that it mixed"
        warn(f"{cause}: {doubt}; raise {named.walk_length}")
    return replace(joined(found.batches), index=np.arange(n), seed=deal.seed)


def _is_hopeless(deal: Deal) -> bool:
    """Give whether logic wins far under one such board in a million, as the published rare rates show."""
    return not deal.geometry.wraps and deal.mines >= max(100, deal.geometry.cells / 3)


class _Stages(FoundBoards):
    """The stages that find boards. Each does nothing once there are enough."""

    def __init__(self, walk: Walk, n: int, driver: Driver, deadline: Deadline) -> None:
        super().__init__(n, driver, deadline, ", or ask for fewer mines")
        self.walk = walk
        self.shares: list[float] = []  # each walk's acceptance rate

    def sift(self, allowance: _Allowance) -> None:
        sieve, deal = self.walk.sieve, self.walk.sieve.deal
        may_lack_a_zero = deal.first_click in ("safe", "any")
        if may_lack_a_zero and needs_a_zero(deal, sieve.settings) and deal.mines <= free_cells(deal):
            sieve = replace(sieve, deal=replace(deal, first_click="zero"))  # It has the same winners, and fewer losers.
        longest = int(self.driver.task_seconds(math.inf) / rough_seconds(deal.geometry, sieve.settings)) + 1
        for span, sifted in self.gather(sieve.sift, self._spans(self.dealt, allowance, longest)):
            self.add_sifted(span, *sifted)

    def draw_from_all(self, families: list[Family]) -> None:
        """Play every layout that could be won, and draw from those that qualify as the dealer would."""
        sieve, deal, batches = self.walk.sieve, self.walk.sieve.deal, []
        if self.count == self.n:
            return
        for _, (kept, over_budget) in self.gather(partial(_sift_layouts, sieve), tasks_of(deal, families)):
            batches += [kept] if len(kept) else []
            self.over_budget += len(over_budget)
        if not batches:
            change = f"change the mines, the rules, {named.grade} or {named.bbbv}"
            advice = f"raise {named.budget}" if self.over_budget else change
            raise InputError(f"every layout that could be won was played, and none qualifies; {advice}")
        every = joined(batches)
        ends = np.cumsum(deals_behind(deal, every))
        fractions = np.random.Generator(np.random.SFC64(deal.seed)).random(self.n - self.count)
        self.add(every[np.searchsorted(ends, fractions * ends[-1], "right")])

    def sift_walks(self, walks_a_board: int) -> None:
        """Keep free walks that happen to end at the grade and 3BV. A walk that is confined to them may not mix."""
        self._add_walks(self.walk.unsteered, self._spans(0, _Allowance(walks_a_board, walks_a_board), 1))

    def walk_to_the_rest(self) -> bool:
        """Make the remaining boards. Give whether any of them came from a walk, as `Walk.make` may also sift."""
        first, sieve, before = self.count, self.walk.sieve, len(self.shares)
        seconds = rough_seconds(sieve.deal.geometry, sieve.settings) * self.walk.rough_games
        spans = (range(first + span.start, first + span.stop) for span in self.driver.spans(self.n - first, seconds))
        self._add_walks(self.walk.make, spans)
        return len(self.shares) > before

    def _spans(self, first: int, allowance: _Allowance, longest: int) -> Iterator[range | None]:
        """Give spans as far as the boards found so far allow, and None until more are found."""
        start, before = first, self.count
        while True:
            limit = start + allowance.at_first + allowance.for_each_found * (self.count - before)
            span = range(first, min(first + min(longest, _BRIEF.at_first + first // 2), limit))
            yield span or None
            first = span.stop

    def _add_walks(self, make: Callable[[range, Halt], Walked], spans: Iterator[range | None]) -> None:
        for _, walked in self.gather(make, spans):
            self.add(walked.boards)
            self.shares += walked.shares
            self.over_budget += walked.over_budget


def _sift_layouts(sieve: Sieve, task: tuple[Family, range], halt: Halt) -> tuple[Boards, Int64s]:
    boards = boards_of(sieve.deal, *task)
    return sieve.sift(range(len(boards)), halt, boards)
