"""The state of one job in a run: which boards to play next, and the sums so far."""

from collections.abc import Mapping

from minebatch.game.results import Played
from minebatch.intervals import Z, wilson
from minebatch.settings.jobs import Job
from minebatch.store.summary_rows import Key, SummaryRow, Sums
from minebatch.studies.chunks import rough_seconds


class Tally:
    def __init__(self, job: Job, n: int, ci: float | None, stored: Mapping[Key, Sums]) -> None:
        self.job, self.n, self.ci = job, n, ci
        self.keys = job.keys()
        self.sums = [stored.get(key, Sums()) for key in self.keys]
        self.work_each = self.seconds_each = rough_seconds(job.deal.geometry, job.settings)
        self.record_gaps: list[range] = []  # boards to play even though the sums have them
        self._resumed_at = [sums.n for sums in self.sums]
        self._next = 0
        self.work_left = self._work_left()

    def rows(self) -> list[SummaryRow]:
        pairs = zip(self.keys, self.sums, strict=True)
        return [SummaryRow(key, self.job.density, sums) for key, sums in pairs if sums.n]

    def next_boards(self, most: int) -> range | None:
        """The next boards to play, or None if there are none until more results are in.

        No chunk straddles a board at which a row may start or stop.
        """
        unfinished = [place for place, sums in enumerate(self.sums) if not self._is_finished(sums)]
        needed = [range(self.sums[place].n, self._horizon(self.sums[place])) for place in unfinished]
        covered = min(self.n, max(sums.n for sums in self.sums))
        needed += [range(gap.start, min(gap.stop, covered)) for gap in self.record_gaps]
        ahead = [(max(span.start, self._next), span.stop) for span in needed]
        first, end = min(((first, end) for first, end in ahead if first < end), default=(0, 0))
        # Boards may be skipped only once no row could come to want them.
        if first == end or any(self._resumed_at[place] <= self._next < first for place in unfinished):
            return None
        end = min(end, first + most, *(n for n in self._resumed_at if n > first))
        if self.ci is not None:
            end = min(end, next_look(first))
        self._next = end
        return range(first, end)

    def add(self, boards: range, played: Played, seconds: float) -> None:
        """Chunks arrive in order, so each row always covers boards 0 to n - 1."""
        self.seconds_each = max(played.seconds / len(boards), self.seconds_each / 4)
        for place, sums in enumerate(self.sums):
            if sums.n == boards.start and not self._is_finished(sums):
                self.sums[place] = sums.plus(played.totals[place], seconds / len(self.sums))
        self.work_left = self._work_left()

    def _work_left(self) -> float:
        """The work that is left. With `ci`, it is an estimate from the rate so far."""
        boards = [max(1, self._likely_n(sums) - sums.n) for sums in self.sums if not self._is_finished(sums)]
        return self.work_each * max(boards, default=0)

    def _horizon(self, sums: Sums) -> int:
        """How far to play ahead of a row's results. With `ci`, boards past its stop would be wasted."""
        if self.ci is None:
            return self.n
        return min(self.n, next_look(max(sums.n, min(self._likely_n(sums), 8 * sums.n + 200))))

    def _likely_n(self, sums: Sums) -> int:
        rate = (sums.wins + 2) / (sums.n + 4)
        return self.n if self.ci is None else min(self.n, int(rate * (1 - rate) * (Z / self.ci) ** 2))

    def _is_finished(self, sums: Sums) -> bool:
        if sums.n >= self.n:
            return True
        if self.ci is None or not sums.n or sums.n % _look_step(sums.n):
            return False
        low, high = wilson(sums.wins, sums.n)
        return high - low <= 2 * self.ci


def next_look(n: int) -> int:
    return n - n % _look_step(n) + _look_step(n)


def _look_step(n: int) -> int:
    """The interval is looked at only where n is a multiple of this, so that the stop depends on nothing else."""
    return 1 << max(6, n.bit_length() - 5)
