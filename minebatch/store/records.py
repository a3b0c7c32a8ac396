"""The records folder: Parquet parts named `KEY-FIRST-END.parquet`, each with one key's boards FIRST to END - 1.

A part appears whole or not at all and its boards never change, so the names alone say which the folder covers.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from minebatch.errors import InputError
from minebatch.files import locked, require_writable, storing
from minebatch.game.results import RECORD_COLUMNS, Records, some_records
from minebatch.store.arrow import parquet_at, require_known_version
from minebatch.store.record_parts import if_damaged, upgrade_part, write_part
from minebatch.store.table import KEY_DEFAULTS, Key

_PART = re.compile(r"([0-9a-f]{16})-([0-9]{16})-([0-9]{16})\.parquet")
_PART_ROWS = 400_000  # held in memory at the most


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
                        upgrade_part(part)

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
        with parquet_at(self._part(key, parts[0]), if_damaged()) as file:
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
                        write_part(self._part(key, gap), key, gap, some_records(records, first, first + len(gap)))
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
    with parquet_at(part, if_damaged()) as file:
        return "topology_definition" not in file.schema.names


def _require_readable(part: Path) -> None:
    with parquet_at(part, if_damaged()) as file:
        require_known_version(file.read_row_group(0, ["format_version"])["format_version"][:1].to_pylist(), part)
