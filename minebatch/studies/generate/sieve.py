"""Sifting a run's boards for those that need no guess.

Boards are tried in order and kept or dropped whole, so those kept are uniform over all that qualify.
"""

import logging
import math
import time
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.dealer import deal_boards
from minebatch.errors import InputError
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import NO_GRADE, Wanted
from minebatch.kernel.buffer import Int64s
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import MAX_CELLS, RUNGS
from minebatch.player.rules.sets import EXACT
from minebatch.run.driver import Workers, driving
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget
from minebatch.wording import named

_HINT_SECONDS = 1.0
_WALK_COST = 100  # in boards tried, for each mine


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._seconds, self._end = seconds, time.monotonic() + (seconds or math.inf)

    def check(self, found: int, n: int, other_way: str) -> None:
        if time.monotonic() > self._end:
            raise InputError(
                f"{named.timeout} {self._seconds:g} ran out with {found:,} of {n:,} boards made; raise it{other_way}"
            )


@dataclass
class Sieve:
    deal: Deal
    settings: PlaySettings  # Its rules must win the board.
    lowest_grade: int
    bbbv: range | None
    tries: int  # boards in a row that may fail
    hard_rounds: range | None = None

    def find(self, n: int, workers: Workers, deadline: Deadline) -> Boards:
        batches: list[Boards] = []
        found, tried, last, unknown = 0, 0, -1, 0
        hint_at: float | None = None

        def tick() -> None:
            nonlocal hint_at
            deadline.check(found, n, self._or_walk)
            driver.progress.show(found, n - found, f"{found:,} of {tried:,} boards kept")
            if tried and self._or_walk and not workers.quiet:  # the second starts once all is compiled
                hint_at = hint_at or time.monotonic() + _HINT_SECONDS
                if time.monotonic() > hint_at and tried > found * _WALK_COST * max(self.deal.mines, 100):
                    hint_at, note = math.inf, f"{found:,} of {tried:,} boards have qualified so far"
                    advice = f"{named(method='walk')} makes such rare ones far sooner"
                    logging.getLogger("minebatch").warning(f"{note}; {advice}")

        with driving(workers) as driver:
            spans = driver.endless_spans(rough_seconds(self.deal.geometry, self.settings))
            for span, (kept, over_budget) in driver.gather(self.sift, spans, tick):
                kept, tried = kept[: n - found], span.stop
                unknown += int((over_budget < (kept.index[-1] if found + len(kept) == n else tried)).sum())
                marks = np.append(last, kept.index if found + len(kept) == n else np.append(kept.index, tried))
                if (too_far := np.flatnonzero(np.diff(marks) > self.tries)).size:
                    raise self._too_rare(found + int(too_far[0]), int(marks[too_far[0]]) + 1 + self.tries, n)
                if len(kept):
                    batches.append(kept)
                    found, last = found + len(kept), int(kept.index[-1])
                if found == n:
                    break
        warn_of_budget(unknown, "which were left out")
        return joined(batches)

    def sift(self, span: range, halt: Halt, given: Boards | None = None) -> tuple[Boards, Int64s]:
        """Sift the run's boards or given ones. Gives those that qualify, and the places where counting gave up."""
        wanted = Wanted.RECORDS | Wanted.GRADES | (Wanted.TOTALS if self.bbbv is None else Wanted.CLICKS)
        chunk = Chunk(self.deal if given is None else given, self.settings, span, self.deal.seed, wanted)
        (records,) = play_chunks([chunk], halt)[0].records
        keep = records["won"] & (records["grade"] >= self.lowest_grade) & (halt[0] == 0)
        if self.bbbv is not None:
            keep &= (records["bbbv"] >= self.bbbv.start) & (records["bbbv"] < self.bbbv.stop)
        places = np.flatnonzero(keep)
        kept = deal_boards(self.deal, places + span.start) if given is None else given[places + span.start]
        kept = replace(kept, grade=self._grades(kept, records["grade"][places], halt))
        if self.hard_rounds is not None and len(kept):  # Rounds cost several games, so only the winners are counted.
            chunk = Chunk(kept, self.settings, range(len(kept)), 0, Wanted.ROUNDS)
            if (rounds := play_chunks([chunk], halt)[0].rounds) is not None and not halt[0]:
                hard = rounds["rounds"][:, self.settings.rules.easy_rules :].sum(axis=1)
                kept = kept[(hard >= self.hard_rounds.start) & (hard < self.hard_rounds.stop)]
        return kept, np.flatnonzero(records["over_budget"]) + span.start

    def _grades(self, boards: Boards, grades: NDArray[np.int8], halt: Halt) -> NDArray[np.str_]:
        """Name the grades. A board that took an added rule is graded by the whole ladder, if any rung wins it."""
        if len(lacking := np.flatnonzero(grades == NO_GRADE)) and boards.size.cells <= MAX_CELLS:
            ladder, wanted = replace(self.settings, rule_sets=(EXACT,)), Wanted.RECORDS | Wanted.GRADES
            (played,) = play_chunks([Chunk(boards[lacking], ladder, range(len(lacking)), 0, wanted)], halt)
            grades[lacking] = played.records[0]["grade"]
        return np.array([*RUNGS, ""]).take(grades, mode="clip")

    @property
    def _or_walk(self) -> str:
        return f", or try {named(method='walk')}" if self.deal.is_fixed and self.hard_rounds is None else ""

    def _too_rare(self, found: int, tried: int, n: int) -> InputError:
        rate = f"a rate of {found / tried:.2g}" if found else f"a rate below about {3 / tried:.1g}"
        return InputError(
            f"such boards are too rare: {found:,} of {tried:,} qualified ({rate}) and {n:,} were wanted; "
            f"change the mines, the rules, {named.bbbv} or {named.hard_rounds}, raise {named.tries} from "
            f"{self.tries:,}{self._or_walk}"
        )


def joined(batches: list[Boards]) -> Boards:
    packed, starts, index, grade = (
        np.concatenate([getattr(batch, name) for batch in batches]) for name in ("packed", "starts", "index", "grade")
    )
    return replace(batches[0], packed=packed, starts=starts, index=index, grade=grade)
