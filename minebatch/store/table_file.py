"""A table's Parquet file, with a row for each key, which any number of runs may share."""

import time
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from minebatch import __version__
from minebatch.errors import InputError
from minebatch.files import locked_beside, replacing, require_writable, storing
from minebatch.store.arrow import KIND, TYPES, arrow_list, kind_of, read_table, require_known_version
from minebatch.store.table import FORMAT_VERSION, LABELS, MODEL_DEFAULTS, STAMP, Results, Row, Table
from minebatch.wording import named


class TableFile:
    """Without a path it holds nothing and stores nothing, so that a study need not ask whether it has one."""

    def __init__(self, table: Table, path: Path | None, resume: bool = False) -> None:
        """Refuse now, before the run, a path that could not be stored to."""
        self.table, self.name, self.path = table, path, path and path.resolve()
        self.rows: list[Row] = []  # in the file's order
        self._places: dict[tuple[Any, ...], int] = {}  # of the best-known row with each key
        self._own: dict[str, Any] = {}  # the columns that the user has added
        if path:
            require_writable(path)
            self._read(path)
        self.resumed = {key: self.rows[place] for key, place in self._places.items() if resume}

    def store(self, rows: list[Row]) -> None:
        """Add these rows. One replaces a stored row unless that is better known, and keeps its user's columns."""
        if not (self.name and self.path and rows):
            return
        with storing(self.name), locked_beside(self.path):
            self._read(self.path)  # again, for what other runs have stored meanwhile
            before, uncertainty = len(self.rows), self.table.uncertainty
            stamp = {"minebatch_version": __version__, "written_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
            for row in rows:
                place = self._places.setdefault(self.table.key_of(row), len(self.rows))
                if place == len(self.rows) or uncertainty(row) <= uncertainty(self.rows[place]):
                    self.rows[place : place + 1] = [row | stamp]
            columns = _arrow_columns(self.table, self.rows)
            for name, column in self._own.items():
                columns[name] = pa.chunked_array([*column.chunks, pa.nulls(len(self.rows) - before, column.type)])
            with replacing(self.path) as scratch, scratch.open("wb") as file:
                pq.write_table(pa.table(columns, metadata={KIND: self.table.kind}), file, write_page_checksum=True)

    def results(self, rows: list[Row]) -> Results:
        """Give a run's rows to its caller. A row that the file holds has the stamp that it has there."""
        for row in rows:
            row |= {"minebatch_version": __version__, "written_at": None} | self._stamp_of(row)
        return Results(self.table, rows, self.name, lambda: pa.table(_arrow_columns(self.table, rows)))

    def stored(self, row: Row) -> Row | None:
        """Give the file's row with the same key."""
        place = self._places.get(self.table.key_of(row)) if self._places else None
        return None if place is None else self.rows[place]

    def _stamp_of(self, row: Row) -> Row:
        stored, uncertainty = self.stored(row), self.table.uncertainty
        return {name: stored[name] for name in STAMP} if stored and uncertainty(stored) == uncertainty(row) else {}

    def _read(self, path: Path) -> None:
        self.rows, self._places, self._own, table = [], {}, {}, self.table
        if not path.exists():
            return
        stored = read_table(path, f"what is not {table.noun} is left as it is, so give another {named.out}")
        if (kind := kind_of(stored)) not in (None, table.kind):
            raise self._refusal(f"is not {table.noun}, but one of the kind {kind!r}")
        if table.mark not in stored.column_names:
            raise self._refusal(f"is not {table.noun} (no column {table.mark})")
        require_known_version(versions := self._values(stored, "format_version"), self.name)
        for lost in [name for name in MODEL_DEFAULTS if name not in stored.column_names and max([1, *versions]) > 1]:
            raise self._refusal(f"has lost its column {lost}")  # The default might misname its rows.
        columns = {name: self._values(stored, name) for name in table.columns if name not in LABELS}
        self.rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        counts = [name for name, kind in table.columns.items() if kind is int]
        for place, row in enumerate(self.rows):
            if any((row[name] or 0) < 0 for name in counts) or not table.is_possible(row):
                raise InputError(f"row {place} of {self._refusal('has counts that no run could give')}")
            # A user may have joined two tables that share a key.
            if table.uncertainty(row) < table.uncertainty(self.rows[self._places.setdefault(table.key_of(row), place)]):
                self._places[table.key_of(row)] = place
        for name in stored.column_names:
            if name not in columns and not (name in table.columns and self._is_label(name, stored[name].to_pylist())):
                self._own[name] = stored[name]

    def _values(self, stored: Any, name: str) -> list[Any]:
        """Give a column as this format has it. The file may be older, or pandas may have saved it with other types."""
        kind, optional = TYPES[self.table.columns[name]], self.table.optional
        if name not in stored.column_names and name not in optional:
            raise self._refusal(f"is not {self.table.noun} (no column {name})")
        try:
            column = stored[name] if name in stored.column_names else pa.nulls(len(stored), kind)
            values: list[Any] = (column if column.type == kind else column.cast(kind)).to_pylist()
        except pa.ArrowException:
            raise self._refusal(f"has values of the wrong kind in its column {name}") from None
        if column.null_count and name not in optional:
            raise self._refusal(f"has gaps in its column {name}")
        return [optional[name] if value is None else value for value in values] if column.null_count else values

    def _is_label(self, name: str, values: list[Any]) -> bool:
        """Give whether a column is our label, and not one that the user added under that name before we had it."""
        return all(value in (None, LABELS[name](row)) for value, row in zip(values, self.rows, strict=True))

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"{self.name} {fault}; it is left as it is, so give another {named.out}")


def _arrow_columns(table: Table, rows: list[Row]) -> dict[str, Any]:
    def values(name: str) -> list[Any]:
        if name == "format_version":
            return [FORMAT_VERSION] * len(rows)
        return list(map(LABELS[name], rows)) if name in LABELS else [row[name] for row in rows]

    return {name: arrow_list(values(name), kind) for name, kind in table.columns.items()}
