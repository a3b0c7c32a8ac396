"""Reviewing many replays, and the tables of moves, of games and of patterns.

Each table says first what a row is about, and last how it went.
"""

import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from minebatch.board.boards import Boards
from minebatch.errors import InputError, warn
from minebatch.formats.reading import load_file
from minebatch.formats.replays import Recording, recordings_of
from minebatch.formats.text import printable
from minebatch.kernel.halt import Halt
from minebatch.player.ladder import RUNGS
from minebatch.run.driver import Workers, driving
from minebatch.store.table import Frame
from minebatch.studies.clicks.table import DEFAULT_STEPS, clicks_table, units_opened
from minebatch.studies.review.judging import Judged, Solve, has_usual_odds, judge_moves, require_reviewable
from minebatch.wording import named

_MOVE_COLUMNS = (
    {"move": "int64", "time": "float64", "action": "string", "row": "int64", "col": "int64", "missed": "string"}
    | dict.fromkeys(["advised_row", "advised_col"], "Int64")
    | dict.fromkeys(["advised_risk", "advised_win_chance", "win_chance", "lowest_risk"], "float64")
    | {"pattern": "string", "rule": "string", "risk": "float64", "fatal": "bool", "verdict": "string"}
)


class Review(NamedTuple):
    file: str
    number: int  # of the game in its file
    name: str  # the file, and the number too if the file has several games
    game: Recording
    moves: list[Judged]
    summary: dict[str, Any]  # a row of the table of games; empty unless it was asked for


def review_files(
    paths: list[Path], only_game: int | None, solve: Solve, with_summary: bool, workers: Workers
) -> list[Review]:
    def work(span: range, halt: Halt) -> list[Review | str]:
        """Give for each game of a file its review, or why it has none."""
        file = printable(str(path := paths[span.start]))
        try:
            games = recordings_of(load_file(str(path), "a replay or a folder"), path.suffix.lower(), scratch)
        except InputError as error:
            return [f"{file}: {error}"]
        results: list[Review | str] = []
        for number, game in enumerate(games):
            if only_game not in (None, number) or halt[0]:
                continue
            name = f"{file}, game {number}" if len(games) > 1 else file
            try:
                require_reviewable(game)
                moves = judge_moves(game, partial(solve, mines=int(game.layout.sum())), halt)
                summary = {"file": file, "game": number} | _summary(game, moves) if with_summary else {}
                results.append(Review(file, number, name, game, moves, summary))
            except InputError as error:
                results.append(f"{name}: {error}")
        return results or [f"{file}: no game has the index {only_game}; they run from 0 to {len(games) - 1}"]

    reviews = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, driving(workers) as driver:
        for _, results in driver.over(work, len(paths), 1.0, "replays"):  # At a second each, a task holds one file.
            for result in results:
                if isinstance(result, Review):
                    reviews.append(result)
                elif len(paths) == len(results) == 1:
                    raise InputError(result)
                else:
                    warn(result)
    if not reviews:
        raise InputError(f"none of the {f'{len(paths):,} files' if paths[1:] else 'games'} could be reviewed")
    answers = [move.risk if has_usual_odds(one.game) else move.verdict for one in reviews for move in one.moves]
    if unknown := answers.count(None):
        warn(f"counting passed its budget, so the risks of {unknown:,} moves are null; raise {named.budget}")
    return reviews


def _summary(game: Recording, moves: list[Judged]) -> dict[str, Any]:
    counts = clicks_table(board := Boards.from_layouts(game.layout), DEFAULT_STEPS, False, Workers(1, quiet=True))
    is_open, verdicts = game.opened_by < len(moves), [move.verdict for move in moves]
    solved, fewest = units_opened(game.layout, is_open), counts["fewest_clicks"][0]
    risks = np.array([move.risk for move in moves], float)
    return {
        "player": game.player,
        "mode": game.mode,
        "size": str(board.size),
        "width": board.width,
        "height": board.height,
        "mines": int(game.layout.sum()),
        "bbbv": int(counts["bbbv"][0]),
        "fewest_clicks": None if fewest is pd.NA else int(fewest),
        "clicks": game.clicks,
        "bbbv_solved": solved,
        "efficiency": solved / game.clicks,
        "forced": verdicts.count("forced"),
        "avoidable": verdicts.count("avoidable"),
        "survival": float(np.prod(1 - risks)) if has_usual_odds(game) else math.nan,
        "bbbv_per_second": solved / game.seconds if game.seconds > 0 else math.nan,
        "time": game.seconds,
        "ending": game.ending,
    }


def moves_table(reviews: list[Review]) -> Frame:
    table = pd.DataFrame(
        {"file": review.file, "game": review.number} | {name: getattr(move, name) for name in _MOVE_COLUMNS}
        for review in reviews
        for move in review.moves
    )
    table["missed"] = [" ".join(map(str, steps)) or None for steps in table["missed"]]
    return table.astype(_MOVE_COLUMNS | {"file": "string"})


def games_table(reviews: list[Review]) -> Frame:
    return pd.DataFrame([review.summary for review in reviews]).astype({"fewest_clicks": "Int64"})


def patterns_table(reviews: list[Review]) -> Frame:
    """Give a row for each rung's moves without a named pattern, and then one for each pattern that came up there."""
    moves = moves_table(reviews).fillna({"pattern": ""})
    moves["seconds"] = moves["time"].diff()  # A game's first click, whose gap means nothing, has no rule.
    rows = []
    for rung in RUNGS:
        for pattern in sorted({"", *moves["pattern"][moves["rule"] == rung]}):
            alike = moves[(moves["rule"] == rung) & (moves["pattern"] == pattern)]
            used = alike["seconds"][alike["verdict"] == "safe"]
            rows.append((rung, pattern or None, used.median(), len(used), len(alike) - len(used)))
    table = pd.DataFrame(rows, columns=["rule", "pattern", "seconds", "used", "missed"])
    return table.astype({"rule": "string", "pattern": "string"})


TABLES = {"move": moves_table, "game": games_table, "pattern": patterns_table}
