"""The plots of a census: what each rule does, and a sheet of the commonest pictures."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from minebatch.display.diagram import LOOKS, MINE, SAFE, UNDECIDED
from minebatch.display.plots.drawing import PALETTE, PLAIN, RUNG_COLOURS, SHAPES, font_size, preferred, printable
from minebatch.display.plots.figure import LETTERS_PER_INCH, NotebookFigure
from minebatch.display.plots.naming import size_names
from minebatch.errors import InputError
from minebatch.player.rules.pattern import Pattern
from minebatch.store.definitions import distinct_names
from minebatch.store.summary_rows import KEY_COLUMNS

_MEASURES = {
    "rounds_mean": "Rounds a board",
    "safe_mean": "Safe cells a board",
    "mines_mean": "Mines a board",
    "boards_share": "Share of boards that need it",
}
_MOST_PANELS, _SHEET_COLUMNS, _SHEET_PICTURES = 12, 6, 24
_LOAD = ["mines", "mine_chance"]


def is_census(rows: pd.DataFrame) -> bool:
    return {*KEY_COLUMNS, "n", "rule"} <= set(rows) and ("rounds_mean" in rows or "picture" in rows)


def checked_census(rows: pd.DataFrame) -> pd.DataFrame:
    """Refuse a census that cannot be drawn. Sets of rules that share a name are told apart in a column `named`."""
    if rows.empty:
        raise InputError("the table has no rows to draw")
    needed = ["name", "per_board"] if "picture" in rows else [*_MEASURES, *(f"{name}_error" for name in _MEASURES)]
    if missing := [name for name in ("density", *needed) if name not in rows]:
        raise InputError(f"the census lacks its column {missing[0]}; give the table with all its columns")
    return rows.assign(size=size_names(rows), named=distinct_names(rows["rules"], rows["rules_definition"]))


def census_figure(rows: pd.DataFrame, x: str | None, y: str, title: str | None) -> Figure:
    figure = _sheet(rows) if "picture" in rows else _rule_panels(rows, x, "rounds_mean" if y == "win_rate" else y)
    if title:
        figure.suptitle(printable(str(title)), fontsize=font_size("figure.titlesize", 13), **PLAIN)
    return figure


def _groups(rows: pd.DataFrame, along: list[str]) -> list[tuple[str, pd.DataFrame]]:
    """Group the rows that agree in every setting but these, under words for the board and whatever else varies."""
    settings = [name for name in KEY_COLUMNS if name not in along]
    implied = ["width", "height", "mines", "rules", "rules_definition"]
    implied += ["start_row", "start_col"] * (rows["size"].nunique() > 1)
    implied += ["budget"] * bool(rows.groupby("named")["budget"].nunique().max() == 1)
    varying = [name for name in settings if name not in implied and rows[name].nunique() > 1]
    groups = []
    for _, some in rows.groupby(settings, sort=False):
        row = some.iloc[0]
        words = [row["size"] + f"/{row['mines']}" * ("mines" not in along), row["named"]]
        groups.append((", ".join([*words, *(f"{name} {row[name]}" for name in varying)]), some))
    if len(groups) > _MOST_PANELS:
        raise InputError(f"the census would take {len(groups)} panels, and {_MOST_PANELS} fit; narrow it by a setting")
    return groups


def _rule_panels(rows: pd.DataFrame, x: str | None, y: str) -> Figure:
    """Draw curves against density where a size has several mine counts, and else a point for each rule."""
    if y not in _MEASURES or x not in (None, "rule", "density", "mines"):
        raise InputError(f"a census is drawn against rule, density or mines, with y one of {', '.join(_MEASURES)}")
    x = x or ("density" if rows.groupby("size")["density"].nunique().max() > 2 else "rule")
    groups = _groups(rows, [] if x == "rule" else _LOAD)
    across = min(len(groups), 3)
    down = math.ceil(len(groups) / across)
    inches = preferred("figure.figsize", (max(3.4 * across + 1, 6.4), 3 * down + 1))
    figure, first = NotebookFigure(figsize=inches, layout="constrained"), None
    for place, (words, some) in enumerate(groups):
        axes = figure.add_subplot(down, across, place + 1, sharey=first)
        first = first or axes
        axes.set_title(textwrap.fill(printable(words), 36), fontsize=font_size("axes.titlesize", 10), **PLAIN)
        _draw_rules(axes, some, x, y)
        axes.set_ylabel(_MEASURES[y] * (place % across == 0))
        axes.set_yscale("log" if y != "boards_share" and (rows[y] > 0).any() else "linear")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#E3E3E3", linewidth=0.6)
    boards = " to ".join(f"{n:,}" for n in sorted({rows["n"].min(), rows["n"].max()}))
    caption = f"{boards} boards per point, with 95% intervals." + " A rule that was never used has no point." * bool(
        y != "boards_share" and (rows[y] == 0).any()
    )
    figure.supxlabel(caption, fontsize=font_size("figure.labelsize", 8), color="#555555")
    return figure


def _draw_rules(axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
    names, lines = list(rows["rule"].unique()), []
    for place, name in enumerate(names):
        some = rows[(rows["rule"] == name) & ((rows[y] > 0) | (y == "boards_share"))].sort_values("density")
        colour = RUNG_COLOURS.get(name, PALETTE[4:7][place % 3])
        pen = {"color": colour, "marker": SHAPES[place % len(SHAPES)], "markersize": preferred("lines.markersize", 4)}
        lines.append(axes.errorbar([place] * len(some) if x == "rule" else some[x], some[y], some[f"{y}_error"], **pen))
    if x == "rule":
        axes.set_xticks(
            range(len(names)), map(printable, names), rotation=35, ha="right", rotation_mode="anchor", **PLAIN
        )
        axes.set_xlim(-0.6, len(names) - 0.4)
        return
    axes.set_xlabel("Mine density" if x == "density" else "Mines")
    legend = axes.legend(lines, [""] * len(names), frameon=False, fontsize=font_size("legend.fontsize", 8))
    for text, name in zip(legend.get_texts(), names, strict=True):  # A legend drops a label that begins with _.
        text.set(text=printable(name), **PLAIN)


def _sheet(rows: pd.DataFrame) -> Figure:
    (words, _), *others = _groups(rows, [])
    if others:
        raise InputError("a sheet is for one combination of settings; narrow it by size, mines, rules or another")
    top = rows.sort_values("per_board", ascending=False, kind="stable")[:_SHEET_PICTURES]
    across = min(len(top), _SHEET_COLUMNS)
    down = math.ceil(len(top) / across)
    inches = preferred("figure.figsize", (max(1.6 * across, 6.4), 1.55 * down + 0.6))
    figure, pictures = NotebookFigure(figsize=inches, layout="constrained"), list(map(Pattern, top["picture"]))
    room = np.max([pattern.safe.shape for pattern in pictures], axis=0)
    for place, (pattern, name, rate) in enumerate(zip(pictures, top["name"], top["per_board"], strict=True)):
        axes = figure.add_subplot(down, across, place + 1, xlim=(0, room[1]), ylim=(room[0], 0), aspect="equal")
        heading = f"#{place + 1}: {rate:.2g}" + (f" ({name})" if isinstance(name, str) else "")
        axes.set_title(printable(heading), loc="left", fontsize=font_size("axes.titlesize", 8), **PLAIN)
        axes.set_axis_off()
        _draw_pattern(axes, pattern, font_size("font.size", 44 / max(room[1], 4)))
    key = f"{LOOKS[SAFE].symbol} is proved safe and {LOOKS[MINE].symbol} a mine; grey is undecided."
    caption = f"{words}, {rows['n'].iloc[0]:,} boards, with the times that each is met on a board. "
    caption += f"A digit is a clue less its proved mines. {key}"
    # matplotlib's own wrapping would take a $ in a name for the start of a formula.
    caption = textwrap.fill(printable(caption), int(inches[0] * LETTERS_PER_INCH * 10 / font_size("font.size", 8)))
    figure.supxlabel(caption, fontsize=font_size("figure.labelsize", 8), color="#555555", **PLAIN)
    return figure


def _draw_pattern(axes: Axes, pattern: Pattern, size: float) -> None:
    safe, mines = pattern.safe, pattern.mines
    for (row, col), mark in np.ndenumerate([list(line) for line in pattern.picture.split()]):
        hidden = SAFE if safe[row, col] else MINE if mines[row, col] else UNDECIDED
        look = LOOKS[hidden if mark == "?" else 0 if mark == "." else int(mark)]
        axes.add_patch(Rectangle((col, row), 1, 1, facecolor=look.ground, edgecolor="#AAAAAA", lw=0.6, clip_on=False))
        symbol, ink = ("0", "#666666") if mark == "0" else (look.symbol, look.ink)
        axes.text(col + 0.5, row + 0.53, symbol, color=ink, ha="center", va="center", fontsize=size, weight="bold")
