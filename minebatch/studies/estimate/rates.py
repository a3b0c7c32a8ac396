"""A row of an estimate, and finding it by plain counting or by playing every layout."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from minebatch.board.deal import Deal
from minebatch.game.results import Wanted
from minebatch.intervals import Z, wilson
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Driver
from minebatch.settings.playing import Job
from minebatch.store.table import Row
from minebatch.studies.chunks import play_boards
from minebatch.studies.enumeration import Family, boards_of, deals_behind, log_choose, tasks_of
from minebatch.studies.tally import Sums, Tally

METHOD_VERSION = 2
_FIRST_CELLS = 2**19  # in the boards that are counted first


@dataclass(eq=False)
class Rate:
    job: Job  # of one rung
    ci: float  # the relative half-width that is wanted
    method: str = "none"  # or count, enumerate, climb or impossible
    logs: tuple[float, float, float] = (math.nan,) * 3  # of the rate, and of the ends of its interval
    boards: int = 0  # played for it, by its method
    replicas: int = 0
    spread: float = math.nan  # of the replicas' logarithms
    over_budget: int = 0
    log_without_a_zero: float = -math.inf  # of the part of the rate that a climb cannot see
    digest: str = ""  # of the first games that `simulate` would play
    doubt: str = ""  # why it is not known, if it is not

    @property
    def half_width(self) -> float:
        """The half-width over the rate, on the upper side. It is not a number while the rate is unknown."""
        return 0.0 if self.method == "impossible" else math.expm1(self.logs[2] - self.logs[0])

    def settle(self, method: str, log: float, error: float) -> None:
        """Take this logarithm as the rate, within `error` either way. No share is above 1."""
        self.method, self.logs = method, (min(log, 0.0), min(log, 0.0) - error, min(log + error, 0.0))

    def note(self, n: str = "--n", ci: str = "--ci") -> str:
        """Say why it is not known, or less well than was asked, with these names for the options."""
        if self.method == "none":
            return self.doubt.format(n=n)
        return "" if self.half_width <= self.ci else f"the interval is wider than {ci}; raise {n}"

    def row(self) -> Row:
        row = self.job.row() | {"note": self.note(), "method_version": METHOD_VERSION, "games_digest": self.digest}
        row |= {name: getattr(self, name) for name in ("over_budget", "boards", "replicas", "spread", "method")}
        for name, log in zip(("win_rate", "ci_low", "ci_high"), self.logs, strict=True):
            row |= {name: math.exp(log), f"log10_{name}": log / math.log(10)}
        return row


def log_chance(deal: Deal, mines: int) -> float:
    """Give the log of the chance that the dealer draws one given layout with so many mines."""
    dealt, chance = deal.geometry.real_cells - len(deal.spared), deal.mine_chance
    if chance is None:
        return -log_choose(dealt, mines)
    return mines * math.log(chance) + (dealt - mines) * math.log1p(-chance)


def wins_needed(ci: float) -> float:
    """Give the wins that it takes to reach this relative half-width, where wins are rare."""
    return (Z / ci) ** 2 * (1 + ci)


class Count(Tally):
    """It plays the boards that `simulate` would, until the interval is narrow enough or `most` are played.

    The rate stays unknown once it is clear that so many would not bring `least_wins`, or if they bring hardly any.
    """

    def __init__(self, rate: Rate, most: int, least_wins: float) -> None:
        super().__init__(rate.job, min(most, _FIRST_CELLS // rate.job.deal.geometry.cells + 16), None, [Sums()])
        self.rate, self.most, self.least_wins = rate, most, least_wins

    def goal_reached(self, sums: Sums) -> None:
        rate, n, wins = self.rate, sums["n"], sums["wins"]
        low, high = wilson(wins, n)
        if wins >= min(n, 5) and (n == self.most or max(high * n - wins, wins - low * n) <= rate.ci * wins):
            rate.method, rate.boards, rate.over_budget = "count", n, sums["over_budget"]
            rate.logs = math.log(wins / n), math.log(low), math.log(high)
        elif rate.method != "count" and high * self.most >= self.least_wins:
            factor = wins_needed(rate.ci) / (wins + 1) * (1 - high)
            self.n = min(self.most, math.ceil(n * min(max(factor, 1.1), 8)))

    def rows(self) -> list[Row]:
        return [self.rate.row()] if self.rate.method == "count" else []


def play_all(driver: Driver, rate: Rate, families: list[Family]) -> tuple[float, int]:
    """Give the log of the chance of dealing a won layout of these families, and the number of layouts played."""
    tasks = tasks_of(rate.job.deal, families)
    log_won, done, total = -math.inf, 0, sum(math.comb(family.cells, family.mines) for family in families)

    def tick() -> None:
        driver.progress.show(done, total - done, f"{done:,} layouts played")

    for (family, played), (deals, over_budget) in driver.gather(partial(_play, rate.job), tasks, tick):
        done, rate.over_budget = done + len(played), rate.over_budget + over_budget
        if deals:
            log_won = float(np.logaddexp(log_won, math.log(deals) + log_chance(rate.job.deal, family.mines)))
    return log_won, total


def _play(job: Job, task: tuple[Family, range], halt: Halt) -> tuple[float, int]:
    """Give the number of deals that end in a won layout, and of the layouts that counting gave up on."""
    boards = boards_of(job.deal, *task)
    (results,) = play_boards(boards, job.settings, Wanted.RECORDS, halt).records
    return float(deals_behind(job.deal, boards[results["won"]]).sum()), int(results["over_budget"].sum())
