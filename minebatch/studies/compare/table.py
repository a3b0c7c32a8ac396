"""The table of comparisons: a row for each pair of sides and combination of boards."""

from typing import Any

from minebatch.display.table_text import percent_digits
from minebatch.intervals import paired_difference
from minebatch.settings.playing import Job
from minebatch.store.table import (
    BOOKKEEPING,
    KEY_COLUMNS,
    SETTING_COLUMNS,
    STAMP,
    Row,
    Table,
    distinct_names,
    topology_names,
    typed,
)

_OF_A_PLAYER = ["rules", "rules_definition", "guess", "guess_version", "budget"]
# These stand for both sides too, and are null there where the sides differ.
_OF_A_MODEL = ["topology", "topology_definition", "use_total"]
_EACH_SIDE = _OF_A_PLAYER + _OF_A_MODEL
_SHARED = {name: kind for name, kind in KEY_COLUMNS.items() if name not in _OF_A_PLAYER}
_SIDES = {f"{name}_{side}": KEY_COLUMNS[name] for name in _EACH_SIDE for side in "ab"}
_SETTINGS = {name: kind for name, kind in SETTING_COLUMNS.items() if name not in (*_OF_A_PLAYER, "rung")}
_COUNTS = typed(int, "over_budget n wins_a wins_b only_a only_b")


class Comparisons(Table):
    kind, noun, mark = "comparisons", "a table of comparisons", "only_a"
    key = (*(name for name in _SHARED if name not in _OF_A_MODEL), *_SIDES)
    columns = _SETTINGS | _SIDES | BOOKKEEPING | _COUNTS
    columns |= typed(float, "win_rate_a win_rate_b difference ci_low ci_high")
    optional: dict[str, Any] = dict.fromkeys([*_OF_A_MODEL, *STAMP, "games_digest"])
    optional |= {f"{name}_definition_{side}": "" for name in ("rules", "topology") for side in "ab"}
    measure, interval = "difference", "95% paired (Bonett–Price) intervals"
    counts, drawn = ("only_a", "only_b", "n", "wins_a", "wins_b"), ("difference", "ci_low", "ci_high")

    def counts_agree(self, rows: Any) -> Any:
        both = rows["wins_a"] - rows["only_a"]
        fit = (rows["only_a"] >= 0) & (rows["only_b"] >= 0) & (rows["wins_a"] + rows["only_b"] <= rows["n"])
        return fit & (both >= 0) & (both == rows["wins_b"] - rows["only_b"])

    def printed(self, row: Row) -> dict[str, str]:
        digits = percent_digits(row)
        return {
            "seed": str(row["seed"]),
            "boards": f"{row['n']:,}",
            "A wins": f"{row['win_rate_a']:.{digits}%}",
            "B wins": f"{row['win_rate_b']:.{digits}%}",
            "difference": f"{row['difference']:+.{digits}%}",
            "95% interval": f"{100 * row['ci_low']:+.{digits}f} to {row['ci_high']:+.{digits}%}",
        }

    def sides(self, rows: list[Row]) -> list[str]:
        """The names of rules and topologies are told apart among all the sides of all the rows."""
        every: list[Row] = [
            {name: row.get(f"{name}_{side}") for name in (*_EACH_SIDE, "engine")} for row in rows for side in "ab"
        ]
        for name, told_apart in ("rules", distinct_names), ("topology", topology_names):
            labels = told_apart([side[name] for side in every], [side[f"{name}_definition"] for side in every])
            every = [side | {name: label} for side, label in zip(every, labels, strict=True)]
        return list(map(_name_sides, every[::2], every[1::2]))

    def pooled(self, *counts: int) -> tuple[float, float, float]:
        only_a, only_b, n = counts[:3]
        return (only_a - only_b) / n, *paired_difference(only_a, only_b, n)


def paired_settings(first: Job, second: Job) -> Row:
    a, b = (job.row() for job in (first, second))
    sides = {f"{name}_{side}": row[name] for name in _EACH_SIDE for side, row in (("a", a), ("b", b))}
    sides |= {"engine_a": first.settings.engine, "engine_b": second.settings.engine}  # printed, but not stored
    return {name: a[name] if a[name] == b[name] else None for name in (*_SHARED, "density")} | sides


def _name_sides(first: Row, second: Row) -> str:
    """Name a comparison, as in "total known minus no total (safest)", with what the sides share at the end."""
    a, b = _words(first, second), _words(second, first)
    shared = [word for word in a if word in b] if set(a) - set(b) and set(b) - set(a) else []
    own = " minus ".join(", ".join(word for word in side if word not in shared) for side in (a, b))
    return f"{own} ({', '.join(shared)})" if shared else own


def _words(own: Row, other: Row) -> list[str]:
    differs = {name: own[name] != other[name] for name in own}
    guesses = own["guess"] != "none"
    version = f" v{own['guess_version']}" * (differs["guess_version"] and not differs["guess"])
    words = [
        own["rules"] * (not guesses or differs["rules"] or own["rules"] != "exact"),
        f"{own['guess']}{version}" * guesses,
        f"budget {own['budget']:,}" * (differs["budget"] and not differs["rules"]),
        own["topology"] * differs["topology"],
        ("total known" if own["use_total"] else "no total") * differs["use_total"],
        f"{own['engine']} engine" * differs["engine"],
    ]
    return list(filter(None, words))
