"""A run of `simulate`: a pass over the boards for each job, with its sums, its records and its timings."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from minebatch.board.given_deal import GivenDeal
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.game.results import DIGESTED, Wanted
from minebatch.run.sweep import Sweep
from minebatch.settings.playing import Job, jobs_of, play_settings_of, require_names
from minebatch.settings.values import path_of
from minebatch.store.table import Results, Row
from minebatch.studies.chunks import Chunk, warn_of_budget
from minebatch.studies.simulate.summary import Summary, summary_results, sums_of
from minebatch.studies.simulate.timings import Profile
from minebatch.studies.stored import Check, StoredTally, changed_code, require_same_games
from minebatch.studies.tally import Counted, Sums
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.store.records import RecordsFolder
    from minebatch.studies.simulate import SimulateOptions


class Simulation:
    def __init__(self, asked: "SimulateOptions", is_timed: bool = False) -> None:
        """Check all that was asked, before anything is played."""
        ways = play_settings_of(asked.rules, asked.guess, asked.budget, asked.engine, asked.use_total)
        jobs = jobs_of(asked.deals(each=sum(len(settings.rule_sets) for settings in ways)), ways, asked.use_total)
        self.n, self.ci = asked.stopping_point(jobs)
        self.workers, self.file = asked.workers(ways), asked.open(Summary(), ways)
        self.records = None
        if asked.records is not None:
            require_names(ways)
            self.records = _records_folder(path_of(asked.records, named.records), asked.out)
        self.wanted = Wanted.FULL_RECORDS if self.records else Wanted.TOTALS
        self.wanted |= Wanted.PROFILE if is_timed else Wanted.TOTALS
        self.passes = [Pass(job, self) for job in jobs]
        self.sweep = Sweep(self.passes, self._store, lambda: bool(self.records and self.records.is_full))

    def run(self) -> Results:
        require_same_games(self.passes, self.workers)
        if self.records:
            self.records.prepare()
        rows = self.sweep.run(self.workers)
        warn_of_budget(sum(row["over_budget"] for row in rows))
        return self.file.results(rows)

    def _store(self, rows: list[Row]) -> None:
        try:
            if self.records:
                self.records.store()
        finally:  # Records that fail to fit leave a gap that a resumed run fills, so the sums are still worth storing.
            self.file.store(rows)


class Pass(StoredTally):
    """One pass over the boards, which serves a row for each of its job's sets of rules."""

    profile: Profile | None = None

    def __init__(self, job: Job, run: Simulation) -> None:
        self.records, self.wanted = run.records, run.wanted
        super().__init__([job], run.n, run.ci, run.file)
        if records := self.records:
            for place, key in enumerate(job.keys()):
                self.gaps += records.gaps(key, range(self.sums[place]["n"]))
                if first := records.first_games(key, DIGESTED["short_digest"]):
                    fault = changed_code(self.settings[place], records.path, named.records)
                    self.checks.append(Check(place, *first, fault))
        if Wanted.PROFILE in self.wanted:  # Boards share work in the lanes, so they must always meet the same ones.
            from minebatch.board.layout import block_room

            self.step = block_room(job.deal.geometry)

    def add(self, task: Chunk, result: Counted, seconds: float) -> int:
        count, played = super().add(task, result, seconds), result.played
        if played and self.records:
            for key, sums, records in zip(self.job.keys(), self.sums, played.records, strict=True):
                if task.boards.stop <= sums["n"]:  # or this row has stopped while the job's others go on
                    self.records.add(key, task.boards, records)
        if played and played.timings:
            self.profile = self.profile or Profile(self.job.settings.rules, isinstance(self.job.deal, GivenDeal))
            self.profile.add(task.boards, played)
        return count

    def sums_of(self, rows: list[Row]) -> Sums:
        return sums_of(rows[0])

    def results_of(self, settings: Row, sums: Sums) -> list[Row]:
        return [summary_results(settings, sums)]


def _records_folder(path: Path, given_out: PathName | None) -> "RecordsFolder":
    from minebatch.store.records import RecordsFolder

    folder = Path(os.path.realpath(path))
    out = None if given_out in (None, "-") else path_of(given_out, named.out).resolve()
    if out and (out.is_relative_to(folder) or folder.is_relative_to(out)):
        raise InputError(f"{named.out} lies in the {named.records} folder, where pandas takes it for records; move one")
    return RecordsFolder(path)
