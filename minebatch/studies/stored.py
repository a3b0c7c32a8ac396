"""Tallies whose rows are stored: taking up what a file holds, and making sure that it is of the same games.

A key says which games a row is of, but not by which code: a user may edit a strategy and keep its version, or edit a
built-in rule. So a row has a digest of how its first games ended, and a run plays those again before it goes on.
"""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.errors import InputError
from minebatch.game.results import DIGESTED
from minebatch.run.driver import Workers
from minebatch.run.sweep import Sweep
from minebatch.settings.playing import Job
from minebatch.store.table import LABELS, Row, are_given, mean_mines, real_cells
from minebatch.studies.chunks import warn_of_budget
from minebatch.studies.tally import Counted, Sums, Tally
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.store.table_file import TableFile

_DIGESTS = 2**32
_LEAST_SHARE = 8  # The long digest is played again only where the row has this many times its boards.


def digest_of(sums: Sums) -> str:
    return f"{sums['short_digest'] % _DIGESTS:08x} {sums['long_digest'] % _DIGESTS:08x}"


def changed_code(settings: Row, source: object, flag: str) -> InputError:
    player = ", ".join(
        dict.fromkeys(str(settings[name]) for name in settings if re.fullmatch("(rules|guess)(_.)?", name))
    )
    return InputError(
        f"{source} holds games of {LABELS['size'](settings)}/{settings['mines']} ({player}) that the present code "
        f"plays otherwise; if you have edited a strategy or a rule, raise its version, or else give another {flag}"
    )


class Check(NamedTuple):
    """Some boards of one of a tally's rows, and the sums that they must give."""

    place: int
    boards: range
    sums: Mapping[str, int]
    fault: InputError


class StoredTally(Tally):
    """A subclass says how a key's rows and its sums give each other. `n`, `over_budget` and the digest are seen to."""

    def __init__(self, jobs: Sequence[Job], n: int, ci: float | None, file: "TableFile") -> None:
        """Beside the first job, there may be others that are played on the same boards for the same rows."""
        self.jobs, self.settings, self.checks, self._rows = jobs, self.row_settings(jobs), list[Check](), list[Row]()
        self.n, self.file = n, file
        sums = [self.take_up(place, ci is None) for place in range(len(self.settings))]
        super().__init__(jobs[0], n, ci, sums)
        self.least = max(job.settings.least_boards(job.deal.geometry) for job in jobs) if jobs[1:] else self.least

    def row_settings(self, jobs: Sequence[Job]) -> list[Row]:
        """Give the columns that begin its rows, for each set of sums."""
        return list(map(jobs[0].row, jobs[0].keys()))

    def sums_of(self, rows: list[Row]) -> Sums:
        """Give the sums behind the stored rows of one key. By default they are the table's `counts`."""
        return Sums({name: rows[0][name] for name in self.file.table.counts})

    @abstractmethod
    def results_of(self, settings: Row, sums: Sums) -> list[Row]:
        """Give the other columns of one key's rows."""

    def half_width(self, sums: Sums) -> float:
        table = self.file.table
        _, low, high = table.pooled(*[sums[name] for name in table.counts])
        return (high - low) / 2

    def take_up(self, place: int, plays_all: bool) -> Sums:
        """Give the sums to go on from, and note what must first be checked. Rows that are replaced need no check."""
        rows = self.file.stored(self.settings[place])
        if not rows or (plays_all and rows[0]["n"] <= self.n and not self.file.resume):
            return Sums()
        sums, n = self.sums_of(rows), rows[0]["n"]
        sums["n"], sums["over_budget"] = n, rows[0]["over_budget"]
        if are_given(rows[0]):
            sums["mines"] = round(n * mean_mines(rows[0]))
        (short, few), (long, many) = DIGESTED.items()
        if digests := re.fullmatch("([0-9a-f]{8}) ([0-9a-f]{8})", rows[0]["games_digest"] or ""):
            sums.update({short: int(digests[1], 16), long: int(digests[2], 16)})
            boards, compared = (many, [long]) if n >= _LEAST_SHARE * many else (few, [short])
        else:
            # A row from before format 4 can be checked only by all its games. A built-in player's version is trusted.
            is_own = any(job.settings.rules.functions or not isinstance(job.settings.guess, str) for job in self.jobs)
            boards = n if is_own else many
            compared = [name for name in (*self.file.table.counts, "opened") if name in sums and boards >= n]
        fault = changed_code(self.settings[place], self.file.name, named.out)
        self.checks.append(Check(place, range(min(n, boards)), {name: sums[name] for name in compared}, fault))
        return sums if self.file.resume else Sums()

    def add(self, task: Any, result: Counted, seconds: float) -> int:
        self._rows = []
        return super().add(task, result, seconds)

    def rows(self) -> list[Row]:
        self._rows = self._rows or [
            settings | _shared_results(settings, sums) | row
            for settings, sums in zip(self.settings, self.sums, strict=True)
            if sums["n"]
            for row in self.results_of(settings, sums)
        ]
        return self._rows


def _shared_results(settings: Row, sums: Sums) -> Row:
    row: Row = {"n": sums["n"], "over_budget": sums["over_budget"], "games_digest": digest_of(sums)}
    if are_given(settings):  # A run may stop short of the last boards, which may have other mines.
        row["density"] = sums["mines"] / sums["n"] / real_cells(settings)
    return row


class _Replay(Tally):
    """Some of another tally's boards, played again in its way."""

    def __init__(self, tally: Tally, boards: range) -> None:
        self.wanted, self.slowness = tally.wanted, tally.slowness
        super().__init__(tally.job, boards.stop, None, [Sums(n=boards.start) for _ in tally.sums])
        vars(self).update(work=tally.work, task_for=tally.task_for, least=tally.least)


def require_same_games(tallies: Sequence[StoredTally], workers: Workers) -> None:
    """Refuse to go on from rows or records that the present code would have played otherwise."""
    replays = {(tally, check.boards): _Replay(tally, check.boards) for tally in tallies for check in tally.checks}
    Sweep(list(replays.values())).run(workers)
    for tally in tallies:
        for place, boards, expected, fault in tally.checks:
            found, sums = replays[tally, boards].sums[place], tally.sums[place]
            if any((found[name] - value) % _DIGESTS for name, value in expected.items()):
                raise fault
            if sums["n"] and not sums.keys() & DIGESTED.keys():  # An older row gets its digest from these games.
                sums.update({name: found[name] for name in DIGESTED})


def run_tallies(tallies: Sequence[StoredTally], workers: Workers) -> list[Row]:
    """Check, play and store the tallies of one file, and give their rows."""
    require_same_games(tallies, workers)
    rows = Sweep(tallies, tallies[0].file.store).run(workers)
    warn_of_budget(sum(sums["over_budget"] for tally in tallies for sums in tally.sums))
    return rows
