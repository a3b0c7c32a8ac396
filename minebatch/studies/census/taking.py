"""Taking a census: play each combination round by round, add up what is wanted, and make its rows."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from minebatch.game.results import ROUND_COUNTS, Wanted
from minebatch.intervals import count_error, wilson
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Workers, driving
from minebatch.settings.jobs import Job
from minebatch.store.backlog import Backlog
from minebatch.store.keyed_file import Row, key_columns
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget

COUNTED = ROUND_COUNTS.names or ()
_SLOWER = {Wanted.ROUNDS: 5, Wanted.ROUNDS | Wanted.PICTURES: 100}  # than plain play, roughly
_MOST_BOARDS = 20_000  # in a task, which keeps memory flat


class Census(NamedTuple):
    """Sums over boards. They are exact, so the way in which a run is cut up cannot show in them."""

    sums: Counter[tuple[str, int]]  # by a count's name, alone or with "_squares" or "_boards", and the rule's place
    pictures: Counter[tuple[Any, int]]  # as in `Played`
    over_budget: int = 0


def take_census(
    jobs: list[Job], n: int, wanted: Wanted, workers: Workers, keep: Callable[[Job, Census], None], backlog: Backlog
) -> None:
    """Hand each job's census to `keep` as soon as it is whole. The backlog is stored along the way and at the end."""
    census, played, over_budget = Census(Counter(), Counter()), 0, 0

    def tick() -> None:
        driver.progress.show(played, n * len(jobs) - played, f"{played:,} boards")
        backlog.store_if_due()

    def tasks() -> Iterator[Chunk]:
        for deal, settings, _ in jobs:
            seconds = rough_seconds(deal.geometry, settings) * _SLOWER[wanted]
            seconds = max(seconds, driver.task_seconds(math.inf) / _MOST_BOARDS)
            yield from (Chunk(deal, settings, span, deal.seed, wanted) for span in driver.spans(n, seconds))

    with driving(workers) as driver, backlog:
        for chunk, part in driver.gather(_count_chunk, tasks(), tick):
            census.sums.update(part.sums)
            census.pictures.update(part.pictures)
            census = census._replace(over_budget=census.over_budget + part.over_budget)
            played, over_budget = played + len(chunk.boards), over_budget + part.over_budget
            if chunk.boards.stop == n:
                keep(jobs[played // n - 1], census)
                census = Census(Counter(), Counter())
    warn_of_budget(over_budget)


def _count_chunk(chunk: Chunk, halt: Halt) -> Census:
    (played,) = play_chunks([chunk], halt)
    sums = Counter[tuple[str, int]]()
    if played.rounds is not None:  # or the run was halted
        counts = {name: played.rounds[name].astype(np.int64) for name in COUNTED}
        for name in COUNTED:
            counts |= {f"{name}_squares": counts[name] ** 2, f"{name}_boards": np.sign(counts[name])}
        for name, values in counts.items():
            sums.update({(name, place): total for place, total in enumerate(values.sum(axis=0).tolist())})
    return Census(sums, played.pictures or Counter(), played.totals[0].over_budget)


def settings_of(job: Job, n: int, census: Census) -> Row:
    """Give the columns that every row of a job has."""
    return key_columns(job.keys()[0]) | {"density": job.density, "n": n, "over_budget": census.over_budget}


def rule_rows(job: Job, n: int, census: Census) -> list[Row]:
    """Give a row for each rule. An error is the half-width of a 95% interval."""
    rows = []
    for place, rule in enumerate(job.settings.rules.names):
        row = settings_of(job, n, census) | {"rule": rule}
        for name in COUNTED:
            total, squares = census.sums[name, place], census.sums[f"{name}_squares", place]
            error = count_error(n, total, squares, census.sums[f"{name}_boards", place]) or math.nan
            row |= {f"{name}_mean": total / n, f"{name}_mean_error": error}
        boards = census.sums["rounds_boards", place]
        share, (low, high) = boards / n, wilson(boards, n)
        rows.append(row | {"boards_share": share, "boards_share_error": max(share - low, high - share)})
    return rows
