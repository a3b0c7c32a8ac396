"""A run of `estimate`: count the common wins, enumerate or climb to the rare ones, and say what is left unknown."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from minebatch.errors import warn
from minebatch.game.results import DIGESTED
from minebatch.game.walkers import MOST_CELLS, free_cells, needs_a_zero, walk_fault
from minebatch.run.driver import Workers, driving
from minebatch.run.sweep import Sweep
from minebatch.settings.playing import Job
from minebatch.store.table_file import TableFile
from minebatch.studies.chunks import warn_of_budget
from minebatch.studies.enumeration import with_a_zero, without_a_zero
from minebatch.studies.estimate.curve import Curve
from minebatch.studies.estimate.rates import Count, Rate, play_all, wins_needed
from minebatch.studies.stored import changed_code, digest_of
from minebatch.studies.tally import Sums, Tally
from minebatch.wording import named

_RAREST_COUNTED = 2e-4  # below about this rate, a climb is quicker
_USUAL_CELLS = 2e11  # in the boards that a curve may play, each with 100 more for setting it up
_ENUMERATED_SHARE = 1 / 200  # of those boards, for one rate; that takes about as long as a climb
_DIGESTED_CELLS = 2**22
_ROUNDING = 1e-9  # the relative error of an enumerated rate


@dataclass
class Estimation:
    ci: float
    n: int | None
    workers: Workers
    file: TableFile

    def require_same_games(self, rates: list[Rate]) -> None:
        """Give each rate its digest, and refuse a file whose rows the present code would have played otherwise."""
        counts = [min(DIGESTED["short_digest"], _DIGESTED_CELLS // rate.job.deal.geometry.cells + 1) for rate in rates]
        firsts = [Tally(rate.job, n, None, [Sums()]) for rate, n in zip(rates, counts, strict=True)]
        Sweep(firsts).run(self.workers)
        for rate, first in zip(rates, firsts, strict=True):
            rate.digest = digest_of(first.sums[0])
            if any(row["games_digest"] not in (None, rate.digest) for row in self.file.stored(rate.job.row())):
                raise changed_code(rate.job.row(), self.file.name, named.out)

    def run(self, rates: list[Rate]) -> None:
        """Find the rates, and store each curve once it is done."""
        curves: dict[tuple[object, ...], list[Rate]] = defaultdict(list)
        for rate in rates:
            deal, settings, _ = rate.job
            is_too_full = deal.is_fixed and deal.mines > free_cells(deal) and needs_a_zero(deal, settings)
            if is_too_full or (deal.mine_chance == 1 and deal.first_click == "any"):
                rate.method, rate.logs = "impossible", (-math.inf,) * 3
            curves[replace(deal, mines=0, mine_chance=None), deal.is_fixed, settings].append(rate)
        most = int(wins_needed(self.ci) / _RAREST_COUNTED)
        self._count({rate: min(self._games(rate.job), most) for rate in rates}, 1)
        self.file.store([rate.row() for rate in rates if rate.method == "impossible"])
        unfinished = [curve for curve in curves.values() if self._unsettled(curve)]
        for place, curve in enumerate(unfinished):
            games = self._games(curve[0].job)
            self._enumerate(self._unsettled(curve), max(256, int(games * _ENUMERATED_SHARE)))
            if rare := [rate for rate in self._unsettled(curve) if _can_climb(rate)]:
                with driving(self.workers) as driver:
                    for rate in rare:
                        rate.log_without_a_zero, _ = play_all(driver, rate, without_a_zero(rate.job.deal))
                    Curve(rare, self.ci, games, f"curve {place + 1} of {len(unfinished)}").estimate(driver)
            # Where no walk serves, longer counting still may. On the most crowded boards wins become common again.
            unknown = [rate for rate in self._unsettled(curve) if rate.method != "climb"]
            self._count({rate: games // 4 // len(unknown) + 1 for rate in unknown}, 0.25)
            self.file.store([rate.row() for rate in curve])
        warn_of_budget(sum(max(rate.over_budget for rate in curve) for curve in curves.values()), "taken as lost")
        _warn(rates)

    def _unsettled(self, rates: list[Rate]) -> list[Rate]:
        return [rate for rate in rates if not rate.half_width <= self.ci]

    def _games(self, job: Job) -> int:
        slowness = 4 if job.settings.needs_player else 1
        return self.n or int(_USUAL_CELLS / (job.deal.geometry.cells + 100) / slowness * max(1, (0.1 / self.ci) ** 2))

    def _count(self, most: dict[Rate, int], share_of_wins: float) -> None:
        wanted = [rate for rate in most if rate.method != "impossible" and most[rate] > rate.boards]
        counts = [Count(rate, most[rate], share_of_wins * wins_needed(self.ci)) for rate in wanted]
        Sweep(counts, self.file.store).run(self.workers)

    def _enumerate(self, rates: list[Rate], most: int) -> None:
        for rate in rates:
            if rate.job.deal.mine_chance not in (0, 1) and (families := with_a_zero(rate.job.deal, most)):
                with driving(self.workers) as driver:
                    log, rate.boards = play_all(driver, rate, families + without_a_zero(rate.job.deal))
                rate.settle("enumerate" if log > -math.inf else "impossible", log, _ROUNDING)


def _can_climb(rate: Rate) -> bool:
    deal, settings, _ = rate.job
    rate.doubt = walk_fault(deal, settings)
    if deal.geometry.cells > MOST_CELLS:
        rate.doubt = f"a walk takes boards of up to {MOST_CELLS:,} cells"
    elif deal.mine_chance in (0, 1):
        rate.doubt = "a walk cannot find such boards"
    return not rate.doubt


def _warn(rates: list[Rate]) -> None:
    noted = defaultdict(list)
    for rate in rates:
        noted[rate.note(named.n, named.ci), rate.method == "none"].append(rate.job.keys()[0])
    for (note, is_unknown), (key, *others) in noted.items():
        rows = f"{key.width}x{key.height}/{key.mines} with {key.rules}" + f" and {len(others):,} more" * bool(others)
        if note:
            warn(f"no rate for {rows}: wins are too rare to count, and {note}" if is_unknown else f"{rows}: {note}")
