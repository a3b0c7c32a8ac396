"""Storing a table of results, which no run will add to, as one Parquet file."""

from pathlib import Path
from typing import Any

from minebatch.errors import InputError
from minebatch.files import PathName, require_writable, saving
from minebatch.settings.values import path_of


def require_table_path(out: PathName, force: bool) -> Path:
    path = path_of(out, "--out")
    if path.suffix.lower() not in (".parquet", ".pq"):
        raise InputError(f"cannot write a table to {str(out)!r}; end the name with .parquet")
    require_writable(path)
    if path.exists() and not force:
        raise InputError(f"{path} exists already; pass --force to overwrite it, or name another file")
    return path


def save_table(table: Any, path: Path) -> None:
    with saving(path) as scratch, scratch.open("wb") as file:
        table.to_parquet(file, index=False, write_page_checksum=True)
