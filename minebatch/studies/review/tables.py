"""A review's tables: of moves, of games and of patterns. Each says first what a row is about, and last how it went."""

import pandas as pd

from minebatch.player.ladder import RUNGS
from minebatch.store.table import Frame
from minebatch.studies.review.games import Review

_MOVE_COLUMNS = (
    {"move": "int64", "time": "float64", "action": "string", "row": "int64", "col": "int64", "missed": "string"}
    | dict.fromkeys(["advised_row", "advised_col"], "Int64")
    | dict.fromkeys(["advised_risk", "advised_win_chance", "win_chance", "lowest_risk"], "float64")
    | {"pattern": "string", "rule": "string", "risk": "float64", "fatal": "bool", "verdict": "string"}
)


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
