"""A census and its pictures, as text."""

import math
from typing import Any

from minebatch.display.rates_text import keyed_table
from minebatch.store.summary_rows import KEY_COLUMNS


def census_text(table: Any) -> str:
    rows = list(table.itertuples())

    def results(place: int) -> dict[str, str]:
        row = rows[place]
        means = {name: _with_error(row, f"{name}_mean") for name in ("rounds", "safe", "mines")}
        share = f"{row.boards_share:.2%} ± {100 * row.boards_share_error:.2f}"
        cells = {"rounds": means["rounds"], "safe cells": means["safe"], "mines found": means["mines"]}
        return {"seed": str(row.seed), "boards": f"{row.n:,}", "rule": row.rule, **cells, "needed on": share}

    return keyed_table(rows, results)


def _with_error(row: Any, column: str) -> str:
    value, error = getattr(row, column), getattr(row, f"{column}_error")
    if not error > 0:
        return f"{value:.2g}"
    digits = max(0, 1 - math.floor(math.log10(error)))  # two figures of the error
    return f"{value:.{digits}f} ± {error:.{digits}f}"


def pictures_text(table: Any) -> str:
    """Give the pictures in the form of a file of patterns, each with a comment that says how common it is."""
    varying = [name for name in KEY_COLUMNS if table[name].nunique() > 1]
    blocks = []
    for place, row in enumerate(table.itertuples(), 1):
        known_as = f", the built-in {row.name}" if isinstance(row.name, str) else ""
        where = "".join(f", {name} {getattr(row, name)}" for name in varying)
        blocks.append(f"# {row.per_board:.3g} a board, by {row.rule}{known_as}{where}\npicture {place}:\n{row.picture}")
    return "\n\n".join(blocks)
