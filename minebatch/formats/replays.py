"""Replays. ms-toollib reads the binary ones and follows the mouse, in the child process of mouse.py."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import Cell, clues_of
from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.formats import rawvf
from minebatch.formats.batches import FoundLayout, gather
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import first_lines, lines_of, printable

_MARKS = {
    ".rmv": rb"\*rmv",
    ".mvf": rb"\x11M",
    ".avf": rb".*(Minesweeper Arbiter|\[[0-9]\|[0-9]+\.[0-9]+\.[0-9]{4})",
    ".evf": rb"[\x01-\x04].{12,30}[ -~\x80-\xff]{4}[^\0]*\0",  # a version, the counts, and then the program's name
}
SUFFIXES = (*_MARKS, ".rawvf")
_MOST_SECONDS = 60


class PlayerMove(NamedTuple):
    """A click or a chord that opened a cell or hit a mine."""

    time: float
    action: str  # open or chord
    cell: Cell
    targets: list[Cell]  # the cells that it opens, less any that zeros then open


class Recording(NamedTuple):
    player: str
    layout: NDArray[np.bool_]
    moves: list[PlayerMove]
    opened_by: NDArray[np.int64]  # [row, col]: the number of the move that opened the cell, else the number of moves
    seconds: float
    clicks: int  # of all kinds, useful or not

    def views(self) -> NDArray[np.int8]:
        """Give the open clues before each move and after the last, as `[move, row, col]`."""
        is_open = self.opened_by < np.arange(len(self.moves) + 1)[:, None, None]
        return np.where(is_open & (self.opened_by < len(self.moves)), clues_of(self.layout), np.int8(HIDDEN))

    def is_fatal(self, move: PlayerMove) -> bool:
        return any(self.layout[cell] for cell in move.targets)


def binary_kind(data: bytes, suffix: str) -> str | None:
    """Give the usual extension of a binary replay; None for any other file."""
    if not re.search(rb"[\0-\x08]", data[:4096]):
        return None
    marked = (kind for kind, mark in _MARKS.items() if re.match(mark, data[:4096], re.S))
    return suffix if suffix in _MARKS else next(marked, None)


def require_toollib(what: str) -> None:
    if not find_spec("ms_toollib"):
        raise InputError(f"{what} needs ms-toollib, which is the extra 'replays'; run pip install ms-toollib")


def read(data: bytes, kind: str, options: ReadOptions) -> Boards:
    """Give the layout of a binary replay, with its first click as the start."""
    options.refuse_layout(f"this is a binary replay ({kind})")
    require_toollib(f"this is a binary replay ({kind}), and reading it")
    with TemporaryDirectory() as scratch:
        game = _follow(data, kind, scratch)
    return gather([FoundLayout("the replay", game.layout, game.moves[0].cell if game.moves else None)], options.board)


def recording_of(data: bytes, suffix: str, scratch: str) -> Recording:
    """Read a replay. `scratch` is a folder in which ms-toollib may leave its report of a crash."""
    if rawvf.recognises(first_lines(lines_of(decode(data[: 1 << 16])))):
        return _follow(json.dumps(rawvf.game_of(lines_of(decode(data)))).encode(), ".rawvf", scratch)
    if kind := binary_kind(data, suffix):
        return _follow(data, kind, scratch)
    raise InputError(f"this is not a replay; review reads {', '.join(SUFFIXES)}" if data else "the file is empty")


def _follow(data: bytes, kind: str, scratch: str) -> Recording:
    command = [sys.executable, "-P", str(Path(__file__).with_name("mouse.py")), kind[1:]]
    try:
        child = subprocess.run(command, input=data, capture_output=True, cwd=scratch, timeout=_MOST_SECONDS, check=True)
        game = json.loads(child.stdout.splitlines()[-1])
    except subprocess.SubprocessError:
        what = "the mouse events of this replay" if kind == ".rawvf" else f"this binary replay ({kind})"
        raise InputError(f"ms-toollib cannot read {what}; it is damaged, or of a version that it lacks") from None
    layout = np.asarray(Boards.from_layouts(np.array(game["layout"], bool)))[0]
    moves, opened_by = [], np.full(layout.shape, len(game["moves"]))
    for number, (time, action, cell, targets, opened) in enumerate(game["moves"]):
        moves.append(PlayerMove(time, action, tuple(cell), list(map(tuple, targets))))
        for row, col in opened:
            opened_by[row, col] = number
    seconds = game.get("seconds", moves[-1].time - moves[0].time if moves else 0.0)
    return Recording(printable(game["player"].strip()), layout, moves, opened_by, seconds, game.get("clicks", 0))
