"""Sharing a chart's settings out among its title, its panels, its legend and its x labels."""

from dataclasses import dataclass

import pandas as pd

from minebatch.display.charts import X_SETTINGS, Chart
from minebatch.display.settings import SETTINGS, describe, followers, varying
from minebatch.errors import InputError

MOST_PANELS = 20
MOST_CURVES = 12
MOST_CATEGORIES = 24

Group = tuple[str, pd.DataFrame]  # a label and its rows


@dataclass(frozen=True)
class Layout:
    chart: Chart
    title: str
    panels: list[Group]
    legend: list[str]  # the settings that tell a panel's curves apart
    beneath: list[str]  # the settings that follow from a category on the x axis, and are named under it


def lay_out(charts: list[Chart]) -> list[Layout]:
    """Lay out each chart, and refuse a picture too crowded to read."""
    layouts = [_lay_out(chart) for chart in charts]
    _require_few(sum(len(layout.panels) for layout in layouts), MOST_PANELS, "panels", charts)
    return layouts


def split(rows: pd.DataFrame, settings: list[str]) -> list[Group]:
    """The rows for each combination of the settings, in the settings' own order."""
    groups = [group for _, group in rows.groupby(settings, observed=True)] if settings else [rows]
    return [(describe(group, settings), group) for group in groups]


def _lay_out(chart: Chart) -> Layout:
    rows, along = chart.rows, X_SETTINGS[chart.x]
    others = [setting for setting in SETTINGS if setting != along]
    free = varying(rows, others)
    title = describe(rows, [setting for setting in others if setting not in free])
    beneath: list[str] = []
    legend: list[str] = []
    if chart.kind == "points":
        _require_few(rows[along].nunique(), MOST_CATEGORIES, f"values of {chart.x}", [chart])
        beneath = followers(rows, [along], free)
        free = [setting for setting in free if setting not in beneath]
    if chart.kind != "maps" and free:
        # Ways of playing are what a reader compares, so they share a panel. Failing that, boards do.
        leaders = [setting for setting in free if setting in ("strategy", "rung")][::-1] or free[:1]
        legend = leaders + followers(rows, leaders, [setting for setting in free if setting not in leaders])
        _require_few(_combinations(rows, legend), MOST_CURVES, "curves in a panel", [chart])
    apart = [setting for setting in free if setting not in legend]
    _require_few(_combinations(rows, apart), MOST_PANELS, "panels", [chart])
    return Layout(chart, title, split(rows, apart), legend, beneath)


def _combinations(rows: pd.DataFrame, settings: list[str]) -> int:
    return rows.groupby(settings, observed=True).ngroups if settings else 1


def _require_few(count: int, most: int, what: str, charts: list[Chart]) -> None:
    if count <= most:
        return
    rows = pd.concat([chart.rows for chart in charts])
    filters = X_SETTINGS | {"density": "density", "mines": "mines", "rules": "rules", "guess": "guess"}
    useful = [name for name, column in filters.items() if rows[column].nunique() > 1] or ["budget"]
    raise InputError(
        f"the picture would have {count:,} {what} and {most} is the most; "
        f"narrow it by {' or '.join(useful)}, or choose another x"
    )
