"""Dealing boards and playing given ones: for a row for each game, its last position, its guesses or its rounds."""

import json as json_module
from dataclasses import field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.position import FLAGGED, HIDDEN, HOLE
from minebatch.display.table_text import text_table
from minebatch.errors import InputError
from minebatch.game.results import Wanted
from minebatch.player.ladder import RUNGS, require_cell_by_cell
from minebatch.player.strategies import REASONS
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import Exporting, Number, Showing, taking
from minebatch.store.export import json_rows
from minebatch.store.table import Frame, Row
from minebatch.studies import command, note
from minebatch.studies.given import GamesOptions, GivenGames, Outcomes
from minebatch.wording import named


class DealOptions(OneDealing):
    n: Number = 1
    first: Number = field(default=0, kw_only=True)


@taking(DealOptions)
def deal(asked: DealOptions) -> Boards:
    """Deal boards `first` to `first + n - 1` of the run that `simulate` plays with the same settings."""
    return asked.dealt(asked.first, asked.n)


class PlayOptions(Showing, Exporting, GamesOptions):
    pass


@taking(PlayOptions)
def play(asked: PlayOptions) -> Frame:
    """Play each layout against its mine layer, and give a row for each.

    `boards` is `Boards`, a bool array that is true on mines, or anything that `read` takes. Without it, the
    keywords of `deal` and `board` replay one board of a run. A game begins at `start`, else at the cell that its
    board carries, such as a replay's first click, else at the first zero in reading order. `seed` drives random
    guesses; it and `topology` default to the boards' own. `Games` are played on from where they stand, and stay
    as they were; their rows have no `grade`, and count only the guesses made here.

    With `explain`, the column `steps` holds each game's deductions and guesses. For one board, `image` is a PNG or
    SVG file to draw the end in, and `html` a file for a page that steps through the game. `out` and `force` are as
    for `clicks`.
    """
    import pandas as pd

    from minebatch.studies.play.game_end import play_and_show

    export = asked.exporter()
    outcomes, steps = play_and_show(games := asked.games(), Wanted.FULL_RECORDS, asked, asked.boards)
    records, (rows, cols) = outcomes.records, games.boards.starts.T.copy()
    columns = {"board": games.boards.index.astype(np.int64), "start_row": rows, "start_col": cols} | records
    columns |= {"grade": _grade_names().take(np.minimum(records["grade"], len(RUNGS)))}
    columns["won"] = columns.pop("won")  # The result comes last.
    table = pd.DataFrame(columns, copy=False)
    if asked.explain:
        table["steps"] = pd.Series(steps, dtype=object)
    export(_plain(table) if asked.out else table)
    return table


@cache
def _grade_names() -> Any:
    """Give the rungs and then a null, in the kind of array that this pandas has for text."""
    import pandas as pd

    return pd.Series([*RUNGS, None]).values


def _plain(table: Frame) -> Frame:
    """Give the table with any steps as JSON has them."""
    if "steps" not in table:
        return table
    return table.assign(steps=table["steps"].map(lambda steps: [step.as_dict() for step in steps]))


class EndViewsOptions(GamesOptions, kw_only=True):
    flags: bool = False


@taking(EndViewsOptions)
def end_views(asked: EndViewsOptions) -> NDArray[np.int8]:
    """Give where each game of `play` ends, as `[board, row, col]` for `solve`: 0 to 8 open, and -1 hidden.

    With `flags`, the mines that were proved are -2; a win leaves the others hidden. A lost game ends just before its
    last guess.
    """
    views = asked.games().play(Wanted.END_VIEWS).end_views
    return views if asked.flags else np.add(views, views == FLAGGED, out=views)  # FLAGGED + 1 is HIDDEN.


class GuessesOptions(GamesOptions, kw_only=True):
    views: bool = False


@taking(GuessesOptions)
def guesses(asked: GuessesOptions) -> Frame:
    """Play as `play` does, and give a row for each guess. The start cell is no guess.

    `turn` counts a game's guesses from 0, and `opened` the cells that were open before this one. `risk` is the exact
    chance of a mine at `row` and `col`, and `lowest_risk` that of the safest undecided cell; both are NaN where
    counting passed its budget. `reason` says what chose the cell, and `fatal` whether it was a mine. `shape` is
    "sealed" where nothing outside the cell's part of the frontier could ever shed light on that part, and else "open".
    A sealed part with two layouts is a "pair" if it has two cells, and a "box" if it is a square of four.

    With `views`, the column `view` holds the position before each guess, with the proved mines as -2.
    """
    import pandas as pd

    from minebatch.player.guessing.shapes import SHAPES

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


@taking(GamesOptions)
def rounds(asked: GamesOptions) -> Frame:
    """Play as `play` does, without guessing, and give a row for each board and rule, in the order of the rules.

    In a round, the first rule that decides anything is applied everywhere at once. `rounds` counts those of the `rule`,
    and `safe` and `mines` the cells that they decided, until the game is won or stuck.
    """
    import pandas as pd

    games = _by_logic(asked)
    counts, names = games.play(Wanted.ROUNDS).rounds, pd.Index(games.settings.rules.names)
    places = np.tile(np.arange(len(names)), len(counts))
    return pd.DataFrame(
        {"board": games.boards.index.repeat(len(names)), "rule": pd.Categorical.from_codes(places, names)}
        | {name: counts[name].ravel().astype(np.int64) for name in counts.dtype.names or ()}
    )


class Trace(NamedTuple):
    """When and how each cell was decided. Both arrays are `[board, row, col]`."""

    round: NDArray[np.integer]  # 0 for the start, then from 1, and -1 where no round decided the cell
    rule: NDArray[np.int8]  # a place in `rules`
    rules: NDArray[np.str_]  # The last two are "start" and "none", whose places are given as -2 and -1.


@taking(GamesOptions)
def trace(asked: GamesOptions) -> Trace:
    """Play as `rounds` does, and give the round and the rule that decided each cell.

    `round[board, row, col]` is 0 for the start, counts the rounds from 1, and is -1 where none decided the cell before
    the game was won or stuck. `rules[rule[board, row, col]]` names that round's rule, or is "start" or "none".
    For `Games`, all that was decided already counts as the start.
    """
    games = _by_logic(asked)
    require_cell_by_cell(games.given.size, "a trace")
    if len(games.settings.rules.names) > (most := np.iinfo(np.int8).max):
        raise InputError(f"a trace takes at most {most} rules")
    rounds, rules = games.play(Wanted.ROUNDS | Wanted.TRACE).trace
    if games.underway:
        start: Any = ~np.isin(games.underway.views(np.arange(len(rounds))), (HIDDEN, HOLE))
    else:
        start = np.arange(len(rounds)), *games.boards.starts.T
    rounds[start], rules[start] = 0, -2
    return Trace(rounds, rules, np.array([*games.settings.rules.names, "start", "none"]))


def _by_logic(asked: GamesOptions) -> GivenGames:
    if (games := asked.games()).settings.guess != "none":
        raise InputError("rounds are for logic alone, so they take no guess")
    return games


@command("play", PlayOptions, own_json=True)
def _play(asked: PlayOptions, json: bool) -> None:
    """Play one board by logic, and show where the game ends.

    FILE is a layout: it says where the mines are. Without it, --size, --mines, --seed and --board choose a board that
    simulate would deal. The end is a table that `solve -` reads, in which X is a proved mine and H an undecided cell.
    A file of many layouts gives a line for each.

    examples:
      minebatch play docs/examples/layout.txt --start 8,8
      minebatch play --preset beginner --seed 0 --board 7 --guess safest --explain --html game.html
      minebatch play --preset expert --board 3 | minebatch solve - --mines 99
    """
    from minebatch.studies.play.game_end import GameEnd, play_and_show

    if asked.out is not None:
        table = play(**vars(asked))
        print(f"[{','.join(json_rows(_plain(table)))}]\n" * json, end="")
        return
    is_one = (count := len((games := asked.games()).given)) == 1
    if asked.explain and not is_one:
        raise InputError(f"{named.explain} takes one board and there are {count:,}; choose one with {named.board}")
    wanted = Wanted.FULL_RECORDS | GameEnd.WANTED if is_one else Wanted.FULL_RECORDS
    outcomes, steps = play_and_show(games, wanted, asked, asked.boards)
    boards, rows = games.boards, _records(games, outcomes).to_pylist()
    shared = {"width": boards.width, "height": boards.height, "rules": games.rules, "seed": games.seed}
    for row, mines, start in zip(rows, boards.mines.tolist(), boards.starts.tolist(), strict=True):
        row |= shared | {"mines": mines, "start": start}
    if not is_one:
        print(json_module.dumps(rows) if json else _batch_text(rows))
    elif json:
        told = {"steps": [step.as_dict() for step in steps[0]]} if asked.explain else {}
        print(json_module.dumps(rows[0] | {"fatal": GameEnd(games, outcomes).fatal} | told))
    else:
        print((end := GameEnd(games, outcomes)).text(steps[0] if asked.explain else []), end="", flush=True)
        if not asked.quiet:  # Its line may take another game to find.
            note(str(end))


def _records(games: GivenGames, outcomes: Outcomes) -> Any:
    import pyarrow as pa

    from minebatch.store.records import record_columns

    return pa.table(record_columns(games.boards.index, outcomes.records))


def _batch_text(rows: list[Row]) -> str:
    names = "board", "start", "won", "opened", "grade", "guesses", "bbbv", "openings"
    wins = sum(row["won"] for row in rows)
    rows = [row | {"start": "{},{}".format(*row["start"]), "grade": row["grade"] or "-"} for row in rows]
    table = text_table([{name: str(row[name]) for name in names} for row in rows], {"start", "won", "grade"})
    return f"{table}\nwon {wins:,} of {len(rows):,} ({wins / len(rows):.2%})"
