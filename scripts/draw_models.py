"""The pictures of the studies in docs/models.md and docs/topologies.md. scripts/reproduce.py calls these."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import minebatch as mb

COLOURS = ("#E69F00", "#009E73", "#0072B2")


def draw_transition(results: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    flagged, work = figure.subplots(1, 2)
    sizes = pd.read_parquet(results / "transition.parquet").groupby("size")
    for (size, rows), colour, marker in zip(sizes, COLOURS, "os^", strict=True):
        for axes, y in [(flagged, "flagged_share"), (work, "counting_steps_mean")]:
            low, high = rows[y] - rows[f"{y}_error"], rows[y] + rows[f"{y}_error"]
            axes.plot(rows["density"], rows[y], color=colour, marker=marker, markersize=3, label=size)
            axes.fill_between(rows["density"], low, high, color=colour, alpha=0.2, linewidth=0)
    flagged.yaxis.set_major_formatter(PercentFormatter(1))
    _finish(flagged, "Mine density", "Mines flagged")
    _finish(work, "Mine density", "Steps of counting, a board")
    figure.suptitle("Tori, rules exact without the total, a zero start. Bands are 95% intervals", fontsize=11)
    figure.savefig(results / "transition.png", dpi=120)


def draw_scaling(results: Path) -> None:
    figure = Figure(figsize=(6.5, 4.4), layout="constrained")
    axes = figure.subplots()
    for (topology, rows), colour in zip(
        mb.threshold(results / "scaling.parquet").groupby("topology"), COLOURS[::2], strict=True
    ):
        cells, density = rows["width"] * rows["height"], rows["density"]
        reach = [density - rows["ci_low"], rows["ci_high"] - density]
        axes.errorbar(cells, density, reach, fmt="o", color=colour, markersize=4, capsize=3, label=topology)
        scale = density.iloc[-1] * cells.iloc[-1] ** (1 / 6)  # through the last point
        axes.loglog(
            cells, scale * cells ** (-1 / 6), "--", color=colour, linewidth=1, label=f"{scale:.2f} cells$^{{-1/6}}$"
        )
    ticks = [0.06, 0.08, 0.1, 0.15, 0.2, 0.3]
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()
    _finish(axes, "Cells", "Density at which half the boards are solved")
    axes.set_title("Independent mines, rules exact. Bars are 95% intervals", fontsize=11)
    figure.savefig(results / "scaling.png", dpi=120)


def draw_topologies(results: Path) -> None:
    figure = Figure(figsize=(12, 5.6), layout="constrained")
    boards = pd.read_parquet(results / "topologies.parquet").groupby("topology", sort=False)
    for axes, (topology, rows) in zip(figure.subplots(2, 4, sharex=True, sharey=True).flat, boards, strict=True):
        styles = zip(("#999999", *COLOURS, "#000000"), ("-", "-", "--", ":", "-"), strict=True)
        for (_, curve), (colour, line) in zip(rows.groupby("rung"), styles, strict=True):
            axes.plot(curve["density"], curve["win_rate"], line, color=colour, label=curve["rules"].iloc[0])
        axes.set(title=topology, xlabel="Mine density", ylabel="Boards solved")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.label_outer()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    figure.suptitle("Boards of 512 cells, from a zero in the centre, without a guess", fontsize=11)
    figure.savefig(results / "topologies.png", dpi=120)


def _finish(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
