"""The plots of a census: what each rule does, and a sheet of the commonest pictures."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from minebatch.display.diagram import LOOKS, MINE, SAFE, UNDECIDED
from minebatch.display.plots.canvas import Canvas, add_grid, add_legend, set_title
from minebatch.display.plots.drawing import PALETTE, PLAIN, RUNG_COLOURS, SHAPES, font_size, preferred, printable
from minebatch.display.plots.naming import cell_names, size_names
from minebatch.errors import InputError
from minebatch.player.rules.pattern import Pattern
from minebatch.store.table import KEY_COLUMNS, MODEL_DEFAULTS, distinct_names, placement_name, topology_names

_SLANTED: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
_MOST_PANELS, _SHEET_COLUMNS, _SHEET_PICTURES = 12, 6, 24
_LOAD = ["mines", "mine_chance"]


def _groups(rows: pd.DataFrame, along: list[str]) -> list[tuple[str, pd.DataFrame]]:
    """Group the rows that agree in every setting but these, under words for the board, its model and what varies."""
    rows = rows.assign(size=size_names(rows), named=distinct_names(rows["rules"], rows["rules_definition"]))
    rows = rows.assign(topology=topology_names(rows["topology"], rows["topology_definition"]))
    rows = rows.assign(placement=rows["placement"].map(placement_name))
    settings = [name for name in KEY_COLUMNS if name not in along]
    implied = ["width", "height", "mines", "rules", "rules_definition", "topology_definition"]
    has_one_start = cell_names(rows).groupby(rows["size"]).nunique().max() == 1
    implied += ["start_row", "start_col"] * bool(has_one_start)
    implied += ["budget"] * bool(rows.groupby("named")["budget"].nunique().max() == 1)
    varying = [name for name in settings if name not in implied and rows[name].nunique() > 1]
    unusual = [name for name, usual in MODEL_DEFAULTS.items() if (rows[name] != usual).any()]
    varying += [name for name in unusual if name in settings and name not in varying]
    groups = []
    for _, some in rows.groupby(settings, sort=False):
        row = some.iloc[0]
        words = [row["size"] + f"/{row['mines']}" * ("mines" not in along), row["named"]]
        groups.append((", ".join([*words, *(f"{name} {row[name]}" for name in varying)]), some))
    if len(groups) > _MOST_PANELS:
        raise InputError(f"the census would take {len(groups)} panels, and {_MOST_PANELS} fit; narrow it by a setting")
    return groups


def rule_panels(rows: pd.DataFrame, x: str | None, y: str, labels: dict[str, str], canvas: Canvas) -> None:
    """Draw curves against density where a size has several mine counts, and else a point for each rule."""
    if y not in labels or x not in (None, "rule", "density", "mines"):
        raise InputError(f"a census is drawn against rule, density or mines, with y one of {', '.join(labels)}")
    x = x or ("density" if rows.groupby(size_names(rows))["density"].nunique().max() > 2 else "rule")
    groups = _groups(rows, [] if x == "rule" else _LOAD)
    across = min(len(groups), 3)
    down = math.ceil(len(groups) / across)
    canvas.begin(max(3.4 * across + 1, 6.4), 3 * down + 1, len(groups))
    (part,) = canvas.parts([1])
    is_log = (y != "boards_share" if canvas.log is None else canvas.log) and (rows[y] > 0).any()
    for place, (words, some) in enumerate(groups):
        axes = canvas.panel(part, down, across, place, canvas.panels[0] if place else None)
        if len(groups) > 1:
            set_title(axes, words, 10, 36)
        _draw_rules(axes, some[(some[y] > 0) | (not is_log)], list(some["rule"].unique()), x, y)
        axes.set_ylabel(labels[y] * (place % across == 0))
        axes.set_yscale("log" if is_log else "linear")
        add_grid(axes)
    boards = " to ".join(f"{n:,}" for n in sorted({rows["n"].min(), rows["n"].max()}))
    unused = " A rule that was never used has no point." * bool(is_log and (rows[y] == 0).any())
    canvas.describe(part, groups[0][0] * (len(groups) == 1), f"{boards} boards per point, with 95% intervals.{unused}")


def _draw_rules(axes: Axes, rows: pd.DataFrame, names: list[str], x: str, y: str) -> None:
    lines = []
    for place, name in enumerate(names):
        some = rows[rows["rule"] == name].sort_values("density")
        colour = RUNG_COLOURS.get(name, PALETTE[4:7][place % 3])
        pen = {"color": colour, "marker": SHAPES[place % len(SHAPES)], "markersize": preferred("lines.markersize", 4)}
        lines.append(axes.errorbar([place] * len(some) if x == "rule" else some[x], some[y], some[f"{y}_error"], **pen))
    if x == "rule":
        axes.set_xticks(range(len(names)), map(printable, names), **_SLANTED, **PLAIN)
        axes.set_xlim(-0.6, len(names) - 0.4)
        return
    axes.set_xlabel("Mine density" if x == "density" else "Mines")
    add_legend(axes, lines, names, 8)


def sheet(rows: pd.DataFrame, canvas: Canvas) -> None:
    (words, _), *others = _groups(rows, [])
    if others:
        raise InputError("a sheet is for one combination of settings; narrow it by size, mines, rules or another")
    top = rows.sort_values("per_board", ascending=False, kind="stable")[:_SHEET_PICTURES]
    across = min(len(top), _SHEET_COLUMNS)
    down = math.ceil(len(top) / across)
    canvas.begin(max(1.6 * across, 6.4), 1.55 * down + 0.6, len(top))
    (part,), pictures = canvas.parts([1]), list(map(Pattern, top["picture"]))
    room = np.max([pattern.safe.shape for pattern in pictures], axis=0)
    for place, (pattern, name, rate) in enumerate(zip(pictures, top["name"], top["per_board"], strict=True)):
        axes = canvas.panel(part, down, across, place)
        axes.set(xlim=(0, room[1]), ylim=(room[0], 0), aspect="equal")
        heading = f"#{place + 1}: {rate:.2g}" + (f" ({name})" if isinstance(name, str) else "")
        set_title(axes, heading, 8, loc="left")
        axes.set_axis_off()
        _draw_pattern(axes, pattern, font_size("font.size", 44 / max(room[1], 4)))
    key = f"{LOOKS[SAFE].symbol} is proved safe and {LOOKS[MINE].symbol} a mine; grey is undecided."
    caption = f"{words}, {rows['n'].iloc[0]:,} boards, with the times that each is met on a board. "
    canvas.describe(part, "", f"{caption}A digit is a clue less its proved mines. {key}")


def _draw_pattern(axes: Axes, pattern: Pattern, size: float) -> None:
    safe, mines = pattern.safe, pattern.mines
    for (row, col), mark in np.ndenumerate([list(line) for line in pattern.picture.split()]):
        hidden = SAFE if safe[row, col] else MINE if mines[row, col] else UNDECIDED
        look = LOOKS[hidden if mark == "?" else 0 if mark == "." else int(mark)]
        axes.add_patch(Rectangle((col, row), 1, 1, facecolor=look.ground, edgecolor="#AAAAAA", lw=0.6, clip_on=False))
        symbol, ink = ("0", "#666666") if mark == "0" else (look.symbol, look.ink)
        axes.text(col + 0.5, row + 0.53, symbol, color=ink, ha="center", va="center", fontsize=size, weight="bold")
