"""Sifting a run's boards for those that need no guess, which is rejection sampling.

Boards are tried in order and kept or dropped whole, so those kept are uniform over all that qualify.
"""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards, joined
from minebatch.board.deal import Deal
from minebatch.board.dealer import deal_boards
from minebatch.errors import InputError
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import NO_GRADE, Wanted
from minebatch.kernel.basics import Int64s
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import MAX_CELLS, RUNGS
from minebatch.player.rules.sets import EXACT
from minebatch.run.driver import Driver, Result, Work, Workers, driving
from minebatch.settings.values import MAX_BOARDS, number, whole
from minebatch.studies.chunks import Chunk, play_boards, play_chunks, rough_seconds, warn_of_budget
from minebatch.wording import named

_PATIENCE_SECONDS = 10  # as `rough_seconds` reckons them, which is the same on every machine
_HINT_SECONDS = 1.0  # of sifting, before a walk may be suggested
_WALK_COST = 100  # For each mine, a walk takes about as long as sifting this many boards.


def tries_of(given: Any, deal: Deal, settings: PlaySettings) -> int:
    patience = max(100, int(float(f"{_PATIENCE_SECONDS / rough_seconds(deal.geometry, settings):.1g}")))
    return patience if given is None else whole(given, named.tries, 1, MAX_BOARDS)


class Deadline:
    def __init__(self, given: Any) -> None:
        seconds = None if given is None else float(number(given, named.timeout))
        # To `number`, 5m is five million, where minutes would be meant.
        if seconds is not None and (seconds <= 0 or str(given).strip().lower().endswith("m")):
            raise InputError(f"{named.timeout} must be a number of seconds above 0, not {given}")
        self._seconds, self._end = seconds, time.monotonic() + (seconds or math.inf)

    def check(self, found: int, n: int, other_cure: str) -> None:
        if time.monotonic() > self._end:
            made = f"{found:,} of {n:,} boards made"
            raise InputError(f"{named.timeout} {self._seconds:g} ran out with {made}; raise it{other_cure}")


class FoundBoards:
    """The boards that have been found so far, out of the `n` that are wanted."""

    def __init__(self, n: int, driver: Driver, deadline: Deadline, other_cure: str) -> None:
        self.n, self.driver, self._deadline, self._other_cure = n, driver, deadline, other_cure
        self.batches: list[Boards] = []
        self.count = self.dealt = self.over_budget = 0
        self._progress = ""

    def gather(
        self, work: Callable[[Work, Halt], Result], tasks: Iterable[Work | None]
    ) -> Iterator[tuple[Work, Result]]:
        """Give the tasks' results in order, until there are enough boards."""
        results = self.driver.gather(work, tasks, self._tick)
        while self.count < self.n and (result := next(results, None)):
            yield result

    def add(self, boards: Boards) -> Boards:
        """Add as many of the boards as are still wanted, and give those."""
        if len(boards := boards[: self.n - self.count]):
            self.batches.append(boards)
            self.count += len(boards)
        self._progress = f"{self.count:,} boards"
        return boards

    def add_sifted(self, span: range, kept: Boards, over_budget: Int64s) -> Boards:
        kept, self.dealt = self.add(kept), span.stop
        self.over_budget += int((over_budget < (kept.index[-1] if self.count == self.n else span.stop)).sum())
        self._progress = f"{self.count:,} of {self.dealt:,} boards kept"
        return kept

    def _tick(self) -> None:
        self._deadline.check(self.count, self.n, self._other_cure)
        self.driver.progress.show(self.count, self.n - self.count, self._progress)


@dataclass
class Sieve:
    deal: Deal
    settings: PlaySettings  # Its rules must win the board.
    lowest_grade: int
    bbbv: range | None
    tries: int  # boards in a row that may fail
    hard_rounds: range | None = None
    losing: PlaySettings | None = None  # Its rules must not win the board.
    can_walk = True  # whether the caller has a walk to offer

    def find(self, n: int, workers: Workers, deadline: Deadline) -> Boards:
        return joined(list(self.batches(n, workers, deadline)))

    def batches(self, n: int, workers: Workers, deadline: Deadline) -> Iterator[Boards]:
        """Give the first `n` boards that qualify, as they are found."""
        last_kept, hint_at = -1, None if self._or_walk and not workers.quiet else math.inf
        with driving(workers) as driver:
            found = FoundBoards(n, driver, deadline, self._or_walk)
            spans = driver.endless_spans(rough_seconds(self.deal.geometry, self.settings))
            for span, sifted in found.gather(self.sift, spans):
                before, indices = found.count, np.append(last_kept, found.add_sifted(span, *sifted).index)
                gaps = np.diff(indices if found.count == n else np.append(indices, span.stop))
                for at in np.flatnonzero(gaps > self.tries)[:1].tolist():
                    raise self._too_rare(before + at, int(indices[at]) + 1 + self.tries, n)
                last_kept = indices[-1]
                hint_at = hint_at or time.monotonic() + _HINT_SECONDS  # Timing from the first result skips compiling.
                is_slow = found.count < n and found.dealt > found.count * _WALK_COST * max(self.deal.mines, 100)
                if is_slow and time.monotonic() >= hint_at:
                    hint_at, note = math.inf, f"{found.count:,} of {found.dealt:,} boards have qualified so far"
                    advice = f"{named(method='walk')} makes such rare ones far sooner"
                    logging.getLogger("minebatch").warning(f"{note}; {advice}")
                while found.batches:
                    yield found.batches.pop(0)
        warn_of_budget(found.over_budget, "which were left out")

    def sift(self, span: range, halt: Halt, given: Boards | None = None) -> tuple[Boards, Int64s]:
        """Sift the run's boards or given ones. Give those that qualify, and the indices of any over the budget."""
        wanted = Wanted.RECORDS | Wanted.GRADES | (Wanted.TOTALS if self.bbbv is None else Wanted.CLICKS)
        chunk = Chunk(self.deal if given is None else given, self.settings, span, self.deal.seed, wanted)
        (records,) = play_chunks([chunk], halt)[0].records
        keep = records["won"] & (records["grade"] >= self.lowest_grade) & (halt[0] == 0)
        if self.bbbv is not None:
            keep &= (records["bbbv"] >= self.bbbv.start) & (records["bbbv"] < self.bbbv.stop)
        places = np.flatnonzero(keep)
        kept = deal_boards(self.deal, places + span.start) if given is None else given[places + span.start]
        kept = replace(kept, grade=self._grades(kept, records["grade"][places], halt))
        if self.losing and len(kept):
            (lost,) = play_boards(kept, self.losing, Wanted.RECORDS, halt).records
            kept = kept[~lost["won"] & ~lost["over_budget"] & (halt[0] == 0)]
        if self.hard_rounds is not None and len(kept):  # Rounds cost several games, so only the winners are counted.
            rounds = play_boards(kept, self.settings, Wanted.ROUNDS, halt).rounds
            if rounds is not None and not halt[0]:
                hard = rounds["rounds"][:, self.settings.rules.easy_rules :].sum(axis=1)
                kept = kept[(hard >= self.hard_rounds.start) & (hard < self.hard_rounds.stop)]
        return kept, np.flatnonzero(records["over_budget"]) + span.start

    def _grades(self, boards: Boards, grades: NDArray[np.int8], halt: Halt) -> NDArray[np.str_]:
        """Name the grades. A board that took an added rule is graded by the whole ladder, if any rung wins it."""
        if len(lacking := np.flatnonzero(grades == NO_GRADE)) and boards.size.cells <= MAX_CELLS:
            ladder, wanted = replace(self.settings, rule_sets=(EXACT,)), Wanted.RECORDS | Wanted.GRADES
            grades[lacking] = play_boards(boards[lacking], ladder, wanted, halt).records[0]["grade"]
        return np.array([*RUNGS, ""]).take(grades, mode="clip")

    @property
    def _or_walk(self) -> str:
        is_plain = self.deal.is_fixed and self.deal.geometry.is_grid and self.hard_rounds is None and not self.losing
        return f", or try {named(method='walk')}" if self.can_walk and is_plain else ""

    def _too_rare(self, found: int, tried: int, n: int) -> InputError:
        rate = f"a rate of {found / tried:.2g}" if found else f"a rate below about {3 / tried:.1g}"
        return InputError(
            f"such boards are too rare: {found:,} of {tried:,} qualified ({rate}) and {n:,} were wanted; "
            f"change {self.settings_to_change()}, raise {named.tries} from {self.tries:,}{self._or_walk}"
        )

    def settings_to_change(self) -> str:
        return f"the mines, the rules, {named.bbbv} or {named.hard_rounds}"
