"""Single values, given as Python objects or as the text of a flag."""

import numbers
import os
import re
import secrets
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import numpy as np

from minebatch.board.geometry import TOPOLOGIES, Cell, Geometry
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import expanded, require_free
from minebatch.machine import usable_cores
from minebatch.player.ladder import DEFAULT_BUDGET, MAX_BUDGET
from minebatch.signature import is_ours
from minebatch.wording import named, unknown

MAX_BOARDS = 10**15
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
PICTURE_ENDINGS, PAGE_ENDINGS = (".png", ".svg", ".pdf"), (".html", ".htm")
_SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}


def number(value: Any, flag: str) -> Decimal:
    """Read a finite number. A float is read as its shortest decimal, so that 0.1 is a tenth."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return Decimal(int(value))
    text, scale = str(value).strip().lower(), 1
    if text[-1:] in _SUFFIXES:
        text, scale = text[:-1], _SUFFIXES[text[-1]]
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", text):
        text = text.replace(",", "")
    try:
        if (result := Decimal(text)).is_finite() and abs(result.adjusted()) < 400:
            return result * scale
    except InvalidOperation:
        pass
    raise InputError(f"cannot read {flag} {value!r}; it must be a number")


def whole(value: Any, flag: str, least: int, most: int) -> int:
    if type(value) is int and least <= value <= most:  # A sweep asks for each of thousands of seeds.
        return value
    result = number(value, flag)
    if result != result.to_integral_value() or not least <= result <= most:
        raise InputError(f"{flag} must be a whole number from {least} to {most:,}, not {value}")
    return int(result)


def choice(value: Any, flag: str, names: Sequence[str]) -> str:
    if not isinstance(value, str) or value.strip().lower() not in names:
        raise InputError(unknown(flag, value, names))
    return value.strip().lower()


def topology_of(value: Any) -> str | Topology:
    return value if isinstance(value, Topology) else choice(value, named.topology, TOPOLOGIES)


def path_of(value: Any, flag: str) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in os.fspath(value):
        raise InputError(f"{flag} must be a path, not {value!r}")
    return expanded(value)


def output_path(value: Any, flag: str, endings: Sequence[str], force: bool) -> Path | None:
    """Give the file for a picture or a page, if one is named."""
    if value is None:
        return None
    if (path := path_of(value, flag)).suffix.lower() not in endings:
        choices = f"{', '.join(endings[:-1])} or {endings[-1]}"
        raise InputError(f"cannot tell the format of {flag} {str(value)!r}; end the name with {choices}")
    require_free(path, force, is_ours)
    return path


def files_in(given: Iterable[Any], noun: str, endings: Sequence[str]) -> list[Path]:
    """Give the files that are named, and those with one of the endings anywhere in the folders that are."""
    paths = []
    for file in given:
        if os.path.isdir(path := path_of(file, f"a {noun}")):  # noqa: PTH112, since it accepts any name
            paths += sorted(found for found in path.rglob("*") if found.suffix.lower() in endings and found.is_file())
        else:
            paths.append(path)
    if not paths:
        raise InputError(f"no {noun} was found; name a file, or a folder that holds {', '.join(endings)} files")
    return paths


def seed_of(value: Any) -> int:
    is_random = isinstance(value, str) and value.lower() == "random"
    return secrets.randbelow(MAX_SEED + 1) if is_random else whole(value, named.seed, 0, MAX_SEED)


def budget_of(value: Any) -> int:
    return DEFAULT_BUDGET if value is None else whole(value, named.budget, 1, MAX_BUDGET)


def threads_of(value: Any) -> int:
    if value is not None:
        return whole(value, named.threads, 1, MAX_THREADS)
    return min(usable_cores(), MAX_THREADS)


def is_cell(value: Any) -> bool:
    try:
        return len(value) == 2 and all(isinstance(part, numbers.Integral) for part in value)
    except TypeError:
        return False


def start_of(value: Any, size: Geometry) -> Cell:
    cell = cell_of(value, size, named.start)
    size.require_start(cell)
    return cell


def cell_of(value: Any, size: Geometry, flag: str) -> Cell:
    """Read a cell, which may lie off the board."""
    text = value.strip().lower() if isinstance(value, str) else ""
    if is_cell(value):
        row, col = map(int, value)
    elif text in ("center", "centre", "corner"):
        row, col = (0, 0) if text == "corner" else (size.height // 2, size.width // 2)
        if size.real_cells < size.cells:  # A name stands for the nearest cell that exists.
            cells = np.argwhere(~size.holes)
            row, col = cells[np.square(cells - (row, col)).sum(axis=1).argmin()].tolist()
    elif parts := re.fullmatch(r"\(?\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*\)?", text):
        row, col = int(parts[1]), int(parts[2])
    else:
        shown = " ".join(repr(value).split())[:40]
        raise InputError(f"cannot read {flag} {shown}; write ROW,COL counted from 0, center or corner")
    return row, col
