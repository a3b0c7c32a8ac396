"""The table of optima, and its file. Its key is that of a summary table, so the two can be joined and drawn alike."""

import math
from typing import Any

import pandas as pd

from minebatch.board.deal import Deal
from minebatch.errors import InputError
from minebatch.store.arrow import LEFT_ALONE
from minebatch.store.keyed_file import KeyedFile, Row, key_columns
from minebatch.store.points import checked_rows
from minebatch.store.summary_rows import KEY_COLUMNS, KEY_LABELS, Key, Stamp

# A notebook shows only the first ten columns and the last ten.
_COLUMNS = [*KEY_COLUMNS, *KEY_LABELS, "format_version", *Stamp._fields, "n", "ci_low", "ci_high", "density"]
_COLUMNS += ["search_budget", "seconds", "wins_low", "wins_high", "layouts", "wins", "win_rate"]


def optimum_key(deal: Deal) -> Key:
    boards = deal.geometry.width, deal.geometry.height, deal.mines, deal.first_click, *deal.start
    return Key(*boards, "exact", "perfect", guess_version=0, budget=0, seed=0, topology=deal.geometry.topology)


def optimum_row(deal: Deal, layouts: int, low: int, high: int) -> Row:
    """Give the key and the results of a deal whose wins are proved to lie from `low` to `high`."""
    row, wins = key_columns(optimum_key(deal)), low if low == high else math.nan
    row |= {"layouts": layouts, "n": layouts, "wins": wins, "wins_low": low, "wins_high": high}
    return row | {"win_rate": wins / layouts, "ci_low": low / layouts, "ci_high": high / layouts}


class OptimaFile(KeyedFile):
    NOUN, KEY, COLUMNS = "optima", list(KEY_COLUMNS), _COLUMNS

    def settled_within(self, budget: int) -> dict[tuple[Any, ...], Row]:
        """Give the rows that are exact, or that have had this budget already."""
        return {key: row for key, row in self.rows.items() if not self.doubt(row) or row["search_budget"] >= budget}

    def doubt(self, row: Row) -> float:
        return float(row["wins_high"] - row["wins_low"])

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """A summary table may have no gaps, so the lower bounds stand in for the wins during its checks."""
        counts = table[["search_budget", "layouts", "wins_low", "wins_high"]]
        _, layouts, low, high = counts.to_numpy().T
        if any(one.kind != "i" for one in counts.dtypes) or ((layouts < 1) | (low > high) | (high > layouts)).any():
            raise InputError(f"{self.name} has impossible counts of wins; {LEFT_ALONE}")
        table = checked_rows(table.assign(wins=low, win_rate=low / layouts), str(self.name)).astype({"wins": object})
        return table.assign(**{name: table[name].where(low == high) for name in ("wins", "win_rate")})
