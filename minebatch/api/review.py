"""Review a player's games."""

from functools import partial

import pandas as pd

from minebatch.api.solve import solve
from minebatch.display.board_page import require_page_path
from minebatch.display.review_page import review_page
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.replays import require_toollib
from minebatch.formats.tables import require_table_path, save_table
from minebatch.run.driver import Workers
from minebatch.settings.keywords import Number, Several
from minebatch.settings.values import budget_of, threads_of, whole
from minebatch.studies.review.games import Review, games_table, moves_table, replay_paths, review_files


def review(
    files: Several[PathName],
    *,
    game: Number | None = None,
    summary: bool = False,
    html: PathName | None = None,
    out: PathName | None = None,
    force: bool = False,
    budget: Number | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Give a row for each click or chord that opened a cell or hit a mine, with its risk and a verdict.

    `files` is a replay, a folder of them, or a list of either. A file or a game that cannot be reviewed costs a
    warning, unless none can. `game` picks one game of each file, by its index. With `summary` there is instead a row
    for each game. `html` is a file for a page that steps through one game, and `out` a Parquet file for the table,
    which is overwritten only with `force`. `budget` is as for `solve`.
    """
    path = None if out is None else require_table_path(out, force)
    reviews = review_games(files, summary, game, html, budget, threads, quiet)
    table = games_table(reviews) if summary else moves_table(reviews)
    if path:
        save_table(table, path)
    return table


def review_games(
    files: Several[PathName],
    summary: bool,
    game: Number | None = None,
    html: PathName | None = None,
    budget: Number | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> list[Review]:
    require_toollib("review")
    paths, page = replay_paths(files), None if html is None else require_page_path(html)
    if page and len(paths) > 1:
        raise InputError(f"--html takes one replay and there are {len(paths):,}; name one")
    solver = partial(solve, budget=budget_of(budget), threads=1, quiet=True)
    only_game = None if game is None else whole(game, "--game", 0, 10**9)
    reviews = review_files(paths, only_game, solver, bool(summary or page), Workers(threads_of(threads), quiet=quiet))
    if page and len(reviews) > 1:
        raise InputError(f"--html takes one game and this replay has {len(reviews):,}; pick one with --game")
    if page:
        review_page(reviews[0], solver).save(page)
    return reviews
