"""The two tables of a census, and their files."""

from collections import defaultdict
from typing import Any, ClassVar

import pandas as pd
from pandas.api.types import is_integer_dtype

from minebatch.errors import InputError
from minebatch.store.keyed_file import KeyedFile, Row
from minebatch.store.summary_rows import KEY_COLUMNS, KEY_LABELS, Stamp

MEASURES = ["rounds_mean", "safe_mean", "mines_mean", "boards_share"]
_SETTINGS = [*KEY_COLUMNS, *KEY_LABELS, "density", "over_budget", "format_version", *Stamp._fields, "n"]


class CountsFile(KeyedFile):
    """Several rows share each combination's key. A longer run has the boards of a shorter one, so it replaces each."""

    def doubt(self, row: Row) -> float:
        return -row["n"]

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        if table[self.KEY].isna().any(axis=None) or not is_integer_dtype(table["n"]) or (table["n"] < 1).any():
            raise InputError(f"{self.name} has gaps or values of the wrong kind in its settings or counts")
        return table

    def by_combination(self) -> dict[tuple[Any, ...], list[Row]]:
        """Group the stored rows by their combination's key."""
        groups = defaultdict(list)
        for key, row in self.rows.items():
            groups[key[:-1]].append(row)
        return groups


class CensusFile(CountsFile):
    NOUN = "a census"
    KEY: ClassVar = [*KEY_COLUMNS, "rule"]
    COLUMNS: ClassVar = [*_SETTINGS, "rule", *(name + ending for name in MEASURES for ending in ("", "_error"))]


class PicturesFile(CountsFile):
    NOUN = "pictures"
    KEY: ClassVar = [*KEY_COLUMNS, "picture"]
    COLUMNS: ClassVar = ["picture", "name", "rule", "per_board", "count", "clues", *_SETTINGS]
