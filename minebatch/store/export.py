"""Tables as CSV and JSON, which are written whole, and never added to."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from minebatch.errors import InputError
from minebatch.files import decode, saving
from minebatch.store.table import Frame

TEXT_ENDINGS = (".csv", ".jsonl")
# Where a spreadsheet would begin a formula, which an apostrophe prevents. In many countries it splits lines at a ;.
_FORMULA = r"(?=\s*[-=+@]|[\t\r])"
_CELL_START = r"(?:^|(?<=;))"
_NAMES = {
    name + side: "object" for name in ("rules", "rules_definition", "guess", "topology") for side in ("", "_a", "_b")
}


def export(table: Frame, path: Path | None) -> None:
    """Write a table in the format that the file's ending names, or without a file print it as CSV."""
    export_parts([table], path)


def export_parts(parts: Iterable[Frame], path: Path | None, schema: Any = None) -> None:
    """Write each part of a table as it comes. Only with an Arrow `schema` do its lists stay lists in Parquet."""
    if path is None:
        _write_csv(parts, sys.stdout)
        return
    with saving(path) as scratch:
        if path.suffix.lower() not in TEXT_ENDINGS:
            _write_parquet(parts, scratch, schema)
            return
        with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as text:
            if path.suffix.lower() == ".csv":
                _write_csv(parts, text)
            else:
                text.writelines(f"{row}\n" for part in parts for row in json_rows(part))


def _write_parquet(parts: Iterable[Frame], path: Path, schema: Any) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(part if schema else _flat(part), schema, preserve_index=False) for part in parts)
    first = next(tables)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema, write_page_checksum=True) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def json_rows(table: Frame) -> Iterator[str]:
    """pandas' own JSON keeps 15 decimals, which would round a rare rate away."""
    for row in table.to_dict("records"):
        known = {name: None if isinstance(one, float) and not math.isfinite(one) else one for name, one in row.items()}
        yield json.dumps(known, separators=(",", ":"), default=str)


def _flat(table: Frame) -> Frame:
    """Give the table with any lists in its cells as JSON text."""
    lists = [name for name in table if table[name].dtype == object and list in map(type, table[name])]
    return table.assign(**{str(name): table[name].map(json.dumps, na_action="ignore") for name in lists})


def _write_csv(parts: Iterable[Frame], stream: IO[str]) -> None:
    def guarded(cell: Any) -> Any:
        return re.sub(_CELL_START + _FORMULA, "'", cell) if isinstance(cell, str) else str(cell)

    for number, part in enumerate(parts):
        table = _flat(part).rename(columns=guarded)
        for name in [name for name in table if table[name].dtype.kind == "O"]:
            table[name] = table[name].astype(object).map(guarded, na_action="ignore")
        table.to_csv(stream, index=False, header=not number, lineterminator="\n")


def is_export(path: Path) -> bool:
    """Before 1.3, a table was stored as Parquet whatever its name."""
    if path.suffix.lower() not in TEXT_ENDINGS or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) != b"PAR1"


def read_export(path: Path) -> Frame:
    import pandas as pd

    text = decode(path.read_bytes())
    try:
        if path.suffix.lower() == ".jsonl":
            return pd.DataFrame([dict(json.loads(line)) for line in text.split("\n") if line.strip()])
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # A graph's definition is one long cell.
        # A spreadsheet may have saved it with semicolons and decimal commas, and with empty rows.
        decimal = "," if re.search(r";[0-9]+,[0-9]+;", text) else "."
        missing: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}
        table = pd.read_csv(io.StringIO(text), sep=None, engine="python", decimal=decimal, dtype=_NAMES, **missing)
        table = table.dropna(how="all").reset_index(drop=True).fillna(dict.fromkeys(_NAMES, ""))
    except (ValueError, TypeError, csv.Error) as error:
        raise InputError(f"cannot read {path} as a table: {error}") from None
    return table.map(lambda cell: re.sub(f"{_CELL_START}'{_FORMULA}", "", cell) if isinstance(cell, str) else cell)
