"""The table of comparisons, and its file."""

from typing import Any

import pandas as pd
from pandas.api.types import is_integer_dtype

from minebatch.errors import InputError
from minebatch.store.definitions import distinct_names
from minebatch.store.keyed_file import KeyedFile, Row
from minebatch.store.summary_rows import MODEL_DEFAULTS, Stamp

_DEAL = ["width", "height", "mines", "first_click", "start_row", "start_col", "seed"]
BOTH_SIDES = [*_DEAL, *MODEL_DEFAULTS]  # the topology and the total are null here where the sides differ
EACH_SIDE = ["rules", "guess", "guess_version", "budget", "topology", "use_total", "rules_definition"]
_SIDES = [f"{name}_{side}" for name in EACH_SIDE for side in "ab"]
RESULTS = ["win_rate_a", "win_rate_b", "only_a", "only_b", "difference", "ci_low", "ci_high", "wins_a", "wins_b"]
# The columns up to the model's lie where they always did.
_COLUMNS = [*_DEAL, "density", *_SIDES[:4], "n", *RESULTS[:7], *MODEL_DEFAULTS, "over_budget", *RESULTS[7:]]
_COLUMNS += [*_SIDES[4:], "format_version", *Stamp._fields]


class ComparisonsFile(KeyedFile):
    NOUN = "comparisons"
    KEY = [name for name in BOTH_SIDES if name not in EACH_SIDE] + _SIDES
    COLUMNS = _COLUMNS

    def doubt(self, row: Row) -> float:
        return -row["n"]

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        return checked_comparisons(table, self.name)


def checked_comparisons(rows: pd.DataFrame, source: object) -> pd.DataFrame:
    if missing := [name for name in (*ComparisonsFile.KEY, "n", *RESULTS) if name not in rows]:
        raise InputError(f"{source} is not a table of comparisons: it lacks {missing[0]}")
    counts = rows[["n", "only_a", "only_b", "wins_a", "wins_b"]]
    if not all(map(is_integer_dtype, counts.dtypes)) or rows[ComparisonsFile.KEY].isna().any(axis=None):
        raise InputError(f"{source} has gaps or values of the wrong kind in its settings or counts")
    both = rows["wins_a"] - rows["only_a"]
    possible = (counts >= 0).all(axis=1) & (both >= 0) & (both == rows["wins_b"] - rows["only_b"])
    if not (possible := possible & (rows["wins_a"] + rows["only_b"] <= rows["n"])).all():
        raise InputError(f"row {possible.argmin()} of {source} has counts that no run could give")
    return rows


def as_summary(rows: pd.DataFrame) -> pd.DataFrame:
    """Give comparisons the columns of a summary's key. The words for the two sides stand in place of the rules."""
    both = ([*rows[f"{name}_a"], *rows[f"{name}_b"]] for name in ("rules", "rules_definition"))
    rules = distinct_names(*both)
    named = rows.assign(rules_a=rules[: len(rows)], rules_b=rules[len(rows) :])
    names = list(map(_name_sides, named.to_dict("records")))
    return rows.assign(rules=names, guess="none", guess_version=0, budget=0)


def _name_sides(row: Any) -> str:
    """Name a comparison, as in "total known minus no total (safest)", with what the sides share at the end."""
    a, b = _words(row, "a"), _words(row, "b")
    shared = [word for word in a if word in b] if set(a) - set(b) and set(b) - set(a) else []
    own = " minus ".join(", ".join(word for word in side if word not in shared) for side in (a, b))
    return f"{own} ({', '.join(shared)})" if shared else own


def _words(row: Any, side: str) -> list[str]:
    own = {name: row[f"{name}_{side}"] for name in EACH_SIDE}
    differs = {name: row[f"{name}_a"] != row[f"{name}_b"] for name in EACH_SIDE}
    guesses = own["guess"] != "none"
    version = f" v{own['guess_version']}" * (differs["guess_version"] and not differs["guess"])
    words = [
        own["rules"] * (not guesses or differs["rules"] or own["rules"] != "exact"),
        f"{own['guess']}{version}" * guesses,
        f"budget {own['budget']:,}" * (differs["budget"] and not differs["rules"]),
        own["topology"] * differs["topology"],
        ("total known" if own["use_total"] else "no total") * differs["use_total"],
    ]
    return list(filter(None, words))
