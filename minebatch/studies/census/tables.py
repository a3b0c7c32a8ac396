"""The two tables of a census: a row for each rule, or for each picture that hard rounds rest on."""

import math
from typing import Any

from minebatch.game.results import ROUND_COUNTS
from minebatch.intervals import count_error, wilson
from minebatch.settings.playing import Job
from minebatch.store.table import COMMON_COLUMNS, Key, Row, Table, typed
from minebatch.studies.tally import Sums

COUNTED = ROUND_COUNTS.names or ()
MEASURES = {
    "rounds_mean": "Rounds a board",
    "safe_mean": "Safe cells a board",
    "mines_mean": "Mines a board",
    "boards_share": "Share of boards that need it",
}
_ERRORS = [f"{name}_error" for name in MEASURES]
_SETTINGS = COMMON_COLUMNS | {"density": float} | typed(int, "over_budget n")


class Census(Table):
    kind, noun, mark, measure = "census", "a census", "rounds_mean", ""
    key, drawn = (*Key._fields, "rule"), ("n", *MEASURES, *_ERRORS)
    columns = _SETTINGS | {"rule": str} | {name + ending: float for name in MEASURES for ending in ("", "_error")}
    optional = Table.optional | dict.fromkeys(_ERRORS, math.nan)

    def printed(self, row: Row) -> dict[str, str]:
        rounds, safe, mines = (_with_error(row[f"{name}_mean"], row[f"{name}_mean_error"]) for name in COUNTED)
        share = f"{row['boards_share']:.2%} ± {100 * row['boards_share_error']:.2f}"
        results = {"rounds": rounds, "safe cells": safe, "mines found": mines, "needed on": share}
        return {"seed": str(row["seed"]), "boards": f"{row['n']:,}", "rule": row["rule"]} | results

    def figure(self, rows: Any, x: str | None, y: str | None) -> Any:
        from minebatch.studies.census.figures import rule_panels

        return rule_panels(rows, x, y or "rounds_mean", MEASURES)


class Pictures(Table):
    kind, noun, mark, measure = "pictures", "a table of pictures", "picture", ""
    key, drawn = (*Key._fields, "picture"), ("n", "name", "per_board")
    columns = typed(str, "picture name rule") | {"per_board": float} | typed(int, "count clues") | _SETTINGS
    optional = Table.optional | {"name": None}

    def figure(self, rows: Any, x: str | None, y: str | None) -> Any:
        from minebatch.studies.census.figures import sheet

        return sheet(rows)


def rule_rows(job: Job, sums: Sums) -> list[Row]:
    """Give the results of each rule. An error is the half-width of a 95% interval."""
    rows, n = [], sums["n"]
    for place, rule in enumerate(job.settings.rules.names):
        share, (low, high) = sums["rounds_boards", place] / n, wilson(sums["rounds_boards", place], n)
        row = {"rule": rule, "boards_share": share, "boards_share_error": max(share - low, high - share)}
        for name in COUNTED:
            total, squares, boards = (sums[name + ending, place] for ending in ("", "_squares", "_boards"))
            row |= {f"{name}_mean": total / n, f"{name}_mean_error": count_error(n, total, squares, boards) or math.nan}
        rows.append(row)
    return rows


def _with_error(value: float, error: float) -> str:
    if not error > 0:
        return f"{value:.2g}"
    digits = max(0, 1 - math.floor(math.log10(error)))  # two figures of the error
    return f"{value:.{digits}f} ± {error:.{digits}f}"
