"""List the patterns and other rules that can be added to a rung, as in --rules saturation+1-1.

Beside each picture is what it proves: s is a safe cell and * a mine.
"""

from argparse import ArgumentParser
from collections.abc import Sequence

EXAMPLES = """examples:
  minebatch rules
  minebatch rules docs/examples/edges.pattern
  minebatch rules 1-2-1 hole"""


def add_flags(parser: ArgumentParser) -> None:
    about = "a file of patterns, a picture or a name (default: all that are built in)"
    parser.add_argument("additions", nargs="*", metavar="ADDITION", help=about)


def execute(additions: Sequence[str] = ()) -> None:
    from minebatch.player.rules.listing import listing
    from minebatch.player.rules.picture import side_by_side

    entries = [f"{one.name}: {one.about}\n{side_by_side(one.picture, one.proves)}" for one in listing(additions)]
    print("\n\n".join(map(str.rstrip, entries)))
