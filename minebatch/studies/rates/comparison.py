"""Playing pairs of jobs on the same boards, and counting the games that only one side wins."""

from collections import Counter
from typing import Any

from minebatch.game.results import Wanted
from minebatch.intervals import paired_difference
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Workers, driving
from minebatch.settings.jobs import Job
from minebatch.store.summary_rows import MODEL_DEFAULTS
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget

_DEAL_COLUMNS = ("width", "height", "mines", "first_click", "start_row", "start_col", "seed")


def compare_pairs(pairs: list[tuple[Job, Job]], n: int, workers: Workers) -> list[dict[str, Any]]:
    """Play `n` boards with both sides of each pair, and give a row for each pair."""
    counts, played = {pair: Counter[str]() for pair in pairs}, 0

    def tick() -> None:
        driver.progress.show(played, n * len(pairs) - played, f"{played:,} boards")

    with driving(workers) as driver:
        seconds = {pair: sum(rough_seconds(job.deal.geometry, job.settings) for job in pair) for pair in pairs}
        least = {pair: max(job.settings.least_boards(job.deal.geometry) for job in pair) for pair in pairs}
        tasks = ((pair, span) for pair in pairs for span in driver.spans(n, seconds[pair], least[pair]))
        for (pair, span), found in driver.gather(_play_both, tasks, tick):
            counts[pair].update(found)
            played += len(span)
    warn_of_budget(sum(found["over_budget"] for found in counts.values()))
    return [_row(pair, n, found) for pair, found in counts.items()]


def _play_both(task: tuple[tuple[Job, Job], range], halt: Halt) -> dict[str, int]:
    pair, span = task
    sides = play_chunks([Chunk(deal, settings, span, deal.seed, Wanted.RECORDS) for deal, settings, _ in pair], halt)
    a, b = (played.records[0]["won"] for played in sides)
    over_budget = (sides[0].records[0]["over_budget"] | sides[1].records[0]["over_budget"]) != 0
    games = {"both": a & b, "only_a": a & ~b, "only_b": b & ~a, "over_budget": over_budget}
    return {name: int(which.sum()) for name, which in games.items()}


def _row(pair: tuple[Job, Job], n: int, found: Counter[str]) -> dict[str, Any]:
    (key_a,), (key_b,) = (job.keys() for job in pair)
    both, only_a, only_b = found["both"], found["only_a"], found["only_b"]
    low, high = paired_difference(only_a, only_b, n)
    return {name: getattr(key_a, name) for name in _DEAL_COLUMNS} | {
        "density": pair[0].density,
        **{"rules_a": key_a.rules, "rules_b": key_b.rules, "guess_a": key_a.guess, "guess_b": key_b.guess},
        "n": n,
        "win_rate_a": (both + only_a) / n,
        "win_rate_b": (both + only_b) / n,
        "only_a": only_a,
        "only_b": only_b,
        "difference": (only_a - only_b) / n,
        "ci_low": low,
        "ci_high": high,
        **{name: getattr(key_a, name) for name in MODEL_DEFAULTS},
        "over_budget": found["over_budget"],
    }
