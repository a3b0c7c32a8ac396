"""Make boards that need no guess.

It deals random boards, and keeps those that the rules win from the start cell, so all such boards are equally likely.
On dense boards they are too rare to come upon. There --method walk makes them, by moving mines about.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from minebatch.cli.flags import BOARD_FLAGS, RUNG_NAMES, SWITCH, add
from minebatch.formats.names import FORMATS

EXAMPLES = """examples:
  minebatch generate --preset beginner
  minebatch generate --preset expert --grade exact --bbbv 150:200 --format tatham
  minebatch generate --size 30x16 --mines 170 --method walk
  minebatch generate --n 1000 --seed 1 --out boards.parquet"""


def add_flags(parser: ArgumentParser) -> None:
    add(parser, *BOARD_FLAGS, "start")
    add(parser, "n", help="the number of boards (default: 1)")
    add(parser, "rules", help=f"each board must be won by {RUNG_NAMES} (default: overlap)")
    add(parser, "grade", metavar="RUNG", help="only boards that this rung wins and the one below does not")
    add(
        parser, "bbbv", metavar="LOW:HIGH", help="only boards whose 3BV (fewest clicks without chords) is in this range"
    )
    add(
        parser,
        "hard-rounds",
        metavar="LOW:HIGH",
        help="only boards that need more than one clue at a time on this many occasions",
    )
    add(parser, "method", metavar="NAME", help="rejection (default), which deals and keeps; or walk for dense boards")
    add(parser, "walk-length", metavar="N", help="how often a walk moves each mine (default: 12)")
    add(parser, "seed", help="0 to 2^63 - 1, or random (default)")
    add(parser, "out", metavar="FILE", help="the file to write the boards to (default: standard output)")
    add(parser, "format", metavar="NAME", help=f"{', '.join(FORMATS)} (default: by the extension, else table)")
    add(parser, "force", **SWITCH, help="overwrite the file if it exists")
    add(
        parser, "tries", metavar="N", help="give up after this many boards in a row fail (default: some seconds' worth)"
    )
    add(parser, "timeout", metavar="SECONDS", help="give up after this long, and write nothing")
    add(parser, "no-total", "scheduler", "budget", "engine", "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.generate import generate

    settings.setdefault("out", "-")
    boards = generate(**settings)
    assert boards.grade is not None
    if not settings.get("quiet"):
        grades = ", ".join(
            f"{count:,} of grade {name or 'none'}" for name, count in Counter(map(str, boards.grade)).most_common()
        )
        row, col = boards.starts[0]
        walked = settings.get("method", "").strip().lower() == "walk"
        made = f"made {grades}" if walked else f"kept {grades}, of {boards.index[-1] + 1:,} tried"
        print(f"start {row},{col}, seed {boards.seed}: {made}", file=sys.stderr)
