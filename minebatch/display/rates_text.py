"""Results as tables of text."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from minebatch.errors import harmless
from minebatch.intervals import wilson
from minebatch.store.definitions import distinct_names
from minebatch.store.summary_rows import KEY_LABELS, MODEL_DEFAULTS, SummaryRow

_MOST_ROWS = 600


def text_table(rows: Sequence[dict[str, str]], left_aligned: set[str]) -> str:
    columns = []
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        cells = [harmless(row.get(heading, "")) for row in rows]
        width, pad = max(len(heading) + 2, *map(len, cells)), str.ljust if heading in left_aligned else str.rjust
        columns.append([pad(cell, width) for cell in (heading, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def rates_text(rows: list[SummaryRow]) -> str:
    def results(place: int) -> dict[str, str]:
        key, sums = rows[place].key, rows[place].sums
        low, high = wilson(sums.wins, sums.n)
        digits = max(2, 1 - math.floor(math.log10(100 * (high - low))))  # two figures of the interval's width
        return {
            "guess": key.guess,
            "seed": str(key.seed),
            "boards": f"{sums.n:,}",
            "win rate": f"{sums.wins / sums.n:.{digits}%}",
            "95% interval": f"{100 * low:.{digits}f} to {high:.{digits}%}",
        }

    return keyed_table([row.key for row in rows], results)


def estimates_text(rows: list[Any]) -> str:
    """Give a table of estimates as text. Its rows are given as named tuples."""

    def results(place: int) -> dict[str, str]:
        row = rows[place]
        if not math.isfinite(row.log10_win_rate):
            rate, interval = "0" if row.win_rate == 0 else "unknown", ""
        else:  # from the logarithms, since a rate may be too small for a float
            digits = 2 if row.log10_ci_high - row.log10_ci_low > 0.01 else 3
            logs = row.log10_win_rate, row.log10_ci_low, row.log10_ci_high
            rate, low, high = (f"{10 ** Decimal(log):.{digits}e}" for log in logs)
            interval = f"{low} to {high}"
        return {"seed": str(row.seed), "method": row.method, "win rate": rate, "95% interval": interval}

    return keyed_table(rows, results)


def comparisons_text(table: Any) -> str:
    """Lay out a table of comparisons. Where the sides differ in their model, the column of sides says so."""
    from minebatch.store.points import read_rows  # it loads pandas

    rows = list(read_rows(table).itertuples())

    def results(place: int) -> dict[str, str]:
        row: Any = rows[place]
        digits = max(2, 1 - math.floor(math.log10(100 * (row.ci_high - row.ci_low))))
        return {
            "seed": str(row.seed),
            "boards": f"{row.n:,}",
            "A wins": f"{row.win_rate_a:.{digits}%}",
            "B wins": f"{row.win_rate_b:.{digits}%}",
            "difference": f"{row.difference:+.{digits}%}",
            "95% interval": f"{100 * row.ci_low:+.{digits}f} to {row.ci_high:+.{digits}%}",
        }

    return keyed_table(rows, results, "sides")


def optima_text(rows: list[Any]) -> str:
    """Lay out the rows of a table of optima, given as named tuples. Bounds are rounded outwards."""

    def results(place: int) -> dict[str, str]:
        low, high, layouts = rows[place].wins_low, rows[place].wins_high, rows[place].layouts
        if low == high:
            return {"layouts": f"{layouts:,}", "wins": f"{low:,}", "win rate": f"{low / layouts:.2%}"}
        rate = f"{10_000 * low // layouts / 100:.2f} to {math.ceil(10_000 * high / layouts) / 100:.2f}%"
        return {"layouts": f"{layouts:,}", "wins": f"{low:,} to {high:,}", "win rate": rate}

    return keyed_table(rows, results)


def keyed_table(keys: list[Any], results: Callable[[int], dict[str, str]], rules: str = "rules") -> str:
    """Lay out keys and their results. A model's columns show only if some row is not of the ordinary game."""
    unusual = {name for name, usual in MODEL_DEFAULTS.items() if any(getattr(key, name) != usual for key in keys)}
    lines, names = [], distinct_names((key.rules for key in keys), (key.rules_definition for key in keys))
    for place, key in enumerate(keys[:_MOST_ROWS]):
        chance = f"{key.mine_chance:g}" if key.placement == "independent" else ""
        line = {
            "size": KEY_LABELS["size"](key),
            "topology": key.topology if "topology" in unusual else None,
            "mines": f"{'~' * bool(chance)}{key.mines}",
            "mine chance": chance if "placement" in unusual else None,
            "first click": key.first_click,
            "start": f"{key.start_row},{key.start_col}",
            rules: names[place],
            "total": ("known" if key.use_total else "unknown") if "use_total" in unusual else None,
        }
        lines.append({heading: cell for heading, cell in line.items() if cell is not None} | results(place))
    more = f"\nand {len(keys) - _MOST_ROWS:,} more rows, in the stored table" if len(keys) > _MOST_ROWS else ""
    return (
        text_table(lines, {"size", "topology", "first click", "start", rules, "total", "guess", "method", "rule"})
        + more
    )
