"""A row of the summary table: a key, and sums that add up chunk by chunk."""

import time
from collections.abc import Callable, Sequence
from operator import add, attrgetter, truediv
from typing import Any, NamedTuple

from minebatch import __version__
from minebatch.game.results import Totals
from minebatch.intervals import share_and_error, wilson
from minebatch.player.ladder import RUNGS

FORMAT_VERSION = 3


class Stamp(NamedTuple):
    """Which minebatch wrote a row, and when. A row that is not stored has no time, and one of format 1 or 2 neither."""

    minebatch_version: str | None = __version__
    written_at: str | None = None  # as text, since pandas could not sum a table that held times

    @classmethod
    def now(cls) -> "Stamp":
        return cls(written_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))


class Key(NamedTuple):
    """All that decides a row's games. The defaults are the ordinary game, the only one that format 1 knew."""

    width: int
    height: int
    mines: int
    first_click: str
    start_row: int
    start_col: int
    rules: str
    guess: str
    guess_version: int
    budget: int  # 0 where it decides nothing: below `exact`, and with no rule of the user's own
    seed: int
    topology: str = "square"
    placement: str = "fixed"
    use_total: bool = True
    mine_chance: float = 0.0
    rules_definition: str = ""  # what the additions in `rules` are, as `Rules.definition` gives it


class Moments(NamedTuple):
    """The sums behind the shares and their errors. They are exact, so the way a run is cut up cannot show in them."""

    flagged: int = 0
    mines: int = 0
    opened_squares: int = 0
    flagged_squares: int = 0
    mines_squares: int = 0
    opened_by_mines: int = 0
    flagged_by_mines: int = 0


class Sums(NamedTuple):
    """Over boards 0 to n - 1."""

    n: int = 0
    wins: int = 0
    opened_sum: int = 0
    guesses_sum: int = 0
    over_budget: int = 0
    seconds: float = 0.0
    moments: Moments | None = Moments()  # None if any of the boards was stored in format 1

    def plus(self, totals: Totals, seconds: float) -> "Sums":
        counts = totals.n, totals.wins, totals.opened, totals.guesses, totals.over_budget, seconds
        moments = self.moments and Moments._make(map(add, self.moments, _moments_of(totals)))
        return Sums._make([*map(add, self, counts), moments])


_moments_of = attrgetter(*Moments._fields)


class SummaryRow(NamedTuple):
    key: Key
    density: float
    sums: Sums
    stamp: Stamp = Stamp()


def columns_of(rows: list[SummaryRow]) -> dict[str, Sequence[Any]]:
    """The columns of these rows, but for the labels and the format version. What is not known is None."""
    keys, density, sums, stamps = zip(*rows, strict=True)
    n, wins, opened, guesses, over_budget, seconds, _ = zip(*sums, strict=True)
    low, high = zip(*map(wilson, wins, n), strict=True)
    return {
        **dict(zip(Key._fields, zip(*keys, strict=True), strict=True)),
        **dict(zip(MOMENT_COLUMNS + SHARE_COLUMNS, zip(*map(_shares, keys, sums), strict=True), strict=True)),
        **{"density": density, "n": n, "wins": wins, "win_rate": [*map(truediv, wins, n)]},
        **{"opened_sum": opened, "opened_mean": [*map(truediv, opened, n)], "ci_low": low, "ci_high": high},
        **{"guesses_sum": guesses, "guesses_mean": [*map(truediv, guesses, n)]},
        **{"over_budget": over_budget, "seconds": seconds},
        **dict(zip(Stamp._fields, zip(*stamps, strict=True), strict=True)),
    }


def _shares(key: Key, sums: Sums) -> tuple[Any, ...]:
    """A row's sums and shares, in the order of MOMENT_COLUMNS and SHARE_COLUMNS."""
    if sums.moments is None:
        return (None,) * len(MOMENT_COLUMNS + SHARE_COLUMNS)
    n, opened, cells = sums.n, sums.opened_sum, key.width * key.height
    flagged, mines, opened_squares, flagged_squares, mines_squares, opened_by_mines, flagged_by_mines = sums.moments
    safe = n * cells - mines
    safe_squares, opened_by_safe = cells * (safe - mines) + mines_squares, cells * opened - opened_by_mines
    return (
        flagged,
        mines,
        " ".join(map(str, sums.moments[2:])),  # as text, since they outgrow 64 bits
        flagged / n,
        *share_and_error(n, opened, safe, opened_squares, safe_squares, opened_by_safe),
        *share_and_error(n, flagged, mines, flagged_squares, mines_squares, flagged_by_mines),
    )


def _numbered_rules(key: Any) -> str:
    rung = key.rules.partition("+")[0]
    return f"{RUNGS.index(rung)} {key.rules}" if rung in RUNGS else str(key.rules)


KEY_COLUMNS: dict[str, type] = dict(Key.__annotations__)
KEY_DEFAULTS = Key._field_defaults
MODEL_DEFAULTS = {name: usual for name, usual in KEY_DEFAULTS.items() if name != "rules_definition"}  # since format 2
FIRST_KEY = [name for name in KEY_COLUMNS if name not in KEY_DEFAULTS]  # as in format 1
# These only say the key again. `rung` is numbered to sort in the ladder's order: as a categorical it would sort too,
# but pandas could no longer sum the table.
KEY_LABELS: dict[str, Callable[[Any], str]] = {
    "size": lambda key: f"{key.width}x{key.height}",
    "rung": _numbered_rules,
}
# A notebook shows only the first ten columns and the last ten.
COLUMNS: dict[str, type] = {
    **{name: KEY_COLUMNS[name] for name in (*FIRST_KEY, "use_total", "mine_chance")},
    **dict.fromkeys(KEY_LABELS, str),
    **dict.fromkeys(["opened_mean", "guesses_mean", "flagged_mean"], float),
    **{"opened_share_error": float, "flagged_share_error": float, "over_budget": int, "seconds": float},
    **dict.fromkeys(["opened_sum", "guesses_sum", "flagged_sum", "mines_sum"], int),
    **dict.fromkeys([*Stamp._fields, "rules_definition"], str),
    **{"square_sums": str, "format_version": int, "topology": str, "placement": str},
    **{"opened_share": float, "flagged_share": float, "density": float, "n": int, "wins": int},
    **dict.fromkeys(["win_rate", "ci_low", "ci_high"], float),
}
MOMENT_COLUMNS = ("flagged_sum", "mines_sum", "square_sums")
SHARE_COLUMNS = ("flagged_mean", "opened_share", "opened_share_error", "flagged_share", "flagged_share_error")
