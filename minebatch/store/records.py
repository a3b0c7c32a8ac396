"""The records folder: Parquet parts named `KEY-FIRST-END.parquet`, each with one key's boards FIRST to END - 1.

A part appears whole or not at all and its boards never change, so the names alone say which the folder covers.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from minebatch.errors import InputError
from minebatch.files import locked, replacing, require_writable, storing
from minebatch.game.results import NO_GRADE, RECORD_COLUMNS, Records, some_records
from minebatch.kernel.basics import Int64s
from minebatch.player.ladder import RUNGS
from minebatch.store.arrow import arrow_array, parquet_at, require_known_version
from minebatch.store.table import FORMAT_VERSION, KEY_DEFAULTS, LABELS, MODEL_DEFAULTS, Key, digest_of
from minebatch.wording import named

_PART = re.compile(r"([0-9a-f]{16})-([0-9]{16})-([0-9]{16})\.parquet")
_PART_ROWS = 400_000  # held in memory at the most
_LATER_COLUMNS = [name for name, column in RECORD_COLUMNS.items() if column.since > 1]
_GROUP_ROWS = 65_536
_GRAPH = "topology_definition"
_LONGEST_GRAPH = 1000  # pandas makes a copy of this text for each row, so a longer one is stored as its digest


class RecordsFolder:
    def __init__(self, path: Path) -> None:
        """Refuse now, before the run, a folder that could not be stored to or read back."""
        if path.exists() and not path.is_dir():
            raise InputError(f"cannot keep records in {path}: it is a file; name a folder")
        require_writable(path / "part")
        self.path = path.resolve()
        self._waiting: dict[Key, list[tuple[range, Records]]] = defaultdict(list)
        self._rows = 0
        visible = [entry for entry in path.glob("*") if not entry.name.startswith((".", "_"))]
        if strangers := [entry.name for entry in visible if not _PART.fullmatch(entry.name)]:
            raise InputError(f"cannot keep records in {path}: it holds {strangers[0]}, which is not one; name another")
        if visible:
            _require_readable(max(visible, key=lambda entry: entry.stat().st_mtime))
        self._outdated = sorted(filter(_is_outdated, visible), reverse=True)
        self._covered = self._list_parts()

    def prepare(self) -> None:
        """Make the folder, so that it can be read from the start, and give older parts the later columns.

        pandas shows only the columns of a folder's first part, so that one comes last: whenever the run is killed,
        the folder reads as it did or wholly in the new way.
        """
        with storing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            for part in self._outdated:
                with locked(self.path / ".records.lock"):
                    if _is_outdated(part):  # or another run has been there
                        _upgrade_part(part)

    @property
    def is_full(self) -> bool:
        return self._rows >= _PART_ROWS

    def gaps(self, key: Key, boards: range) -> list[range]:
        """Give the stretches of these boards that the folder lacked when it was last looked at."""
        gaps, first = [], boards.start
        for part in self._covered.get(_name_of(key), []):
            gaps.append(range(first, min(part.start, boards.stop)))
            first = max(first, part.stop)
        return [gap for gap in [*gaps, range(first, boards.stop)] if gap]

    def first_games(self, key: Key, most: int) -> tuple[range, dict[str, int]] | None:
        """Give up to so many of the first boards that the folder has of a key, and the totals of their games."""
        if not (parts := self._covered.get(_name_of(key))):
            return None
        with parquet_at(self._part(key, parts[0]), _if_damaged()) as file:
            games = file.read_row_group(0, ["won", "opened", "guesses"]).slice(0, most).to_pydict()
        totals = {"wins": sum(games["won"]), "opened": sum(games["opened"]), "guesses": sum(games["guesses"])}
        return parts[0][: len(games["won"])], totals | {"opened_squares": sum(each**2 for each in games["opened"])}

    def _part(self, key: Key, boards: range) -> Path:
        return self.path / f"{_name_of(key)}-{boards.start:016}-{boards.stop:016}.parquet"

    def add(self, key: Key, boards: range, records: Records) -> None:
        self._waiting[key].append((boards, records))
        self._rows += len(boards)

    def store(self) -> None:
        """Write what is waiting, but for the boards that this or any other run has already written."""
        if not self._waiting:
            return
        with storing(self.path), locked(self.path / ".records.lock"):
            for leftover in self.path.glob(".*.tmp"):  # of a killed run: a live one would hold the lock
                leftover.unlink(missing_ok=True)
            self._covered = self._list_parts()
            for key in list(self._waiting):
                for boards, records in _joined(self._waiting[key]):
                    for gap in self.gaps(key, boards):
                        first = gap.start - boards.start
                        _write_part(self._part(key, gap), key, gap, some_records(records, first, first + len(gap)))
                del self._waiting[key]
        self._rows = 0

    def _list_parts(self) -> dict[str, list[range]]:
        parts = defaultdict(list)
        for name in sorted(entry.name for entry in self.path.glob("*.parquet")):
            if part := _PART.fullmatch(name):
                parts[part[1]].append(range(int(part[2]), int(part[3])))
        return parts


def _name_of(key: Key) -> str:
    """A setting that format 1 lacked counts only where it is not the default, so old parts keep their names."""
    later = [f"{name}={getattr(key, name)}" for name, usual in KEY_DEFAULTS.items() if getattr(key, name) != usual]
    return hashlib.sha256("|".join([*map(str, key[: -len(KEY_DEFAULTS)]), *later]).encode()).hexdigest()[:16]


def _joined(chunks: list[tuple[range, Records]]) -> Iterator[tuple[range, Records]]:
    """Join the chunks that follow on from each other."""
    breaks = [at for at, (boards, _) in enumerate(chunks) if not at or boards.start != chunks[at - 1][0].stop]
    for first, end in pairwise([*breaks, len(chunks)]):
        spans, records = zip(*chunks[first:end], strict=True)
        joined = {name: np.concatenate([each[name] for each in records]) for name in RECORD_COLUMNS}
        yield range(spans[0].start, spans[-1].stop), joined


def _is_outdated(part: Path) -> bool:
    with parquet_at(part, _if_damaged()) as file:
        return "topology_definition" not in file.schema.names


def _require_readable(part: Path) -> None:
    with parquet_at(part, _if_damaged()) as file:
        require_known_version(file.read_row_group(0, ["format_version"])["format_version"][:1].to_pylist(), part)


def record_columns(boards: Int64s, records: Records) -> dict[str, Any]:
    columns = {name: arrow_array(values, bool if values.dtype == bool else int) for name, values in records.items()}
    graded = records["grade"] != NO_GRADE
    columns["grade"] = arrow_array(RUNGS, str).take(arrow_array(records["grade"] * graded, int, graded))
    return {"board": arrow_array(boards, int)} | columns


def _write_part(part: Path, key: Key, boards: range, records: Records) -> None:
    settings = {name: value for name, value in key._asdict().items() if name not in KEY_DEFAULTS}
    settings |= {"format_version": FORMAT_VERSION} | key._asdict() | {"size": LABELS["size"](settings)}
    if len(key.topology_definition) > _LONGEST_GRAPH:
        settings[_GRAPH] = f"sha256 {digest_of(key.topology_definition)}"
    constants = _constants(settings, min(len(boards), _GROUP_ROWS))

    def row_group(first: int) -> Any:
        some = boards[first : first + _GROUP_ROWS]
        columns = record_columns(np.arange(some.start, some.stop), some_records(records, first, first + _GROUP_ROWS))
        columns |= {name: column[: len(some)] for name, column in constants.items()}
        # Some readers of a folder need one order of columns in all its parts, and upgraded ones have these last.
        columns |= {name: columns.pop(name) for name in (*_LATER_COLUMNS, "rules_definition", "size", _GRAPH)}
        # A column that cannot be null is a quarter cheaper to write.
        fields = [pa.field(name, column.type, name in ("grade", *_LATER_COLUMNS)) for name, column in columns.items()]
        return pa.table(columns, pa.schema(fields))

    _write(part, map(row_group, range(0, len(boards), _GROUP_ROWS)))


def _upgrade_part(part: Path) -> None:
    """Replace a part of an earlier format with one that has every column. What its games did not record is null."""

    def row_groups() -> Iterator[Any]:
        with parquet_at(part, _if_damaged()) as file:
            for group in map(file.read_row_group, range(file.num_row_groups)):
                columns = dict(zip(group.column_names, group.columns, strict=True))
                if "topology" not in columns:
                    columns |= _constants(MODEL_DEFAULTS, len(group))
                    columns |= dict.fromkeys(_LATER_COLUMNS, pa.nulls(len(group), pa.int64()))
                size = LABELS["size"](group.slice(0, 1).to_pylist()[0])
                later = _constants({"rules_definition": "", "size": size, _GRAPH: ""}, len(group))
                columns |= {name: column for name, column in later.items() if name not in columns}
                yield pa.table(columns | _constants({"format_version": FORMAT_VERSION}, len(group)))

    _write(part, row_groups())


def _constants(values: dict[str, Any], rows: int) -> dict[str, Any]:
    """Make columns of one value each. Text is written five times as fast from a dictionary."""
    zeros = pa.Array.from_buffers(pa.int8(), rows, [None, pa.py_buffer(bytes(rows))])
    return {
        name: pa.DictionaryArray.from_arrays(zeros, arrow_array([value], str), safe=False)
        if isinstance(value, str)
        else arrow_array(np.full(rows, value), type(value))
        for name, value in values.items()
    }


def _write(part: Path, row_groups: Iterator[Any]) -> None:
    head = next(row_groups)
    deltas = {field.name: "DELTA_BINARY_PACKED" for field in head.schema if field.type == pa.int64()}
    options = {
        "column_encoding": deltas,
        "use_dictionary": [name for name in head.column_names if name not in deltas],
        "write_statistics": ["board"],
        "write_batch_size": _GROUP_ROWS,
        "store_schema": False,  # or pandas would read the dictionaries as categoricals
    }
    with replacing(part) as scratch, scratch.open("wb") as file, pq.ParquetWriter(file, head.schema, **options) as out:
        for group in chain([head], row_groups):
            out.write_table(group)


def _if_damaged() -> str:
    return f"delete it, and {named.resume} will write its boards again"
