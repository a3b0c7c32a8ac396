"""Telling our own pictures and pages, which may be replaced freely, from any file that a user has made or edited.

Ours name their maker where the format has a place for that, and the name ends with a hash of the whole file.
"""

import hashlib
import re
import zlib
from pathlib import Path

BLANK = "minebatch " + "0" * 32  # what a writer gives as the maker, for `signed` to fill in
_SIGNATURE = re.compile(rb"minebatch [0-9a-f]{32}")
_LARGEST = 2**29  # bytes


def signed(data: bytes) -> bytes:
    blank = _with_signature(data, BLANK.encode())
    return _with_signature(blank, b"minebatch " + hashlib.sha256(blank).hexdigest()[:32].encode())


def is_ours(path: Path) -> bool:
    data = path.read_bytes() if path.stat().st_size <= _LARGEST else b""
    return bool(_SIGNATURE.search(data)) and signed(data) == data


def _with_signature(data: bytes, signature: bytes) -> bytes:
    data = _SIGNATURE.sub(signature, data, count=1)
    chunk = b"tEXtSoftware\0" + signature  # In a PNG file, its checksum follows.
    before, found, after = data.partition(chunk)
    return before + chunk + zlib.crc32(chunk).to_bytes(4) + after[4:] if found else data
