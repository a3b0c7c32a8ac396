"""The summary file: a Parquet table with a row for each key, which any number of runs may share."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from minebatch.errors import InputError
from minebatch.files import locked_beside, replacing, require_writable, storing
from minebatch.store.arrow import LEFT_ALONE, TYPES, arrow_array, arrow_list, read_table, require_known_version
from minebatch.store.summary_rows import (
    COLUMNS,
    FORMAT_VERSION,
    KEY_DEFAULTS,
    KEY_LABELS,
    MODEL_DEFAULTS,
    MOMENT_COLUMNS,
    SHARE_COLUMNS,
    Key,
    Moments,
    Stamp,
    SummaryRow,
    Sums,
    columns_of,
)

_KEPT = {name: kind for name, kind in COLUMNS.items() if name not in KEY_LABELS}


class SummaryFile:
    def __init__(self, path: Path) -> None:
        """Refuse now, before the run, a path that could not be stored to."""
        require_writable(path)
        self.path = path.resolve()
        self.name = path
        self._read()

    def store(self, rows: list[SummaryRow]) -> None:
        """Add these rows. One replaces a stored row only if it covers at least as many boards."""
        with storing(self.name), locked_beside(self.path):
            stored = self._read()  # again, for what other runs have stored meanwhile
            stamp = Stamp.now()
            rows = [row._replace(stamp=stamp) for row in rows if row.sums.n >= self.sums.get(row.key, Sums()).n]
            if rows:
                with replacing(self.path) as scratch, scratch.open("wb") as file:
                    pq.write_table(summary_table(rows, stored), file, write_page_checksum=True)
                self._stamps |= {(row.key, row.sums.n): stamp for row in rows}

    def stamped(self, row: SummaryRow) -> SummaryRow:
        """Give a row the stamp that it has in the file, if it is there."""
        return row._replace(stamp=self._stamps.get((row.key, row.sums.n), row.stamp))

    def _read(self) -> Any:
        self.sums: dict[Key, Sums] = {}
        self._stamps: dict[tuple[Key, int], Stamp] = {}  # by a row's key and n
        if not self.path.exists():
            return None
        table = read_table(self.path, "what is not a summary table is left as it is, so give another --out")
        if {"format_version", "win_rate"} <= set(table.column_names):
            require_known_version(table["format_version"].to_pylist(), self.name)
        lacking = [name for name in MODEL_DEFAULTS if name not in table.column_names]
        if lacking and "square_sums" in table.column_names:  # of format 2, so the defaults might misname its rows
            raise InputError(f"{self.name} has lost its column {lacking[0]}; {LEFT_ALONE}")
        columns = dict(zip(table.column_names, table.columns, strict=True))
        table = pa.table(columns | {name: self._column(table, name) for name in _KEPT})
        stored = zip(_keys(table), _values(table, Sums._fields[:-1]), _values(table, MOMENT_COLUMNS), strict=True)
        stamps = _values(table, Stamp._fields)
        for place, (key, counts, moments) in enumerate(stored):
            if not (sums := _possible_sums(key, counts, moments)):
                raise InputError(f"row {place} of {self.name} has counts that no run could give; {LEFT_ALONE}")
            if sums.n >= self.sums.get(key, sums).n:  # a user may have joined two tables that share a key
                self.sums[key], self._stamps[key, sums.n] = sums, Stamp(*stamps[place])
        return table

    def _column(self, table: Any, name: str) -> Any:
        """Give a column as this format has it. The table may be older, or pandas may have saved it with other types."""
        kind, may_lack = COLUMNS[name], name in (*KEY_DEFAULTS, *MOMENT_COLUMNS, *SHARE_COLUMNS, *Stamp._fields)
        if name not in table.column_names and not may_lack:
            raise InputError(f"{self.name} is not a summary table (no column {name}); {LEFT_ALONE}")
        column = table[name] if name in table.column_names else pa.nulls(len(table), TYPES[kind])
        try:
            column = column if column.type == TYPES[kind] else column.cast(TYPES[kind])
        except pa.ArrowException:
            raise InputError(f"{self.name} has values of the wrong kind in its column {name}; {LEFT_ALONE}") from None
        if column.null_count and name in KEY_DEFAULTS:
            return arrow_array([KEY_DEFAULTS[name] if value is None else value for value in column.to_pylist()], kind)
        if column.null_count and not may_lack:
            raise InputError(f"{self.name} has gaps in its column {name}; {LEFT_ALONE}")
        return column


def _values(table: Any, names: tuple[str, ...]) -> list[tuple[Any, ...]]:
    return list(zip(*(table[name].to_pylist() for name in names), strict=True))


def _keys(table: Any) -> list[Key]:
    return list(map(Key._make, _values(table, Key._fields)))


def _possible_sums(key: Key, counts: tuple[Any, ...], moments: tuple[Any, ...]) -> Sums | None:
    n, wins, opened, _, over_budget, _ = counts
    cells = key.width * key.height
    if not (n > 0 and all(count >= 0 for count in counts) and max(wins, over_budget) <= n and opened <= n * cells):
        return None
    if None in moments:
        return Sums._make([*counts, None])
    flagged, mines, text = moments
    squares = [int(part) for part in text.split() if part.isdecimal() and len(part) < 40]
    if len(squares) != 5 or not 0 <= flagged <= mines <= n * cells - opened:
        return None
    # Sums of real games obey the Cauchy-Schwarz inequality, without which a variance could come out below zero.
    opened_spread, flagged_spread, mines_spread = (
        n * square - total**2 for square, total in zip(squares, (opened, flagged, mines), strict=False)
    )
    pairs = (opened_spread, n * squares[3] - opened * mines), (flagged_spread, n * squares[4] - flagged * mines)
    if mines_spread < 0 or any(spread < 0 or shared**2 > spread * mines_spread for spread, shared in pairs):
        return None
    return Sums._make([*counts, Moments(flagged, mines, *squares)])


def summary_table(rows: list[SummaryRow], stored: Any = None) -> Any:
    """Join the rows to a stored table. A replaced row keeps its place, and its values in the user's own columns."""
    keys = [row.key for row in rows]
    table = pa.table({name: arrow_list(values, COLUMNS[name]) for name, values in columns_of(rows).items()})
    own = {}
    if stored is not None:
        places, before = {key: len(stored) + place for place, key in enumerate(keys)}, _keys(stored)
        order = [places.pop(key, place) for place, key in enumerate(before)] + [*places.values()]
        table = pa.concat_tables([stored.select(table.column_names), table]).take(arrow_array(order, int))
        keys = [*before, *places]
        for name, column in zip(stored.column_names, stored.columns, strict=True):
            if name not in _KEPT and not (name in KEY_LABELS and _is_label(column, name, before)):
                own[name] = pa.chunked_array([*column.chunks, pa.nulls(len(places), column.type)])
    fresh = {name: arrow_array(list(map(label, keys)), str) for name, label in KEY_LABELS.items()}
    fresh["format_version"] = arrow_array(np.full(len(keys), FORMAT_VERSION), int)
    return pa.table({name: fresh[name] if name in fresh else table[name] for name in COLUMNS} | own)


def _is_label(column: Any, name: str, keys: list[Key]) -> bool:
    """Give whether a column is our label, and not one that the user added under that name before we had it."""
    return all(value in (None, KEY_LABELS[name](key)) for value, key in zip(column.to_pylist(), keys, strict=True))
