"""Two players on the same boards."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import pandas as pd

from minebatch.player.rules.sets import Rules
from minebatch.settings.combinations import StoredSweep
from minebatch.settings.keywords import Number, Player, Several, taking
from minebatch.settings.values import path_of
from minebatch.store.comparisons_file import ComparisonsFile
from minebatch.studies.rates.comparison import Comparison, run_comparisons
from minebatch.studies.rates.plan import check_storing, stopping_point
from minebatch.studies.rates.sides import paired_jobs


@dataclass(eq=False)
class CompareKeywords(StoredSweep):
    a: Player | Rules | Mapping[str, Any]
    b: Player | Rules | Mapping[str, Any]
    _: KW_ONLY
    size: Several[str] | None = None
    mines: Several[Number] | None = None
    n: Number | None = None
    rules: str | Rules | None = None
    guess: Player = "none"
    ci: float | None = None


@taking(CompareKeywords)
def compare(asked: CompareKeywords) -> pd.DataFrame:
    """Play two sides on the same `n` boards (100,000 by default), and give a row for each combination of settings.

    A side is a strategy, rules such as "overlap" or a `Rules`, or a dictionary with any of `rules`, `guess`,
    `use_total`, `budget`, `engine` and `topology`. What it leaves out comes from the keyword of that name.

    `difference` is `win_rate_a - win_rate_b`, and `ci_low` to `ci_high` its paired 95% interval, by Bonett and Price's
    method. That depends only on `only_a` and `only_b`, the games that just one side won, so it is narrower than two
    separate runs would give. `over_budget` counts the boards on which either side's counting passed its budget.

    `ci` stops a row once its interval has that half-width; `n` is then only a cap. `out` is a file to add the rows to,
    and `resume` goes on from what it holds.
    """
    shared = {name: getattr(asked, name) for name in ("rules", "guess", "use_total", "budget", "engine")}
    pairs = paired_jobs(asked.a, asked.b, asked, shared)
    ways = [job.settings for job in pairs[0]]
    most, ci = stopping_point([a for a, _ in pairs], asked.n, asked.ci)
    asked.require_resumable()
    check_storing(ways, asked.out)
    file = None if asked.out is None else ComparisonsFile(path_of(asked.out, "--out"))
    comparisons = [Comparison(pair, most, ci) for pair in pairs]
    if file and asked.resume:
        for comparison in comparisons:
            comparison.resume(file)
    run_comparisons(comparisons, asked.workers(ways), file)
    return ComparisonsFile.table([comparison.row() for comparison in comparisons], file)
