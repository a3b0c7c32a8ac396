"""How few clicks clear a board."""

import json as json_module
from dataclasses import dataclass

from minebatch.display.table_text import frame_text
from minebatch.errors import InputError
from minebatch.settings.options import Exporting, Number, option, taking
from minebatch.settings.playing import Running
from minebatch.settings.values import whole
from minebatch.store.table import Frame
from minebatch.studies import JSON, command
from minebatch.studies.given import BoardSource
from minebatch.wording import named


@dataclass(eq=False, kw_only=True)
class ClicksOptions(Running, Exporting, BoardSource):
    n: Number | None = option(None, "N", "without a file, the number of boards, from --board on (default: 1)")
    first: Number | None = None
    fewest: bool = option(True, help="leave out the fewest clicks, which are slow", const=False)
    moves: bool = option(False, help="also list those clicks, in order")
    budget: Number | None = option(None, "STEPS", "the work of the search for one board's fewest clicks (default: 2G)")


@taking(ClicksOptions)
def clicks(asked: ClicksOptions) -> Frame:
    """Give a row for each layout: its 3BV, openings, islands, ZiNi, human ZiNi and, with `fewest`, its fewest clicks.

    `boards` is as for `play`. Without it, the keywords of `deal` make them. With `moves`, a column lists the fewest
    clicks as ("open", "flag" or "chord", row, col). A board whose search passes `budget` steps has nulls there, and
    there is a warning. `out` is a Parquet file for the table, which is overwritten only with `force`.
    """
    from minebatch.studies.clicks.table import DEFAULT_STEPS, MOST_STEPS, clicks_table

    if asked.moves and not asked.fewest:
        raise InputError(f"{named.moves} lists the fewest clicks, so it does not go with {named(fewest=False)}")
    steps = DEFAULT_STEPS if asked.budget is None else whole(asked.budget, named.budget, 1, MOST_STEPS)
    workers, export = asked.workers(), asked.exporter()
    is_dealt = asked.boards is None
    boards = asked.dealt("count", asked.first, asked.n) if is_dealt else asked.given("start", "seed", "n", "first")
    table = clicks_table(boards, steps if asked.fewest else None, bool(asked.moves), workers)
    export(table.assign(moves=table["moves"].map(json_module.dumps, na_action="ignore")) if asked.moves else table)
    return table


@command("clicks", ClicksOptions, json=JSON)
def _clicks(asked: ClicksOptions, json: bool) -> None:
    """Count how few clicks clear a board whose mines are known.

    3BV (bbbv) is the fewest without chords. ZiNi is what a greedy player with flags and chords takes, and
    fewest_clicks is the true minimum. Without a file, it takes the boards that simulate would deal.

    examples:
      minebatch clicks docs/examples/layout.txt --moves
      minebatch clicks --preset intermediate --n 100 --out clicks.parquet
    """
    table = clicks(**vars(asked))
    if json:
        print(table.to_json(orient="records"))
    elif asked.out is None:
        print(frame_text(table.drop(columns="moves", errors="ignore")))
        for board, moves in table[["board", "moves"]].dropna().to_numpy() if asked.moves else []:
            print(f"board {board}: " + ", ".join(f"{action} ({row},{col})" for action, row, col in moves))
