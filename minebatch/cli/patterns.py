"""Find the commonest patterns of clues in random games.

Wherever one clue at a time is not enough, it draws the fewest clues that are, as a picture. A digit is an open cell
with that many mines in the ? cells beside it, and . is open, a known mine or off the board.
It stores all the pictures, and prints the commonest as a file of patterns, which --rules can add to a rung.
"""

import sys
from argparse import ArgumentParser
from typing import Any

from minebatch.cli import census
from minebatch.cli.flags import add

DEFAULT_OUT = "results/patterns.parquet"
EXAMPLES = """examples:
  minebatch patterns --preset expert --rules overlap --n 2k --image sheet.png"""


def add_flags(parser: ArgumentParser) -> None:
    census.add_flags(parser, DEFAULT_OUT)
    add(parser, "top", metavar="N", help="how many pictures to print (default: 10)")
    add(parser, "image", metavar="FILE", help="also draw the commonest as a sheet, in PNG, SVG or PDF")


def execute(top: str = "10", image: str | None = None, **settings: Any) -> None:
    from minebatch.api.census import patterns
    from minebatch.api.plot import plot
    from minebatch.display.census_text import pictures_text
    from minebatch.display.picture_file import require_picture_path
    from minebatch.settings.values import whole

    settings.setdefault("out", DEFAULT_OUT)
    count, path = whole(top, "--top", 1, 10**9), image and require_picture_path(image)
    table = patterns(**settings)
    print(pictures_text(table[:count]), flush=True)
    if path and len(table):
        plot(table, path)
    if not settings.get("quiet"):
        print(f"{len(table):,} pictures" + f", stored in {settings['out']}" * bool(len(table)), file=sys.stderr)
