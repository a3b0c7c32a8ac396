"""From what the user asked for to the checked settings of each combination.

The dataclasses here and in dealing.py are groups of keywords that the public functions share. A function's own
dataclass inherits some of them and adds fields, and `taking` makes that its signature.
"""

import warnings
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from minebatch.board.deal import Deal
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.game.play_settings import ENGINES, PlaySettings
from minebatch.player.guessing.catalog import (
    GUESSES,
    Guess,
    Policy,
    Strategy,
    Unnamed,
    UnnamedPolicy,
    name_and_version,
    needs_chances,
)
from minebatch.player.rules.sets import EXACT, SUBTRACTION, ZERO, Rules
from minebatch.run.driver import Workers
from minebatch.settings import ranges
from minebatch.settings.dealing import Dealing
from minebatch.settings.jobs import Job
from minebatch.settings.keywords import Number, Several
from minebatch.settings.values import budget_of, choice, threads_of


@dataclass(eq=False, kw_only=True)
class Playing:
    """The keywords that say how games are played, beside the rules and the guess."""

    use_total: bool | None = None
    budget: Number | None = None
    engine: str = "vector"
    threads: int | None = None
    quiet: bool = False

    def logic_for(self, deal: Deal, rules: Any) -> PlaySettings:
        """Give the settings to play these boards with one rung and no guess."""
        settings = one_play_settings(rules, "none", self.budget, self.engine, self.use_total)
        settings.require_fit(deal.geometry)
        return for_placement(settings, deal.is_fixed, self.use_total)


@dataclass(eq=False, kw_only=True)
class PlayingAnywhere(Playing):
    """The keywords of games that may also be played in other processes."""

    scheduler: str | None = None
    executor: Executor | None = None

    def workers(self, ways: list[PlaySettings]) -> Workers:
        return Workers(threads_for(self.threads, ways), self.scheduler, self.executor, self.quiet)


@dataclass(eq=False, kw_only=True)
class StoredSweep(Dealing, PlayingAnywhere):
    """The keywords of a sweep whose rows can be stored, and taken up again."""

    out: PathName | None = None
    resume: bool = False

    def require_resumable(self) -> None:
        if self.resume and self.out is None:
            raise InputError("--resume goes on from a stored table; give --out too")
        if self.resume and any(str(one).lower() == "random" for one in ranges.listed(self.seed)):
            raise InputError("--resume cannot go on from --seed random; give the seed that the run reported")


@dataclass(eq=False, kw_only=True)
class LogicSweep(StoredSweep):
    """The keywords of a sweep that makes no guesses, and in which each set of rules has a pass of its own."""

    rules: Several[str | Rules] | None = None
    guess: str = "none"

    def ways(self, subject: str) -> list[PlaySettings]:
        """Give the settings for each set of rules. `subject` names the study, in the refusal of a guess."""
        if list(ranges.listed(self.guess)) != ["none"]:
            raise InputError(f"{subject} is for logic alone, so it takes no --guess; simulate plays whole games")
        passes = play_settings_of(self.rules, "none", self.budget, self.engine, self.use_total)
        return [replace(way, rule_sets=(rules,)) for way in passes for rules in way.rule_sets]


def play_settings_of(rules: Any, guess: Any, budget: Any, engine: Any, use_total: Any = None) -> list[PlaySettings]:
    """Give each way to play. One that makes no sense is left out with a warning, unless no other is left."""
    if use_total not in (None, True, False):
        raise InputError(f"use_total must be True or False, not {use_total!r}")
    rest = budget_of(budget), choice(engine, "--engine", ENGINES), use_total is None or bool(use_total)
    ways, left_out = [], {}
    for player in _guesses(guess):
        usual = ZERO if isinstance(player, Policy) else EXACT if needs_chances(player) else SUBTRACTION
        sets = [usual] if rules is None else ranges.rule_sets(rules)
        if needs_chances(player) and (lower := [str(each) for each in sets if not each.is_exact]):
            left_out[name_and_version(player)[0]], sets = lower, sets[len(lower) :]
        passes: list[tuple[Rules, ...]] = []
        for each in sets:  # Without a guess, more rules can go on from where fewer are stuck.
            goes_on = player == "none" and passes and each.extends(passes[-1][-1])
            passes.append((*passes.pop(), each) if goes_on else (each,))
        ways += [PlaySettings(together, player, *rest) for together in passes]
    for name, lower in left_out.items():
        cause = f"guess '{name}' needs the chances that only rules 'exact' give"
        if not ways:
            raise InputError(f"{cause}, not '{lower[0]}'; leave --rules out")
        warnings.warn(f"{cause}, so it is left out with {', '.join(lower)}", stacklevel=4)
    return ways


def _guesses(given: Any) -> list[Guess]:
    """A bare function, or a policy without a name, goes by the function's name, numbered if that is taken."""
    guesses: dict[tuple[str, int], Guess] = {}
    for item in ranges.listed(given):
        guess = item if callable(item) or isinstance(item, Strategy) else choice(item, "--guess", GUESSES)
        if callable(item) or (isinstance(item, Policy) and item.name is None):
            function = item if callable(item) else item.function
            name = getattr(function, "__name__", type(function).__name__)
            name = f"{name} {len(guesses) + 1}" if name in GUESSES or (name, 0) in guesses else name
            guess = Unnamed(function, name, 0) if callable(item) else UnnamedPolicy(function, name, 0, item.batch)
        if guesses.setdefault(name_and_version(guess), guess) != guess:
            raise InputError(f"two strategies are both named '{name_and_version(guess)[0]}'; name them apart")
    if not guesses:
        raise InputError("--guess is an empty list; give at least one value")
    return list(guesses.values())


def jobs_of(deals: dict[Deal, float], ways: list[PlaySettings], use_total: Any = None) -> list[Job]:
    for geometry, settings in product({deal.geometry for deal in deals}, ways):
        settings.require_fit(geometry)
    suited = {
        fixed: [for_placement(settings, fixed, use_total) for settings in ways]
        for fixed in {deal.is_fixed for deal in deals}
    }
    return [Job(deal, settings, density) for deal, density in deals.items() for settings in suited[deal.is_fixed]]


def for_placement(settings: PlaySettings, is_fixed: bool, use_total: Any) -> PlaySettings:
    if use_total and not is_fixed:
        raise InputError("with independent mines the player is never told the total; leave use_total out")
    return settings if is_fixed else replace(settings, use_total=False)


def one_play_settings(rules: Any, guess: Any, budget: Any, engine: Any, use_total: Any = None) -> PlaySettings:
    guess, rules = _guesses(guess), None if rules is None else ranges.rule_sets(rules)
    if len(guess) > 1 or len(rules or []) > 1:
        raise InputError("this takes one rung and one guess; simulate takes several")
    return play_settings_of(rules, guess, budget, engine, use_total)[0]


def threads_for(threads: Any, ways: list[PlaySettings]) -> int:
    """A function in plain Python holds the interpreter's lock, so by default it gets one thread."""
    return 1 if threads is None and any(settings.calls_python for settings in ways) else threads_of(threads)
