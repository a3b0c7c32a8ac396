"""A table's Parquet file, with a row for each key, which any number of runs may share."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from minebatch import __version__
from minebatch.errors import InputError
from minebatch.files import locked_beside, replacing, require_writable, storing
from minebatch.store.arrow import KIND, TYPES, arrow_list, kind_of, read_table, require_known_version, with_own_columns
from minebatch.store.table import (
    FORMAT_VERSION,
    LABELS,
    MODEL_DEFAULTS,
    STAMP,
    Frame,
    Results,
    Row,
    Table,
    are_given,
    in_reading_order,
)
from minebatch.wording import named


class TableFile:
    """Without a path it holds nothing and stores nothing, so that a study need not ask whether it has one."""

    def __init__(self, table: Table, path: Path | None, resume: bool = False) -> None:
        """Refuse now, before the run, a path that could not be stored to."""
        self.table, self.name, self.path, self.resume = table, path, path and path.resolve(), resume
        self.export: Callable[[Frame], None] | None = None  # It is given the run's results.
        self.rows: list[Row] = []  # in the file's order
        self._places: dict[tuple[Any, ...], dict[Any, int]] = {}  # by key and part, of the best-known rows
        self._own: Any = None  # the columns that the user has added, with all that the file says about itself
        if path:
            require_writable(path)
            self._read(path)

    def stored(self, settings: Row) -> list[Row]:
        """Give the file's rows that have this row's key."""
        places = self._places.get(self.table.key_of(settings), {}) if self._places else {}
        return [self.rows[place] for place in places.values()]

    def store(self, rows: list[Row]) -> None:
        """Add these rows. They replace those with their key unless those are better known, and keep their labels."""
        if not (self.name and self.path and rows):
            return
        with storing(self.name), locked_beside(self.path):
            self._read(self.path)  # again, for what other runs have stored meanwhile
            table, before, by_key = self.table, len(self.rows), defaultdict(list)
            stamp = {"minebatch_version": __version__, "written_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
            for row in rows:
                by_key[table.key_of(row)].append(row)
            dropped, moved = set[int](), dict[int, int]()
            for key, parts in by_key.items():
                old = (self.stored(parts[0]) or parts)[0]
                if table.uncertainty(parts[0]) <= table.uncertainty(old):
                    places, self._places[key] = self._places.get(key, {}), {}
                    for row in parts:
                        place = self._places[key][row.get(table.part)] = places.pop(row.get(table.part), len(self.rows))
                        self.rows[place : place + 1] = [row | stamp | _kept_label(old)]
                    dropped.update(places.values())
                    # The parts of a key stand in the run's order, such as the commonest picture first.
                    filled = self._places[key].values()
                    moved.update(zip(sorted(filled), filled, strict=True))
            kept = [moved.get(place, place) for place in range(len(self.rows)) if place not in dropped]
            stored = _arrow_table(table, [self.rows[place] for place in kept])
            stored = with_own_columns(stored, self._own, [place if place < before else None for place in kept])
            with replacing(self.path, is_alone=True) as scratch, scratch.open("wb") as file:
                pq.write_table(stored, file, write_page_checksum=True)

    def results(self, rows: list[Row]) -> Results:
        """Give a run's rows to its caller, with the density that labels each in the file and any stamp that it has."""
        for row in rows:
            labels = {"minebatch_version": __version__, "written_at": None}
            for old in self.stored(row)[:1]:
                labels |= _kept_label(old)
                if self.table.uncertainty(old) == self.table.uncertainty(row):
                    labels |= {name: old[name] for name in (*STAMP, "density")}
            row |= labels
        results = Results(self.table, rows, self.name, lambda: _arrow_table(self.table, rows))
        if self.export:
            self.export(results.exact_frame())
        return results

    def _read(self, path: Path) -> None:
        self.rows, self._places, self._own, table = [], {}, None, self.table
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
        counts = [name for name, kind in table.columns.items() if kind is int and not name.startswith("start_")]
        for place, row in enumerate(self.rows):
            is_negative = any((row[name] or 0) < 0 for name in counts) or not row["width"] * row["height"]
            if is_negative or not table.is_possible(row):
                raise InputError(f"row {place} of {self._refusal('has counts that no run could give')}")
            # A user may have joined two tables that share a key. The better known of them then counts.
            best, key = (self.stored(row) or [row])[0], table.key_of(row)
            if table.uncertainty(row) < table.uncertainty(best):
                del self._places[key]
            if table.uncertainty(row) <= table.uncertainty(best):
                self._places.setdefault(key, {}).setdefault(row.get(table.part), place)
        ours = [*columns, *(name for name in table.columns if name in LABELS and self._is_label(stored, name))]
        self._own = stored.select([name for name in stored.column_names if name not in ours])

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

    def _is_label(self, stored: Any, name: str) -> bool:
        """Give whether a column is our label, and not one that the user added under that name before we had it."""
        values = stored[name].to_pylist() if name in stored.column_names else [None] * len(stored)
        return all(value in (None, LABELS[name](row)) for value, row in zip(values, self.rows, strict=True))

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"{self.name} {fault}; it is left as it is, so give another {named.out}")


def _kept_label(old: Row) -> Row:
    """A row keeps the density that was first asked for. That of given boards is no label, but a measurement."""
    return {} if are_given(old) else {"density": old["density"]}


def _arrow_table(table: Table, rows: list[Row]) -> Any:
    plain = [name for name in table.columns if name not in LABELS and name != "format_version"]
    values: dict[str, Sequence[Any]] = dict(zip(plain, zip(*map(itemgetter(*plain), rows), strict=True), strict=False))
    values |= {name: list(map(LABELS[name], rows)) for name in LABELS.keys() & table.columns}
    values["format_version"] = [FORMAT_VERSION] * len(rows)
    columns = {name: values.get(name, ()) for name in table.columns}
    order = in_reading_order(columns, [table.part] if table.part else [])
    arrays = {name: arrow_list(columns[name], table.columns[name]) for name in order}
    return pa.table(arrays, metadata={KIND: table.kind})
