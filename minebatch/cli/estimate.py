"""Estimate win rates that are too small to measure by playing random boards.

It prints and stores each rate with a 95% interval. The flags from --size to --seed take several values, and the
numbers also take ranges FIRST:LAST:STEP. A curve is the combinations that differ only in their number of mines.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import BOARD_FLAGS, SEVERAL, SEVERAL_RUNGS, SWITCH, add, print_stored

DEFAULT_OUT = "results/estimates.parquet"
EXAMPLES = """examples:
  minebatch estimate --size 9x9 --mines 20:30:5 --rules overlap --ci 0.3
  minebatch estimate --size 8x8 --density 0.3 0.4 --topology torus --ci 0.2"""


def add_flags(parser: ArgumentParser) -> None:
    add(parser, *BOARD_FLAGS, **SEVERAL)
    add(parser, "start", **SEVERAL, help="the first cell, counted from 0; or center (default), corner or all")
    add(parser, "rules", **SEVERAL, help=f"{SEVERAL_RUNGS} (default: subtraction)")
    add(parser, "seed", **SEVERAL)
    add(parser, "ci", metavar="SHARE", help="the interval's half-width, as a share of the rate (default: 0.1)")
    add(parser, "n", help="the most boards that one curve may play (default: some minutes' worth)")
    add(parser, "out", metavar="FILE", help=f"the Parquet file to add the rows to (default: {DEFAULT_OUT})")
    add(parser, "resume", **SWITCH, help="keep the stored rates that already meet --ci")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.estimate import estimate
    from minebatch.display.rates_text import estimates_text

    settings.setdefault("out", DEFAULT_OUT)
    print_stored(estimates_text(list(estimate(**settings).itertuples())), settings)
