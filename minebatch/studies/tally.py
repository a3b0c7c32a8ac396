"""A combination whose rows are sums over a run's boards: which boards to play next, and when to stop."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from minebatch.board.deal import Deal
from minebatch.board.given_deal import GivenDeal, Reader
from minebatch.game.results import Played, Wanted
from minebatch.intervals import Z
from minebatch.kernel.halt import Halt
from minebatch.run.sweep import Combination
from minebatch.settings.playing import Job
from minebatch.store.table import Row
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds

Sums = Counter[Any]  # over boards 0 to n - 1, by name. They are exact, so the way a run is cut up cannot show in them
_TASK_SECONDS = 2e-5  # to set one up
_MOST_RECORDS = 65_536  # in a task, which keeps memory flat
_MOST_GIVEN_CELLS = 2**25  # likewise


class Counted(NamedTuple):
    sums: Sequence[Mapping[Any, float]]  # for each of the job's sets of rules
    seconds: float
    played: Played | None = None


class Tally(Combination):
    """It plays a job to `n` boards, or until the half-width is `ci`. `sums` has those of each set of rules so far."""

    wanted = Wanted.TOTALS
    slowness = 1  # beside plain play, roughly
    step = 1  # A task's length is a multiple of this, where nothing else cuts it.

    def __init__(self, job: Job, n: int, ci: float | None, sums: list[Sums]) -> None:
        self.job, self.n, self.ci, self.sums = job, n, ci, sums
        self.gaps: list[range] = []  # boards to play even though the sums have them
        self._readers: dict[Deal, Reader] = {}
        self.least = job.settings.least_boards(job.deal.geometry)
        # The rough time errs on the long side, and would cut a short run into more tasks than are worth handing over.
        self.work_each = self._seconds_each = self.slowness * rough_seconds(job.deal.geometry, job.settings) / 4
        self._resumed_at, self._next = [each["n"] for each in sums], 0
        self.work_left = self._work_left()

    @staticmethod
    def work(tasks: list[Any], halt: Halt) -> list[Counted]:
        return [Counted(one.totals, one.seconds, one) for one in play_chunks(tasks, halt)]

    def task_for(self, boards: range) -> Any:
        """Give what `work` takes, with the field `boards`."""
        return self.chunk(self.job, boards)

    def chunk(self, job: Job, boards: range) -> Chunk:
        if not isinstance(deal := job.deal, GivenDeal):
            return Chunk(deal, job.settings, boards, deal.seed, self.wanted)
        given = self._readers.setdefault(deal, Reader(deal)).take(boards)
        if boards.stop >= self.n:  # A reader holds a batch, and a sweep may have many tallies.
            del self._readers[deal]
        return Chunk(given, job.settings, boards, deal.seed, self.wanted, boards.start)

    def rows(self) -> list[Row]:
        return []

    def half_width(self, sums: Sums) -> float:
        """Give what `ci` is held against."""
        raise NotImplementedError

    def goal_reached(self, sums: Sums) -> None:
        """Take the chance to raise `n`, now that so many boards are in."""

    def next_task(self, seconds: float) -> tuple[Any, float] | None:
        if self._next >= self.n:
            return None
        most = _MOST_RECORDS if self.wanted else 2**40
        if isinstance(self.job.deal, GivenDeal):
            most = min(most, _MOST_GIVEN_CELLS // self.job.deal.geometry.cells + 1)
        length = max(1, min(int(seconds / self._seconds_each) + 1, most) // self.step) * self.step
        if not (boards := self._next_boards(max(length, self.least))):
            return None
        return self.task_for(boards), len(boards) * max(self._seconds_each, seconds / most) + _TASK_SECONDS

    def _next_boards(self, most: int) -> range | None:
        """No task straddles a board at which a row may start or stop."""
        if self.ci is None and not any(self._resumed_at):
            first, self._next = self._next, min(self._next + most, self.n)
            return range(first, self._next)
        unfinished = [place for place, sums in enumerate(self.sums) if not self._is_finished(sums)]
        needed = [range(self.sums[place]["n"], self._horizon(self.sums[place])) for place in unfinished]
        covered = min(self.n, max(sums["n"] for sums in self.sums))
        needed += [range(gap.start, min(gap.stop, covered)) for gap in self.gaps]
        ahead = [(max(span.start, self._next), span.stop) for span in needed]
        first, end = min(((first, end) for first, end in ahead if first < end), default=(0, 0))
        # Boards may be skipped only once no row could come to want them.
        if first == end or any(self._resumed_at[place] <= self._next < first for place in unfinished):
            return None
        end = min(end, first + most, *(n for n in self._resumed_at if n > first))
        self._next = end if self.ci is None else min(end, _next_look(first))
        return range(first, self._next)

    def add(self, task: Any, result: Counted, seconds: float) -> int:
        """Results arrive in order, so each row always covers boards 0 to n - 1."""
        self._seconds_each = max(result.seconds / len(task.boards), self._seconds_each / 4)
        for sums, more in zip(self.sums, result.sums, strict=True):
            if sums["n"] == task.boards.start and not self._is_finished(sums):
                sums.update(more)
                sums["seconds"] += seconds / len(self.sums)  # type: ignore[assignment]
                self.has_news = True
                if sums["n"] == self.n:
                    self.goal_reached(sums)
        self.work_left = self._work_left()
        return len(task.boards)

    def _work_left(self) -> float:
        boards = 0
        for sums in self.sums:
            if not self._is_finished(sums):
                boards = max(boards, 1, self._likely_n(sums) - sums["n"])
        return self.work_each * boards

    def _horizon(self, sums: Sums) -> int:
        """Give how far to play ahead of a row's results. With `ci`, boards past its stop would be wasted."""
        if self.ci is None:
            return self.n
        return min(self.n, _next_look(max(sums["n"], min(self._likely_n(sums), 8 * sums["n"] + 200))))

    def _likely_n(self, sums: Sums) -> int:
        if self.ci is None:
            return self.n
        variance = sums["n"] * (self.half_width(sums) / Z) ** 2 if sums["n"] else 1 / 4
        return min(self.n, int(variance * (Z / self.ci) ** 2))

    def _is_finished(self, sums: Sums) -> bool:
        if (n := sums["n"]) >= self.n:
            return True
        return self.ci is not None and n > 0 and n % _look_step(n) == 0 and self.half_width(sums) <= self.ci


def _next_look(n: int) -> int:
    return n - n % _look_step(n) + _look_step(n)


def _look_step(n: int) -> int:
    """The interval is looked at only where n is a multiple of this, so that the stop depends on nothing else."""
    return 1 << max(6, n.bit_length() - 5)
