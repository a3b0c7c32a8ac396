"""Reading a Parquet or .npy file of layouts a batch at a time, so that it need not fit in memory."""

from collections.abc import Iterator
from pathlib import Path

from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.formats import npy, parquet

WHOLE_BYTES = 2**24  # A smaller file is read whole, with every check and message of `read`.


def is_streamed(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size <= WHOLE_BYTES:
        return False
    with path.open("rb") as file:
        return file.read(8).startswith((parquet.MAGIC, npy.MAGIC))


def stream(path: Path, written_at: int) -> Iterator[Boards]:
    """`written_at` is the time at which the file was last changed when the run began, in nanoseconds."""
    if path.stat().st_mtime_ns != written_at:
        raise InputError(f"{path} has changed during the run; what was stored is of its earlier boards")
    first = None
    try:
        with path.open("rb") as file:
            for batch in (parquet if parquet.recognises(file.read(8)) else npy).stream(file):
                first = first or batch[:1]
                if (batch.geometry, batch.mine_chance) != (first.geometry, first.mine_chance):
                    raise InputError("its boards differ in size or in their model; put each kind in a file of its own")
                yield batch
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
