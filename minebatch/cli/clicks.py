"""Count how few clicks clear a board whose mines are known.

3BV (bbbv) is the fewest without chords. ZiNi is what a greedy player with flags and chords takes, and fewest_clicks is
the true minimum. Without a file, it takes the boards that simulate would deal.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import SWITCH, add, recover_file

EXAMPLES = """examples:
  minebatch clicks docs/examples/layout.txt --moves
  minebatch clicks --preset intermediate --n 100 --out clicks.parquet"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("boards", metavar="FILE", nargs="?", help="layouts or a replay, as for play")
    add(parser, "moves", **SWITCH, help="also list those clicks, in order")
    add(parser, "no-fewest", action="store_false", dest="fewest", help="leave out the fewest clicks, which are slow")
    add(parser, "budget", help="the work of the search for one board's fewest clicks (default: 2G)")
    add(parser, "size", "mines", "density", "preset", "first-click", "start", "placement", "seed")
    add(parser, "n", help="without a file, the number of boards (default: 1)")
    add(parser, "board", metavar="I", help="the index of one board of the file, or of the first of a run")
    add(parser, "out", metavar="FILE", help="store the table as Parquet, and print nothing")
    add(parser, "force", **SWITCH, help="overwrite that file if it exists")
    add(parser, "json", "symbols", "labels", "threads", "quiet")


def execute(json: bool = False, **settings: Any) -> None:
    from minebatch.api.clicks import clicks
    from minebatch.display.player_text import clicks_lines

    recover_file(settings, "boards")
    table = clicks(**settings)
    if json:
        print(table.to_json(orient="records"))
    elif "out" not in settings:
        print(*clicks_lines(table), sep="\n")
