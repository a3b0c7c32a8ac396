"""Play one board by logic, and show where the game ends.

FILE is a layout: it says where the mines are. Without it, --size, --mines, --seed and --board choose a board that
simulate would deal. The end is a table that `solve -` reads, in which X is a proved mine and H an undecided cell.
A file of many layouts gives a line for each.
"""

import json as json_module
import sys
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from minebatch.cli.flags import BOARD_FLAGS, add, recover_file
from minebatch.errors import InputError

if TYPE_CHECKING:
    from minebatch.studies.given import GivenGames, Outcomes

EXAMPLES = """examples:
  minebatch play docs/examples/layout.txt --start 8,8
  minebatch play --preset beginner --seed 0 --board 7 --guess safest --explain --html game.html
  minebatch play --preset expert --board 3 | minebatch solve - --mines 99"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("boards", metavar="FILE", nargs="?", help="a file, a replay, a game ID or link; - for stdin")
    add(parser, "start", help="the first cell, from 0; or center or corner (default: the file's, else the first zero)")
    add(parser, "rules", "guess", "explain", "json", *BOARD_FLAGS, "no-total", "seed")
    add(parser, "board", metavar="I", help="the index of the board to play, in its run or its file")
    add(parser, "image", metavar="FILE", help="also draw the end, as PNG, SVG or PDF")
    add(parser, "html", metavar="FILE", help="also write a page that steps through the game")
    add(parser, "symbols", "labels", "budget", "engine", "threads", "quiet")


def execute(
    explain: bool = False, json: bool = False, image: str | None = None, html: str | None = None, **settings: Any
) -> None:
    from minebatch.api.games import games_of, play_and_show
    from minebatch.display.game_end import GameEnd
    from minebatch.game.results import Wanted

    recover_file(settings, "boards")
    games = games_of(**settings)
    is_one = len(games.given) == 1
    if explain and not is_one:
        raise InputError(f"--explain takes one board and there are {len(games.given):,}; choose one with --board")
    wanted = Wanted.FULL_RECORDS | GameEnd.WANTED if is_one else Wanted.FULL_RECORDS
    outcomes, steps = play_and_show(games, wanted, explain, image, html, settings.get("boards"))
    results = _results(games, outcomes)
    if json and not is_one:
        print(json_module.dumps(results))
    elif not is_one:
        _print_batch(results)
    elif json:
        told = {"steps": [step.as_dict() for step in steps[0]]} if explain else {}
        print(json_module.dumps(results[0] | {"fatal": GameEnd(games, outcomes).fatal} | told))
    else:
        end = GameEnd(games, outcomes)
        _print_game(end.view, steps[0] if explain else [])
        if not games.workers.quiet:
            print(end, file=sys.stderr)


def _results(games: "GivenGames", outcomes: "Outcomes") -> list[dict[str, Any]]:
    import pyarrow as pa

    from minebatch.store.columns import record_columns

    boards, columns = games.boards, pa.table(record_columns(games.boards.index, outcomes.records)).to_pylist()
    shape = {"width": boards.width, "height": boards.height}
    return [
        {**shape, "mines": mines, "start": start, "rules": games.rules, "seed": games.seed, **record}
        for mines, start, record in zip(boards.mines.tolist(), boards.starts.tolist(), columns, strict=True)
    ]


def _print_game(view: Any, steps: list[Any]) -> None:
    import numpy as np

    from minebatch.formats.ruled import ruled_table

    if steps:
        print("# The steps give cells as (row,col) from 0. The table below them labels from 1.")
    for number, step in enumerate(steps, 1):
        print(f"# {number}. {step}")  # as comments, so that solve still reads the output
        if step.why:
            print(f"#    {step.why}")
    print(ruled_table(np.array([*"012345678XH"])[view]), end="", flush=True)


def _print_batch(results: list[dict[str, Any]]) -> None:
    from minebatch.display.rates_text import text_table

    names = ("board", "start", "won", "opened", "grade", "guesses", "bbbv", "openings")
    for result in results:
        result.update(start="{},{}".format(*result["start"]), grade=result["grade"] or "-")
    print(text_table([{name: str(result[name]) for name in names} for result in results], {"start", "won", "grade"}))
    wins = sum(result["won"] for result in results)
    print(f"won {wins:,} of {len(results):,} ({wins / len(results):.2%})")
