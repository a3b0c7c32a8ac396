"""Which sweeps a list of rules makes, for both shapes of the vector engine."""

from typing import Any, NamedTuple

from minebatch.board.geometry import Geometry
from minebatch.kernel.jit import kernel
from minebatch.player.rules.rule import BaseRule, Sweep
from minebatch.player.stages import sweeps_stage


class ListedSweep(NamedTuple):
    rule: BaseRule
    sweep: Sweep
    stage: int  # in a profile

    def compiled(self, function: Any, shape: str) -> Any:
        """The kernel for a closure that emits this sweep in some shape, named after the rule."""
        variant = f"{self.rule.name} {shape} {self.sweep.decided.digest} {self.sweep.is_flood}"
        return kernel(function, variant, self.rule.sweeps_function)


def fits_planes(geometry: Geometry) -> bool:
    """Round a very narrow torus, two clues share cells at both ends, which planes of bits cannot show."""
    return not geometry.wraps or min(geometry.width, geometry.height) >= BaseRule.span


def sweeps_of(rules: list[BaseRule]) -> list[ListedSweep]:
    """The first is the only flood. The fixpoint does not depend on their order, so a covered rule makes none."""
    covered = {rule.covers for rule in rules}
    return [
        ListedSweep(rule, sweep, sweeps_stage(place))
        for place, rule in enumerate(rules)
        if rule.name not in covered
        for sweep in rule.sweeps()
    ]
