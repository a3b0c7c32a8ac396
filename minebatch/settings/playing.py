"""The options that say how games are played, and the checked settings of each combination."""

from argparse import BooleanOptionalAction
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import KW_ONLY, replace
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.board.deal import Deal
from minebatch.errors import InputError, warn
from minebatch.files import PathName
from minebatch.game.play_settings import ENGINES, PlaySettings
from minebatch.player.ladder import DEFAULT_BUDGET, RUNGS
from minebatch.player.rules.sets import EXACT, SUBTRACTION, ZERO, Rules
from minebatch.player.strategies import (
    GUESSES,
    Guess,
    Policy,
    Strategy,
    Unnamed,
    UnnamedPolicy,
    name_and_version,
    needs_chances,
)
from minebatch.run.driver import Workers
from minebatch.settings import ranges
from minebatch.settings.dealing import Dealing
from minebatch.settings.options import Exporting, Number, Options, Player, Several, keyword_only, option
from minebatch.settings.values import MAX_BOARDS, budget_of, choice, number, path_of, threads_of, whole
from minebatch.store.export import TEXT_ENDINGS
from minebatch.store.table import Key, Row, Table
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.store.table_file import TableFile

DEFAULT_BOARDS = 100_000
_NARROWEST_CI = 1e-6
RUNG_HELP: str = (
    f"a rung, or level of logic: from the weakest, {', '.join(RUNGS)}. "
    "It may have additions from `minebatch rules`, as in saturation+1-1"
)


class Job(NamedTuple):
    """One pass over the boards of a run."""

    deal: Deal
    settings: PlaySettings
    density: float

    def keys(self) -> list[Key]:
        """Give the key of a row for each of the settings' sets of rules."""
        deal, geometry, use_total = self.deal, self.deal.geometry, self.settings.use_total
        boards = (geometry.width, geometry.height, deal.mines, deal.first_click, *deal.start)
        model = deal.seed, str(geometry.topology), deal.placement, use_total, deal.mine_chance or 0.0
        graph = geometry.definition
        return [Key._make((*boards, *player, *model, rules, graph)) for player, rules in self.settings.names]

    def row(self, key: Key | None = None) -> Row:
        """Give the columns that begin a row: those of one of its keys, by default the first."""
        return (key or self.keys()[0])._asdict() | {"density": self.density}


class Running(Options, kw_only=True):
    """The options of any long work."""

    threads: int | None = option(None, "N", "default: all the cores that this process may use")
    quiet: bool = option(False, help="show no progress or notes")

    def workers(self, ways: Sequence[PlaySettings] = ()) -> Workers:
        """A function in plain Python holds the interpreter's lock, so by default such games get one thread."""
        is_plain = self.threads is None and any(settings.calls_python for settings in ways)
        return Workers(1 if is_plain else threads_of(self.threads), quiet=self.quiet)


class Playing(Running, kw_only=True):
    """The options that say how games are played, beside the rules and the guess."""

    use_total: bool | None = option(
        None, help="tell the player the number of mines (default), or do not", action=BooleanOptionalAction
    )
    budget: Number | None = option(
        None, "STEPS", f"the most work to spend on one position's exact chances (default: {DEFAULT_BUDGET:,})"
    )
    engine: str = option("vector", "NAME", "vector (default) or clue, which is slower and gives the same results")

    def logic_for(self, deal: Deal, rules: Any) -> PlaySettings:
        """Give the settings to play these boards with one rung and no guess."""
        settings = one_play_settings(rules, "none", self.budget, self.engine, self.use_total)
        settings.require_fit(deal.geometry)
        return for_placement(settings, deal.is_fixed, self.use_total)


class PlayingAnywhere(Playing, kw_only=True):
    """The options of games that may also be played in other processes."""

    scheduler: str | None = option(None, "ADDRESS", "play on this Dask cluster")
    executor: Executor | None = None

    def workers(self, ways: Sequence[PlaySettings] = ()) -> Workers:
        return replace(super().workers(ways), scheduler=self.scheduler, executor=self.executor)


class Storing(Exporting, kw_only=True):
    """The options of a table that is added to and taken up again, unless it is exported."""

    out: PathName | None = option(
        None, "FILE", "the Parquet file to add the rows to; or .csv or .jsonl for this run's rows, or - to print CSV"
    )
    resume: bool = option(False, help="go on from the stored rows")

    def open(self, table: Table, ways: Sequence[PlaySettings] = ()) -> "TableFile":
        """Give the table's file, for the results of these ways to play."""
        path = None if self.out is None else path_of(self.out, named.out)
        is_stored = path is not None and self.out != "-" and path.suffix.lower() not in TEXT_ENDINGS
        if self.resume and not is_stored:
            cure = f"{self.out} is not Parquet, so give another {named.out}" if path else f"give {named.out} too"
            raise InputError(f"{named(resume=True)} goes on from a stored table; {cure}")
        if self.resume and any(str(one).lower() == "random" for one in ranges.listed(getattr(self, "seed", 0))):
            raise InputError(f"cannot resume from {named(seed='random')}; give the seed that the run reported")
        require_names(ways if is_stored else ())
        from minebatch.store.table_file import TableFile  # Arrow is slow to load.

        file = TableFile(table, path if is_stored else None, self.resume)
        file.export = self.exporter() if path and not is_stored else None
        return file


class StoredSweep(PlayingAnywhere, Storing, Dealing):
    """The options of a sweep over boards and rules."""

    n: Number | None = option(None, "N", "boards for each combination, such as 1000000, 1e6 or 1M (default: 100,000)")
    _: KW_ONLY
    rules: Several[str | Rules] | None = option(
        None,
        "RUNG",
        f"{RUNG_HELP} (default: subtraction, or exact if the guess needs it)",
        in_sweeps=". Give all for every rung, or local for all but exact",
    )


class RateSweep(StoredSweep, kw_only=True):
    """The options of a sweep that plays whole games, until their rate is known well enough."""

    guess: Several[Player] = option(
        "none", "NAME", "how to guess when logic is stuck: none (default), random, safest, or best, which wins most"
    )
    ci: float | None = option(None, "HALF_WIDTH", "stop once the 95% interval is within this, such as 0.001")

    def stopping_point(self, jobs: list[Job]) -> tuple[int, float | None]:
        """Give the most boards to play, and the half-width to stop at."""
        most = min(MAX_BOARDS, (2**63 - 1) // max(job.deal.geometry.cells for job in jobs))  # Sums must fit in int64.
        ci = None if self.ci is None else float(number(self.ci, named.ci))
        if ci is not None and not _NARROWEST_CI <= ci < 0.5:
            raise InputError(f"{named.ci} must be from {_NARROWEST_CI:f} to below 0.5, such as 0.001, not {self.ci}")
        return (DEFAULT_BOARDS if ci is None else most) if self.n is None else whole(self.n, named.n, 1, most), ci


class LogicSweep(StoredSweep, kw_only=True):
    """The options of a sweep that makes no guesses, and in which each set of rules has a pass of its own."""

    guess: str = keyword_only("none")

    def jobs(self, subject: str) -> tuple[list[Job], list[PlaySettings]]:
        """Give the jobs, and the settings for each set of rules. `subject` names the study, to refuse a guess."""
        if list(ranges.listed(self.guess)) != ["none"]:
            raise InputError(f"{subject} is for logic alone, so it takes no {named.guess}; simulate plays whole games")
        passes = play_settings_of(self.rules, "none", self.budget, self.engine, self.use_total)
        ways = [replace(way, rule_sets=(rules,)) for way in passes for rules in way.rule_sets]
        return jobs_of(self.deals(len(ways)), ways, self.use_total), ways


def require_names(ways: Sequence[PlaySettings]) -> None:
    only_named = "results are stored only under a name that you give"
    if any(isinstance(settings.guess, Unnamed) for settings in ways):
        raise InputError(f'{only_named}: guess=mb.Strategy(function, "name"), or mb.Policy')
    if not all(rule.is_named for settings in ways for rule in settings.rules.functions):
        raise InputError(f'{only_named}: mb.Rule(function, "name")')


def play_settings_of(rules: Any, guess: Any, budget: Any, engine: Any, use_total: Any = None) -> list[PlaySettings]:
    """Give each way to play. One that makes no sense is left out with a warning, unless no other is left."""
    if use_total not in (None, True, False):
        raise InputError(f"use_total must be True or False, not {use_total!r}")
    rest = budget_of(budget), choice(engine, named.engine, ENGINES), use_total is None or bool(use_total)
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
            raise InputError(f"{cause}, not '{lower[0]}'; leave {named.rules} out")
        warn(f"{cause}, so it is left out with {', '.join(lower)}")
    return ways


def _guesses(given: Any) -> list[Guess]:
    """A bare function, or a policy without a name, goes by the function's name, numbered if that is taken."""
    guesses: dict[tuple[str, int], Guess] = {}
    for item in ranges.listed(given):
        guess = item if callable(item) or isinstance(item, Strategy) else choice(item, named.guess, GUESSES)
        if callable(item) or (isinstance(item, Policy) and item.name is None):
            function = item if callable(item) else item.function
            name = getattr(function, "__name__", type(function).__name__)
            name = f"{name} {len(guesses) + 1}" if name in GUESSES or (name, 0) in guesses else name
            guess = Unnamed(function, name, 0) if callable(item) else UnnamedPolicy(function, name, 0, item.batch)
        if guesses.setdefault(name_and_version(guess), guess) != guess:
            raise InputError(f"two strategies are both named '{name_and_version(guess)[0]}'; name them apart")
    if not guesses:
        raise InputError(f"{named.guess} is an empty list; give at least one value")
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
        raise InputError(f"with independent mines the player is never told the total; leave {named.use_total} out")
    return settings if is_fixed else replace(settings, use_total=False)


def one_play_settings(rules: Any, guess: Any, budget: Any, engine: Any, use_total: Any = None) -> PlaySettings:
    guess, rules = _guesses(guess), None if rules is None else ranges.rule_sets(rules)
    if len(guess) > 1 or len(rules or []) > 1:
        raise InputError("this takes one rung and one guess; a sweep takes several")
    return play_settings_of(rules, guess, budget, engine, use_total)[0]
