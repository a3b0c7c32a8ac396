"""A row of an estimate, and finding it by plain counting where wins are common enough."""

import math
from dataclasses import dataclass

from minebatch.board.deal import Deal
from minebatch.game.results import Wanted
from minebatch.intervals import Z, wilson
from minebatch.run.driver import Driver
from minebatch.settings.jobs import Job
from minebatch.store.keyed_file import Row, key_columns
from minebatch.store.summary_rows import Key
from minebatch.studies.chunks import Chunk, play_chunks, rough_seconds

METHOD_VERSION = 2
_FIRST_CELLS = 2**19  # in the boards that are counted first


@dataclass(eq=False)
class Rate:
    job: Job  # of one rung
    method: str = "none"  # or count, enumerate, climb or impossible
    logs: tuple[float, float, float] = (math.nan,) * 3  # of the rate, and of the ends of its interval
    boards: int = 0  # played for it, by its method
    replicas: int = 0
    spread: float = math.nan  # of the replicas' logarithms
    over_budget: int = 0
    log_without_a_zero: float = -math.inf  # of the part of the rate that a climb cannot see
    note: str = ""  # why it is not known, or less well than was asked

    @property
    def half_width(self) -> float:
        """The half-width over the rate, on the upper side. It is not a number while the rate is unknown."""
        return 0.0 if self.method == "impossible" else math.expm1(self.logs[2] - self.logs[0])

    def settle(self, method: str, log: float, error: float) -> None:
        """Take this logarithm as the rate, within `error` either way. No share is above 1."""
        self.method, self.logs = method, (min(log, 0.0), min(log, 0.0) - error, min(log + error, 0.0))

    @property
    def key(self) -> Key:
        return self.job.keys()[0]

    def row(self) -> Row:
        row = key_columns(self.key)
        row |= {name: getattr(self, name) for name in ("over_budget", "boards", "replicas", "spread", "note", "method")}
        for name, log in zip(("win_rate", "ci_low", "ci_high"), self.logs, strict=True):
            row |= {name: math.exp(log), f"log10_{name}": log / math.log(10)}
        return row | {"density": self.job.density, "method_version": METHOD_VERSION}


def log_chance(deal: Deal, mines: int) -> float:
    """Give the log of the chance that the dealer draws one given layout with so many mines."""
    dealt, chance = deal.geometry.cells - len(deal.spared), deal.mine_chance
    if chance is None:
        return -log_choose(dealt, mines)
    return mines * math.log(chance) + (dealt - mines) * math.log1p(-chance)


def log_choose(cells: int, mines: int) -> float:
    return math.lgamma(cells + 1) - math.lgamma(mines + 1) - math.lgamma(cells - mines + 1)


def wins_needed(ci: float) -> float:
    """Give the wins that it takes to reach this relative half-width, where wins are rare."""
    return (Z / ci) ** 2 * (1 + ci)


def count(driver: Driver, most: dict[Rate, int], ci: float, least_wins: float) -> None:
    """Play the boards that `simulate` would, until the interval is narrow enough or its `most` are played.

    A rate stays unknown once it is clear that so many would not bring `least_wins`, or if they bring hardly any.
    """
    sums = dict.fromkeys(most, (0, 0, 0))  # boards, wins, and those over the budget
    goals = {rate: min(most[rate], _FIRST_CELLS // rate.job.deal.geometry.cells + 16) for rate in most}
    done = planned = 0

    def tick() -> None:
        driver.progress.show(done, planned - done, f"{done:,} boards counted")

    while goals:
        planned += sum(goal - sums[rate][0] for rate, goal in goals.items())
        spans = [(rate, span) for rate, goal in goals.items() for span in _spans(driver, rate.job, sums[rate][0], goal)]
        tasks = ([Chunk(rate.job.deal, rate.job.settings, span, 0, Wanted.TOTALS)] for rate, span in spans)
        for (rate, span), (_, (played,)) in zip(spans, driver.gather(play_chunks, tasks, tick), strict=True):
            (totals,), (_, wins, over_budget) = played.totals, sums[rate]
            sums[rate], done = (span.stop, wins + totals.wins, over_budget + totals.over_budget), done + len(span)
        for rate in list(goals):
            n, wins, over_budget = sums[rate]
            low, high = wilson(wins, n)
            if wins >= min(n, 5) and (n == most[rate] or max(high * n - wins, wins - low * n) <= ci * wins):
                rate.method, rate.boards, rate.over_budget = "count", n, over_budget
                rate.logs = math.log(wins / n), math.log(low), math.log(high)
            if rate.method == "count" or n == most[rate] or high * most[rate] < least_wins:
                del goals[rate]
            else:
                factor = wins_needed(ci) / (wins + 1) * (1 - high)
                goals[rate] = min(most[rate], math.ceil(n * min(max(factor, 1.1), 8)))


def _spans(driver: Driver, job: Job, first: int, end: int) -> list[range]:
    spans = driver.spans(end - first, rough_seconds(job.deal.geometry, job.settings), (end - first) // 1000)
    return [range(first + span.start, first + span.stop) for span in spans]
