"""What `simulate` and `profile` were asked for, all checked before anything is played."""

import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.game.play_settings import PlaySettings
from minebatch.player.guessing.catalog import Unnamed
from minebatch.player.rules.sets import Rules
from minebatch.settings.combinations import StoredSweep, jobs_of, play_settings_of
from minebatch.settings.jobs import Job
from minebatch.settings.keywords import Number, Player, Several, taking
from minebatch.settings.values import MAX_BOARDS, number, path_of, whole

if TYPE_CHECKING:
    from minebatch.studies.rates.simulation import Simulation

DEFAULT_BOARDS = 100_000
_NARROWEST_CI = 1e-6


@dataclass(eq=False)
class SimulateKeywords(StoredSweep):
    n: Number | None = None
    _: KW_ONLY
    rules: Several[str | Rules] | None = None
    guess: Several[Player] = "none"
    ci: float | None = None
    records: PathName | None = None


@taking(SimulateKeywords)
def plan_simulation(asked: SimulateKeywords) -> "Simulation":
    ways = play_settings_of(asked.rules, asked.guess, asked.budget, asked.engine, asked.use_total)
    jobs = jobs_of(asked.deals(each=sum(len(settings.rule_sets) for settings in ways)), ways, asked.use_total)
    boards, half_width = stopping_point(jobs, asked.n, asked.ci)
    workers, out, records, resume = asked.workers(ways), asked.out, asked.records, asked.resume
    asked.require_resumable()
    check_storing(ways, out, records)
    # Bad input is refused before the seconds that these take to load.
    from minebatch.store.records_folder import RecordsFolder
    from minebatch.store.summary_file import SummaryFile
    from minebatch.studies.rates.simulation import Simulation
    from minebatch.studies.rates.tally import Tally

    summary = None if out is None else SummaryFile(path_of(out, "--out"))
    folder = None if records is None else RecordsFolder(path_of(records, "--records"))
    tallies = [Tally(job, boards, half_width, summary.sums if summary and resume else {}) for job in jobs]
    if folder and resume:
        for tally in tallies:
            stored = zip(tally.keys, tally.sums, strict=True)
            tally.record_gaps = [gap for key, sums in stored for gap in folder.gaps(key, range(sums.n))]
    return Simulation(tallies, summary, folder, workers)


def stopping_point(jobs: list[Job], n: Any, ci: Any) -> tuple[int, float | None]:
    most = min(MAX_BOARDS, (2**63 - 1) // max(job.deal.geometry.cells for job in jobs))  # the sums must fit in int64
    half_width = None if ci is None else float(number(ci, "--ci"))
    if half_width is not None and not _NARROWEST_CI <= half_width < 0.5:
        raise InputError(f"--ci must be a half-width from {_NARROWEST_CI:f} to below 0.5, such as 0.001, not {ci}")
    if n is None:
        return (DEFAULT_BOARDS if ci is None else most), half_width
    return whole(n, "--n", 1, most), half_width


def check_storing(ways: list[PlaySettings], out: Any, records: Any = None) -> None:
    if out is not None or records is not None:
        only_named = "results are stored only under a name that you give"
        if any(isinstance(settings.guess, Unnamed) for settings in ways):
            raise InputError(f'{only_named}: guess=mb.Strategy(function, "name"), or mb.Policy')
        if not all(rule.is_named for settings in ways for rule in settings.rules.functions):
            raise InputError(f'{only_named}: mb.Rule(function, "name")')
    if out is not None and records is not None:
        file, folder = (Path(os.path.realpath(path_of(path, "--out or --records"))) for path in (out, records))
        if file.is_relative_to(folder) or folder.is_relative_to(file):
            raise InputError("--out lies in the --records folder, where pandas would take it for records; move one")
