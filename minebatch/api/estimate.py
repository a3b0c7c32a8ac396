"""The share of boards that a rung wins, however small."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.run.driver import Workers
from minebatch.run.settings.combinations import Dealing, jobs_of, play_settings_of
from minebatch.run.settings.keywords import Number, Several, Start
from minebatch.run.settings.ranges import listed
from minebatch.run.settings.values import MAX_BOARDS, number, path_of, threads_of, whole

if TYPE_CHECKING:
    import pandas as pd


def estimate(
    size: Several[str] | None = None,
    mines: Several[Number] | None = None,
    n: Number | None = None,
    *,
    density: Several[Number] | None = None,
    preset: Several[str] | None = None,
    rules: Several[str] | None = None,
    first_click: Several[str] = "zero",
    start: Several[Start] = "center",
    guess: str = "none",
    seed: Several[Number] = 0,
    topology: Several[str] = "square",
    placement: Several[str] = "fixed",
    use_total: bool | None = None,
    ci: Number = 0.1,
    budget: Number | None = None,
    engine: str = "vector",
    threads: int | None = None,
    out: PathName | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    executor: Executor | None = None,
    quiet: bool = False,
) -> "pd.DataFrame":
    """A row for each combination of settings, with the share of boards won without a guess and its 95% interval.

    The settings are those of `simulate`. Common wins are counted, and small boards have every layout played. Other
    rates are estimated by a climb that serves all the mine counts of a curve. `ci` is the half-width relative to the
    rate, and `n` caps the boards that a curve may play. Where the walk behind the climb cannot be trusted, as under
    `zero`, a rate too rare to count is NaN, and a warning and the `note` column say why.

    `out` is a file to add the rows to, curve by curve. With `resume`, rates that it knows well enough are not redone.
    """
    if list(listed(guess)) != ["none"]:
        raise InputError("estimate is for logic alone, so it takes no --guess; simulate plays whole games")
    (way,) = play_settings_of(rules, "none", budget, engine, use_total)
    dealing = Dealing(size, mines, density, preset, first_click, start, seed, topology, placement)
    jobs = jobs_of(dealing.deals(len(way.rungs)), [replace(way, rungs=(rung,)) for rung in way.rungs], use_total)
    if not 0.001 <= (half_width := float(number(ci, "--ci"))) <= 1:
        raise InputError(f"--ci must be a relative half-width from 0.001 to 1, such as 0.1 for ±10%, not {ci}")
    n = None if n is None else whole(n, "--n", 1, MAX_BOARDS)
    workers = Workers(threads_of(threads), scheduler, executor, quiet)
    if resume and out is None:
        raise InputError("resume goes on from a file of estimates; give out too")
    if resume and any(str(one).lower() == "random" for one in listed(seed)):
        raise InputError("--resume cannot go on from --seed random; give the seed that the run reported")
    # Bad input is refused before the seconds that these take to load.
    from minebatch.run.rare.estimation import Estimation
    from minebatch.run.rare.rates import Rate
    from minebatch.run.store.estimates_file import EstimatesFile, estimates_table

    file, rates = None if out is None else EstimatesFile(path_of(out, "--out")), [Rate(job) for job in jobs]
    stored = file.known_within(half_width) if file and resume else {}
    Estimation(half_width, n, workers, file).run([rate for rate in rates if rate.key not in stored])
    return estimates_table([stored.get(rate.key) or rate.row() for rate in rates])
