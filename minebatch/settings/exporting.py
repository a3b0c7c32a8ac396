"""A table that is written whole, and that no run adds to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from minebatch.errors import InputError
from minebatch.files import PathName, require_writable, saving
from minebatch.settings.options import option
from minebatch.settings.values import path_of
from minebatch.wording import named


@dataclass(eq=False, kw_only=True)
class Exporting:
    out: PathName | None = option(None, "FILE", "store the table as Parquet, and print nothing")
    force: bool = option(False, help="overwrite the file if it exists")

    def exporter(self) -> Callable[[Any], None]:
        """Refuse now a path that will not do, and give the function that writes a DataFrame to it."""
        if self.out is None:
            return lambda table: None
        if (path := path_of(self.out, named.out)).suffix.lower() not in (".parquet", ".pq"):
            raise InputError(f"cannot write a table to {str(self.out)!r}; end the name with .parquet")
        require_writable(path)
        if path.exists() and not self.force:
            raise InputError(f"{path} exists already; pass {named(force=True)} to overwrite it, or name another file")

        def export(table: Any) -> None:
            with saving(path) as scratch, scratch.open("wb") as file:
                table.to_parquet(file, index=False, write_page_checksum=True)

        return export
