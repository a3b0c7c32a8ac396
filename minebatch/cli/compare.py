"""Play two players on the same boards, and print the difference of their win rates.

The 95% interval is paired, so it shows smaller differences than two separate runs would.

Each player, or side, is one or more of these, joined by commas, as in safest,no-total:
  a way to guess (see --guess), a rung with any additions (see --rules),
  total or no-total, square or torus, budget=STEPS
What a side leaves out comes from the flags. Those from --size to --seed take several values, as for simulate.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import BOARD_FLAGS, SEVERAL, SWITCH, add

EXAMPLES = """examples:
  minebatch compare overlap subtraction --preset beginner expert
  minebatch compare total no-total --preset beginner --guess safest --ci 0.002 --out total.parquet"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the first side")
    parser.add_argument("b", metavar="B", help="the second side; the difference is A minus B")
    add(parser, *BOARD_FLAGS, "start", "seed", **SEVERAL)
    add(parser, "rules", "guess")
    add(parser, "n", help="boards for each combination (default: 100,000)")
    add(
        parser,
        "ci",
        metavar="HALF_WIDTH",
        help="stop once the 95%% interval is within this, such as 0.001; --n is a cap",
    )
    add(parser, "out", metavar="FILE", help="a Parquet file to add the rows to")
    add(parser, "resume", **SWITCH, help="go on from the stored rows")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.compare import compare
    from minebatch.display.rates_text import comparisons_text

    print(comparisons_text(compare(**settings)))
