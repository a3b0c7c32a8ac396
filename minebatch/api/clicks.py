"""How few clicks clear a board."""

import inspect
import json
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from minebatch.api.deal import deal
from minebatch.api.games import games_of
from minebatch.board.boards import Boards
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.options import Symbols, require_no_symbols
from minebatch.formats.tables import require_table_path, save_table
from minebatch.run.driver import Workers
from minebatch.settings.keywords import Number
from minebatch.settings.values import threads_of, whole
from minebatch.studies.clicks.table import DEFAULT_STEPS, MOST_STEPS, clicks_table


def clicks(
    boards: Boards | ArrayLike | PathName | None = None,
    *,
    fewest: bool = True,
    moves: bool = False,
    budget: Number | None = None,
    board: Number | None = None,
    labels: str | None = None,
    symbols: Symbols | None = None,
    out: PathName | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    **dealing: Any,
) -> pd.DataFrame:
    """Give a row for each layout: its 3BV, openings, islands, ZiNi, human ZiNi and, with `fewest`, its fewest clicks.

    `boards` is as for `play`. Without it, the keywords of `deal` make them. With `moves`, a column lists the fewest
    clicks as ("open", "flag" or "chord", row, col). A board whose search passes `budget` steps has nulls there, and
    there is a warning. `out` is a Parquet file for the table, which is overwritten only with `force`.
    """
    inspect.signature(deal).bind(**dealing)  # A misspelt keyword is a TypeError, as in every other function.
    if moves and not fewest:
        raise InputError("--moves lists the fewest clicks, so it does not go with --no-fewest")
    steps = DEFAULT_STEPS if budget is None else whole(budget, "--budget", 1, MOST_STEPS)
    workers, path = Workers(threads_of(threads), quiet=quiet), None if out is None else require_table_path(out, force)
    if boards is not None and dealing:
        raise InputError(f"--{next(iter(dealing)).replace('_', '-')} deals boards, but a layout is given too; give one")
    if boards is not None:
        boards = games_of(boards, board=board, labels=labels, symbols=symbols).given
    elif dealing or board is not None:
        require_no_symbols(symbols)
        boards = deal(first=dealing.pop("first", board or 0), **dealing)
    else:
        raise InputError("no boards to count; give a layout, or --size, --mines and --n of a run")
    table = clicks_table(boards, steps if fewest else None, bool(moves), workers)
    if path:
        save_table(table.assign(moves=table["moves"].map(json.dumps, na_action="ignore")) if moves else table, path)
    return table
