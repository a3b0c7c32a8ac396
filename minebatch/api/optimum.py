"""The share of a small board's layouts that perfect play wins."""

import warnings
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.run.driver import Workers
from minebatch.settings.dealing import BoardSweep, Dealing
from minebatch.settings.keywords import Number, taking
from minebatch.settings.values import path_of, threads_of, whole
from minebatch.studies.optimum.limits import DEFAULT_STEPS, MOST_STEPS, require_solvable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, kw_only=True)
class OptimumKeywords(BoardSweep):
    budget: Number | None = None
    threads: int | None = None
    out: PathName | None = None
    resume: bool = False
    quiet: bool = False


@taking(OptimumKeywords)
def optimum(asked: OptimumKeywords) -> "pd.DataFrame":
    """Give a row for each combination of settings, with its `layouts` and the `wins` and `win_rate` of perfect play.

    The settings are those of `simulate`, for boards of up to 64 cells and 12 million layouts. `budget` is the steps
    of search that one row may take. Past it, `wins` and `win_rate` are missing, a warning says so, and the wins are
    proved to lie from `wins_low` to `wins_high`.

    `out` is a file to add the rows to. With `resume`, rows that are exact there, or have had this budget, are kept.
    """
    if asked.size is None or (asked.mines is None and asked.density is None):
        raise InputError("optimum needs a small board; give --size and --mines, such as 5x5 and 4")
    deals = Dealing(**{one.name: getattr(asked, one.name) for one in fields(BoardSweep)}).deals()
    for deal in deals:
        require_solvable(deal)
    budget = DEFAULT_STEPS if asked.budget is None else whole(asked.budget, "--budget", 1, MOST_STEPS)
    workers, out, resume = Workers(threads_of(asked.threads), quiet=asked.quiet), asked.out, asked.resume
    if resume and out is None:
        raise InputError("--resume goes on from a stored table; give --out too")
    # Bad input is refused before the seconds that these take to load.
    from minebatch.studies.optimum.optima_file import OptimaFile, optimum_key
    from minebatch.studies.optimum.solving import Optimisation

    file = None if out is None else OptimaFile(path_of(out, "--out"))
    rows = file.settled_within(budget) if file and resume else {}
    if unsolved := {deal: share for deal, share in deals.items() if optimum_key(deal) not in rows}:
        rows |= {OptimaFile.key_of(row): row for row in Optimisation(unsolved, budget, file).run(workers)}
    table = OptimaFile.table([rows[optimum_key(deal)] for deal in deals], file)
    if bounded := table["wins"].isna().sum():
        message = f"the search passed its budget in {bounded:,} of {len(table):,} rows, which have only bounds"
        warnings.warn(f"{message}; raise --budget", stacklevel=2)
    return table
