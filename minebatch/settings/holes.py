"""Cutting holes in a board, by a mask or by a file that draws one."""

import os
import re
from typing import Any

import numpy as np

from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.settings.values import path_of
from minebatch.wording import named

_CELL, _HOLE = ".0", "~#X*1"
_MOST_BYTES = 2**24


def with_holes(topology: str | Topology, holes: Any) -> str | Topology:
    """Give the topology without these cells too. With `holes` of None it stays as it is."""
    if holes is None:
        return topology
    if not (tiling := topology if isinstance(topology, str) else topology.tiling):
        raise InputError(f"{named.holes} cuts a built-in topology; in a graph of your own, a hole's list is None")
    mask = np.array(_drawn(holes) if isinstance(holes, str | os.PathLike) else holes, object)
    if mask.ndim != 2:
        raise InputError(f"{named.holes} must be rows of one length, true or 1 on each hole")
    if not isinstance(topology, str):
        mask = Topology.of(tiling, str(topology.size), mask).holes | topology.holes
    return Topology.of(tiling, f"{mask.shape[1]}x{mask.shape[0]}", mask)


def _drawn(given: Any) -> list[list[bool]]:
    try:
        with path_of(given, named.holes).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {named.holes} {os.fspath(given)!r}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{named.holes} takes a file of up to {_MOST_BYTES >> 20} MiB")
    rows = []
    for number, line in enumerate(decode(data).upper().splitlines(), 1):
        cells = re.sub(r"[\s,;|]", "", line)
        if cells and {*cells} <= {*_CELL, *_HOLE}:
            rows.append([cell in _HOLE for cell in cells])
        elif cells and not re.match(r"\s*#\s*[A-WYZ]", line):  # It is no comment either.
            raise InputError(f"cannot read line {number} of {named.holes}; write . for a cell and ~ for a hole")
    return rows
