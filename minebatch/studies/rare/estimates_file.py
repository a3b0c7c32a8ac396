"""The table of estimates, and its file: a row for each key, which any number of runs may share."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
from minebatch.errors import InputError
from minebatch.files import locked, replacing, require_writable, storing
from minebatch.game.play_settings import PlaySettings
from minebatch.player.rules.sets import Rules
from minebatch.store.arrow import read_table
from minebatch.store.points import checked_rows
from minebatch.store.summary_rows import KEY_COLUMNS, KEY_LABELS, Key
from minebatch.studies.rare.trust import walk_fault

_ADVICE = "it is left as it is, so give another --out"
_KEY = list(KEY_COLUMNS)
# A notebook shows only the first ten columns and the last ten.
_COLUMNS = [*_KEY, *KEY_LABELS, "format_version", "method_version", "over_budget", "boards", "replicas", "spread"]
_COLUMNS += ["note", "method", "log10_ci_low", "log10_ci_high", "density", "log10_win_rate"]
_COLUMNS += ["win_rate", "ci_low", "ci_high"]


def estimates_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=_COLUMNS)


class EstimatesFile:
    def __init__(self, path: Path) -> None:
        """Refuse now, before the run, a path that could not be stored to."""
        require_writable(path)
        self.path, self.name = path.resolve(), path
        self.rows = self._read()

    def known_within(self, ci: float) -> dict[Key, dict[str, Any]]:
        return {key: row for key, row in self.rows.items() if _width(row) <= math.log10(1 + ci)}

    def store(self, rows: list[dict[str, Any]]) -> None:
        """Add these rows. One replaces a stored row unless that is better known, and keeps its user's columns."""
        with storing(self.name), locked(self.path.with_name(f".{self.path.name[:50]}.lock")):
            self.rows = self._read()  # again, for what other runs have stored meanwhile
            for row in rows:
                stored = self.rows.get(key := _key_of(row), row)
                if _width(row) <= _width(stored):
                    self.rows[key] = stored | row
            table = pd.DataFrame(self.rows.values())
            with replacing(self.path) as scratch, scratch.open("wb") as file:
                table[[*_COLUMNS, *table.columns.drop(_COLUMNS)]].to_parquet(file, write_page_checksum=True)

    def _read(self) -> dict[Key, dict[str, Any]]:
        if not self.path.exists():
            return {}
        table = read_table(self.path, _ADVICE).to_pandas(ignore_metadata=True, use_threads=False)
        table["method_version"] = table["method_version"].fillna(1).astype(int) if "method_version" in table else 1
        if missing := [name for name in reversed(_COLUMNS) if name not in table]:
            raise InputError(f"{self.name} is not a table of estimates (no column {missing[0]}); {_ADVICE}")
        rows: list[Any] = checked_rows(table, str(self.name)).to_dict("records") if len(table) else []
        if len(by_key := {_key_of(row): row for row in rows}) < len(rows):
            raise InputError(f"{self.name} has two rows with one key; {_ADVICE}")
        return by_key


def _key_of(row: dict[str, Any]) -> Key:
    return Key._make(row[name] for name in _KEY)


def _width(row: dict[str, Any]) -> float:
    width = 0.0 if row["method"] == "impossible" else row["log10_ci_high"] - row["log10_win_rate"]
    return math.inf if pd.isna(width) or _may_be_wrong(row) else width


def _may_be_wrong(row: dict[str, Any]) -> bool:
    """Version 1 climbed where no walk can be trusted, and left out the boards that are won without a zero."""
    if row["method"] != "climb" or row["method_version"] > 1:
        return False
    key = _key_of(row)
    deal = Deal(Geometry(key.width, key.height, key.topology), key.mines, "any", (key.start_row, key.start_col), 0)
    lacks_wins = key.placement == "independent" and key.first_click != "zero"
    return lacks_wins or bool(walk_fault(deal, PlaySettings((Rules(key.rules),))))
