"""Tables with a row for each board: their columns, and writing them as the parts of a records folder."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from minebatch.files import replacing
from minebatch.game.results import NO_GRADE, RECORD_COLUMNS, Records, some_records
from minebatch.kernel.buffer import Int64s
from minebatch.player.ladder import RUNGS
from minebatch.store.arrow import arrow_array, parquet_at
from minebatch.store.table import FORMAT_VERSION, KEY_DEFAULTS, LABELS, MODEL_DEFAULTS, Key, digest_of
from minebatch.wording import named

_LATER_COLUMNS = [name for name, column in RECORD_COLUMNS.items() if column.since > 1]
_GROUP_ROWS = 65_536
_GRAPH = "topology_definition"
_LONGEST_GRAPH = 1000  # pandas makes a copy of this text for each row, so a longer one is stored as its digest


def record_columns(boards: Int64s, records: Records) -> dict[str, Any]:
    columns = {name: arrow_array(values, bool if values.dtype == bool else int) for name, values in records.items()}
    graded = records["grade"] != NO_GRADE
    columns["grade"] = arrow_array(RUNGS, str).take(arrow_array(records["grade"] * graded, int, graded))
    return {"board": arrow_array(boards, int)} | columns


def write_part(part: Path, key: Key, boards: range, records: Records) -> None:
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


def upgrade_part(part: Path) -> None:
    """Replace a part of an earlier format with one that has every column. What its games did not record is null."""

    def row_groups() -> Iterator[Any]:
        with parquet_at(part, if_damaged()) as file:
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


def if_damaged() -> str:
    return f"delete it, and {named.resume} will write its boards again"
