"""What each rule does, and the pictures that hard rounds rest on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from minebatch.game.results import Wanted
from minebatch.player.ladder import require_cell_by_cell
from minebatch.settings.combinations import LogicSweep, jobs_of
from minebatch.settings.keywords import Number, taking
from minebatch.settings.values import MAX_BOARDS, path_of, whole
from minebatch.studies.rates.plan import check_storing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class CensusKeywords(LogicSweep):
    n: Number = 100_000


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
    it, and `name` its name if it is a built-in pattern. `plot` draws the table as a sheet.
    """
    return _table(asked, Wanted.ROUNDS | Wanted.PICTURES)


def _table(asked: CensusKeywords, wanted: Wanted) -> "pd.DataFrame":
    ways = asked.ways("a census")
    jobs, n = jobs_of(asked.deals(len(ways)), ways, asked.use_total), whole(asked.n, "--n", 1, MAX_BOARDS)
    workers, path = asked.workers(ways), None if asked.out is None else path_of(asked.out, "--out")
    if Wanted.PICTURES in wanted:
        for job in jobs:
            require_cell_by_cell(job.deal.geometry, "finding pictures")
    asked.require_resumable()
    check_storing(ways, asked.out)

    # Bad input is refused before the seconds that this takes to load.
    from minebatch.studies.census.table import census_table

    return census_table(jobs, n, wanted, workers, path, asked.resume)
