"""One replica of an estimate: a population of won boards that gains mines, and measures how rare it becomes.

Let Q(M) be the share of boards with M mines that are won, so Q(0) = 1. A board that commutes between two levels, adding
or removing mines whenever it stays won, spends its turns on them in the ratio of their shares, and is uniform on each.
So the turns above, over the turns below, estimate that ratio, and boards drawn from the turns above are the next
population. Every game thus both measures and mixes. This is sequential Monte Carlo: the product of the ratios estimates
Q itself, not its logarithm, so slow mixing widens the spread between replicas instead of shifting their mean.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from minebatch.board.deal import Deal
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Wanted
from minebatch.game.walkers import Walkers
from minebatch.game.workspace import workspace_for
from minebatch.kernel.basics import Floats, Int64s
from minebatch.kernel.halt import Halt

WALKERS = 96  # for the same work, fewer walkers that go farther agree better, but fill the vector lanes worse
_LEAST_KEPT = 0.02  # A walk whose moves of one mine have a lower acceptance rate no longer mixes.
_LEAST_REACHED = 0.8  # the least share of a level's won boards that adding mines to the level below must reach


class Replica(NamedTuple):
    log_shares: Floats  # of Q at each level; NaN from where it ended
    played: Int64s  # the games up to each level, or to its end
    over_budget: int
    is_stuck: bool  # whether it ended because the walk no longer mixes or connects, and not for want of games


@dataclass(frozen=True)
class Climb:
    deal: Deal  # Its own number of mines is ignored.
    settings: PlaySettings
    levels: tuple[int, ...]  # numbers of mines, rising
    effort: float  # about the games that a walker plays for each mine added, where all its moves are kept
    most_games: float

    def replica(self, index: int, halt: Halt) -> Replica:
        log_shares, played = np.full(len(self.levels), np.nan), np.zeros(len(self.levels), np.int64)
        # `size` is the number of mines that a move takes at once, and `kept` is the acceptance rate of such moves.
        log_share, size, kept, is_stuck = 0.0, 1, 1.0, False
        offsets = np.random.Generator(np.random.SFC64([self.deal.seed, index]))
        borrowing = workspace_for(self.deal.geometry, self.settings, Wanted.TOTALS, WALKERS)
        with borrowing as workspace, workspace.naming_faults():
            walkers = Walkers(workspace, halt, self.deal, WALKERS, self.deal.fingerprint, index)
            for place, level in enumerate(self.levels):
                while walkers.mines < level and walkers.played < self.most_games and not (is_stuck or halt[0]):
                    stride = min(size, level - walkers.mines)
                    # Accepted moves should shift `effort` mines for each one added. Where moves are hard a walk mixes
                    # more slowly still, so this is also divided by the root of a single mine's acceptance rate.
                    rounds = math.ceil(self.effort * stride / size / kept / kept ** (0.5 / size))
                    ratio, kept = _step(walkers, stride, size, rounds, offsets.random())
                    is_stuck = not ratio or (size == 1 and kept < _LEAST_KEPT)
                    log_share += math.log(ratio) if ratio else 0.0
                    # If few large moves were kept, the size falls, so the next rate will be higher than this one.
                    size, kept = walkers.best_size(kept, size), max(kept, 0.3 * (size > 1))
                played[place] = walkers.played
                if walkers.mines == level and not is_stuck:
                    log_shares[place] = log_share
        return Replica(log_shares, played, walkers.over_budget, is_stuck)


def _step(walkers: Walkers, stride: int, size: int, rounds: int, offset: float) -> tuple[float, float]:
    """Add `stride` mines. Gives the ratio of the shares, or 0 if that is not known, and the share of moves kept."""
    tries, moves = rounds // 2 + 2, rounds * 2 // 5 + 2  # Other splits of the rounds are about as good.
    turns_above = walkers.commute(stride, tries)
    if not turns_above.any():
        return 0.0, 0.0
    boards, spares = walkers.layouts()
    boards[:] = spares[_resampled(turns_above, offset)]
    walkers.mines += stride
    kept = walkers.walk(min(size, len(walkers.cells) - walkers.mines), moves) / moves / WALKERS
    # Moves also lead to the won boards that no addition can reach, which the turns above have left out.
    reached = (walkers.count_reachable(stride) + 1) / (WALKERS + 1)
    return (turns_above.mean() / tries / reached if reached >= _LEAST_REACHED else 0.0), kept


def _resampled(weights: Int64s, offset: float) -> np.ndarray:
    """Resample systematically: each walker is taken as often as its weight says, rounded up or down."""
    ends = np.cumsum(weights)
    return np.searchsorted(ends, (np.arange(len(ends)) + offset) / len(ends) * ends[-1], "right").clip(0, len(ends) - 1)
