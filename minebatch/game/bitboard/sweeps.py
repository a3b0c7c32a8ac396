"""Which sweeps a list of rules makes, for both shapes of the vector engine."""

from functools import lru_cache
from typing import Any, NamedTuple

from minebatch.board.geometry import Geometry
from minebatch.game.bitboard.tiling import WIDE_OVERLAP
from minebatch.kernel.basics import kernel
from minebatch.player.rules.rule import BaseRule, Looks, PlaneSweep, fits_planes
from minebatch.player.stages import sweeps_stage


class ListedSweep(NamedTuple):
    rule: BaseRule
    sweep: PlaneSweep
    stage: int  # in a profile
    number: int  # among the rule's sweeps

    def compiled(self, function: Any, shape: str) -> Any:
        """Give the kernel for a closure that emits this sweep in some shape, named after the rule."""
        variant = f"{shape} {self.sweep.decided.digest} {self.sweep.is_flood}"
        return kernel(function, variant, f"{self.rule.sweep_stage(self.number).function}[{shape}]")


def has_sweeps(rule: BaseRule, geometry: Geometry) -> bool:
    fits = fits_planes(geometry, rule.span) and rule.span <= WIDE_OVERLAP + 1
    # A user's function has no sweeps, and is ruled out first so that the cache below does not keep it alive.
    return fits and rule.looks is Looks.AT_CHANGED_CLUES and bool(_sweeps(rule))


@lru_cache(maxsize=1024)
def _sweeps(rule: BaseRule) -> list[PlaneSweep]:
    return rule.sweeps()


def sweeps_of(rules: list[BaseRule], geometry: Geometry) -> list[ListedSweep]:
    """Give the sweeps of each rule that has them on such boards."""
    return [
        ListedSweep(rule, sweep, sweeps_stage(place, number), number)
        for place, rule in enumerate(rules)
        if has_sweeps(rule, geometry)
        for number, sweep in enumerate(_sweeps(rule))
    ]


def needed(sweeps: list[ListedSweep]) -> list[ListedSweep]:
    """Keep the sweeps that a fixpoint needs: a rule that another `covers` adds nothing. Only the first is a flood."""
    covered = {each.rule.covers for each in sweeps}
    return [each for each in sweeps if each.rule.name not in covered]
