"""The table of perfect play: small boards from every start, and the wins of `best` from the best one."""

import math
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import minebatch as mb
from minebatch.board.deal import Deal
from minebatch.board.geometry import Cell, Geometry
from minebatch.files import replacing
from minebatch.studies.optimum.solving import cells_by_bit, open_layouts
from minebatch.studies.optimum.table import MOST_LAYOUTS

SMALL = [(cells // height, height) for cells in range(2, 21) for height in range(1, 5) if cells % height == 0]
LARGE = [(5, 5), (6, 6)]
REACH = 750  # The table tries this many games, the small boards first. Raise it to take the table further.
TOO_LONG = [(6, 6, 24, "zero"), (5, 5, 13, "safe")]  # These are left out, since one start takes many minutes.


class Game(NamedTuple):
    width: int
    height: int
    mines: int
    first_click: str

    def starts(self) -> dict[Cell, int]:
        """Give the starts that leave room for the mines, with the cells that they leave. Mirror images are left out."""
        board, rooms = Geometry(self.width, self.height), {}
        for row, col in product(range((self.height + 1) // 2), range((self.width + 1) // 2)):
            room = board.cells - 1 - len(board.around((row, col))) * (self.first_click == "zero")
            if room >= self.mines and (self.width != self.height or row <= col):
                rooms[row, col] = room
        return rooms

    def layouts(self) -> int:
        """Give those of the corner start, which has the most."""
        return math.comb(self.starts()[0, 0], self.mines)

    def rough_cost(self) -> float:
        by_mines = 4.0**self.mines * (10 if self.first_click == "safe" else 0.1)
        return self.layouts() * (300 + min(by_mines, 2.0 ** (self.starts()[0, 0] - self.mines), 30_000))


def games_on(sizes: list[tuple[int, int]]) -> list[Game]:
    """Give the games that `optimum` takes from every start, cheapest first."""
    games = [
        Game(width, height, mines, first_click)
        for width, height in sizes
        for mines, first_click in product(range(1, width * height), ["safe", "zero"])
        if width >= height
    ]
    return sorted((game for game in games if game.starts() and game.layouts() <= MOST_LAYOUTS), key=Game.rough_cost)


def wins_of_best(game: Game, start: Cell) -> int:
    """Play every layout with `best`."""
    board = Geometry(game.width, game.height)
    masks = open_layouts(Deal(board, game.mines, game.first_click, start, 0))
    layouts = np.zeros((len(masks), board.height, board.width), bool)
    for bit, cell in enumerate(cells_by_bit(board)):
        layouts[:, *cell] = masks >> bit & 1
    return int(mb.play(layouts, start=start, guess="best", quiet=True)["won"].sum())


def rows_of(game: Game) -> pd.DataFrame:
    """Give a row for each start. Only the best one has `best_wins`; of equal starts, the first in reading order."""
    starts = list(game.starts())
    rows = mb.optimum(f"{game.width}x{game.height}", game.mines, first_click=game.first_click, start=starts)
    if rows["wins"].hasnans:
        raise SystemExit(f"{game} passed the budget, so its best start is not known; add it to TOO_LONG")
    place = int(np.argmax(rows["win_rate"]))
    best_wins: Any = {place: wins_of_best(game, starts[place])}
    return rows.assign(best_wins=pd.Series(best_wins, rows.index, "Int64"))


def solve_small_boards(results: Path) -> None:
    """Write the table and its text. A run that is stopped goes on from the games that it had done."""
    partial = results / ".optimum.partial"
    table = pd.read_parquet(partial) if partial.exists() else pd.DataFrame(columns=Game._fields)
    done = set(table[list(Game._fields)].itertuples(index=False, name=None))
    for game in (games_on(SMALL) + games_on(LARGE))[:REACH]:
        if game not in done and game not in TOO_LONG:
            print("optimum", game, flush=True)
            table = pd.concat([table, rows_of(game)], ignore_index=True) if len(table) else rows_of(game)
            with replacing(partial) as scratch:
                table.to_parquet(scratch)
    (results / "optimum.md").write_text(markdown_of(table), encoding="utf-8")
    partial.replace(results / "optimum.parquet")


def markdown_of(table: pd.DataFrame) -> str:
    """Lay out each game's best start: a table for each board, with classic and modern side by side."""
    text = "# Perfect play on small boards\n\n"
    text += "[The manual](../../docs/optimum.md#the-published-table) explains the columns.\n"
    headings = ["Mines", "Classic start", "Layouts", "Perfect", "%", "`best`"]
    headings += ["Modern start", *headings[2:]]
    chosen = table.dropna(subset="best_wins").assign(cells=table["width"] * table["height"])
    for (_, _, size), games in chosen.groupby(["cells", "height", "size"]):
        lines = [headings, ["---"] * len(headings)]
        for mines, rows in games.groupby("mines"):
            by_click = {row.first_click: _cells_of(row) for row in rows.itertuples()}
            lines.append([str(mines), *by_click.get("safe", [""] * 5), *by_click.get("zero", [""] * 5)])
        text += f"\n## {size}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return text


def _cells_of(row: Any) -> list[str]:
    results = [f"{row.wins:,}", f"{100 * row.win_rate:.2f}", f"{row.best_wins:,}"]
    return [f"{row.start_row},{row.start_col}", f"{row.layouts:,}", *results]
