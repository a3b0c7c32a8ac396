"""A run of `simulate`: cut jobs into chunks, add their results up in order, and store what is done."""

import time
from collections import OrderedDict, deque
from collections.abc import Iterator

from minebatch.board.layout import block_room
from minebatch.game.results import Played, Wanted
from minebatch.run.driver import Workers, driving
from minebatch.settings.jobs import Job
from minebatch.store.records_folder import RecordsFolder
from minebatch.store.summary_file import SummaryFile
from minebatch.store.summary_rows import SummaryRow
from minebatch.studies.chunks import Chunk, play_chunks, warn_of_budget
from minebatch.studies.rates.profile import Profile
from minebatch.studies.rates.tally import Tally

_STORE_SECONDS = 3.0
_CHUNK_SECONDS = 2e-5  # to set one up
_MOST_RECORDS = 65_536  # in a task, which keeps memory flat


class Simulation:
    def __init__(
        self, tallies: list[Tally], summary: SummaryFile | None, records: RecordsFolder | None, workers: Workers
    ) -> None:
        self.tallies, self.summary, self.records, self.workers = tallies, summary, records, workers
        self.boards = 0  # played by this run
        self.seconds = 0.0
        self.profiles: dict[Job, Profile] = {}
        self._unstored: dict[Tally, None] = {}
        self._ready = OrderedDict.fromkeys(tallies)  # those that may have boards to play
        self._owners: deque[Tally] = deque()  # of the chunks in flight
        self._store_at = time.monotonic() + _STORE_SECONDS

    def rows(self) -> list[SummaryRow]:
        rows = [row for tally in self.tallies for row in tally.rows()]
        return list(map(self.summary.stamped, rows)) if self.summary else rows

    def run(self, wanted: Wanted = Wanted.TOTALS) -> None:
        def tick() -> None:
            driver.progress.show(done, left, f"{self.boards:,} boards")
            if time.monotonic() > self._store_at or (self.records and self.records.is_full):
                self._store()

        done, left, last = 0.0, sum(tally.work_left for tally in self.tallies), time.perf_counter()
        with driving(self.workers) as driver:
            if self.records:
                wanted |= Wanted.FULL_RECORDS
                self.records.prepare()
            try:
                for chunks, results in driver.gather(play_chunks, self._tasks(driver.task_seconds(left), wanted), tick):
                    # Each chunk is charged its share of the time that passed, less any spent compiling or waiting.
                    now, busy = time.perf_counter(), sum(played.seconds for played in results)
                    share, last = min(1.0, (now - last) / busy), now
                    for chunk, played in zip(chunks, results, strict=True):
                        tally = self._owners.popleft()
                        left -= tally.work_left
                        self._add(tally, chunk.boards, played, played.seconds * share)
                        done, left = done + len(chunk.boards) * tally.work_each, left + tally.work_left
            finally:
                driver.halt.fill(1)
                self._store()
        warn_of_budget(sum(sums.over_budget for tally in self.tallies for sums in tally.sums))
        for profile in self.profiles.values():
            profile.warn_if_disturbed(self.workers.threads)

    def _tasks(self, task_seconds: float, wanted: Wanted) -> Iterator[list[Chunk] | None]:
        most = _MOST_RECORDS if wanted else 2**40
        while self._ready or self._owners:
            chunks, seconds, count = [], 0.0, 0
            while self._ready and seconds < task_seconds and count < most:
                tally = next(iter(self._ready))
                deal, settings, _ = tally.job
                length = min(int(task_seconds / tally.seconds_each) + 1, most)
                if Wanted.PROFILE in wanted:  # Boards share work in the lanes, so they must always meet the same ones.
                    length = block_room(deal.geometry) * max(1, length // block_room(deal.geometry))
                if boards := tally.next_boards(max(length, settings.least_boards(deal.geometry))):
                    chunks.append(Chunk(deal, settings, boards, deal.seed, wanted))
                    self._owners.append(tally)
                    seconds, count = seconds + len(boards) * tally.seconds_each + _CHUNK_SECONDS, count + len(boards)
                if not boards or boards.stop == tally.n:
                    del self._ready[tally]
            yield chunks or None

    def _add(self, tally: Tally, boards: range, played: Played, seconds: float) -> None:
        self._unstored[tally] = None
        tally.add(boards, played, seconds)
        if tally.ci is not None:  # the result may show that it needs more boards
            self._ready[tally] = None
            self._ready.move_to_end(tally, last=False)
        self.boards, self.seconds = self.boards + len(boards), self.seconds + seconds
        if self.records and played.records:
            for key, sums, records in zip(tally.keys, tally.sums, played.records, strict=True):
                if boards.stop <= sums.n:  # or this row has stopped while the job's others go on
                    self.records.add(key, boards, records)
        if played.timings:
            if tally.job not in self.profiles:
                self.profiles[tally.job] = Profile(tally.job.settings.rules)
            self.profiles[tally.job].add(boards, played)

    def _store(self) -> None:
        began = time.monotonic()
        try:
            if self.records:
                self.records.store()
        finally:  # records that fail to fit leave a gap that a resumed run fills, so the sums are still worth storing
            if self.summary and (rows := [row for tally in self._unstored for row in tally.rows()]):
                self.summary.store(rows)
            self._unstored.clear()
        now = time.monotonic()
        self._store_at = now + max(_STORE_SECONDS, 10 * (now - began))
