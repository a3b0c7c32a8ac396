"""Compile every kernel ahead of need, and say where the cache is.

Without this, each is compiled at its first use. NUMBA_CACHE_DIR chooses the folder.
"""

import os
from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import add

EXAMPLES = """examples:
  minebatch compile
  minebatch compile --threads 1 --quiet
  minebatch compile --assembly game.bitboard.lanes.settle_together"""


def add_flags(parser: ArgumentParser) -> None:
    add(parser, "assembly", metavar="NAME", help="print a function's assembly; name it as `profile` does")
    add(parser, "threads", "quiet")


def execute(**settings: Any) -> None:
    from minebatch.api.compile import compile

    if "assembly" in settings:
        print(compile(**settings))
        return
    print(f"the cache is in {os.fsencode(compile(**settings)).decode(errors='backslashreplace')}")
