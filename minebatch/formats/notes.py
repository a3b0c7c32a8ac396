"""Notes: comments that carry a grid's start cell, its topology, and the chance of independent mines.

A note stands above its board. Where a comment there would upset other programs, the notes follow the last board.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import TOPOLOGIES
from minebatch.board.topology import chosen_topology
from minebatch.errors import InputError
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line, quoted
from minebatch.wording import named

MOST_LINES, MOST_BYTES = 3, 100  # above one board

_FROM_ZERO = " (row, column from 0)"
# A comment that only begins like a note, such as "# start: 3,4 (x, y)", may mean something else and is ignored.
NOTE = re.compile(
    rf"""[\s"]*\#\s*(?:
        start\s*:\s*\(?(?P<start>[0-9]{{1,9}}\s*,\s*[0-9]{{1,9}}|none)\)?(?:{re.escape(_FROM_ZERO)})?
        | topology\s*[:=]\s*(?P<topology>\w+)\.?
        | mine\ chance\s*:\s*(?P<mine_chance>0(?:\.[0-9]+)?|1(?:\.0+)?|[1-9](?:\.[0-9]+)?e-[0-9]+)
    )[\s",;]*""",
    re.I | re.X,
)
_ABOUT_TOPOLOGY = re.compile(rf'^[\s"#]*topology\s*[:=]|topology\W+({"|".join(TOPOLOGIES[1:])})', re.I)


def above(boards: Boards) -> list[bytes]:
    """Give the notes to write above each board."""
    model = _model(boards)
    starts = ("" if row == NO_START else f"# start: {row},{col}{_FROM_ZERO}\n" for row, col in boards.starts.tolist())
    return [(start + model).encode() for start in starts]


def after_all(boards: Boards) -> bytes:
    """Give the notes to write after the last board: one start for all of them, or one for each in turn."""
    if (boards.starts == boards.starts[0]).all():
        return above(boards[:1])[0]
    cells = ("none" if row == NO_START else f"{row},{col}" for row, col in boards.starts.tolist())
    return ("".join(f"# start: {cell}\n" for cell in cells) + _model(boards)).encode()


def topology_in(lines: list[Line]) -> str | None:
    """Give the topology that the first such note names. To ignore a near miss would give answers for squares."""
    for number, text in lines:
        if _ABOUT_TOPOLOGY.search(text):
            if note := NOTE.fullmatch(text):
                return _built_in(note["topology"].lower())
            cure = f"write just '# topology: NAME', or pass {named.topology}"
            raise InputError(f"line {number} seems to name a topology; {cure}")
    return None


def _built_in(topology: str) -> str:
    if topology not in TOPOLOGIES:
        raise InputError(f"the comment's topology {quoted(topology)} is none of {', '.join(TOPOLOGIES)}")
    return topology


def _model(boards: Boards) -> str:
    topology = "# topology: torus\n" * boards.geometry.wraps  # graph_text.py names any other once, at the top
    return topology + ("" if boards.mine_chance is None else f"# mine chance: {boards.mine_chance}\n")


class Notes:
    """The notes of a file, which are collected as its lines go by and then given to its boards."""

    def __init__(self) -> None:
        self.found: dict[str, list[Line]] = {name: [] for name in NOTE.groupindex}
        self.first_lines: list[int] = []  # of each board in the file

    def collect(self, lines: Iterable[Line]) -> Iterator[Line]:
        for line in lines:
            if "#" in line.text and (note := NOTE.fullmatch(line.text)) and (name := note.lastgroup):
                self.found[name].append(Line(line.number, note[name].lower()))
            yield line

    def applied_to(self, boards: Boards, options: ReadOptions) -> Boards:
        starts = boards.starts.copy()
        for at, note in enumerate(self._for_each("start", boards)):
            if note and note.text != "none":
                row, col = map(int, note.text.split(","))
                if not boards.size.holds((row, col)):
                    fault = f"the start {row},{col} is off the {boards.size} board"
                    raise InputError(f"line {note.number}: {fault}; give its row and then its column, from 0")
                starts[at] = row, col
        own = None if options.has_topology else _built_in(self._shared("topology", boards) or "square")
        topology, chance = chosen_topology(boards.topology, own), self._shared("mine_chance", boards)
        return replace(boards, starts=starts, topology=topology, mine_chance=float(chance) if chance else None)

    def _for_each(self, name: str, boards: Boards) -> list[Line | None]:
        """Give the note of this name for each of the boards, which may be only some of those in the file."""
        notes, count = self.found[name], len(self.first_lines)
        if notes and notes[0].number > self.first_lines[-1] and len(notes) in (1, count):
            return [notes[index % len(notes)] for index in boards.index.tolist()]
        by_board: dict[int, Line] = {}
        for note in notes:
            if (index := bisect(self.first_lines, note.number)) in by_board or index == count:
                raise InputError(f"line {note.number} has no board of its own below it; move it, or remove it")
            by_board[index] = note
        return [by_board.get(index) for index in boards.index.tolist()]

    def _shared(self, name: str, boards: Boards) -> str | None:
        values = {note.text if note else None for note in self._for_each(name, boards)}
        if len(values) > 1:
            raise InputError(
                f"line {self.found[name][0].number} gives a {name.replace('_', ' ')} that not all the boards have; "
                f"pick one with {named.board}, or put each kind in a file of its own"
            )
        return values.pop()
