"""The strategies by name."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from minebatch.errors import InputError
from minebatch.wording import harmless

# A version moves whenever any game could end differently, so that stored rows never mix two players.
VERSIONS = {"none": 0, "random": 1, "safest": 1, "best": 2}
GUESSES = tuple(VERSIONS)
MAX_BATCH = 2**20
# What chose a guess: the strategy, or for `best` its step.
REASONS = ("random", "safest", "custom", "sealed", "endgame", "fifty_fifty", "lookahead")
RANDOM, SAFEST, CUSTOM, SEALED, ENDGAME, FIFTY_FIFTY, LOOKAHEAD = range(len(REASONS))
WHY = {
    "sealed": "No clue from elsewhere can ever resolve this part of the board, as in a true 50/50, so a safer guess "
    "would only put off its risk. This is the best way in, and its clue may help with the rest.",
    "endgame": "Every way to play on was searched, and no move wins more layouts.",
    "fifty_fifty": "This cell may simply be safe. But if it is a mine, it is part of a 50/50 that nothing could "
    "resolve, so opening it now risks no more than that 50/50 would, and its clue may help with the rest.",
    "lookahead": "Looking ahead at each clue that the most promising cells could show, this one best combines a low "
    "risk with a position that can be won.",
    "safest": "No cell is safer, and looking ahead needs the whole board, its mine total and a cell "
    "whose clue can tell something.",
}


@dataclass(frozen=True, eq=False)
class Strategy:
    """Your own function from a turn to a cell, with the name and version under which its results are stored."""

    function: Callable[[Any], Any]
    name: str
    version: int = 1

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"a strategy must be a function from a turn to a move, not {self.function!r}")
        if not isinstance(self.name, str) or not self.name.strip() or self.name in VERSIONS:
            raise InputError(f"a strategy cannot be named {self.name!r}; choose any text but {', '.join(VERSIONS)}")
        if harmless(self.name) != self.name:
            raise InputError(f"a strategy's name must be one line without control characters, not {self.name!r}")
        if not isinstance(self.version, int) or not 0 <= self.version < 2**63:
            raise InputError(f"a strategy's version must be a whole number from 0, not {self.version!r}")


class Unnamed(Strategy):
    """A bare function, under a name that is good for printing but not for storing."""


@dataclass(frozen=True, eq=False)
class Policy(Strategy):
    """Your own function from `Turns`, up to `batch` games at once, to `row * width + col` for each, or -1 to give up.

    It plays above any rung, "zero" by default. Its results are stored only if it has a name.
    """

    name: str | None = None  # type: ignore[assignment]
    batch: int = 1024

    def __post_init__(self) -> None:
        Strategy(self.function, "unnamed" if self.name is None else self.name, self.version)
        if isinstance(self.batch, bool) or not isinstance(self.batch, Integral) or not 1 <= self.batch <= MAX_BATCH:
            raise InputError(f"a policy's batch must be a whole number from 1 to {MAX_BATCH:,}, not {self.batch!r}")


class UnnamedPolicy(Policy, Unnamed):
    pass


Guess = str | Strategy


def name_and_version(guess: Guess) -> tuple[str, int]:
    return (guess, VERSIONS[guess]) if isinstance(guess, str) else (guess.name, guess.version)


def needs_chances(guess: Guess) -> bool:
    return guess not in ("none", "random") and not isinstance(guess, Policy)
