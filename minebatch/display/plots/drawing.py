"""Drawing one panel: curves with bands, points with error bars, or a heat map of the start cell."""

import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import MaxNLocator

from minebatch.display.plots.charts import Chart, split
from minebatch.display.plots.naming import describe
from minebatch.player.ladder import RUNGS
from minebatch.store.points import SIDES
from minebatch.wording import harmless

# Okabe and Ito's colours, which stay apart under colour blindness; the shapes keep them apart in grey.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#8C8C8C")
RUNG_COLOURS = dict(zip(RUNGS, ("#8C8C8C", "#E69F00", "#0072B2", "#009E73", "#D55E00"), strict=True))
GUESS_COLOURS = {"safest": "#CC79A7", "best": "#000000"}
USER_GUESS_COLOUR = "#56B4E9"
SHAPES = "os^Dv<>PXph*"
X_LABELS = {
    "density": "Mine density",
    "size": "Board size",
    "first_click": "First click",
    "start": "Start cell",
    "use_total": "Mine total",
}
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # keeps a $ in a user's text from starting a formula
SLANTED: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}  # for crowded labels

Pen = dict[str, Any]  # how a series is drawn


def printable(text: str) -> str:
    """Replace stray bytes, which no font can draw, and write out control characters, which SVG cannot hold."""
    return "\n".join(map(harmless, text.encode(errors="replace").decode().splitlines()))


def preferred(setting: Any, ours: Any) -> Any:
    """Give the value that the user has given one of matplotlib's settings, or ours if they have left it alone."""
    return ours if rcParams[setting] == rcParamsDefault[setting] else rcParams[setting]


def font_size(setting: str, ours: float) -> Any:
    """Give a font's size as `preferred` does. `ours` is in points at the default `font.size`, and scales with it."""
    return preferred(setting, ours * rcParams["font.size"] / rcParamsDefault["font.size"])


def _label_x(axes: Axes, chart: Chart) -> None:
    is_comparison = chart.x == "rules" and chart.rows[SIDES].any()
    name = "Comparison" if is_comparison else X_LABELS.get(chart.x, chart.x.capitalize())
    axes.set_xlabel(printable(chart.column or name), **PLAIN)


def series_pens(chart: Chart) -> dict[str, Pen]:
    """Give a pen for each label of the legend, the same in every panel."""
    series = split(chart.rows, chart.legend)
    by_player = set(chart.legend) & {"rung", "strategy"} and chart.x not in ("rules", "guess")
    pens: dict[str, Pen] = {}
    sizes = {"linewidth": preferred("lines.linewidth", 1.4)}
    sizes["markersize"] = preferred("lines.markersize", 3 if chart.kind == "curves" else 4.5)
    rungs_colours = set(chart.rows["rules"].map(RUNG_COLOURS))
    spare = cycle(colour for colour in PALETTE if colour not in rungs_colours)  # for the sets with additions
    added = dict(zip(chart.rows["rung"][~chart.rows["rules"].isin(RUNGS)].sort_values().unique(), spare, strict=False))
    for place, (label, rows) in enumerate(series):
        rules, guess = rows["rules"].iloc[0], rows["guess"].iloc[0]
        colour: Any = PALETTE[place % len(PALETTE)]
        if by_player or (len(series) == 1 and chart.kind == "curves"):
            rung_colour = RUNG_COLOURS.get(rules) or added[rows["rung"].iloc[0]]
            colour = rung_colour if guess in ("", "none", "random") else GUESS_COLOURS.get(guess, USER_GUESS_COLOUR)
        elif chart.legend[:1] in (["size"], ["load"]) and chart.kind == "curves":
            colour = colormaps["viridis"](0.75 * place / (len(series) - 1))  # these have an order, so show it
        repeats = sum(pen["color"] == colour for pen in pens.values())
        dashes = ("-", "--", ":", "-.")[repeats % 4] if chart.kind == "curves" else "none"
        pens[label] = {"color": colour, "marker": SHAPES[place], "linestyle": dashes, **sizes}
    return pens


def draw_curves(axes: Axes, chart: Chart, rows: pd.DataFrame, pens: dict[str, Pen]) -> None:
    x = chart.x
    for label, curve in split(rows, chart.legend):
        places = {"size": curve["real_cells"], "density": curve["real_density"], "mines": curve["mines"]}
        curve = curve.assign(x=curve["column"].astype(float) if chart.column else places[x]).sort_values("x")
        pen, every = pens[label], 1 + len(curve) // 40
        axes.plot(curve["x"], curve["y"], label=label, markevery=every, **pen)
        known = curve["low"].notna()
        # A band would be invisible at a point without a neighbour, so such a point gets a bar.
        alone = curve[known & ~known.shift(1, fill_value=False) & ~known.shift(-1, fill_value=False)]
        if len(alone) < known.sum():
            axes.fill_between(curve["x"], curve["low"], curve["high"], color=pen["color"], alpha=0.2, lw=0)
        if len(alone):
            axes.vlines(alone["x"], alone["low"], alone["high"], color=pen["color"])
    if x == "size":
        _label_sizes(axes, chart.rows)
    else:
        is_whole = x == "mines" or (x == "column" and not (rows["column"].astype(float) % 1).any())
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=is_whole))
    _label_x(axes, chart)


def draw_points(axes: Axes, chart: Chart, rows: pd.DataFrame, pens: dict[str, Pen]) -> None:
    along = chart.along
    for label, points in split(rows, chart.legend):
        # Each series is shifted sideways a little, so that equal values do not hide each other.
        aside = (list(pens).index(label) - (len(pens) - 1) / 2) * min(0.14, 0.7 / len(pens))
        points = points.sort_values(along)
        reach = np.maximum(0, [points["y"] - points["low"], points["high"] - points["y"]])
        bars = reach if points["low"].notna().any() else None
        places = points[along].cat.codes + aside
        axes.errorbar(places, points["y"], bars, label=label, capsize=2.5, **pens[label])
    names = [_category_name(chart, group) for _, group in split(chart.rows, [along])]
    longest = max(len(line) for name in names for line in name.split("\n"))
    crowded = longest * len(names) * font_size("font.size", 10) > (640 if len(chart.panels) == 1 else 360)
    axes.set_xticks(range(len(names)), list(map(printable, names)), **(SLANTED if crowded else {}), **PLAIN)
    axes.set_xlim(-0.6, len(names) - 0.4)
    _label_x(axes, chart)


def _category_name(chart: Chart, rows: pd.DataFrame) -> str:
    row = rows.iloc[0]
    name = str(row[chart.along])
    implied = chart.x == "guess" and row["guess"] not in ("none", "random") and row["rung"] == "exact"
    beneath = [setting for setting in chart.beneath if not (implied and setting == "rung")]
    return "\n".join([name, *textwrap.wrap(describe(rows, beneath), 18)])


def _label_sizes(axes: Axes, rows: pd.DataFrame) -> None:
    """Place sizes by the logarithm of their cells, and name as many as there is room for."""
    names = dict(sorted(zip(rows["real_cells"], rows["size"], strict=True)))
    least_ratio = (max(names) / min(names)) ** (1 / 14)
    ticks = [min(names)]
    for cells in names:
        if cells >= ticks[-1] * least_ratio:
            ticks.append(cells)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(ticks, [names[cells] for cells in ticks], **SLANTED)


def draw_heat_map(axes: Axes, rows: pd.DataFrame) -> Colorbar:
    """Draw a map with its own scale, since one shared between rungs would flatten the differences within it."""
    height, width = int(rows["height"].iloc[0]), int(rows["width"].iloc[0])
    values = np.full((height, width), np.nan)
    values[rows["start_row"], rows["start_col"]] = rows["y"]
    image = axes.imshow(values, cmap="viridis", origin="upper", aspect="equal", interpolation="nearest")
    if rows["y"].nunique() == 1:  # matplotlib would centre the scale on the value, and show rates below 0%
        image.set_clim(0, max(1, rows["y"].max()))
    axes.set_facecolor("#DDDDDD")  # shows through where a cell has no row
    axes.grid(False)
    axes.set_xlabel("Start column")
    axes.set_ylabel("Start row")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    # An inset keeps to the height of the map itself, which is less than its panel's when cells are square.
    side, tall = max(width, height) / width, max(1, 0.4 * width / height)
    bar = axes.inset_axes((1 + 0.03 * side, (1 - tall) / 2, 0.04 * side, tall))
    bar.tick_params(labelsize=font_size("ytick.labelsize", 9))
    return axes.figure.colorbar(image, cax=bar)
