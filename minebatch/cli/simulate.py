"""Play many random boards, and print and store their win rates.

Without --guess, a win is a board that logic alone solves. The flags from --size to --seed take several values, and
the numbers also take ranges FIRST:LAST:STEP. Every combination of them is played.
"""

import sys
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from minebatch.cli.flags import BOARD_FLAGS, SEVERAL, SEVERAL_RUNGS, SWITCH, add

if TYPE_CHECKING:
    from minebatch.studies.rates.simulation import Simulation

DEFAULT_OUT = "results/summary.parquet"
EXAMPLES = """examples:
  minebatch --size 30x16 --mines 99 --n 1M
  minebatch --size 9x9 16x16 --density 0.1:0.3:0.02 --rules local --ci 0.005
  minebatch --preset expert --guess safest --first-click safe --start corner --n 20k"""


def add_flags(parser: ArgumentParser, default_out: str = DEFAULT_OUT) -> None:
    add(parser, *BOARD_FLAGS, **SEVERAL)
    add(parser, "start", **SEVERAL, help="the first cell, counted from 0; or center (default), corner or all")
    add(parser, "rules", **SEVERAL, help=f"{SEVERAL_RUNGS} (default: subtraction, or exact if the guess needs it)")
    add(parser, "guess", "seed", **SEVERAL)
    add(parser, "n", help="boards for each combination, such as 1000000, 1e6 or 1M (default: 100,000)")
    add(
        parser,
        "ci",
        metavar="HALF_WIDTH",
        help="stop once the 95%% interval is within this, such as 0.001; --n is a cap",
    )
    add(parser, "out", metavar="FILE", help=f"the Parquet file to add the rows to (default: {default_out})")
    add(parser, "records", metavar="DIR", help="also keep a row for each board in this folder")
    add(parser, "resume", **SWITCH, help="go on from the stored rows")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.display.rates_text import rates_text
    from minebatch.studies.rates.plan import plan_simulation

    settings.setdefault("out", DEFAULT_OUT)
    simulation = plan_simulation(**settings)
    simulation.run()
    print(rates_text(simulation.rows()))
    report(simulation)


def report(run: "Simulation") -> None:
    if run.boards:
        speed = run.boards / run.seconds
        print(f"{run.boards:,} boards in {run.seconds:.3g} s: {speed:,.{0 if speed > 100 else 2}f} boards/s")
    if run.workers.quiet or not run.summary:
        return
    kept = sum(run.summary.sums[row.key].n > row.sums.n for row in run.rows() if row.key in run.summary.sums)
    note = f"; for {kept:,} of the rows it keeps one that covers more boards" if kept else ""
    sys.stdout.flush()
    print(f"{'stored' if run.boards else 'already complete'} in {run.summary.name}{note}", file=sys.stderr)
