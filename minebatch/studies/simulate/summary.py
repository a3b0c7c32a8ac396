"""The summary table: a row of sums for each key."""

import math
from operator import itemgetter
from typing import Any

from minebatch.display.table_text import percent_digits
from minebatch.intervals import Z, mean_error, share_and_error, wilson
from minebatch.store.table import COMMON_COLUMNS, Row, Table, real_cells, typed
from minebatch.studies.tally import Sums

# Format 1 lacks the sums behind the shares. A row that has any of its boards has none of these.
_SHARES = typed(float, "flagged_mean opened_share opened_share_error flagged_share flagged_share_error")
_MOMENTS = typed(int, "flagged_sum mines_sum") | typed(str, "square_sums")
LACKED_BY_FORMAT_1 = dict.fromkeys(_SHARES, math.nan) | dict.fromkeys(_MOMENTS)
_SQUARES = ("opened_squares", "flagged_squares", "mines_squares", "opened_by_mines", "flagged_by_mines")


class Summary(Table):
    kind, noun, mark = "summary", "a summary table", "win_rate"
    columns = COMMON_COLUMNS | {"seconds": float} | typed(int, "over_budget guesses_sum opened_sum") | _MOMENTS
    columns |= typed(float, "guesses_mean opened_mean") | _SHARES
    columns |= typed(int, "n wins") | typed(float, "win_rate ci_low ci_high")
    optional = Table.optional | LACKED_BY_FORMAT_1
    interval, counts = "95% Wilson intervals", ("wins", "n")

    def counts_agree(self, rows: Any) -> Any:
        return (rows["n"] > 0) & (rows["wins"] >= 0) & (rows["wins"] <= rows["n"])

    def is_possible(self, row: Row) -> bool:
        n, sums = row["n"], sums_of(row)
        spare_cells = n * real_cells(row) - sums["opened"]
        if not (self.counts_agree(row) and row["seconds"] >= 0 and row["over_budget"] <= n and spare_cells >= 0):
            return False
        if sums["of_format_1"]:
            return all(row[name] is None for name in _MOMENTS)
        # Sums of real games obey the Cauchy-Schwarz inequality, without which a variance could come out below zero.
        spread = {name: n * sums[f"{name}_squares"] - sums[name] ** 2 for name in ("opened", "flagged", "mines")}
        shared = {name: n * sums[f"{name}_by_mines"] - sums[name] * sums["mines"] for name in ("opened", "flagged")}
        is_real = all(shared[name] ** 2 <= spread[name] * spread["mines"] for name in shared)
        is_whole = _SQUARES[-1] in sums and sums["flagged"] <= sums["mines"] <= spare_cells
        return is_whole and is_real and min(spread.values()) >= 0

    def printed(self, row: Row) -> dict[str, str]:
        digits = percent_digits(row)
        return {
            "guess": row["guess"],
            "seed": str(row["seed"]),
            "boards": f"{row['n']:,}",
            "win rate": f"{row['win_rate']:.{digits}%}",
            "95% interval": f"{100 * row['ci_low']:.{digits}f} to {row['ci_high']:.{digits}%}",
        }

    def corrections(self, row: Row) -> Row:
        """The shares' errors made no allowance for rare boards."""
        shares = [name for name in ("opened_share", "flagged_share") if isinstance(row.get("square_sums"), str)]
        errors = {name: (row.get(name), row.get(f"{name}_error")) for name in shares}
        return {
            f"{name}_error": mean_error(row["n"], row["n"] * (error / Z) ** 2, max(share, 1 - share))
            for name, (share, error) in errors.items()
            if share is not None and error is not None
        }

    def pooled(self, *counts: int) -> tuple[float, float, float]:
        return counts[0] / counts[1], *wilson(*counts)


def sums_of(row: Row) -> Sums:
    sums = Sums({name: row[name] for name in ("n", "wins", "over_budget", "seconds")})
    sums.update({name: row[f"{name}_sum"] or 0 for name in ("opened", "guesses", "flagged", "mines")})
    squares = [int(part) for part in (row["square_sums"] or "").split() if part.isdecimal() and len(part) < 40]
    sums.update(dict(zip(_SQUARES, squares, strict=False)), of_format_1=any(row[name] is None for name in _MOMENTS))
    return sums


def summary_results(settings: Row, sums: Sums) -> Row:
    n, wins, opened, flagged, mines = sums["n"], sums["wins"], sums["opened"], sums["flagged"], sums["mines"]
    row: Row = {"wins": wins, "win_rate": wins / n, "opened_sum": opened, "opened_mean": opened / n}
    row["seconds"], row["guesses_sum"], row["guesses_mean"] = sums["seconds"], sums["guesses"], sums["guesses"] / n
    row["ci_low"], row["ci_high"] = wilson(wins, n)
    if sums.get("of_format_1"):
        return row | LACKED_BY_FORMAT_1
    squares, cells = itemgetter(*_SQUARES)(sums), real_cells(settings)
    opened_squares, flagged_squares, mines_squares, opened_by_mines, flagged_by_mines = squares
    safe = n * cells - mines
    safe_squares, opened_by_safe = cells * (safe - mines) + mines_squares, cells * opened - opened_by_mines
    opened_share = share_and_error(n, opened, safe, opened_squares, safe_squares, opened_by_safe)
    flagged_share = share_and_error(n, flagged, mines, flagged_squares, mines_squares, flagged_by_mines)
    row["opened_share"], row["opened_share_error"] = opened_share
    row["flagged_share"], row["flagged_share_error"] = flagged_share
    row["square_sums"] = " ".join(map(str, squares))  # They outgrow 64 bits, so they are text.
    row["flagged_sum"], row["mines_sum"], row["flagged_mean"] = flagged, mines, flagged / n
    return row
