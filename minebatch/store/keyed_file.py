"""A Parquet file of results with a row for each key, which any number of runs may share."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from minebatch.errors import InputError
from minebatch.files import locked_beside, replacing, require_writable, storing
from minebatch.store.arrow import LEFT_ALONE, read_table, require_known_version
from minebatch.store.summary_rows import FORMAT_VERSION, KEY_LABELS, Key, Stamp

Row = dict[str, Any]


def key_columns(key: Key) -> Row:
    """Give the columns that begin a row with a summary's key: the key itself, its labels and the format's version."""
    return key._asdict() | {name: label(key) for name, label in KEY_LABELS.items()} | {"format_version": FORMAT_VERSION}


class KeyedFile(ABC):
    """A subclass says what its rows are, and which of two with one key is better known."""

    NOUN: ClassVar[str]
    KEY: ClassVar[list[str]]
    COLUMNS: ClassVar[list[str]]

    def __init__(self, path: Path) -> None:
        """Refuse now, before the run, a path that could not be stored to."""
        require_writable(path)
        self.path, self.name = path.resolve(), path
        self.rows = self._read()

    @abstractmethod
    def doubt(self, row: Row) -> float:
        """Give a measure that is smaller for a row that is better known."""

    @abstractmethod
    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Refuse impossible values in a table that has rows, and give it with its proper types."""

    def upgraded(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the columns that earlier formats lacked."""
        later = dict.fromkeys(Stamp._fields) | {"rules_definition": ""}
        return table.assign(**{name: later[name] for name in later if name in self.COLUMNS and name not in table})

    @classmethod
    def key_of(cls, row: Row) -> tuple[Any, ...]:
        return tuple(row[name] for name in cls.KEY)

    @classmethod
    def table(cls, rows: list[Row], file: "KeyedFile | None" = None) -> pd.DataFrame:
        """Give the table to give a caller. A row that `file` holds has the stamp that it has there."""

        def stamp(row: Row) -> Row:
            stored = file.rows.get(cls.key_of(row)) if file else None
            if file and stored and file.doubt(stored) == file.doubt(row):
                return {name: stored[name] for name in Stamp._fields}
            return Stamp()._asdict()

        return pd.DataFrame([row | stamp(row) for row in rows], columns=cls.COLUMNS)

    def store(self, rows: list[Row]) -> None:
        """Add these rows. One replaces a stored row unless that is better known, and keeps its user's columns."""
        with storing(self.name), locked_beside(self.path):
            self.rows, stamp = self._read(), Stamp.now()._asdict()  # again, for what other runs have stored meanwhile
            for row in rows:
                stored = self.rows.get(key := self.key_of(row), row)
                if self.doubt(row) <= self.doubt(stored):
                    self.rows[key] = stored | row | stamp
            table = pd.DataFrame(self.rows.values()).assign(format_version=FORMAT_VERSION)
            with replacing(self.path) as scratch, scratch.open("wb") as file:
                table[[*self.COLUMNS, *table.columns.drop(self.COLUMNS)]].to_parquet(file, write_page_checksum=True)

    def _read(self) -> dict[tuple[Any, ...], Row]:
        if not self.path.exists():
            return {}
        table = self.upgraded(read_table(self.path, LEFT_ALONE).to_pandas(ignore_metadata=True, use_threads=False))
        require_known_version(table.get("format_version", []), self.name)
        if missing := [name for name in reversed(self.COLUMNS) if name not in table]:
            raise InputError(f"{self.name} is not a table of {self.NOUN} (no column {missing[0]}); {LEFT_ALONE}")
        rows: list[Any] = self.checked(table).to_dict("records") if len(table) else []
        if len(by_key := {self.key_of(row): row for row in rows}) < len(rows):
            raise InputError(f"{self.name} has two rows with one key; {LEFT_ALONE}")
        return by_key
