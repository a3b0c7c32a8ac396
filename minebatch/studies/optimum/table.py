"""The table of optima, and which deals it takes. Its key is a summary's, so the two can be joined and drawn alike."""

import math

from minebatch.board.deal import Deal
from minebatch.errors import InputError
from minebatch.store.table import SETTING_COLUMNS, STAMP, Key, Row, Table, typed

DEFAULT_STEPS, MOST_STEPS = 2 * 10**10, 10**18
MOST_CELLS = 64  # A layout is one word.
LAYOUT_BYTES, MOST_LAYOUTS = 200, 12_000_000  # All the searches that run at once share these, to stay within 4 GB.


class Optima(Table):
    kind, noun, mark, interval = "optima", "a table of optima", "layouts", "proved bounds"
    columns = SETTING_COLUMNS | {"format_version": int} | STAMP | {"seconds": float, "search_budget": int, "n": int}
    columns |= typed(float, "ci_low ci_high") | typed(int, "wins_low wins_high layouts wins") | {"win_rate": float}
    optional = Table.optional | {"wins": None, "win_rate": math.nan}

    def uncertainty(self, row: Row) -> float:
        return float(row["wins_high"] - row["wins_low"])

    def is_possible(self, row: Row) -> bool:
        low, high = row["wins_low"], row["wins_high"]
        return bool(low <= high <= row["layouts"] != 0 and row["wins"] == (low if low == high else None))

    def printed(self, row: Row) -> dict[str, str]:
        """Bounds are rounded outwards."""
        low, high, layouts = row["wins_low"], row["wins_high"], row["layouts"]
        if low == high:
            return {"layouts": f"{layouts:,}", "wins": f"{low:,}", "win rate": f"{low / layouts:.2%}"}
        rate = f"{10_000 * low // layouts / 100:.2f} to {math.ceil(10_000 * high / layouts) / 100:.2f}%"
        return {"layouts": f"{layouts:,}", "wins": f"{low:,} to {high:,}", "win rate": rate}


def optimum_key(deal: Deal) -> Key:
    boards = deal.geometry.width, deal.geometry.height, deal.mines, deal.first_click, *deal.start
    return Key(*boards, "exact", "perfect", guess_version=0, budget=0, seed=0, topology=deal.geometry.tiling)


def optimum_row(deal: Deal, low: int, high: int) -> Row:
    """Give the key and the results of a deal whose wins are proved to lie from `low` to `high`."""
    row, layouts = optimum_key(deal)._asdict(), layout_count(deal)
    row |= {"layouts": layouts, "n": layouts, "wins_low": low, "wins_high": high, "wins": low if low == high else None}
    row["win_rate"] = low / layouts if low == high else math.nan
    return row | {"ci_low": low / layouts, "ci_high": high / layouts}


def layout_count(deal: Deal) -> int:
    return math.comb(deal.geometry.cells - len(deal.spared), deal.mines)


def require_solvable(deal: Deal) -> None:
    deal.geometry.require_grid("optimum")
    if deal.geometry.cells > MOST_CELLS:
        raise InputError(f"optimum takes boards of up to {MOST_CELLS} cells, not {deal.geometry}")
    if deal.first_click == "xp":
        raise InputError("optimum needs equally likely layouts, which first click 'xp' does not deal; use 'safe'")
    if layout_count(deal) > MOST_LAYOUTS:
        raise InputError(
            f"{deal.geometry}/{deal.mines} with first click '{deal.first_click}' at {deal.start[0]},{deal.start[1]} "
            f"has {layout_count(deal):,} layouts, and optimum takes up to {MOST_LAYOUTS:,}"
        )
