"""Compile all the code now, so that no later command has to wait.

Without this, each part is compiled at its first use. It prints the folder that keeps the result, which
NUMBA_CACHE_DIR can choose.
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
