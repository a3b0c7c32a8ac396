"""Two players on the same boards."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, MISSING
from typing import Any, NamedTuple

from minebatch.board.geometry import TOPOLOGIES
from minebatch.game.results import DIGESTED, Wanted
from minebatch.intervals import paired_difference as paired_difference
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.sets import Rules
from minebatch.player.strategies import GUESSES
from minebatch.settings.options import Number, Player, Several, option, taking
from minebatch.settings.playing import Job, RateSweep
from minebatch.store.table import Frame, Results, Row
from minebatch.studies import command
from minebatch.studies.chunks import Chunk, play_chunks
from minebatch.studies.compare.sides import SIDE_SETTINGS, paired_jobs
from minebatch.studies.compare.table import Comparisons, paired_settings
from minebatch.studies.own_boards import OwnBoards
from minebatch.studies.stored import StoredTally, run_tallies
from minebatch.studies.tally import Counted, Sums

Side = Player | Rules | Mapping[str, Any]
_SIDE = rf"({'|'.join([*RUNGS, *GUESSES, *TOPOLOGIES, *SIDE_SETTINGS])}|total|no-total)\b.*"


class CompareOptions(OwnBoards, RateSweep):
    a: Side = option(MISSING, "A", "the first side", positional=True, fits=_SIDE)
    b: Side = option(MISSING, "B", "the second side; the difference is A minus B", positional=True, fits=_SIDE)
    _: KW_ONLY
    size: Several[str] | None = None
    mines: Several[Number] | None = None
    n: Number | None = None
    rules: str | Rules | None = None
    guess: Player = "none"


@taking(CompareOptions)
def compare(asked: CompareOptions) -> Frame:
    """Play two sides on the same `n` boards (100,000 by default), and give a row for each combination of settings.

    A side is a strategy, rules such as "overlap" or a `Rules`, or a dictionary with any of `rules`, `guess`,
    `use_total`, `budget`, `engine` and `topology`. What it leaves out comes from the keyword of that name.

    `difference` is `win_rate_a - win_rate_b`, and `ci_low` to `ci_high` its paired 95% interval, by Bonett and Price's
    method. That depends only on `only_a` and `only_b`, the games that just one side won, so it is narrower than two
    separate runs would give. `over_budget` counts the boards on which either side's counting passed its budget.

    `ci` stops a row once its interval has that half-width; `n` is then only a cap. `out` is a file to add the rows to,
    and `resume` goes on from what it holds.
    """
    return _run(asked).frame()


@command("compare", CompareOptions)
def _run(asked: CompareOptions) -> Results:
    """Play two players on the same boards, and print the difference of their win rates.

    The 95% interval is paired, so it shows smaller differences than two separate runs would.

    Each player, or side, is one or more of these, joined by commas, as in safest,no-total:
      a way to guess (see --guess), a rung with any additions (see --rules),
      total or no-total, square or torus, budget=STEPS
    What a side leaves out comes from the flags.

    examples:
      minebatch compare overlap subtraction --preset beginner expert
      minebatch compare total no-total --preset beginner --guess safest --ci 0.002 --out total.parquet
    """
    shared = {name: getattr(asked, name) for name in ("rules", "guess", "use_total", "budget", "engine")}
    pairs = paired_jobs(asked.a, asked.b, asked, shared)
    ways, stop = [job.settings for job in pairs[0]], asked.stopping_point([a for a, _ in pairs])
    workers, file = asked.workers(ways), asked.open(Comparisons(), ways)
    return file.results(run_tallies([Comparison(pair, *stop, file) for pair in pairs], workers))


class _Both(NamedTuple):
    pair: list[Chunk]
    boards: range


class Comparison(StoredTally):
    """It counts the games that each side of a pair wins, and those that only one does."""

    wanted, slowness = Wanted.RECORDS, 2

    def row_settings(self, jobs: Sequence[Job]) -> list[Row]:
        return [paired_settings(*jobs)]

    def task_for(self, boards: range) -> _Both:
        return _Both([self.chunk(job, boards) for job in self.jobs], boards)

    @staticmethod
    def work(tasks: list[_Both], halt: Halt) -> list[Counted]:
        def play(pair: list[Chunk], boards: range) -> Counted:
            sides = play_chunks(pair, halt)
            (a, over_a), (b, over_b) = ((side.records[0]["won"], side.records[0]["over_budget"]) for side in sides)
            games = {"wins_a": a, "wins_b": b, "only_a": a & ~b, "only_b": b & ~a, "over_budget": over_a | over_b}
            sums = {"n": len(boards), "mines": sides[0].totals[0]["mines"]}
            sums |= {name: int(which.sum()) for name, which in games.items()}
            sums |= {name: 3 * sides[0].totals[0][name] + sides[1].totals[0][name] for name in DIGESTED}
            return Counted([sums], sum(side.seconds for side in sides))

        return [play(*task) for task in tasks]

    def results_of(self, settings: Row, sums: Sums) -> list[Row]:
        n, row = sums["n"], {name: sums[name] for name in Comparisons.counts}
        difference, low, high = self.file.table.pooled(*row.values())
        rates = {"win_rate_a": sums["wins_a"] / n, "win_rate_b": sums["wins_b"] / n}
        return [row | rates | {"difference": difference, "ci_low": low, "ci_high": high}]
