"""Compiled code on disk. Whatever goes wrong here costs a compile, and never the run.

An entry is one file, named after all that went into it, so there is no index for two processes to race on, and
whichever writes last writes the same code. It is moved into place whole, and its checksum is checked before use.
"""

import contextlib
import hashlib
import logging
import pickle
import time
import uuid
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import config
from numba.misc.appdirs import user_cache_dir

from minebatch.files import replacing
from minebatch.kernel.compiler import imported

_SUFFIX = ".nbc"
_DAY = 24 * 3600
_UNUSED_DAYS = 30  # after which an entry is taken to be of an older source, and deleted
CANNOT_SAVE = (
    "compiled code cannot be saved, so each run compiles again; set NUMBA_CACHE_DIR to a writable folder with room"
)

unsaved: list[str] = []  # the names that this process could not write


@cache
def folders() -> list[Path]:
    """Give the folders that are read, in order of preference. The last is the first one that can be written to."""
    # Not "minebatch", which Python would import as the package if the chosen folder were the current one.
    choices = [chosen_folder() / "minebatch-compiled"] if config.CACHE_DIR else []
    choices += [Path(__file__).parents[1] / "__pycache__/compiled", Path(user_cache_dir("minebatch", False))]
    for place, folder in enumerate(choices):
        if folder.is_absolute() and _can_write(folder):  # without a home, "~" stays as it is
            return choices[: place + 1]
    return [folder for folder in choices if folder.is_absolute()]


def chosen_folder() -> Path:
    """Give NUMBA_CACHE_DIR. A relative one stays where it was at the import, wherever the program has gone since."""
    return Path(imported.first_folder, config.CACHE_DIR)


def _can_write(folder: Path) -> bool:
    """Try to write there, since on Windows `os.access` calls every folder writable."""
    trial = folder / f"{uuid.uuid4().hex}.tmp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
    except OSError:
        return False
    with contextlib.suppress(OSError):  # a virus scanner may hold it
        trial.unlink()
    return True


def read_entry(name: str) -> Any:
    """Give what was saved under this name, or None."""
    for folder in folders():
        path = folder / (name + _SUFFIX)
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            if data[:32] == _checksum(name, data[32:]):
                with contextlib.suppress(OSError):
                    if _days_old(path) > 1:
                        path.touch()
                return pickle.loads(data[32:])
    return None


def write_entry(name: str, entry: Any) -> None:
    folder, data = folders()[-1], pickle.dumps(entry)
    try:
        with replacing(folder / (name + _SUFFIX), sync=False) as scratch:  # The checksum catches a torn write.
            _delete_unused(folder)
            scratch.write_bytes(_checksum(name, data) + data)
    except OSError:
        if read_entry(name) is None:  # or another process was first, and Windows kept its file from being replaced
            unsaved.append(name)
            if len(unsaved) == 1:
                logging.getLogger("minebatch").warning(CANNOT_SAVE)


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def _days_old(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / _DAY


@cache  # once in a process
def _delete_unused(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if path.suffix in (_SUFFIX, ".tmp") and _days_old(path) > _UNUSED_DAYS:
                path.unlink()
