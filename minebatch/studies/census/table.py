"""A run of `census` or `patterns`: take the censuses that are not stored yet, store them, and give the table."""

from pathlib import Path

import pandas as pd

from minebatch.game.results import Wanted
from minebatch.run.driver import Workers
from minebatch.settings.jobs import Job
from minebatch.store.backlog import Backlog
from minebatch.studies.census.files import CensusFile, PicturesFile
from minebatch.studies.census.pictures import picture_rows
from minebatch.studies.census.taking import Census, rule_rows, take_census


def census_table(
    jobs: list[Job], n: int, wanted: Wanted, workers: Workers, path: Path | None, resume: bool
) -> pd.DataFrame:
    has_pictures = Wanted.PICTURES in wanted
    kind, rows_of = (PicturesFile, picture_rows) if has_pictures else (CensusFile, rule_rows)
    file = kind(path) if path else None
    stored = file.by_combination() if file and resume else {}
    rows = {job: stored.get(job.keys()[0], []) for job in jobs}
    backlog = Backlog(file)

    def keep(job: Job, census: Census) -> None:
        rows[job] = rows_of(job, n, census)
        backlog.add(rows[job])

    take_census([job for job in jobs if not rows[job] or rows[job][0]["n"] < n], n, wanted, workers, keep, backlog)
    table = kind.table([row for job in jobs for row in rows[job]], file)
    return table.sort_values("per_board", ascending=False, kind="stable", ignore_index=True) if has_pictures else table
