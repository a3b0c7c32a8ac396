"""Fetching the bytes of a file or of standard input, within limits."""

import io
import os
import re
import sys
from pathlib import Path
from typing import IO

from minebatch.errors import InputError, require_memory

MAX_TEXT_BYTES = 256 << 20
NPY_MAGIC = b"\x93NUMPY"
PARQUET_MAGIC = b"PAR1"

_BLOCK = 1 << 20
# The peak memory of reading, as a multiple of the file's size.
_TEXT_GROWTH = 8
_ARRAY_GROWTH = 3


def load_file(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return _load(stream, os.fstat(stream.fileno()).st_size)
    except FileNotFoundError:
        raise InputError("no such file; give a path, - for standard input, a game ID, a link or MBF hex") from None
    except IsADirectoryError:
        raise InputError("this is a folder; name a file") from None
    except OSError as error:
        raise InputError(f"cannot open it: {error.strerror}; check the path and its permissions") from None


def load_standard_input() -> bytes:
    if sys.stdin is None:
        raise InputError("it is closed; name a file")
    if hasattr(sys.stdin, "buffer"):
        return _load(sys.stdin.buffer, 0)
    return _load(io.BytesIO(sys.stdin.read(MAX_TEXT_BYTES + 1).encode(errors="replace")), 0)


def _load(stream: IO[bytes], known_size: int) -> bytes:
    """A pipe has no size to check beforehand, so the limits are checked again as each block comes."""
    blocks = [stream.read(_BLOCK)]
    is_array = blocks[0].startswith((NPY_MAGIC, PARQUET_MAGIC))
    while True:
        size = max(known_size, (len(blocks) - 1) * _BLOCK + len(blocks[-1]))
        if not is_array and size > MAX_TEXT_BYTES:
            raise InputError(
                f"too large: the limit for text is {MAX_TEXT_BYTES >> 20} MiB; split it, or use Parquet or .npy"
            )
        if len(blocks[-1]) < _BLOCK:
            return b"".join(blocks)
        if not is_array and len(blocks) == 1 and not re.search(rb"[\r\n:=]", blocks[0]):
            raise InputError("line 1 is too long: only a game ID or a link can pass 1 MiB; check that this is a board")
        if len(blocks) == 1 or not known_size:
            require_memory(size * (_ARRAY_GROWTH if is_array else _TEXT_GROWTH), "reading it")
        blocks.append(stream.read(_BLOCK))
