"""What each rule does, and the pictures that hard rounds rest on."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.game.results import Wanted
from minebatch.player.ladder import require_cell_by_cell
from minebatch.player.rules.sets import Rules
from minebatch.settings.combinations import StoredSweep, jobs_of, play_settings_of
from minebatch.settings.keywords import Number, Several, taking
from minebatch.settings.ranges import listed
from minebatch.settings.values import MAX_BOARDS, path_of, whole

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class CensusKeywords(StoredSweep):
    n: Number = 100_000
    _: KW_ONLY
    rules: Several[str | Rules] | None = None
    guess: str = "none"


@taking(CensusKeywords)
def census(asked: CensusKeywords) -> "pd.DataFrame":
    """Play `n` random boards round by round, and give a row for each combination of settings and each of its rules.

    The settings are those of `simulate`, without guessing. In a round, the first rule that decides anything is applied
    everywhere at once. `rounds_mean`, `safe_mean` and `mines_mean` are a `rule`'s rounds and cells on a board, and
    `boards_share` is the share of boards that needed it. Each has an `_error`, the half-width of its 95% interval.
    """
    return _table(asked, Wanted.ROUNDS)


@taking(CensusKeywords)
def patterns(asked: CensusKeywords) -> "pd.DataFrame":
    """Give a row for each picture that hard rounds rest on, the commonest first. The settings are those of `census`.

    A hard round is one of any rule after "saturation", and its pictures are the fewest clues that prove each of its
    cells. `picture` is text that `Pattern` takes, `per_board` how often it was met, `rule` the rule that mostly found
    it, and `name` that of the built-in pattern of which it is a case. `plot` draws the table as a sheet.
    """
    return _table(asked, Wanted.ROUNDS | Wanted.PICTURES)


def _table(asked: CensusKeywords, wanted: Wanted) -> "pd.DataFrame":
    if list(listed(asked.guess)) != ["none"]:
        raise InputError("a census is of logic alone, so it takes no --guess")
    passes = play_settings_of(asked.rules, "none", asked.budget, asked.engine, asked.use_total)
    ways = [replace(way, rule_sets=(rules,)) for way in passes for rules in way.rule_sets]
    jobs, n = jobs_of(asked.deals(len(ways)), ways, asked.use_total), whole(asked.n, "--n", 1, MAX_BOARDS)
    draws, workers = Wanted.PICTURES in wanted, asked.workers(ways)
    for geometry in {job.deal.geometry for job in jobs if draws}:
        require_cell_by_cell(geometry, "finding pictures")
    asked.require_resumable()
    # Bad input is refused before the seconds that these take to load.
    from minebatch.studies.census.files import CensusFile, PicturesFile
    from minebatch.studies.census.pictures import picture_rows
    from minebatch.studies.census.taking import rule_rows, take_census

    kind = PicturesFile if draws else CensusFile
    file = None if asked.out is None else kind(path_of(asked.out, "--out"))
    rows = {job: file.rows_of(job.keys()[0]) if file and asked.resume else [] for job in jobs}
    for job, counted in take_census(
        [job for job in jobs if not rows[job] or rows[job][0]["n"] < n], n, wanted, workers
    ):
        rows[job] = (picture_rows if draws else rule_rows)(job, n, counted)
        if file and rows[job]:
            file.store(rows[job])
    table = kind.table([row for job in jobs for row in rows[job]], file)
    return table.sort_values("per_board", ascending=False, kind="stable", ignore_index=True) if draws else table
