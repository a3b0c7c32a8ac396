"""The two tables of a census: a row for each rule, or for each picture that hard rounds rest on."""

import math
from typing import Any

from minebatch.game.results import ROUND_COUNTS
from minebatch.intervals import Z, count_error
from minebatch.player.rules.standard import name_of_picture
from minebatch.store.table import COMMON_COLUMNS, Row, Table, typed

COUNTED = ROUND_COUNTS.names or ()
MEASURES = {
    "rounds_mean": "Rounds a board",
    "safe_mean": "Safe cells a board",
    "mines_mean": "Mines a board",
    "boards_share": "Share of boards that need it",
}
_ERRORS = [f"{name}_error" for name in MEASURES]
_SETTINGS = COMMON_COLUMNS | {"resume_sums": str} | typed(int, "over_budget n")


class Census(Table):
    kind, noun, mark, measure = "census", "a census", "rounds_mean", ""
    part, drawn = "rule", ("n", *MEASURES, *_ERRORS)
    columns = _SETTINGS | {"rule": str}
    columns |= {name + ending: float for name in reversed(MEASURES) for ending in ("", "_error")}
    optional = Table.optional | dict.fromkeys(_ERRORS, math.nan) | {"resume_sums": None}

    def is_possible(self, row: Row) -> bool:
        return bool(row["n"] and min(row[name] for name in MEASURES) >= 0)

    def corrections(self, row: Row) -> Row:
        """The errors of the means made no allowance for rare boards."""
        n, boards = row["n"], round(row["n"] * row["boards_share"])
        means = {name: (row[f"{name}_mean"], row[f"{name}_mean_error"]) for name in COUNTED}
        sums = {name: (n * mean, n * mean**2 + n * (n - 1) * (error / Z) ** 2) for name, (mean, error) in means.items()}
        return {f"{name}_mean_error": count_error(n, *sums[name], boards) or math.nan for name in COUNTED}

    def printed(self, row: Row) -> dict[str, str]:
        rounds, safe, mines = (_with_error(row[f"{name}_mean"], row[f"{name}_mean_error"]) for name in COUNTED)
        share = f"{row['boards_share']:.2%} ± {100 * row['boards_share_error']:.2f}"
        results = {"rounds": rounds, "safe cells": safe, "mines found": mines, "needed on": share}
        return {"seed": str(row["seed"]), "boards": f"{row['n']:,}", "rule": row["rule"]} | results

    def figure(self, rows: Any, x: str | None, y: str | None, canvas: Any) -> None:
        from minebatch.studies.census.figures import rule_panels

        rule_panels(rows, x, y or "rounds_mean", MEASURES, canvas)


class Pictures(Table):
    kind, noun, mark, measure = "pictures", "a table of pictures", "picture", ""
    part, drawn = "picture", ("n", "name", "per_board")
    columns = typed(str, "picture name") | _SETTINGS | {"rule": str} | typed(int, "clues count") | {"per_board": float}
    optional = Table.optional | {"name": None, "resume_sums": None}

    def is_possible(self, row: Row) -> bool:
        return bool(row["n"] and row["per_board"] >= 0)

    def corrections(self, row: Row) -> Row:
        """Pictures were named after any built-in pattern that they resembled."""
        return {"name": name_of_picture(tuple(row["picture"].split()))}

    def figure(self, rows: Any, x: str | None, y: str | None, canvas: Any) -> None:
        from minebatch.studies.census.figures import sheet

        sheet(rows, canvas)


def _with_error(value: float, error: float) -> str:
    if not error > 0:
        return f"{value:.2g}"
    digits = max(0, 1 - math.floor(math.log10(error)))  # two figures of the error
    return f"{value:.{digits}f} ± {error:.{digits}f}"
