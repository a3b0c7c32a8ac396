"""The rare rates of one curve, from independent replicas of a climb.

Trials of rising effort find how far the walks must go for the replicas to agree. Replicas of the last effort are then
added, in order, until each interval is narrow enough. Their mean is honest only while none can dominate it, so a rate
is given up if they spread too far or get stuck, or if it moved when the effort rose.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

import numpy as np

from minebatch.board.deal import Deal
from minebatch.game.walkers import free_cells
from minebatch.intervals import Z, student
from minebatch.kernel.basics import Floats
from minebatch.run.driver import Driver
from minebatch.studies.enumeration import log_choose
from minebatch.studies.estimate.climb import Climb, Replica
from minebatch.studies.estimate.rates import Rate, log_chance

UNMIXED = "the walk does not mix or connect"
TOO_SLOW = "the walk does not mix within {n} boards"
_FIRST_EFFORT, _TRIAL_REPLICAS, _LEAST_REPLICAS, _USUAL_REPLICAS = 4.0, 8, 20, 30
_LEAST_SPREAD, _MOST_SPREAD = 0.1, 0.7  # standard deviations of the replicas' logarithms
_NEGLIGIBLE = 9  # A term adds nothing if its logarithm is this far below the greatest.


class Curve:
    """A curve is rates that differ only in their mines. It plays at most about `games` games."""

    def __init__(self, rates: list[Rate], ci: float, games: int, name: str) -> None:
        self.ci, self.games, self.name = ci, games, name
        by_mines = sorted(rates, key=lambda rate: rate.job.density)
        self.terms = {rate: _terms(rate.job.deal) for rate in by_mines}  # for the rates not yet given up
        self.replicas: list[Replica] = []  # of the present effort
        self.played, self.left = 0, 0.0  # games: those played so far, and an estimate of those to come

    def estimate(self, driver: Driver) -> None:
        deal, settings, _ = next(iter(self.terms)).job
        deal, effort, trial = replace(deal, mines=0, mine_chance=None), _FIRST_EFFORT, dict[Rate, Floats]()
        for first in count(0, _TRIAL_REPLICAS):
            self.levels, self.replicas = tuple(sorted(set().union(*self.terms.values()))), []
            most = (self.games - self.played) / _LEAST_REPLICAS * (2 if trial else 0.5)
            climb = Climb(deal, settings, self.levels, effort, most)
            self._add(driver, climb, range(first, first + _TRIAL_REPLICAS), lambda: False)
            factor = self._more_effort(least=1 if trial else 2)
            if not self.terms:
                return
            if trial and factor < 2:
                break
            rise = min(max(factor, 2), 4)
            effort, trial = effort * rise, {rate: self._logs(rate) for rate in self.terms}
        self._add(driver, climb, count(first + _TRIAL_REPLICAS), self._is_enough)
        self._give_up(TOO_SLOW, lambda rate: self._spread(rate) > _MOST_SPREAD)
        self._give_up(UNMIXED, lambda rate: _disagree(trial[rate], self._logs(rate), rise))
        for rate in self.terms:
            logs = self._logs(rate)
            rate.settle("climb", *_mean_and_error(logs))
            rate.replicas, rate.spread, rate.boards = len(logs), self._spread(rate), round(self._cost(rate) * len(logs))
            rate.over_budget = sum(replica.over_budget for replica in self.replicas)

    def _add(self, driver: Driver, climb: Climb, indices: Iterable[int], is_enough: Callable[[], bool]) -> None:
        def tick() -> None:
            left = self.left or 4 * self.played
            driver.progress.show(self.played, left, f"{self.name}: {len(self.replicas):,} replicas")

        for _, replica in driver.gather(climb.replica, indices, tick):
            self.replicas.append(replica)
            self.played += int(replica.played[-1])
            if len(self.replicas) > 1:
                self._give_up_unreached()
            if not self.terms or is_enough():
                return

    def _give_up_unreached(self) -> None:
        """A few replicas may fail by chance, and are left out: too few to shift a rate by much of its interval."""
        failures = np.isnan([replica.log_shares for replica in self.replicas]).sum(axis=0)
        reached = np.array(self.levels)[failures <= max(1, self.ci / 4 * len(self.replicas))]
        highest = reached.max(initial=-1)
        for rate, terms in self.terms.items():
            if not rate.job.deal.is_fixed and min(terms) < highest < max(terms):
                self._drop_negligible(rate, highest)
        is_stuck = any(replica.is_stuck for replica in self.replicas)
        self._give_up(UNMIXED if is_stuck else TOO_SLOW, lambda rate: max(self.terms[rate]) > highest)

    def _drop_negligible(self, rate: Rate, highest: int) -> None:
        """With independent mines, drop the high counts that add nothing, if the terms have died away by `highest`."""
        terms = {level: term for level, term in self.terms[rate].items() if level <= highest}
        logs = np.nanmean(self._shares(terms), axis=0) + np.array([*terms.values()])
        if logs[-1] < logs.max() - _NEGLIGIBLE:
            last = np.flatnonzero(logs >= logs.max() - _NEGLIGIBLE)[-1]
            self.terms[rate] = dict([*terms.items()][: last + 2])

    def _more_effort(self, least: int) -> float:
        """Give the factor by which the effort must rise to bring the variance down, or less if games are short."""

        def affordable(rate: Rate) -> float:
            return (self.games - self.played) / _LEAST_REPLICAS / self._cost(rate)

        for rate, terms in self.terms.items():
            if not rate.job.deal.is_fixed:
                self._drop_negligible(rate, min(max(terms), self.levels[-1]))
        self._give_up(TOO_SLOW, lambda rate: affordable(rate) < least / 2)
        self._give_up(TOO_SLOW, lambda rate: self._spread(rate) ** 2 > _MOST_SPREAD**2 * max(affordable(rate), 1))
        wanted = max(_USUAL_REPLICAS * (self.ci / Z) ** 2, _LEAST_SPREAD**2)
        needed = max((self._spread(rate) ** 2 for rate in self.terms), default=0) / min(wanted, _MOST_SPREAD**2 / 4)
        return min([needed, *map(affordable, self.terms)])

    def _is_enough(self) -> bool:
        done = len(self.replicas)
        errors = [_mean_and_error(self._logs(rate))[1] for rate in self.terms if self._spread(rate) <= _MOST_SPREAD]
        wanted = max(_LEAST_REPLICAS, done * (max(errors, default=0) / math.log1p(self.ci)) ** 2)
        self.left = min((wanted - done) * int(self.replicas[-1].played[-1]), self.games - self.played)
        return done >= _LEAST_REPLICAS and self.left <= 0

    def _give_up(self, note: str, is_hopeless: Callable[[Rate], bool]) -> None:
        """Give up the first hopeless rate, and all with more mines, since the climb to them leads through it."""
        rates = list(self.terms)
        for rate in rates[next((place for place, rate in enumerate(rates) if is_hopeless(rate)), len(rates)) :]:
            rate.doubt = note
            del self.terms[rate]

    def _shares(self, levels: Iterable[int]) -> Floats:
        places = np.searchsorted(self.levels, [*levels])
        return np.array([replica.log_shares[places] for replica in self.replicas])

    def _logs(self, rate: Rate) -> Floats:
        """Give the logarithm of the rate by each replica that reached its level."""
        terms = self._shares(self.terms[rate]) + np.array([*self.terms[rate].values()])
        logs: Floats = np.logaddexp.reduce(terms[np.isfinite(terms[:, -1])], axis=1, initial=rate.log_without_a_zero)
        return logs

    def _spread(self, rate: Rate) -> float:
        return float(self._logs(rate).std(ddof=1))

    def _cost(self, rate: Rate) -> float:
        """Give the games that a replica plays on its way to the rate."""
        place = self.levels.index(max(self.terms[rate]))
        return max(1.0, float(np.mean([replica.played[place] for replica in self.replicas])))


def _terms(deal: Deal) -> dict[int, float]:
    """Give, for each number of mines, the log of the chance of so many with none on or around the start."""
    free, chance, counts = free_cells(deal), deal.mine_chance, range(deal.mines, deal.mines + 1)
    if chance is not None:
        # Boards with far more mines than usual add nothing, unless they are so crowded that wins are common again.
        most = int(free * chance + 4 * math.sqrt(free * chance * (1 - chance))) + 3
        counts = range((free if chance > 0.5 else min(free, most)) + 1)
    return {mines: log_choose(free, mines) + log_chance(deal, mines) for mines in counts}


def _mean_and_error(logs: Floats) -> tuple[float, float]:
    """Give the logarithm of the replicas' mean, and the half-width of its 95% interval."""
    values = np.exp(logs - logs.max())
    error = student(len(logs) - 1) * values.std(ddof=1) / values.mean() / math.sqrt(len(logs))
    return logs.max() + math.log(values.mean()), error


def _disagree(trial: Floats, logs: Floats, rise: float) -> bool:
    """Give whether the trial and the final replicas differ by five standard errors. The trial counts as log-normal.

    The trial's few replicas can hide its variance, which is about `rise` times that at the higher effort.
    """
    variance, (mean, error) = max(trial.var(ddof=1), rise * logs.var(ddof=1)), _mean_and_error(logs)
    scatter = (variance + variance**2 / 2) / len(trial) + (error / Z) ** 2
    return bool((trial.mean() + variance / 2 - mean) ** 2 > 25 * scatter)
