"""The table of estimates, and its file."""

import math
import warnings
from typing import Any

import pandas as pd

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
from minebatch.errors import worded
from minebatch.game.play_settings import PlaySettings
from minebatch.player.rules.sets import Rules
from minebatch.store.keyed_file import KeyedFile, Row
from minebatch.store.points import checked_rows
from minebatch.store.summary_rows import KEY_COLUMNS, KEY_LABELS, Key, Stamp
from minebatch.studies.rare.trust import walk_fault

# A notebook shows only the first ten columns and the last ten.
_COLUMNS = [*KEY_COLUMNS, *KEY_LABELS, "format_version", "method_version", *Stamp._fields, "over_budget", "boards"]
_COLUMNS += ["replicas", "spread", "note", "method", "log10_ci_low", "log10_ci_high", "density", "log10_win_rate"]
_COLUMNS += ["win_rate", "ci_low", "ci_high"]


class EstimatesFile(KeyedFile):
    NOUN, KEY, COLUMNS = "estimates", list(KEY_COLUMNS), _COLUMNS

    def known_within(self, ci: float) -> dict[tuple[Any, ...], Row]:
        return {key: row for key, row in self.rows.items() if self.doubt(row) <= math.log10(1 + ci)}

    def doubt(self, row: Row) -> float:
        width = 0.0 if row["method"] == "impossible" else row["log10_ci_high"] - row["log10_win_rate"]
        return math.inf if pd.isna(width) or _may_be_wrong(row) else width

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        return checked_rows(table, str(self.name))

    def upgraded(self, table: pd.DataFrame) -> pd.DataFrame:
        version = table["method_version"].fillna(1).astype(int) if "method_version" in table else 1
        return super().upgraded(table).assign(method_version=version)


def without_wrong_climbs(rows: pd.DataFrame) -> pd.DataFrame:
    """Give a checked table of rates, in which the stored climbs that may be wrong have no rate."""
    if "method" not in rows or "log10_win_rate" not in rows:
        return rows
    known = rows.assign(method_version=rows.get("method_version", 1)).fillna({"method_version": 1})
    wrong = pd.Series(list(map(_may_be_wrong, known.to_dict("records"))), rows.index, bool)
    if wrong.any():
        message = f"{wrong.sum():,} stored climbs may be wrong, and are left out; estimate --resume does them again"
        warnings.warn(worded(message), stacklevel=3)
    rates = [scale + name for scale in ("", "log10_") for name in ("win_rate", "ci_low", "ci_high")]
    return rows.assign(**{name: rows[name].mask(wrong) for name in rates if name in rows})


def _may_be_wrong(row: Any) -> bool:
    """Earlier versions climbed where no walk can be trusted, and version 1 left out the wins without a zero."""
    if row["method"] != "climb":
        return False
    key = Key._make(EstimatesFile.key_of(row))
    deal = Deal(Geometry(key.width, key.height, key.topology), key.mines, "any", (key.start_row, key.start_col), 0)
    lacks_wins = row["method_version"] == 1 and key.placement == "independent" and key.first_click != "zero"
    return lacks_wins or bool(walk_fault(deal, PlaySettings((Rules(key.rules.partition("+")[0]),))))
