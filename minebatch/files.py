"""Reading files as text, and writing them so that a crash or a full disk never leaves half of one."""

import errno
import glob
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from minebatch.errors import InputError, RunError
from minebatch.wording import named

PathName = str | os.PathLike[str]

# Unicode, and what Western and Chinese Windows save. A grid has too few letters to tell more encodings apart.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030")
_LEASE_SECONDS = 20.0


def expanded(path: PathName) -> Path:
    """Give the path with a leading ~ replaced. `Path.expanduser` would raise for an unknown user; this leaves it be."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def decode(data: bytes) -> str:
    """Give the text of a file. A byte that does not fit its encoding becomes U+FFFD, which is no cell of any board."""
    import chardet  # only commands that read text should wait for it

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    return data.decode(encoding or "utf-8", "replace")  # It names no encoding for binary data.


@contextmanager
def replacing(path: Path, sync: bool = True, is_alone: bool = False) -> Iterator[Path]:
    """Yield a scratch path, and move it over `path` in one step once the block has filled it.

    Without `sync` it does not wait for the disk, so a power cut may damage the file. `is_alone` says that the caller
    holds the file's lock, so that any other scratch file for it was left by a killed run, and can go.
    """
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{path.name[:50]}."  # The leading dot hides it from pandas.read_parquet(folder).
    for leftover in path.parent.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 32}.tmp") if is_alone else ():
        leftover.unlink(missing_ok=True)
    scratch = path.with_name(f"{prefix}{uuid.uuid4().hex}.tmp")
    try:
        yield scratch
        if sync:
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        _move(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """Work as `replacing` does, and report a failure to write in one line."""
    try:
        with replacing(path) as scratch:
            yield scratch
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}") from None


def _move(scratch: Path, path: Path) -> None:
    """Move the file, and try again while Windows refuses because a reader or a virus scanner has `path` open."""
    for _ in range(100):
        try:
            scratch.replace(path)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(0.1)
    scratch.replace(path)


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Keep other processes out. The system drops the lock when its holder dies, however that happens."""
    from filelock import FileLock, SoftFileLease  # slow to import, and needed only by runs that store

    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock_file, fallback_to_soft=False))
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise
            # Some clusters' file systems have no locks. A lease is a file that its holder keeps renewing, so that of a
            # killed run lapses.
            held.enter_context(SoftFileLease(lock_file.with_suffix(".lease"), lease_duration=_LEASE_SECONDS))
        yield


def locked_beside(path: Path) -> AbstractContextManager[None]:
    """Lock a file that is replaced whole, by a hidden one beside it."""
    return locked(path.with_name(f".{path.name[:50]}.lock"))


@contextmanager
def storing(path: Path) -> Iterator[None]:
    """Report a failure to store a run's results in one line."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise RunError(
            f"cannot write {path}: {cause}; what was stored is whole, and {named(resume=True)} goes on from it"
        ) from None


def require_free(path: Path, force: bool, is_ours: Callable[[Path], bool] = lambda path: False) -> None:
    """Refuse a path that cannot be written, or without `force` one that holds what the user may have made."""
    require_writable(path)
    if path.exists() and path.stat().st_size and not force and not is_ours(path):
        raise InputError(f"{path} exists already; pass {named(force=True)} to replace it, or name another file")


def require_writable(path: Path) -> None:
    """Refuse a file path that `replacing` could not write, and leave nothing behind."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is a folder or a device; name a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only; name another file")
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: {folder} is not a folder; choose another path")
        trial = folder / f".{uuid.uuid4().hex}.tmp"
        trial.touch()
        trial.unlink(missing_ok=True)  # another run may have swept it up as a leftover
    except (OSError, RuntimeError) as error:  # the latter for a loop of links
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}; choose another path") from None
