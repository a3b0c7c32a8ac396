"""Sorting the rows of a table into charts.

A summary file gathers unrelated runs. Each kind of run gets a chart of its own, every row is shown,
and a line joins only rows that differ in nothing but its x.
"""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from minebatch.display.settings import (
    SETTINGS,
    followers,
    in_start_map,
    name_settings,
    size_names,
    start_names,
    varying,
)
from minebatch.errors import InputError

# What a user may ask for as x, and the setting that it stands for. The first wins a tie.
X_SETTINGS = {
    "guess": "strategy",
    "rules": "rung",
    "size": "size",
    "first_click": "first_click",
    "start": "start",
    "density": "load",
    "mines": "load",
}
SHORTEST_SWEEP = 3  # two rows may line up by chance: 8x8/10 and 16x16/40 have the same density


@dataclass(frozen=True)
class Chart:
    kind: Literal["curves", "points", "maps"]
    x: str
    rows: pd.DataFrame  # with the columns that name_settings adds


def find_charts(rows: pd.DataFrame, x: str | None) -> list[Chart]:
    if x is not None and x not in list(X_SETTINGS):
        raise InputError(f"cannot draw {x!r} as x; choose from {', '.join(sorted(X_SETTINGS))}")
    mapped = in_start_map(rows)
    maps = [Chart("maps", "start", name_settings(rows[mapped]))] if mapped.any() else []
    if mapped.all():
        if x not in (None, "start"):
            raise InputError(f"these rows cover many start cells; to draw them over {x}, pick a start, such as center")
        return maps
    # A key is stored once, so a map's centre may also be a point of a sweep.
    starts = start_names(rows)
    rows = rows[starts.isin(starts[~mapped])] if x != "start" else rows[~mapped]
    named, waiting = name_settings(rows), ~mapped[rows.index]

    charts = []
    if x is None:
        for along, held in (("density", ["size"]), ("size", ["density"]), ("size", ["mines"])):
            lines = [*held, *SETTINGS[2:]]
            length = named.groupby(lines, observed=True)["n"].transform("size")
            sweep = _beside(named, waiting, lines) & (length >= SHORTEST_SWEEP)
            if sweep.any():
                charts.append(_chart(rows[sweep], _load_axis(rows[sweep]) if along == "density" else along))
                waiting &= ~sweep
    if waiting.any():
        x = x or _most_varied(name_settings(rows[waiting]))
        lines = [setting for setting in SETTINGS if setting != X_SETTINGS[x]]
        charts.append(_chart(rows[_beside(named, waiting, lines)], x))
    return charts + maps


def _beside(named: pd.DataFrame, waiting: "pd.Series[bool]", lines: list[str]) -> "pd.Series[bool]":
    """The waiting rows, and those already drawn that lie on a line with one: without them it has a gap."""
    return named.assign(waiting=waiting).groupby(lines, observed=True)["waiting"].transform("any")


def _most_varied(named: pd.DataFrame) -> str:
    if not varying(named, SETTINGS):
        return "rules"
    counts = {x: named[setting].nunique() for x, setting in X_SETTINGS.items() if setting != "load"}
    counts[_load_axis(named)] = int(named.groupby("size", observed=True)["mines"].nunique().max())
    return max(counts, key=lambda x: counts[x])


def _load_axis(rows: pd.DataFrame) -> str:
    """The table does not say which was asked for, but densities that someone typed are short decimals."""
    typed = (rows["density"] - rows["density"].round(3)).abs() < 1e-9
    return "density" if typed.mean() > 0.5 or size_names(rows).nunique() > 1 else "mines"


def _chart(rows: pd.DataFrame, x: str) -> Chart:
    named = name_settings(rows)
    if x != "size":
        return Chart("curves" if X_SETTINGS[x] == "load" else "points", x, named)
    # Sizes make a curve if they can be ordered by area and the load is held, as it is not over the presets.
    sizes = named["size"].nunique()
    held = not followers(named, ["size"], varying(named, ["load"]))
    ordered = sizes > 1 and (rows["width"] * rows["height"]).nunique() == sizes
    return Chart("curves" if held and ordered else "points", x, named)
