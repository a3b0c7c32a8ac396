"""Two players on the same boards."""

from collections import Counter
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from minebatch.errors import InputError
from minebatch.game.results import OVER_BUDGET, WON, Wanted
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.run.chunks import Chunk, Job, play_chunks, rough_seconds, warn_of_budget
from minebatch.run.driver import Workers, driving
from minebatch.run.intervals import paired_difference
from minebatch.run.plan import DEFAULT_BOARDS
from minebatch.run.settings.combinations import Dealing, jobs_of, one_play_settings, threads_for
from minebatch.run.settings.keywords import Number, Player, Several, Start
from minebatch.run.settings.values import MAX_BOARDS, whole

_DEAL_COLUMNS = ("width", "height", "mines", "first_click", "start_row", "start_col", "seed")


def compare(
    a: Player,
    b: Player,
    *,
    size: Several[str] | None = None,
    mines: Several[Number] | None = None,
    n: Number = DEFAULT_BOARDS,
    density: Several[Number] | None = None,
    preset: Several[str] | None = None,
    rules: str | None = None,
    first_click: Several[str] = "zero",
    start: Several[Start] = "center",
    seed: Several[Number] = 0,
    topology: Several[str] = "square",
    placement: Several[str] = "fixed",
    use_total: bool | None = None,
    budget: Number | None = None,
    engine: str = "vector",
    threads: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Play two strategies or rungs on the same boards, and give a row for each combination of the other settings.

    A rung, such as "overlap", plays without guessing. `rules` is the rung under a strategy.
    `difference` is `win_rate_a - win_rate_b`, and `ci_low` to `ci_high` its paired 95% interval. That depends only on
    `only_a` and `only_b`, the games that just one of them won, so it is narrower than two separate runs would give.
    `over_budget` counts the boards on which either side's counting passed its budget.
    """
    ways = [
        one_play_settings(rung, guess, budget, engine, use_total)
        for rung, guess in ((side, "none") if _is_rung(side) else (rules, side) for side in (a, b))
    ]
    if rules is not None and _is_rung(a) and _is_rung(b):
        raise InputError("both sides are rungs, so there is no strategy for rules to serve; leave it out")
    dealing = Dealing(size, mines, density, preset, first_click, start, seed, topology, placement)
    jobs = jobs_of(dealing.deals(), ways, use_total)
    pairs = list(zip(jobs[::2], jobs[1::2], strict=True))
    n = whole(n, "n", 1, MAX_BOARDS)
    counts, played = {pair: Counter[str]() for pair in pairs}, 0

    def tick() -> None:
        driver.progress.show(played, n * len(pairs) - played, f"{played:,} boards")

    with driving(Workers(threads_for(threads, ways), scheduler, executor, quiet)) as driver:
        seconds = {pair: sum(rough_seconds(job.deal.geometry, job.settings) for job in pair) for pair in pairs}
        least = {pair: max(job.settings.least_boards(job.deal.geometry) for job in pair) for pair in pairs}
        tasks = ((pair, span) for pair in pairs for span in driver.spans(n, seconds[pair], least[pair]))
        for (pair, span), found in driver.gather(_play_both, tasks, tick):
            counts[pair].update(found)
            played += len(span)
    warn_of_budget(sum(found["over_budget"] for found in counts.values()))
    return pd.DataFrame(_row(pair, n, found) for pair, found in counts.items())


def _is_rung(side: Player) -> bool:
    return isinstance(side, str) and side.strip().lower() in RUNGS


def _play_both(task: tuple[tuple[Job, Job], range], halt: Halt) -> dict[str, int]:
    pair, span = task
    sides = play_chunks([Chunk(deal, settings, span, deal.seed, Wanted.RECORDS) for deal, settings, _ in pair], halt)
    a, b = (played.records[0][WON] != 0 for played in sides)
    over_budget = (sides[0].records[0][OVER_BUDGET] | sides[1].records[0][OVER_BUDGET]) != 0
    games = {"both": a & b, "only_a": a & ~b, "only_b": b & ~a, "over_budget": over_budget}
    return {name: int(which.sum()) for name, which in games.items()}


def _row(pair: tuple[Job, Job], n: int, found: Counter[str]) -> dict[str, Any]:
    (key_a,), (key_b,) = (job.keys() for job in pair)
    both, only_a, only_b = found["both"], found["only_a"], found["only_b"]
    low, high = paired_difference(only_a, only_b, n)
    return {name: getattr(key_a, name) for name in _DEAL_COLUMNS} | {
        "density": pair[0].density,
        "rules_a": key_a.rules,
        "rules_b": key_b.rules,
        "guess_a": key_a.guess,
        "guess_b": key_b.guess,
        "n": n,
        "win_rate_a": (both + only_a) / n,
        "win_rate_b": (both + only_b) / n,
        "only_a": only_a,
        "only_b": only_b,
        "difference": (only_a - only_b) / n,
        "ci_low": low,
        "ci_high": high,
        "topology": pair[0].deal.geometry.topology,
        "placement": pair[0].deal.placement,
        "use_total": pair[0].settings.use_total,
        "mine_chance": pair[0].deal.mine_chance or 0.0,
        "over_budget": found["over_budget"],
    }
