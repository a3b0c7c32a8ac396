"""Lists of rules. A rule's file loads numba, so it is imported only once the rule is to be run."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module

from minebatch.player.ladder import RUNGS
from minebatch.player.rules.rule import BaseRule


@cache
def built_in(name: str) -> BaseRule:
    rule: BaseRule = import_module(f"minebatch.player.rules.{name}").Rule()
    return rule


@dataclass(frozen=True)
class Rules:
    """The rules that a game is played by: those of a rung, from `zero` up."""

    rung: str

    def __str__(self) -> str:
        return self.rung

    @property
    def level(self) -> int:
        """The place of the rung in the ladder."""
        return RUNGS.index(self.rung)

    @property
    def names(self) -> tuple[str, ...]:
        return RUNGS[: self.level + 1]

    @property
    def members(self) -> list[BaseRule]:
        return list(map(built_in, self.names))

    @property
    def is_exact(self) -> bool:
        return self.rung == "exact"


LADDER = tuple(map(Rules, RUNGS))
ZERO, SATURATION, SUBTRACTION, OVERLAP, EXACT = LADDER
