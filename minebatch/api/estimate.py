"""The share of boards that a rung wins, however small."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.settings.combinations import LogicSweep, jobs_of
from minebatch.settings.keywords import Number, taking
from minebatch.settings.values import MAX_BOARDS, number, path_of, whole
from minebatch.studies.rates.plan import check_storing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class EstimateKeywords(LogicSweep):
    n: Number | None = None
    _: KW_ONLY
    ci: Number = 0.1


@taking(EstimateKeywords)
def estimate(asked: EstimateKeywords) -> "pd.DataFrame":
    """Give a row for each combination of settings, with the share of boards won without a guess and its 95% interval.

    The settings are those of `simulate`. Common wins are counted, and small boards have every layout played. Other
    rates are estimated by a climb that serves all the mine counts of a curve. `ci` is the half-width relative to the
    rate, and `n` caps the boards that a curve may play. Where the walk behind the climb cannot be trusted, as under
    `zero`, a rate too rare to count is NaN, and a warning and the `note` column say why.

    `out` is a file to add the rows to, curve by curve. With `resume`, rates that it knows well enough are not redone.
    """
    ways = asked.ways("estimate")
    jobs = jobs_of(asked.deals(len(ways)), ways, asked.use_total)
    if not 0.001 <= (half_width := float(number(asked.ci, "--ci"))) <= 1:
        raise InputError(f"--ci must be a relative half-width from 0.001 to 1, such as 0.1 for ±10%, not {asked.ci}")
    n, workers = None if asked.n is None else whole(asked.n, "--n", 1, MAX_BOARDS), asked.workers(ways)
    asked.require_resumable()
    check_storing(ways, asked.out)
    # Bad input is refused before the seconds that these take to load.
    from minebatch.studies.rare.estimates_file import EstimatesFile
    from minebatch.studies.rare.estimation import Estimation
    from minebatch.studies.rare.rates import Rate

    file = None if asked.out is None else EstimatesFile(path_of(asked.out, "--out"))
    rates, stored = [Rate(job) for job in jobs], file.known_within(half_width) if file and asked.resume else {}
    Estimation(half_width, n, workers, file).run([rate for rate in rates if rate.key not in stored])
    return EstimatesFile.table([stored.get(rate.key) or rate.row() for rate in rates], file)
