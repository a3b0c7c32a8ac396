"""Playing pairs of jobs on the same boards, and counting the games that only one side wins."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from minebatch.game.results import Wanted
from minebatch.intervals import paired_difference
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Driver, Workers, driving
from minebatch.settings.jobs import Job
from minebatch.store.backlog import Backlog
from minebatch.store.comparisons_file import BOTH_SIDES, EACH_SIDE, ComparisonsFile
from minebatch.store.summary_rows import FORMAT_VERSION
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds, warn_of_budget
from minebatch.studies.rates.tally import next_look

Pair = tuple[Job, Job]
_COUNTS = ("n", "wins_a", "wins_b", "only_a", "only_b", "over_budget")
_MOST_BOARDS = 65_536  # in a task, which keeps memory flat


class Comparison:
    """One pair's counts over boards 0 to n - 1. It ends at `most` boards, or once its half-width is `ci`."""

    def __init__(self, pair: Pair, most: int, ci: float | None) -> None:
        self.pair, self.most, self.ci = pair, most, ci
        self.counts = Counter[str]()

    def resume(self, file: ComparisonsFile) -> None:
        stored = file.rows.get(file.key_of(self.key()), {})
        self.counts.update({name: stored.get(name, 0) for name in _COUNTS})

    @property
    def interval(self) -> tuple[float, float]:
        return paired_difference(self.counts["only_a"], self.counts["only_b"], self.counts["n"])

    @property
    def boards_left(self) -> int:
        """With `ci` this is a forecast, which is 0 only at a look, so that no stop depends on how work was cut."""
        n, (low, high) = self.counts["n"], self.interval
        if self.ci is None or n >= self.most:
            return max(self.most - n, 0)
        if n and next_look(n - 1) == n and high - low <= 2 * self.ci:
            return 0
        return max(1, min(self.most, int(n * ((high - low) / (2 * self.ci)) ** 2)) - n)

    def spans(self, driver: Driver) -> Iterator[range]:
        seconds = sum(rough_seconds(job.deal.geometry, job.settings) for job in self.pair)
        least = max(job.settings.least_boards(job.deal.geometry) for job in self.pair)
        first, step = self.counts["n"], len(next(driver.spans(self.most, seconds, least)))
        while first < self.most and self.boards_left:
            end = min(first + min(step, _MOST_BOARDS), self.most, next_look(first) if self.ci else self.most)
            yield range(first, end)
            first = end

    def key(self) -> dict[str, Any]:
        a, b = (job.keys()[0]._asdict() for job in self.pair)
        sides = {f"{name}_{side}": key[name] for name in EACH_SIDE for side, key in (("a", a), ("b", b))}
        return {name: a[name] if a[name] == b[name] else None for name in BOTH_SIDES} | sides

    def row(self) -> dict[str, Any]:
        counts, n, (low, high) = self.counts, self.counts["n"], self.interval
        return {
            **self.key(),
            **{name: counts[name] for name in _COUNTS},
            **{"win_rate_a": counts["wins_a"] / n, "win_rate_b": counts["wins_b"] / n},
            **{"difference": (counts["only_a"] - counts["only_b"]) / n, "ci_low": low, "ci_high": high},
            **{"density": self.pair[0].density, "format_version": FORMAT_VERSION},
        }


def run_comparisons(comparisons: list[Comparison], workers: Workers, file: ComparisonsFile | None) -> None:
    """Play until each has ended. What is done is stored now and then, and also after Ctrl-C."""
    by_pair, played, left = {one.pair: one for one in comparisons}, 0, sum(one.boards_left for one in comparisons)

    def tick() -> None:
        driver.progress.show(played, left, f"{played:,} boards")
        backlog.store_if_due()

    with driving(workers) as driver, Backlog(file) as backlog:
        tasks = ((one.pair, span) for one in comparisons for span in one.spans(driver))
        for (pair, span), found in driver.gather(_play_both, tasks, tick):
            if before := (one := by_pair[pair]).boards_left:  # or this task was begun before its pair ended
                one.counts.update(found)
                backlog.add([one.row()])
                played, left = played + len(span), left + one.boards_left - before
    warn_of_budget(sum(one.counts["over_budget"] for one in comparisons))


def _play_both(task: tuple[Pair, range], halt: Halt) -> dict[str, int]:
    pair, span = task
    sides = play_chunks([Chunk(deal, settings, span, deal.seed, Wanted.RECORDS) for deal, settings, _ in pair], halt)
    a, b = (played.records[0]["won"] for played in sides)
    over_budget = sides[0].records[0]["over_budget"] | sides[1].records[0]["over_budget"]
    games = {"wins_a": a, "wins_b": b, "only_a": a & ~b, "only_b": b & ~a, "over_budget": over_budget}
    return {"n": len(span)} | {name: int(which.sum()) for name, which in games.items()}
