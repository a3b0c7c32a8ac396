"""Estimate win rates that are too small to count; print the table and store it.

The flags from --size to --seed take several values, and the numbers also take ranges FIRST:LAST:STEP.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import BOARD_FLAGS, RUNG_NAMES, SEVERAL, SWITCH, add, print_stored

DEFAULT_OUT = "results/estimates.parquet"
EXAMPLES = """examples:
  minebatch estimate --size 9x9 --mines 20:40:5 --rules overlap
  minebatch estimate --size 8x8 --density 0.3 0.4 --topology torus --ci 0.2"""


def add_flags(parser: ArgumentParser) -> None:
    add(parser, *BOARD_FLAGS, **SEVERAL)
    add(parser, "start", **SEVERAL, help="the first click, counted from 0; or center (default), corner or all")
    add(parser, "rules", **SEVERAL, help=f"{RUNG_NAMES}; local for the first four; all (default: subtraction)")
    add(parser, "seed", **SEVERAL)
    add(parser, "ci", metavar="SHARE", help="the half-width of the 95%% interval, over the rate (default: 0.1)")
    add(parser, "n", help="the most boards that one curve may play (default: some minutes' worth)")
    add(parser, "out", metavar="FILE", help=f"the Parquet file to add the rows to (default: {DEFAULT_OUT})")
    add(parser, "resume", **SWITCH, help="keep the stored rates that are known well enough")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.estimate import estimate
    from minebatch.display.rates_text import estimates_text

    settings.setdefault("out", DEFAULT_OUT)
    print_stored(estimates_text(list(estimate(**settings).itertuples())), settings)
