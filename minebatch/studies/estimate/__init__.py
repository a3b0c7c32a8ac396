"""The share of boards that a rung wins, however small."""

import math
from dataclasses import KW_ONLY

from minebatch.errors import InputError
from minebatch.settings.options import Number, option, taking
from minebatch.settings.playing import LogicSweep
from minebatch.settings.values import MAX_BOARDS, number, whole
from minebatch.store.table import Frame, Results
from minebatch.studies import command
from minebatch.studies.estimate.table import Estimates
from minebatch.wording import named


class EstimateOptions(LogicSweep):
    n: Number | None = option(None, "N", "the most boards that one curve may play (default: some minutes' worth)")
    _: KW_ONLY
    ci: Number = option(0.1, "SHARE", "the interval's half-width, as a share of the rate (default: 0.1)")


@taking(EstimateOptions)
def estimate(asked: EstimateOptions) -> Frame:
    """Give a row for each combination of settings, with the share of boards won without a guess and its 95% interval.

    The settings are those of `simulate`. Common wins are counted, and small boards have every layout played. Other
    rates are estimated by a climb that serves all the mine counts of a curve. `ci` is the half-width relative to the
    rate, and `n` caps the boards that a curve may play. Where the walk behind the climb cannot be trusted, as under
    `zero`, a rate too rare to count is NaN, and a warning and the `note` column say why.

    `out` is a file to add the rows to, curve by curve. With `resume`, rates that it knows well enough are not redone.
    """
    return _run(asked).frame()


@command("estimate", EstimateOptions, "results/estimates.parquet")
def _run(asked: EstimateOptions) -> Results:
    """Estimate win rates that are too small to measure by playing random boards.

    It prints and stores each rate with a 95% interval.
    A curve is the combinations that differ only in their number of mines.

    examples:
      minebatch estimate --size 9x9 --mines 20:30:5 --rules overlap --ci 0.3
      minebatch estimate --size 8x8 --density 0.3 0.4 --topology torus --ci 0.2
    """
    jobs, ways = asked.jobs("estimate")
    if not 0.001 <= (ci := float(number(asked.ci, named.ci))) <= 1:
        raise InputError(f"{named.ci} must be a relative half-width from 0.001 to 1, such as 0.1, not {asked.ci}")
    n, workers = None if asked.n is None else whole(asked.n, named.n, 1, MAX_BOARDS), asked.workers(ways)
    file = asked.open(table := Estimates(), ways)
    from minebatch.studies.estimate.estimation import Estimation
    from minebatch.studies.estimate.rates import Rate

    rates, estimation = [Rate(job, ci) for job in jobs], Estimation(ci, n, workers, file)
    estimation.require_same_games(rates)
    stored = {rate: row for rate in rates for row in file.stored(rate.job.row()) if asked.resume}
    known = {rate: row for rate, row in stored.items() if table.uncertainty(row) <= math.log10(1 + ci)}
    estimation.run([rate for rate in rates if rate not in known])
    return file.results([known.get(rate) or rate.row() for rate in rates])
