"""Drawing charts: a band of panels for each, with its axes' labels, its legend and its caption."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from minebatch.display.plots import drawing
from minebatch.display.plots.canvas import Canvas, add_grid, add_legend, set_title
from minebatch.display.plots.charts import Chart
from minebatch.display.plots.drawing import PLAIN, font_size, preferred, printable
from minebatch.errors import InputError
from minebatch.store.table import Table, real_cells
from minebatch.wording import counted, named

PERCENTAGES = {"win_rate": "Win rate", "opened_share": "Safe cells opened", "flagged_share": "Mines flagged"}
PERCENTAGES |= {"win_rate_a": "Win rate of A", "win_rate_b": "Win rate of B", "difference": "Difference in win rate"}
Y_LABELS = PERCENTAGES | {
    "opened_mean": "Mean safe cells opened",
    "flagged_mean": "Mean mines flagged",
    "guesses_mean": "Mean guesses",
}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def draw_charts(charts: list[Chart], table: Table, y: str, canvas: Canvas) -> None:
    widths, heights = zip(*map(_inches, charts), strict=True)
    canvas.begin(max(widths), sum(heights), sum(len(chart.panels) for chart in charts))
    for part, chart in zip(canvas.parts(list(heights)), charts, strict=True):
        _draw_chart(canvas, part, chart, table, y)


def _grid(chart: Chart) -> tuple[int, int]:
    count = len(chart.panels)
    down = math.ceil(count / (2 if count == 4 else 3 if count <= 9 else 4))
    return down, math.ceil(count / down)


def _inches(chart: Chart) -> tuple[float, float]:
    down, across = _grid(chart)
    alone = len(chart.panels) == 1
    if chart.kind == "maps":
        shape = (chart.rows["height"] / chart.rows["width"]).max()
        side = (4.8 if alone else 2.9) * (0.8 if shape > 0.8 else 1)
        return across * (side + 1.7), down * (side * min(max(shape, 0.45), 1.3) + 0.8) + 0.5
    legend = 1.5 if chart.legend else 0
    return (5.8 + legend, 4.2) if alone else (3.1 * across + 0.5 + legend, 2.7 * down + 1.2)


def _draw_chart(canvas: Canvas, part: Any, chart: Chart, table: Table, y: str) -> None:
    (down, across), kind, pens = _grid(chart), chart.kind, drawing.series_pens(chart)
    can_be_log = kind != "maps" and (chart.rows["y"] > 0).any() and not (chart.rows["y"] < 0).any()
    if canvas.log and not can_be_log:
        raise InputError(f"{named(log=True)} is for curves or points that lie above zero; leave it out")
    is_log = can_be_log and (y == table.measure and table.needs_log_axis if canvas.log is None else canvas.log)
    panels: list[Axes] = []
    zeros = int((chart.rows["y"] == 0).sum()) if is_log else 0
    for place, (label, rows) in enumerate(chart.panels):
        shared = panels[0] if panels and kind != "maps" else None
        axes = canvas.panel(part, down, across, place, shared)
        panels.append(axes)
        if label:
            set_title(axes, label, 10, 40)
        axes.tick_params("x", labelsize=font_size("xtick.labelsize", 9))
        axes.tick_params("y", labelsize=font_size("ytick.labelsize", 9))
        if kind == "maps":
            _label_values(drawing.draw_heat_map(axes, rows).ax.yaxis, y)
            continue
        if zeros:
            rows = rows.assign(**{name: rows[name].where(rows["y"] != 0) for name in ("y", "low", "high")})
        (drawing.draw_curves if kind == "curves" else drawing.draw_points)(axes, chart, rows, pens)
        add_grid(axes)
        _label_values(axes.yaxis, y)
        if y == "difference":
            axes.axhline(0, color="#555555", linewidth=0.8)
        if is_log:
            _use_powers_of_ten(axes)
        if place % across:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    if is_log:
        low, high = np.log10(panels[0].get_ylim())
        top = min(np.ceil(high), 0.02 * (high - low)) if y in PERCENTAGES else np.ceil(high)
        panels[0].set_ylim(10 ** np.floor(low), 10**top)  # so that there are at least two labels
    elif kind != "maps" and y in PERCENTAGES and y != "difference":
        low, high = panels[0].get_ylim()
        slack = 0.02 * (high - low)  # room for a marker at 0% or 100%, but not for a label past them
        panels[0].set_ylim(max(low, -slack), min(high, 1 + slack))
    if chart.legend:
        entries = [Line2D([], [], **pen | {"markersize": preferred("lines.markersize", 4)}) for pen in pens.values()]
        if canvas.is_narrow:
            add_legend(panels[across - 1], entries, pens, 8, handlelength=1.2, borderaxespad=0)
        else:
            add_legend(panels[across - 1], entries, pens, 9, loc="upper left", bbox_to_anchor=(1, 1))
    caption = _caption(chart, table.interval if y == table.measure else "95% intervals")
    left_out = f" {counted(zeros, 'point')} {'is' if zeros == 1 else 'are'} 0, and off the axis."
    canvas.describe(part, chart.title, caption + left_out * bool(zeros))


def _label_values(axis: Axis, y: str) -> None:
    axis.set_label_text(Y_LABELS.get(y, printable(y)), **PLAIN)
    if y in PERCENTAGES:
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 10) + 0:g}%")


def _use_powers_of_ten(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(lambda rate, _: "10" + str(round(math.log10(rate))).translate(SUPERSCRIPTS))
    axes.tick_params(axis="y", which="minor", labelleft=False)


def _caption(chart: Chart, interval: str) -> str:
    """Give what a reader needs in order to trust the chart."""
    rows = chart.rows
    kind, least, most = chart.kind, rows["n"].min(), rows["n"].max()
    boards = f"{least:,}" if least == most else f"{least:,} to {most:,}"
    notes = [f"{boards} boards per {'cell' if kind == 'maps' else 'point'}."] if most else []
    has_intervals = (rows["low"] < rows["high"]).any()
    if has_intervals and kind == "maps":
        reach = 50 * (rows["high"] - rows["low"]).max()
        notes.append(f"95% intervals are up to ±{float(f'{reach:.2g}'):g} percentage points.")
    elif has_intervals:
        notes.append(f"{'Bands' if kind == 'curves' else 'Bars'} are {interval}.")
    if gaps := rows["y"].isna().sum():
        notes.append(f"The table has no value for {gaps:,} of the {len(rows):,} points.")
    if kind == "maps" and any(len(cells) < real_cells(cells.iloc[0]) for _, cells in chart.panels):
        notes.append("Grey cells were not played.")
    if over_budget := int(rows["over_budget"].sum()):
        notes.append(f"Counting passed its budget on {over_budget:,} of {rows['n'].sum():,} boards.")
    return " ".join(notes)
