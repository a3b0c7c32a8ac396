"""Reading and building Arrow tables, without loading pandas.

Files are opened by Python, since Arrow refuses a path that is not UTF-8.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from minebatch.errors import InputError
from minebatch.store.table import FORMAT_VERSION

KIND = b"minebatch.kind"  # in a file's metadata
_NULLABLE = {f"{sign}int{bits}": f"{sign.upper()}Int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_NULLABLE["bool"] = "boolean"
TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}


@contextmanager
def parquet_at(path: Path, advice: str) -> Iterator[Any]:
    """Open a Parquet file. Damage that shows while it is read is refused in one line, which ends with `advice`."""
    try:
        with path.open("rb") as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError) as error:
        cause = getattr(error, "strerror", None) or "it is not a Parquet file, or is damaged"
        raise InputError(f"cannot read {path}: {cause}; {advice}") from None


def read_table(path: Path, advice: str) -> Any:
    """Read the whole file. An index that pandas has saved with it is a column, unless it only numbers the rows."""
    with parquet_at(path, advice) as file:
        table = file.read(use_threads=False)
        table.validate(full=True)
        if len(table) != file.metadata.num_rows:
            raise ValueError("rows are missing")
        for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
            # Of evenly spaced numbers, pandas saves only the range.
            if isinstance(index, dict) and isinstance(index["name"], str) and index["name"] not in table.column_names:
                values = np.arange(index["start"], index["stop"], index["step"])
                if len(values) == len(table):  # or another tool has dropped rows since
                    table = table.append_column(index["name"], arrow_array(values, int))
        unnamed = [field for field in table.schema if field.name.startswith("__index_level_")]
        return table.drop_columns([field.name for field in unnamed if pa.types.is_integer(field.type)])


def kind_of(table: Any) -> str | None:
    """Give the kind that a stored table says it is. It says none if it is from before 1.3, or pandas has saved it."""
    return (table.schema.metadata or {}).get(KIND, b"").decode(errors="replace") or None


def require_known_version(versions: Iterable[Any], source: object) -> None:
    if newer := [version for version in versions if isinstance(version, Real) and float(version) > FORMAT_VERSION]:
        raise InputError(f"{source} has format version {newer[0]:g}, newer than this minebatch reads; upgrade it")


def arrow_array(values: Sequence[Any] | NDArray[Any], kind: type, valid: NDArray[np.bool_] | None = None) -> Any:
    if kind is str:
        texts = [*map(str.encode, values)]
        buffers: list[Any] = [np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]
    elif kind is bool:
        buffers = [np.packbits(np.asarray(values, np.bool_), bitorder="little")]
    else:
        buffers = [np.ascontiguousarray(values, np.int64 if kind is int else np.float64)]
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(TYPES[kind], len(values), [validity, *map(pa.py_buffer, buffers)])


def arrow_list(values: Sequence[Any], kind: type) -> Any:
    """Give an Arrow array of the values, with None and NaN as null."""
    if kind is float:
        floats = np.array(values, np.float64)
        return arrow_array(floats, kind, ~np.isnan(floats))
    if None not in values:
        return arrow_array(values, kind)
    valid = np.array([value is not None for value in values])
    return arrow_array([kind() if value is None else value for value in values], kind, valid)


def with_own_columns(table: Any, own: Any, places: list[int | None]) -> Any:
    """Add a user's columns and metadata to our table. `places` has each row's place in `own`, or None if it is new."""
    if own is None:
        return table
    metadata, described = dict(own.schema.metadata or {}), dict[str, Any]()
    about: dict[str, Any] = own.schema.pandas_metadata or {"columns": [], "pandas_version": "2.0"}
    index = [level["name"] if isinstance(level, dict) else level for level in about.get("index_columns", [])]
    for field, column in zip(own.schema, own.columns, strict=True):
        column = column.combine_chunks().take(arrow_list(places, int))  # which keeps a categorical's categories
        table = table.drop_columns([field.name] * (field.name in table.column_names))
        table = table.append_column(field.with_nullable(True), column)
        described |= {entry["field_name"]: entry for entry in about["columns"] if entry["field_name"] == field.name}
        # pandas reads whole numbers with gaps as floats, which would lose digits, unless it is told a nullable type.
        entry = described.get(field.name, {"name": field.name, "field_name": field.name, "metadata": None})
        if field.name in index:
            described[field.name] = {"pandas_type": "int64", "numpy_type": "int64"} | entry  # A range has no entry.
        if column.null_count and str(field.type) in _NULLABLE and "[" not in entry.get("numpy_type", ""):
            described[field.name] = entry | {"pandas_type": str(field.type), "numpy_type": _NULLABLE[str(field.type)]}
            index = [level for level in index if level != field.name]  # An index cannot be told so.
    if described or b"pandas" in metadata:
        # The user's own columns stay the index if they were, but ours must be found as columns.
        index = [level for level in index if level in described]
        about |= {"index_columns": index, "column_indexes": [], "columns": list(described.values())}
        metadata[b"pandas"] = json.dumps(about).encode()
    return table.replace_schema_metadata(metadata | table.schema.metadata)
