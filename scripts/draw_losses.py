"""Draw where and how `best` loses, from 30,000 classic expert games. scripts/reproduce.py calls this too."""

from pathlib import Path

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import minebatch as mb

GAMES, SAFE_CELLS = 30_000, 30 * 16 - 99
COLOURS = {"lookahead": "#0072B2", "fifty_fifty": "#CC79A7", "sealed": "#E69F00", "endgame": "#009E73"}


def draw_losses(results: Path) -> None:
    guesses = mb.guesses(mb.deal(preset="expert", first_click="safe", start="corner", n=GAMES), guess="best")
    fatal = guesses[guesses["fatal"]]
    figure = Figure(figsize=(10, 7), layout="constrained")
    panels = figure.subplot_mosaic([["where", "where"], ["when", "risk"]])

    counts = np.zeros((16, 30))
    np.add.at(counts, (fatal["row"], fatal["col"]), 1)
    cells = panels["where"].imshow(counts, cmap="YlOrRd", norm=LogNorm())
    figure.colorbar(cells, panels["where"].inset_axes((1.02, 0, 0.025, 1)), label="Games lost", format="%d")
    panels["where"].set(title="The fatal cell", xlabel="Column", ylabel="Row")

    steps = [fatal[fatal["reason"] == reason] for reason in COLOURS]
    labels = [f"{reason}, {len(rows) / len(fatal):.0%}" for reason, rows in zip(COLOURS, steps, strict=True)]
    for name, column, whole, bins, label in [
        ("when", "opened", SAFE_CELLS, np.linspace(0, 1, 21), "Safe cells open before the fatal guess"),
        ("risk", "risk", 1, np.arange(-0.0125, 1, 0.025), "Risk of the fatal guess"),
    ]:
        axes, shares = panels[name], [rows[column] / whole for rows in steps]
        axes.hist(shares, bins.tolist(), stacked=True, color=list(COLOURS.values()), label=labels)
        axes.set(xlabel=label, ylabel="Games lost")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    panels["when"].legend(title="Share of losses, by step", frameon=False, loc="upper center")
    figure.suptitle(f"The {len(fatal):,} games that best loses of {GAMES:,}: 30x16/99, a safe first click at (0,0)")
    figure.savefig(results / "losses.png", dpi=110)


if __name__ == "__main__":
    draw_losses(Path(__file__).parents[1] / "results/published")
