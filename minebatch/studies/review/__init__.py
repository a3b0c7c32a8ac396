"""Reviewing a player's games."""

from dataclasses import KW_ONLY, MISSING
from functools import partial
from typing import TYPE_CHECKING

import minebatch
from minebatch.display.table_text import frame_text
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.settings.options import Exporting, Number, Several, option, taking
from minebatch.settings.playing import Running
from minebatch.settings.ranges import listed
from minebatch.settings.values import PAGE_ENDINGS, budget_of, choice, files_in, output_path, whole
from minebatch.store.table import Frame
from minebatch.studies import Shown, command
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.studies.review.games import Review


class ReviewOptions(Running, Exporting):
    files: Several[PathName] = option(MISSING, "FILE", "a replay, or a folder to search for them", positional=True)
    _: KW_ONLY
    game: Number | None = option(None, "I", "the index of one game, in a file of several")
    summary: bool = option(False, help="give a table with a row for each game")
    by: str | None = option(None, "WHAT", "give a table with a row for each game (as --summary does) or pattern")
    html: PathName | None = None
    budget: Number | None = None


@taking(ReviewOptions)
def review(asked: ReviewOptions) -> Frame:
    """Give a row for each click or chord that opened a cell or hit a mine, with its risk and a verdict.

    `files` is a replay, a folder of them, or a list of either. A file or a game that cannot be reviewed costs a
    warning, unless none can. `game` picks one game of each file, by its index. With `summary` there is instead a row
    for each game, and with `by="pattern"` one for each rung and pattern, which says how often it was used and missed.
    `html` is a file for a page that steps through one game, and `out` a Parquet, .csv or .jsonl file for the table,
    which replaces another only with `force`. `budget` is as for `solve`.
    """
    from minebatch.studies.review.games import TABLES

    by = "game" if asked.summary else "move"
    by = by if asked.by is None else choice(asked.by, named.by, ("game", "pattern"))
    if asked.summary and by != "game":
        raise InputError(f"{named.summary} and {named(by=by)} ask for different tables; leave one out")
    export, reviews = asked.exporter(), _reviews(asked, by == "game")
    export(table := TABLES[by](reviews))
    return table


@command("review", ReviewOptions)
def _review(asked: ReviewOptions) -> Shown:
    """Review replays of your games: which guesses were forced, and what you missed.

    It reads .avf, .evf, .evfs, .mvf, .rmv and RAWVF files, and needs `pip install ms-toollib`.
    Cells are (row,col), counted from 0.

    examples:
      minebatch review docs/examples/game.rawvf --html game.html
      minebatch review docs/examples --summary --out games.parquet
    """
    from minebatch.studies.review.games import moves_table
    from minebatch.studies.review.report import review_lines

    if not (asked.summary or asked.by is not None or asked.out):
        reviews = _reviews(asked, True)
        return Shown(lambda: moves_table(reviews), lambda: "\n\n".join("\n".join(review_lines(one)) for one in reviews))
    table, words = review(**vars(asked)), {"file", "player", "mode", "size", "ending", "rule", "pattern"}
    return Shown(lambda: table, lambda: "" if asked.out else frame_text(table, words))


def _reviews(asked: ReviewOptions, with_summary: bool) -> "list[Review]":
    from minebatch.formats.replays import SUFFIXES, require_toollib
    from minebatch.studies.review.games import review_files
    from minebatch.studies.review.page import review_page

    require_toollib("review")
    paths = files_in(listed(asked.files), "replay", SUFFIXES)
    page = output_path(asked.html, named.html, PAGE_ENDINGS, asked.force)
    if page and len(paths) > 1:
        raise InputError(f"{named.html} takes one replay and there are {len(paths):,}; name one")
    solver = partial(minebatch.solve, budget=budget_of(asked.budget), threads=1, quiet=True)
    only_game = None if asked.game is None else whole(asked.game, named.game, 0, 10**9)
    reviews = review_files(paths, only_game, solver, bool(with_summary or page), asked.workers())
    if page and len(reviews) > 1:
        raise InputError(f"{named.html} takes one game, of {len(reviews):,} here; pick one with {named.game}")
    if page:
        review_page(reviews[0], solver).save(page)
    return reviews
