"""Storing a run's rows now and then. Each store rewrites the whole file, so one for every row would be slow."""

import time
from typing import Any, Self

from minebatch.store.keyed_file import KeyedFile, Row

_STORE_SECONDS = 5.0


class Backlog:
    """The rows that wait to be stored, if there is a file. Leaving its block stores them, even after Ctrl-C."""

    def __init__(self, file: KeyedFile | None) -> None:
        self._file, self._store_at = file, time.monotonic() + _STORE_SECONDS
        self._rows: dict[tuple[Any, ...], Row] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store()

    def add(self, rows: list[Row]) -> None:
        """Add rows, each in the place of any that waits with the same key."""
        if self._file:
            self._rows |= {self._file.key_of(row): row for row in rows}

    def store_if_due(self) -> None:
        if time.monotonic() >= self._store_at:
            self._store()

    def _store(self) -> None:
        if self._file and self._rows:
            self._file.store(list(self._rows.values()))
            self._rows, self._store_at = {}, time.monotonic() + _STORE_SECONDS
