"""Count how often each rule is needed, and how many cells it decides.

Games are played in rounds. In a round, the simplest rule that can decide anything is applied everywhere at once.
It prints and stores each rule's mean rounds, safe cells and mines on a board.
The flags from --size to --seed take several values, and the numbers also take ranges FIRST:LAST:STEP.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import BOARD_FLAGS, SEVERAL, SWITCH, add, print_stored

DEFAULT_OUT = "results/census.parquet"
EXAMPLES = """examples:
  minebatch census --preset expert --rules exact --n 10k
  minebatch census --size 16x16 --density 0.1:0.25:0.05 --rules saturation+1-1+1-2 --n 10k"""


def add_flags(parser: ArgumentParser, default_out: str = DEFAULT_OUT) -> None:
    add(parser, *BOARD_FLAGS, "start", "rules", "seed", **SEVERAL)
    add(parser, "n", help="boards for each combination (default: 100,000)")
    add(parser, "out", metavar="FILE", help=f"the Parquet file to add the rows to (default: {default_out})")
    add(parser, "resume", **SWITCH, help="keep the stored combinations that have this many boards")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.census import census
    from minebatch.display.census_text import census_text

    settings.setdefault("out", DEFAULT_OUT)
    print_stored(census_text(census(**settings)), settings)
