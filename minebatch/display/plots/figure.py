"""The page of a plot: a band of panels for each chart, with titles, legends and a caption."""

import io
import math
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from minebatch.display.plots import drawing
from minebatch.display.plots.charts import Chart
from minebatch.display.plots.drawing import PLAIN, font_size, preferred, printable
from minebatch.store.table import Table

PERCENTAGES = {"win_rate": "Win rate", "opened_share": "Safe cells opened", "flagged_share": "Mines flagged"}
PERCENTAGES |= {"win_rate_a": "Win rate of A", "win_rate_b": "Win rate of B", "difference": "Difference in win rate"}
Y_LABELS = PERCENTAGES | {
    "opened_mean": "Mean safe cells opened",
    "flagged_mean": "Mean mines flagged",
    "guesses_mean": "Mean guesses",
}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LETTERS_PER_INCH = 12  # at the usual font size


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only after pyplot has set up its backend. This one shows itself."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def new_figure(width: float, height: float) -> Figure:
    layout = ConstrainedLayoutEngine(h_pad=0.06, w_pad=0.08)
    return NotebookFigure(preferred("figure.figsize", (width, height)), layout=layout)


def set_title(part: Figure | SubFigure | Axes, text: str, size: float, letters: int = 1000, **style: Any) -> None:
    draw = part.set_title if isinstance(part, Axes) else part.suptitle
    setting = "figure.titlesize" if isinstance(part, Figure) else "axes.titlesize"
    draw(textwrap.fill(printable(text), letters), fontsize=font_size(setting, size), **PLAIN, **style)


def set_caption(part: Figure | SubFigure, text: str, width: float) -> None:
    """The text is wrapped here, since matplotlib would take a $ in a user's name for the start of a formula."""
    text = textwrap.fill(printable(text), int(1.3 * _letters(width)))
    part.supxlabel(text, fontsize=font_size("figure.labelsize", 8), color="#555555", **PLAIN)


def add_legend(axes: Axes, entries: list[Any], labels: Iterable[str], size: float, **style: Any) -> None:
    blanks = [""] * len(entries)  # The labels are set afterwards, since `legend` drops any that begins with _.
    legend = axes.legend(entries, blanks, frameon=False, fontsize=font_size("legend.fontsize", size), **style)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=printable(label), **PLAIN)


def add_grid(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#E3E3E3", linewidth=0.6)
    axes.set_axisbelow(True)


def _letters(width: float) -> int:
    return max(10, int(width * LETTERS_PER_INCH * 10 / font_size("font.size", 10)))


def charts_figure(charts: list[Chart], table: Table, y: str, has_title: bool) -> Figure:
    widths, heights = zip(*map(_inches, charts), strict=True)
    figure = new_figure(max(widths), sum(heights) + 0.35 * has_title)
    grid = figure.add_gridspec(len(charts), 1, height_ratios=heights)
    for place, chart in enumerate(charts):
        _draw_chart(figure.add_subfigure(grid[place]), chart, table, y, figure.get_figwidth())
    return figure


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


def _draw_chart(part: SubFigure, chart: Chart, table: Table, y: str, width: float) -> None:
    (down, across), kind, pens = _grid(chart), chart.kind, drawing.series_pens(chart)
    set_title(part, chart.title, 11, _letters(width))
    set_caption(part, _caption(chart, table.interval if y == table.measure else "95% intervals"), width)
    is_log = y == table.measure and table.needs_log_axis and kind != "maps" and (chart.rows["y"] > 0).any()
    panels: list[Axes] = []
    for place, (label, rows) in enumerate(chart.panels):
        shared = panels[0] if panels and kind != "maps" else None
        axes = part.add_subplot(down, across, place + 1, sharey=shared)
        panels.append(axes)
        set_title(axes, label, 10, 40)
        axes.tick_params("x", labelsize=font_size("xtick.labelsize", 9))
        axes.tick_params("y", labelsize=font_size("ytick.labelsize", 9))
        if kind == "maps":
            _label_values(drawing.draw_heat_map(axes, rows).ax.yaxis, y)
            continue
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
        panels[0].set_ylim(10 ** np.floor(low), 10 ** min(np.ceil(high), 0.02 * (high - low)))  # at least two labels
    elif kind != "maps" and y in PERCENTAGES and y != "difference":
        low, high = panels[0].get_ylim()
        slack = 0.02 * (high - low)  # room for a marker at 0% or 100%, but not for a label past them
        panels[0].set_ylim(max(low, -slack), min(high, 1 + slack))
    if chart.legend:
        entries = [Line2D([], [], **pen | {"markersize": preferred("lines.markersize", 4)}) for pen in pens.values()]
        add_legend(panels[across - 1], entries, pens, 9, loc="upper left", bbox_to_anchor=(1, 1))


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
    if kind == "maps" and any(len(cells) < (cells["width"] * cells["height"]).max() for _, cells in chart.panels):
        notes.append("Grey cells were not played.")
    if over_budget := int(rows["over_budget"].sum()):
        notes.append(f"Counting passed its budget on {over_budget:,} of {rows['n'].sum():,} boards.")
    return " ".join(notes)
