"""Playing round by round, and adding up what each rule does or the pictures that hard rounds rest on."""

import json
import math
import zlib
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from minebatch.errors import InputError
from minebatch.game.results import DIGESTED, Played, Wanted
from minebatch.intervals import count_error, wilson
from minebatch.kernel.halt import Halt
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import Digit, Rows, cells_beside, digits_of, rows_of, turns_of
from minebatch.player.rules.standard import name_of_picture
from minebatch.store.table import Key, Row
from minebatch.studies.census.tables import COUNTED
from minebatch.studies.chunks import Chunk, play_chunks
from minebatch.studies.stored import StoredTally
from minebatch.studies.tally import Counted, Sums
from minebatch.wording import harmless

if TYPE_CHECKING:
    from minebatch.player.solving.smallest_proofs import Proof

_SUMS = [name + ending for name in COUNTED for ending in ("", "_squares", "_boards")]


class RoundCount(StoredTally):
    """For each rule, by its place, it adds up each count, its square, and the boards on which it is above 0."""

    wanted, slowness = Wanted.ROUNDS, 5

    @staticmethod
    def work(tasks: list[Chunk], halt: Halt) -> list[Counted]:
        pairs = zip(tasks, play_chunks(tasks, halt), strict=True)
        return [Counted([_sums_of(played, task.boards)], played.seconds) for task, played in pairs]

    def take_up(self, place: int, plays_all: bool) -> Sums:
        """Rows from before format 4 lack their sums. They serve as they are if they have enough boards.

        If the user has dropped or edited some of a key's rows, the rest are not all the sums, so it is played anew.
        """
        rows, self.kept = self.file.stored(self.settings[place]), list[Row]()
        if not rows or any(row["resume_sums"] for row in rows):
            is_whole = rows == self._sealed([row | {"resume_sums": " ".join(_terms(row))} for row in rows])
            return super().take_up(place, plays_all) if is_whole else Sums()
        if self.file.resume and rows[0]["n"] >= self.n:
            self.kept = [row | self.file.table.corrections(row) for row in rows]
        return Sums(n=self.n * bool(self.kept))

    def sums_of(self, rows: list[Row]) -> Sums:
        by_rule, names = {row["rule"]: map(int, _terms(row)) for row in rows}, self.jobs[0].settings.rules.names
        totals = {(name, rule): total for rule in names for name, total in zip(_SUMS, by_rule[rule], strict=True)}
        return Sums({(name, names.index(rule)): total for (name, rule), total in totals.items()})

    def _sealed(self, rows: list[Row]) -> list[Row]:
        """End each row's sums with a checksum of those of all the key's rows."""
        every = sorted((row["resume_sums"], row[self.file.table.part]) for row in rows)
        checksum = zlib.crc32(json.dumps(every).encode())
        return [row | {"resume_sums": f"{row['resume_sums']} {checksum:08x}"} for row in rows]

    def rows(self) -> list[Row]:
        return self.kept or super().rows()

    def results_of(self, settings: Row, sums: Sums) -> list[Row]:
        """An error is the half-width of a 95% interval."""
        rows, n = [], sums["n"]
        for place, rule in enumerate(self.job.settings.rules.names):
            share, (low, high) = sums["rounds_boards", place] / n, wilson(sums["rounds_boards", place], n)
            row = {"rule": rule, "boards_share": share, "boards_share_error": max(share - low, high - share)}
            for name in COUNTED:
                total, squares, boards = (sums[name + ending, place] for ending in ("", "_squares", "_boards"))
                row[f"{name}_mean"] = total / n
                row[f"{name}_mean_error"] = count_error(n, total, squares, boards) or math.nan
            rows.append(row | {"resume_sums": " ".join(str(sums[name, place]) for name in _SUMS)})
        return self._sealed(rows)


class PictureCount(RoundCount):
    """It also counts each picture, by the place of the rule in whose round it was met."""

    wanted, slowness = Wanted.ROUNDS | Wanted.PICTURES, 100

    def sums_of(self, rows: list[Row]) -> Sums:
        met = {tuple(row["picture"].split()): map(int, _terms(row)) for row in rows}
        return Sums({("picture", picture, at): times for picture in met for at, times in enumerate(met[picture])})

    def results_of(self, settings: Row, sums: Sums) -> list[Row]:
        """A picture's `rule` is the one in whose rounds it was met most often."""
        names, rows = self.job.settings.rules.names, []
        pictures = {key[1] for key in sums if key[0] == "picture"}
        met = {picture: [sums["picture", picture, place] for place in range(len(names))] for picture in pictures}
        for picture, times in sorted(met.items(), key=lambda item: (-sum(item[1]), item[0])):
            if _is_a_pattern(picture, self.job.deal.geometry.wraps):
                row: Row = {"picture": "\n".join(picture), "name": name_of_picture(picture)}
                row |= {"rule": names[times.index(max(times))], "resume_sums": " ".join(map(str, times))}
                row |= {"clues": len(digits_of(picture)), "count": sum(times)}
                rows.append(row | {"per_board": sum(times) / sums["n"]})
        return self._sealed(rows)


def _terms(row: Row) -> list[str]:
    return str(row["resume_sums"]).split()[:-1]


def _sums_of(played: Played, boards: range) -> Sums:
    sums: Sums = Sums({name: played.totals[0][name] for name in ("n", "mines", "over_budget", *DIGESTED)})
    if played.rounds is None:  # The run was halted.
        return sums
    for name in COUNTED:
        values = played.rounds[name].astype(np.int64)
        for ending, terms in ("", values), ("_squares", values**2), ("_boards", np.sign(values)):
            sums.update({(name + ending, place): total for place, total in enumerate(terms.sum(axis=0).tolist())})
    for name, most in DIGESTED.items():  # Games may end alike by other rounds, so those are part of the digest.
        first = played.rounds[: max(0, most - boards.start)]
        sums[name] += sum(zlib.crc32(rounds.tobytes(), board) for board, rounds in zip(boards, first, strict=False))
    for (proof, place), times in (played.pictures or {}).items():
        sums["picture", _upright(proof), place] += times
    return sums


def pictures_text(rows: list[Row], top: int) -> str:
    """Give the first pictures in the form of a file of patterns, each with a comment that says how common it is."""
    varying, blocks = [name for name in Key._fields if len({row[name] for row in rows}) > 1], []
    for place, row in enumerate(rows[:top], 1):
        about = f"{row['per_board']:.3g} a board, by {row['rule']}"
        about += f", the built-in {row['name']}" if row["name"] else ""
        about += "".join(f", {name} {row[name]}" for name in varying)
        blocks.append(f"# {harmless(about)}\npicture {place}:\n{row['picture']}")
    return "\n\n".join(blocks)


@lru_cache(maxsize=2**16)
def _upright(proof: "Proof") -> Rows:
    """Draw a proof in the turn that lies flattest, with its clues lowest and then its smallest digits first.

    So proofs that differ only by a turn or a mirror give one picture.
    """
    digits = [Digit((row, col), left, unknown) for row, col, left, unknown in proof]
    marks = {cell: "?" for digit in digits for cell in cells_beside(digit)}
    marks |= {digit.cell: str(digit.mines) for digit in digits}
    rows, cols = (range(min(line), max(line) + 1) for line in zip(*marks, strict=True))
    drawn = tuple("".join(marks.get((row, col), ".") for col in cols) for row in rows)
    order = str.maketrans("?.", "!~")  # In the order of text, these lie before and after the digits.
    return min(turns_of(drawn), key=lambda turn: (len(turn), "".join(turn).translate(order)))


@lru_cache(maxsize=2**16)
def _is_a_pattern(picture: Rows, wraps: bool) -> bool:
    """A proof may be past the limits of a pattern, or go round a torus in a way that no flat picture shows."""
    try:
        return bool((Pattern if wraps else rows_of)("\n".join(picture)))
    except InputError:
        return False
