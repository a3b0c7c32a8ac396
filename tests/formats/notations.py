"""Random boards, written down in the many ways in which people and programs do."""

import json
from typing import NamedTuple

import numpy as np

from minebatch.board.geometry import clues_of

ORDINARY = {"hidden": "H?x.-", "flag": "F*", "zero": "0", "mine": "*X", "safe": ".E-"}
UNUSUAL = {
    "hidden": [*"H?x.-_#=+:~ o■*", "9", "10"],
    "flag": [*"F*?!P+", "11"],
    "zero": [*"0000.-_ ="],
    "mine": [*"*X#9+@B", "-1", "bomb"],
    "safe": [*".E-_ o0=#"],
}
TITLES = ["", "", "Board\n", "# a comment\n", "Expert game 3\n\n", "Board\n=====\n", "My board\n--------\n", "```\n"]


class Written(NamedTuple):
    text: str
    kind: str
    symbols: dict
    board: np.ndarray


def _parted(rows, separator, before="", after=""):
    return [before + separator.join(row) + after for row in rows]


def _labelled(rows):
    return [["", *map(str, range(len(rows[0])))], *([str(at), *row] for at, row in enumerate(rows))]


def _markdown(rows):
    head, *body = _labelled(rows)
    return _parted([head, ["---"] * len(head), *body], " | ", "| ", " |")


def _beside_bars(rows):
    head = "    " + " ".join(map(str, range(len(rows[0]))))
    return [head, *(f"{at} | {' '.join(row)}" for at, row in enumerate(rows))]


def _labelled_all_round(rows):
    head, *body = _beside_bars(rows)
    return [head, *(f"{line} | {at}" for at, line in enumerate(body)), head]


STYLES = {
    "joined": lambda rows: _parted(rows, ""),
    "spaces": lambda rows: _parted(rows, " "),
    "tabs": lambda rows: _parted(rows, "\t"),
    "commas": lambda rows: _parted(rows, ","),
    "bars": lambda rows: _parted(rows, " | ", "| ", " |"),
    "frame": lambda rows: _parted(rows, "", "|", "|"),
    "pandas": lambda rows: _parted(_labelled(rows), ","),
    "markdown": _markdown,
    "beside bars": _beside_bars,
    "all round": _labelled_all_round,
    "size on top": lambda rows: [f"{len(rows)} {len(rows[0])}", *_parted(rows, "")],
    "python": lambda rows: [str(rows)],
    "json": lambda rows: json.dumps(rows, indent=1, ensure_ascii=False).splitlines(),
}


def written(rng, symbols, smallest=3):
    """A layout or a position from a real game, with a symbol for each meaning drawn from `symbols`."""
    density = rng.choice([0.08, 0.2, 0.2])
    while True:
        mines = np.array([[rng.random() < density for _ in range(9)] for _ in range(9)])
        mines = mines[: rng.randint(smallest, 9), : rng.randint(smallest, 9)]
        kind, style = rng.choice(["layout", "position"]), rng.choice(list(STYLES))
        mines[: rng.choice([0, 0, 2])] = False  # rows of one symbol are the ones that get lost
        clues = clues_of(mines)
        if kind == "layout":
            board = mines
            cells = np.where(mines, "mine", clues.astype(str) if rng.random() < 0.4 else "safe")
        else:
            shown = np.array([[rng.random() < 0.6 for _ in row] for row in mines])
            shown[: rng.choice([0, 0, 1, 2])] = False
            board = np.where(shown, np.where(mines, -2, clues), -1)
            cells = np.where(shown, np.where(mines, "flag", clues.astype(str)), "hidden")
        cells = np.where(cells == "0", "zero", cells)
        chosen = {name: rng.choice(symbols[name]) for name in symbols if name in cells}
        marks = list(chosen.values())
        if style in ("joined", "frame", "size on top") and any(len(mark) > 1 for mark in marks):
            continue
        if len({mark.upper() for mark in marks}) == len(marks) and not (
            " " in marks and style in ("beside bars", "all round")
        ):
            break
    lines = STYLES[style]([[chosen.get(cell, cell) for cell in row] for row in cells.tolist()])
    # A rule in one of the board's own symbols would be a row to any reader.
    if (rule := rng.choice("-=_+" + " " * 8)) != " " and rule not in marks and style not in ("python", "json"):
        rule *= len(lines[-1]) + rng.choice([0, 0, 2])
        lines = [rule, *lines, rule][: rng.choice([-1, None])]
    return Written(rng.choice(TITLES) + "\n".join(lines) + "\n", kind, chosen, board)
