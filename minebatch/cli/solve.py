"""Find the safe cells and mines of a game in progress, and each other cell's chance of a mine.

FILE is a position: the board as the player sees it, such as rows of digits with H for a hidden cell.
When no cell is safe, it recommends a guess. Cells are (row,col), counted from 0.
"""

import json as json_module
import os
import sys
from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import RUNG_NAMES, SWITCH, add, recover_file
from minebatch.errors import InputError

EXAMPLES = """examples:
  minebatch solve docs/examples/position.mine
  minebatch solve docs/examples/position.mine --hint
  minebatch solve docs/examples/position.mine --explain --image answer.png --html steps.html"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "view", metavar="FILE", nargs="?", help="a .mine file, a ruled table or a grid; - for standard input"
    )
    add(parser, "mines", help="the board's total number of mines, which the chances need (default: the file's own)")
    add(parser, "mines-left", metavar="N", help="in place of --mines, the game's counter: the total less the flags")
    add(parser, "preset", help="beginner, intermediate or expert, for its mine total")
    cut = "the sides at which the position is cut from a larger board: top, bottom, left, right or all"
    add(parser, "open-edges", metavar="SIDE", nargs="+", action="extend", help=cut)
    add(parser, "density", help="for chances where the total is unknown: each cell's chance of a mine, such as 0.2")
    add(parser, "topology", metavar="NAME", help="square (default), or torus, whose rows and columns wrap round")
    add(parser, "rules", help=f"{RUNG_NAMES} (default: exact)")
    add(parser, "trust-flags", **SWITCH, help="take flags as mines; otherwise they count as hidden")
    add(parser, "explain", "json")
    hint = "give only the steps to the first safe cells, or with --move to that cell; with exists, only whether any do"
    add(parser, "hint", metavar="exists", nargs="?", const=True, help=hint)
    add(parser, "move", metavar="ROW,COL", help="judge your own move, counted from 0, beside the recommended one")
    add(parser, "rollouts", metavar="N", help="estimate each guess's chance to win, by playing on N random layouts")
    add(parser, "seed", help="for the layouts of --rollouts (default: 0)")
    add(parser, "image", metavar="FILE", help="also draw the answer, as PNG, SVG or PDF")
    add(parser, "html", metavar="FILE", help="also write a page that steps through the deductions")
    add(parser, "hidden", metavar="SYMBOL", help="short for --symbols hidden=SYMBOL")
    add(parser, "symbols", "labels", "budget", "threads", "quiet")


def execute(json: bool = False, **settings: Any) -> None:
    from minebatch.api.solve import solve
    from minebatch.board.position import EDGES
    from minebatch.display.board_text import board_text
    from minebatch.display.solution_diagram import diagram_of
    from minebatch.display.solution_text import solution_json, solution_remarks

    recover_file(settings, "view")
    if "view" not in settings and settings.get("open_edges", ["all"])[-1].lower() not in (*EDGES, "all"):
        settings["view"] = settings["open_edges"].pop()  # the flag has taken the file for one more side
    if "view" not in settings:
        if settings.get("hint", True) in (True, "steps", "exists"):
            raise InputError("the following arguments are required: FILE; see minebatch solve --help")
        settings.update(view=settings["hint"], hint=True)  # in `--hint FILE`, the flag has taken the file for its value
    found = solve(**settings)
    if json:
        print(json_module.dumps(solution_json(found)))
        return
    steps = found.hint if isinstance(found.hint, list) else found.steps
    for number, step in enumerate(steps or [], 1):
        print(f"{number}. {step}")
    if steps or found.hint is None:
        print(board_text(diagram_of(found), sys.stdout.isatty() and not os.environ.get("NO_COLOR")))
    print(*solution_remarks(found), sep="\n")
