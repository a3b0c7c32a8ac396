"""The page of a plot: a band of panels for each chart, with titles, legends and a caption."""

import io
import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from minebatch.display.curves import draw_curves, draw_points, legend_entries, series_styles
from minebatch.display.heat_map import draw_heat_map
from minebatch.display.panels import Layout

Y_LABELS = {"win_rate": "Win rate", "opened_mean": "Mean safe cells opened", "guesses_mean": "Mean guesses"}
LETTERS_PER_INCH = 12


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only after pyplot has set up its backend. This one shows itself."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def table_figure(layouts: list[Layout], y: str, title: str | None) -> Figure:
    widths, heights = zip(*map(_inches, layouts), strict=True)
    width = max(widths)
    spacing = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06)
    figure = NotebookFigure(figsize=(width, sum(heights) + (0.35 if title else 0)), layout=spacing)
    if title:
        figure.suptitle(title, fontsize=13)
    grid = figure.add_gridspec(len(layouts), 1, height_ratios=heights)
    for place, layout in enumerate(layouts):
        _draw_chart(figure.add_subfigure(grid[place]), layout, y, width)
    return figure


def _grid(layout: Layout) -> tuple[int, int]:
    count = len(layout.panels)
    down = math.ceil(count / (2 if count == 4 else 3 if count <= 9 else 4))
    return down, math.ceil(count / down)


def _inches(layout: Layout) -> tuple[float, float]:
    down, across = _grid(layout)
    alone = len(layout.panels) == 1
    if layout.chart.kind == "maps":
        shape = (layout.chart.rows["height"] / layout.chart.rows["width"]).max()
        side = (4.8 if alone else 2.9) * (0.8 if shape > 0.8 else 1)
        return across * (side + 1.7), down * (side * min(max(shape, 0.45), 1.3) + 0.8) + 0.5
    legend = 1.5 if layout.legend else 0
    return (5.8 + legend, 4.2) if alone else (3.1 * across + 0.5 + legend, 2.7 * down + 1.2)


def _draw_chart(part: SubFigure, layout: Layout, y: str, width: float) -> None:
    down, across = _grid(layout)
    kind, letters = layout.chart.kind, int(width * LETTERS_PER_INCH)
    part.suptitle(textwrap.fill(layout.title, letters), fontsize=11)
    part.supxlabel(textwrap.fill(_caption(layout, y), int(1.3 * letters)), fontsize=8, color="#555555")
    styles = series_styles(layout)
    panels: list[Axes] = []
    for place, (label, rows) in enumerate(layout.panels):
        shared = panels[0] if panels and kind != "maps" else None
        axes = part.add_subplot(down, across, place + 1, sharey=shared)
        panels.append(axes)
        axes.set_title(textwrap.fill(label, 40), fontsize=10)
        axes.tick_params(labelsize=9)
        if kind == "maps":
            _label_values(draw_heat_map(axes, rows).ax.yaxis, y)
            continue
        (draw_curves if kind == "curves" else draw_points)(axes, layout, rows, styles, y == "win_rate")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#E3E3E3", linewidth=0.6)
        axes.set_axisbelow(True)
        _label_values(axes.yaxis, y)
        if place % across:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    if kind != "maps" and y == "win_rate":
        low, high = panels[0].get_ylim()
        slack = 0.02 * (high - low)  # room for a marker at 0% or 100%, but not for a label past them
        panels[0].set_ylim(max(low, -slack), min(high, 1 + slack))
    if layout.legend:
        entries = legend_entries(styles)
        panels[across - 1].legend(handles=entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)


def _label_values(axis: Axis, y: str) -> None:
    axis.set_label_text(Y_LABELS.get(y, y), fontsize=10)
    if y == "win_rate":
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 10) + 0:g}%")


def _caption(layout: Layout, y: str) -> str:
    """What a reader needs in order to trust the chart."""
    rows = layout.chart.rows
    kind, least, most = layout.chart.kind, rows["n"].min(), rows["n"].max()
    boards = f"{least:,}" if least == most else f"{least:,} to {most:,}"
    notes = [f"{boards} boards per {'cell' if kind == 'maps' else 'point'}."]
    if y == "win_rate" and kind == "maps":
        reach = 50 * (rows["ci_high"] - rows["ci_low"]).max()
        notes.append(f"95% intervals are up to ±{float(f'{reach:.2g}'):g} percentage points.")
    elif y == "win_rate":
        notes.append(f"{'Bands' if kind == 'curves' else 'Bars'} are 95% Wilson intervals.")
    if kind == "maps" and any(len(cells) < (cells["width"] * cells["height"]).max() for _, cells in layout.panels):
        notes.append("Grey cells were not played.")
    if over_budget := int(rows["over_budget"].sum()):
        notes.append(f"Counting passed its budget on {over_budget:,} of {rows['n'].sum():,} boards.")
    return " ".join(notes)
