"""The table of estimates, and its file."""

import math
from typing import Any

import pandas as pd

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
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


def _may_be_wrong(row: Row) -> bool:
    """Version 1 climbed where no walk can be trusted, and left out the boards that are won without a zero."""
    if row["method"] != "climb" or row["method_version"] > 1:
        return False
    key = Key._make(EstimatesFile.key_of(row))
    deal = Deal(Geometry(key.width, key.height, key.topology), key.mines, "any", (key.start_row, key.start_col), 0)
    lacks_wins = key.placement == "independent" and key.first_click != "zero"
    return lacks_wins or bool(walk_fault(deal, PlaySettings((Rules(key.rules),))))
