"""Draw a stored table as a chart.

It draws curves over the setting that varies, or a heat map where that is the start cell.
The flags from --size on keep only the rows that have one of the values given.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from minebatch.cli.flags import SEVERAL, add

EXAMPLES = """examples:
  minebatch plot results/published/density.parquet --size 30x16 --out rates.png
  minebatch plot results/published/density.parquet --y opened_mean --rules exact --out opened.svg"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="FILE", help="a table stored by simulate, or by another command")
    add(parser, "out", metavar="FILE", help="a .png, .svg or .pdf file (default: the table's name, as .png)")
    add(parser, "x", metavar="SETTING", help="density, mines, size, rules, another of the settings below, or a column")
    add(parser, "y", metavar="COLUMN", help="win_rate (default), opened_share, flagged_share or another number")
    add(parser, "title", metavar="TEXT", help="a heading for the picture")
    filters = "size mines density rules first-click start guess seed budget topology placement"
    add(parser, *filters.split(), **SEVERAL, help=None)
    parser.add_argument("--total", dest="use_total", action="store_true", help="rows played with the mine total")
    parser.add_argument("--no-total", dest="use_total", action="store_false", help="rows played without it")


def execute(table: str, out: str | None = None, **settings: Any) -> None:
    from minebatch.api.plot import plot

    out = out or str(Path(table).parent / f"{Path(table).stem}.png")
    plot(table, out, **settings)
    print(f"drew {out}", file=sys.stderr)
