"""Review replays of your games: which guesses were forced, and what you missed.

It reads .avf, .evf, .evfs, .mvf, .rmv and RAWVF files, and needs `pip install ms-toollib`.
Cells are (row,col), counted from 0.
"""

from argparse import ArgumentParser
from typing import Any

from minebatch.cli.flags import SWITCH, add

EXAMPLES = """examples:
  minebatch review docs/examples/game.rawvf --html game.html
  minebatch review docs/examples --summary --out games.parquet"""


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="a replay, or a folder to search for them")
    add(parser, "game", metavar="I", help="the index of one game, in a file of several")
    add(parser, "summary", **SWITCH, help="give a table with a row for each game")
    add(parser, "html", metavar="FILE", help="also write a page that steps through the game")
    add(parser, "out", metavar="FILE", help="store the table of moves or games as Parquet, and print nothing")
    add(parser, "force", **SWITCH, help="overwrite that file if it exists")
    add(parser, "json", "budget", "threads", "quiet")


def execute(json: bool = False, **settings: Any) -> None:
    from minebatch.api.review import review, review_games
    from minebatch.display.player_text import frame_text, review_lines

    if json:
        print(review(**settings).to_json(orient="records", double_precision=15))
    elif "out" in settings:
        review(**settings)
    elif "summary" in settings:
        print(frame_text(review(**settings)))
    else:
        settings.pop("force", None)
        print(*("\n".join(review_lines(done)) for done in review_games(summary=True, **settings)), sep="\n\n")
