"""Replays. ms-toollib reads the binary ones and turns mouse events into moves, in a process that runs mouse.py."""

import json
import re
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import Cell, clues_of
from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.files import decode
from minebatch.formats import mouse, rawvf
from minebatch.formats.batches import FoundLayout, gather
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import first_lines, lines_of, printable

_MARKS = {
    ".rmv": rb"\*rmv",
    ".mvf": rb"\x11M",
    ".avf": rb".*(Minesweeper Arbiter|\[[0-9]\|[0-9]+\.[0-9]+\.[0-9]{4})",
    ".evf": rb"[\x01-\x04].{12,30}[ -~\x80-\xff]{4}[^\0]*\0",  # a version, the counts, and then the program's name
    ".evfs": rb"\0..[^\0]+\0\0...[\x01-\x04]",  # the name, length and version of the first .evf file in it
}
SUFFIXES = (*_MARKS, ".rawvf")
_MOST_SECONDS = 60
_LEAST_TOOLLIB = (1, 5, 20)  # as in pyproject.toml
_NEEDS_TOOLLIB = "needs ms-toollib {}.{}.{} or later, which is the extra 'replays'".format(*_LEAST_TOOLLIB)
_UPGRADE = "run pip install --upgrade ms-toollib"
# Binary replays number their modes. These are the names that RAWVF has for them, where it has one.
_MODE_NAMES = ["classic", "upk", "cheat", "density", "win7", *["ng"] * 2, *["lucky"] * 4, *["recursive"] * 6]
_MODES = dict(enumerate(_MODE_NAMES))


class PlayerMove(NamedTuple):
    """A click or a chord that opened a cell or hit a mine."""

    time: float
    action: str  # open or chord
    cell: Cell
    targets: list[Cell]  # the cells that the move itself opens, without those that a zero's flood opens next


class Recording(NamedTuple):
    """One game of a replay."""

    player: str
    mode: str
    stated_endings: list[str]  # what the file says of it: won, lost, unfinished or just "not won"
    layout: NDArray[np.bool_]
    moves: list[PlayerMove]
    opened_by: NDArray[np.int64]  # [row, col]: the number of the move that opened the cell, else the number of moves
    flags: list[tuple[int, int, int, bool]]  # each right click: the moves before it, row, col, and if a flag is left
    seconds: float
    clicks: int  # of all kinds, useful or not

    def views(self) -> NDArray[np.int8]:
        """Give the open clues before each move and after the last, as `[move, row, col]`."""
        is_open = self.opened_by < np.arange(len(self.moves) + 1)[:, None, None]
        return np.where(is_open & (self.opened_by < len(self.moves)), clues_of(self.layout), np.int8(HIDDEN))

    def flagged(self) -> NDArray[np.bool_]:
        """Give the player's flags, as `views` gives the clues."""
        flagged = np.zeros((len(self.moves) + 1, *self.layout.shape), bool)
        for move, row, col, is_flag in self.flags:
            flagged[move:, row, col] = is_flag
        return flagged

    def is_fatal(self, move: PlayerMove) -> bool:
        return any(self.layout[cell] for cell in move.targets)

    @property
    def ending(self) -> str:
        if self.moves and self.is_fatal(self.moves[-1]):
            return "lost"
        return "won" if ((self.opened_by < len(self.moves)) | self.layout).all() else "unfinished"


def binary_kind(data: bytes, suffix: str) -> str | None:
    """Give the usual extension of a binary replay; None for any other file."""
    if not re.search(rb"[\0-\x08]", data[:4096]):
        return None
    marked = (kind for kind, mark in _MARKS.items() if re.match(mark, data[:4096], re.S))
    return suffix if suffix in _MARKS else next(marked, None)


def require_toollib(what: str) -> None:
    if not find_spec("ms_toollib"):
        raise InputError(f"{what} {_NEEDS_TOOLLIB}; run pip install ms-toollib")
    for found in islice(metadata.distributions(name="ms_toollib"), 1):  # A bare copy of the module has no version.
        if tuple(map(int, re.findall("[0-9]+", found.version))) < _LEAST_TOOLLIB:
            raise InputError(f"{what} {_NEEDS_TOOLLIB}, and {found.version} is too old; {_UPGRADE}")


def read(data: bytes, kind: str, options: ReadOptions) -> Boards:
    """Give the layout of each game of a binary replay, with its first click as the start."""
    options.refuse_layout(f"this is a binary replay ({kind})")
    require_toollib(f"this is a binary replay ({kind}), and reading it")
    with TemporaryDirectory() as scratch:
        games = enumerate(_follow(data, kind, scratch))
    found = (FoundLayout(f"game {at}", game.layout, game.moves[0].cell if game.moves else None) for at, game in games)
    return gather(found, options.board)


def recordings_of(data: bytes, suffix: str, scratch: str) -> list[Recording]:
    """Read the games of a replay. `scratch` is a folder in which ms-toollib may leave its report of a crash."""
    if rawvf.recognises(first_lines(lines_of(decode(data[: 1 << 16])))):
        return _follow(json.dumps(rawvf.games_of(lines_of(decode(data)))).encode(), ".rawvf", scratch)
    if kind := binary_kind(data, suffix):
        return _follow(data, kind, scratch)
    raise InputError(f"this is not a replay; review reads {', '.join(SUFFIXES)}" if data else "the file is empty")


def _follow(data: bytes, kind: str, scratch: str) -> list[Recording]:
    command = [sys.executable, "-P", mouse.__file__, kind[1:], *(str(Path(folder).absolute()) for folder in sys.path)]
    try:
        child = subprocess.run(command, input=data, capture_output=True, cwd=scratch, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"this replay is too long; the limit is {_MOST_SECONDS} seconds to read it") from None
    if child.returncode == mouse.UNFIT_LIBRARY:
        raise InputError(f"reading it {_NEEDS_TOOLLIB}, and the one installed is too old or broken; {_UPGRADE}")
    if child.returncode or not (games := json.loads(child.stdout.splitlines()[-1])):
        what = "the mouse events of this replay" if kind == ".rawvf" else f"this binary replay ({kind})"
        way_out = ", which github.com/thefinerminer/minesweeper-rawvf may convert" * (kind in (".avf", ".mvf", ".rmv"))
        raise InputError(f"ms-toollib cannot read {what}; it is damaged, or of a version that it lacks{way_out}")
    return list(map(_recording, games))


def _recording(game: dict[str, Any]) -> Recording:
    layout = np.asarray(Boards.from_layouts(np.array(game["layout"], bool)))[0]
    moves, opened_by = [], np.full(layout.shape, len(game["moves"]))
    for number, (time, action, cell, targets, opened) in enumerate(game["moves"]):
        moves.append(PlayerMove(time, action, tuple(cell), list(map(tuple, targets))))
        for row, col in opened:
            opened_by[row, col] = number
    player, mode = printable(game["player"].strip()), str(_MODES.get(game["mode"], game["mode"]))
    seconds = game.get("seconds", moves[-1].time - moves[0].time if moves else 0.0)
    stated, flags, clicks = game["stated_endings"], game["flags"], game["clicks"]
    return Recording(player, mode, stated, layout, moves, opened_by, flags, seconds, clicks)
