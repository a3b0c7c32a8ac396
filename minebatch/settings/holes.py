"""The holes that a user cuts in a board, given as an array or drawn in a file."""

import os
import re
from typing import Any

import numpy as np

from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.settings.values import path_of
from minebatch.wording import named

_CELL, _HOLE = {".", "0", "FALSE"}, {"~", "#", "X", "*", "1", "TRUE"}
_COMMENT = re.compile(r'[\s"]*#+ .*([^\W\d]{2}|--)')  # but not a spreadsheet's #VALUE!
_FLOAT = re.compile(r"(?<![^\s,;|])([01])\.0+(?:E\+00)?(?![^\s,;|])")  # as pandas and NumPy save 0 and 1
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
    rows, used = [], set[str]()
    for number, line in enumerate(decode(data).upper().splitlines(), 1):
        text = _FLOAT.sub(r"\1", line.replace('"', "")).strip().strip("|").strip().rstrip(",;")
        marks = re.split(r" *[,;|\t] *|\s+", text) if re.search(r"[\s,;|]", text) else list(text)
        if not marks or (_COMMENT.match(line) and not {*marks} <= _CELL | _HOLE):
            continue
        # A second mark for a cell or for a hole is more likely a label or a header, which would change the board.
        used.update(marks)
        if len(used & _CELL) > 1 or len(used & _HOLE) > 1 or used - _CELL - _HOLE:
            cure = "write just a . for each cell and a ~ for each hole, with no labels"
            raise InputError(f"cannot read line {number} of {named.holes}; {cure}")
        rows.append([mark in _HOLE for mark in marks])
    return rows
