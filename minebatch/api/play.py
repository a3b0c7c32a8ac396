"""Play given boards, for a row for each game, its last position, or a row for each guess."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from minebatch.api.games import GamesKeywords, games_of, play_and_show
from minebatch.board.boards import Boards
from minebatch.board.position import HIDDEN
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.game.results import Wanted
from minebatch.kernel.buffer import Int8s
from minebatch.player.guessing.catalog import REASONS
from minebatch.player.guessing.shapes import SHAPES
from minebatch.settings.keywords import taking
from minebatch.store.columns import LATER_COLUMNS, record_columns
from minebatch.studies.given import GivenGames


@dataclass(eq=False, kw_only=True)
class PlayKeywords(GamesKeywords):
    explain: bool = False
    image: PathName | None = None
    html: PathName | None = None


@taking(
    PlayKeywords,
    last="start rules guess seed budget engine threads explain image html quiet labels symbols "
    "size mines density preset first_click board topology placement use_total",
)
def play(asked: PlayKeywords) -> pd.DataFrame:
    """Play each layout against its mine layer, and give a row for each.

    `boards` is `Boards`, a bool array that is true on mines, or anything that `read` takes. Without it, the
    keywords from `size` on replay one board of a run. A game begins at `start`, else at the cell that its board
    carries, such as a replay's first click, else at the first zero in reading order. `seed` drives random guesses;
    it and `topology` default to the boards' own. `Games` are played on from where they stand, and stay as they were;
    their rows have no `grade`, and count only the guesses made here.

    With `explain`, the column `steps` holds each game's deductions and guesses. For one board, `image` is a PNG or
    SVG file to draw the end in, and `html` a file for a page that steps through the game.
    """
    games = asked.games()
    outcomes, steps = play_and_show(games, Wanted.FULL_RECORDS, asked.explain, asked.image, asked.html, asked.boards)
    table: pd.DataFrame = pa.table(record_columns(games.boards.index, outcomes.records)).to_pandas()
    later = {name: table.pop(name) for name in LATER_COLUMNS}  # last, so that the others lie where they always did
    table["start_row"], table["start_col"] = games.boards.starts.T
    if asked.explain:
        table["steps"] = pd.Series(steps, dtype=object)
    return table.assign(**later)


def end_views(boards: Boards | ArrayLike | PathName | None = None, *, flags: bool = False, **settings: Any) -> Int8s:
    """Give where each game of `play` ends, as `[board, row, col]` for `solve`: 0 to 8 open, and -1 hidden.

    With `flags`, the mines that were proved are -2; a win leaves the others hidden. A lost game ends just before its
    last guess.
    """
    views = games_of(boards, **settings).play(Wanted.END_VIEWS).end_views
    return views if flags else np.maximum(views, HIDDEN, out=views)


@dataclass(eq=False, kw_only=True)
class GuessesKeywords(GamesKeywords):
    views: bool = False


@taking(GuessesKeywords)
def guesses(asked: GuessesKeywords) -> pd.DataFrame:
    """Play as `play` does, and give a row for each guess. The start cell is no guess.

    `turn` counts a game's guesses from 0, and `opened` the cells that were open before this one. `risk` is the exact
    chance of a mine at `row` and `col`, and `lowest_risk` that of the safest undecided cell; both are NaN where
    counting passed its budget. `reason` says what chose the cell, and `fatal` whether it was a mine. `shape` is
    "sealed" where nothing outside the cell's part of the frontier could ever shed light on that part, and else "open".
    A sealed part with two layouts is a "pair" if it has two cells, and a "box" if it is a square of four.

    With `views`, the column `view` holds the position before each guess, with the proved mines as -2.
    """
    games = asked.games()
    outcomes = games.play(Wanted.GUESS_LOG | Wanted.GUESS_VIEWS if asked.views else Wanted.GUESS_LOG)
    log = outcomes.guess_log
    row, col = np.divmod(log["cell"], games.boards.width)
    return pd.DataFrame(
        {"board": games.boards.index[log["board"]], "turn": log["turn"], "row": row, "col": col}
        | {name: log[name] for name in ("risk", "lowest_risk", "opened")}
        | {"reason": pd.Categorical.from_codes(log["reason"], pd.Index(REASONS)).remove_unused_categories()}
        | {"fatal": log["fatal"] != 0, "shape": pd.Categorical.from_codes(log["shape"], pd.Index(SHAPES))}
        | ({"view": pd.Series(list(outcomes.guess_views), dtype=object)} if asked.views else {})
    )


@taking(games_of)
def rounds(games: GivenGames) -> pd.DataFrame:
    """Play as `play` does, without guessing, and give a row for each board and rule, in the order of the rules.

    In a round, the first rule that decides anything is applied everywhere at once. `rounds` counts those of the `rule`,
    and `safe` and `mines` the cells that they decided, until the game is won or stuck.
    """
    if games.settings.guess != "none":
        raise InputError("rounds are for logic alone, so they take no guess")
    counts, names = games.play(Wanted.ROUNDS).rounds, pd.Index(games.settings.rules.names)
    places = np.tile(np.arange(len(names)), len(counts))
    return pd.DataFrame(
        {"board": games.boards.index.repeat(len(names)), "rule": pd.Categorical.from_codes(places, names)}
        | {name: counts[name].ravel().astype(np.int64) for name in counts.dtype.names or ()}
    )
