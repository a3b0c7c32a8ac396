"""Two players on the same boards."""

from dataclasses import KW_ONLY, dataclass

import pandas as pd

from minebatch.errors import InputError
from minebatch.player.ladder import RUNGS
from minebatch.settings.combinations import Dealing, PlayingAnywhere, jobs_of, one_play_settings
from minebatch.settings.keywords import Number, Player, Several, taking
from minebatch.settings.values import MAX_BOARDS, whole
from minebatch.studies.rates.comparison import compare_pairs
from minebatch.studies.rates.plan import DEFAULT_BOARDS


@dataclass(eq=False)
class CompareKeywords(Dealing, PlayingAnywhere):
    a: Player
    b: Player
    _: KW_ONLY
    size: Several[str] | None = None
    mines: Several[Number] | None = None
    n: Number = DEFAULT_BOARDS
    rules: str | None = None


@taking(CompareKeywords)
def compare(asked: CompareKeywords) -> pd.DataFrame:
    """Play two strategies or rungs on the same boards, and give a row for each combination of the other settings.

    A rung, such as "overlap", plays without guessing. `rules` is the rung under a strategy.
    `difference` is `win_rate_a - win_rate_b`, and `ci_low` to `ci_high` its paired 95% interval. That depends only on
    `only_a` and `only_b`, the games that just one of them won, so it is narrower than two separate runs would give.
    `over_budget` counts the boards on which either side's counting passed its budget.
    """
    ways = [
        one_play_settings(rung, guess, asked.budget, asked.engine, asked.use_total)
        for rung, guess in ((side, "none") if _is_rung(side) else (asked.rules, side) for side in (asked.a, asked.b))
    ]
    if asked.rules is not None and _is_rung(asked.a) and _is_rung(asked.b):
        raise InputError("both sides are rungs, so there is no strategy for rules to serve; leave it out")
    jobs = jobs_of(asked.deals(), ways, asked.use_total)
    pairs = list(zip(jobs[::2], jobs[1::2], strict=True))
    return pd.DataFrame(compare_pairs(pairs, whole(asked.n, "n", 1, MAX_BOARDS), asked.workers(ways)))


def _is_rung(side: Player) -> bool:
    return isinstance(side, str) and side.strip().lower() in RUNGS
