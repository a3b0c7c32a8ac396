"""Find the exact win rate of perfect play on a small board.

It counts the layouts of mines that the best possible player wins, and prints and stores the table.
The flags from --size to --start take several values, and the numbers also take ranges FIRST:LAST:STEP.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import SEVERAL, SWITCH, add, print_stored
from minebatch.studies.optimum.limits import DEFAULT_STEPS, MOST_CELLS

DEFAULT_OUT = "results/optima.parquet"
EXAMPLES = """examples:
  minebatch optimum --size 4x4 --mines 4 --first-click safe --start all
  minebatch optimum --size 4x3 5x3 --mines 1:6 --start corner --resume"""


def add_flags(parser: ArgumentParser) -> None:
    add(parser, "size", **SEVERAL, help=f"such as 5x5, with up to {MOST_CELLS} cells")
    add(parser, "mines", "density", "topology", **SEVERAL)
    add(parser, "first-click", **SEVERAL, help="what the first click is sure to be: zero (default), safe or any")
    add(parser, "start", **SEVERAL, help="the first cell, counted from 0; or center (default), corner or all")
    add(parser, "budget", help=f"the most work for one row, past which it gives bounds (default: {DEFAULT_STEPS:,})")
    add(parser, "out", metavar="FILE", help=f"the Parquet file to add the rows to (default: {DEFAULT_OUT})")
    add(parser, "resume", **SWITCH, help="keep the stored rows that are exact, or have had this budget")
    add(parser, "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.optimum import optimum
    from minebatch.display.rates_text import optima_text

    settings.setdefault("out", DEFAULT_OUT)
    print_stored(optima_text(list(optimum(**settings).itertuples())), settings)
