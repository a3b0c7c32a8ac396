"""How few clicks clear a board."""

import os
from dataclasses import KW_ONLY, replace
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from minebatch.board.boards import Boards
from minebatch.display.table_text import frame_text
from minebatch.errors import InputError
from minebatch.files import PathName, expanded
from minebatch.settings.options import Exporting, Number, Several, option, taking
from minebatch.settings.playing import Running
from minebatch.settings.ranges import listed
from minebatch.settings.values import whole
from minebatch.store.table import Frame
from minebatch.studies import Shown, command
from minebatch.studies.given import BoardSource
from minebatch.wording import harmless, named


class ClicksOptions(Running, Exporting, BoardSource):
    boards: Boards | ArrayLike | Several[PathName] | None = option(  # type: ignore[assignment]
        None, "FILE", "layouts, a replay, a game ID or a link; a folder; or - for standard input", positional=True
    )
    _: KW_ONLY
    n: Number | None = option(None, "N", "without a file, the number of boards, from --board on (default: 1)")
    first: Number | None = None
    fewest: bool = option(True, help="leave out the fewest clicks, which are slow", const=False)
    moves: bool = option(False, help="also list those clicks, in order")
    budget: Number | None = option(None, "STEPS", "the work of the search for one board's fewest clicks (default: 2G)")


@taking(ClicksOptions)
def clicks(asked: ClicksOptions) -> Frame:
    """Give a row for each layout: its 3BV, openings, islands, ZiNi, human ZiNi and, with `fewest`, its fewest clicks.

    `boards` is as for `play`. Without it, the keywords of `deal` make them. It may also be a folder, or a list of files
    and folders: then the table has the columns `file` and `size`, and a file that cannot be counted costs a warning,
    unless none can. With `moves`, a column lists the fewest clicks as ("open", "flag" or "chord", row, col). A board
    whose search passes `budget` steps has nulls there, and there is a warning. `out` is a Parquet, .csv or .jsonl file
    for the table, which replaces another only with `force`.
    """
    from minebatch.studies.clicks.table import DEFAULT_STEPS, MOST_STEPS, clicks_table, table_of_files

    if asked.moves and not asked.fewest:
        raise InputError(f"{named.moves} lists the fewest clicks, so it does not go with {named(fewest=False)}")
    steps = DEFAULT_STEPS if asked.budget is None else whole(asked.budget, named.budget, 1, MOST_STEPS)
    budget, export = steps if asked.fewest else None, asked.exporter()
    count = partial(clicks_table, budget=budget, with_moves=bool(asked.moves), workers=asked.workers())

    def read(source: Any) -> Boards:
        return replace(asked, boards=source).given("start", "seed", "n", "first")

    if asked.boards is None:
        table = count(asked.dealt("count", asked.first, asked.n))
    elif _names_many(asked.boards):
        table = table_of_files(listed(asked.boards), read, count)
    else:
        table = count(read(asked.boards))
    export(table)
    return table


def _names_many(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and all(isinstance(one, str | os.PathLike) for one in given)
    return isinstance(given, str | os.PathLike) and os.path.isdir(expanded(given))  # noqa: PTH112, for any name


@command("clicks", ClicksOptions)
def _clicks(asked: ClicksOptions) -> Shown:
    """Count how few clicks clear a board whose mines are known.

    3BV (bbbv) is the fewest without chords. ZiNi is what a greedy player with flags and chords takes, and
    fewest_clicks is the true minimum. Without a file, it takes the boards that simulate would deal.

    examples:
      minebatch clicks docs/examples/layout.txt --moves
      minebatch clicks --preset intermediate --n 100 --out clicks.parquet
    """
    if isinstance(asked.boards, list) and len(asked.boards) == 1:
        asked.boards = asked.boards[0]
    table = clicks(**vars(asked))

    def text() -> str:
        lines = [frame_text(table.drop(columns="moves", errors="ignore"), {"file", "size"})]
        for row in table.dropna().to_dict("records") if asked.moves else []:
            moves = ", ".join("{} ({},{})".format(*move) for move in row["moves"])
            lines.append(harmless(f"{row.get('file', '')} board {row['board']}: {moves}".lstrip()))
        return "\n".join(lines)

    return Shown(lambda: table, lambda: "" if asked.out else text())
