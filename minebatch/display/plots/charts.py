"""Sorting points into charts, and deciding which settings go in a chart's title, panels, legend and x labels.

A summary file gathers unrelated runs. Each kind of run gets a chart of its own, every row is shown,
and a line joins only rows that differ in nothing but its x.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from minebatch.display.plots import naming
from minebatch.display.plots.naming import SETTINGS, describe, followers, name_settings, varying
from minebatch.errors import InputError
from minebatch.store.points import OWN
from minebatch.store.table import are_given
from minebatch.wording import likely_meant, named

# What a user may ask for as x, and the setting that it stands for. If two vary equally, the earlier is drawn as x.
X_SETTINGS = {
    "guess": "strategy",
    "rules": "rung",
    "size": "size",
    "first_click": "first_click",
    "start": "start",
    "topology": "topology",
    "placement": "placement",
    "use_total": "total",
    "density": "load",
    "mines": "load",
}
SHORTEST_SWEEP = 3  # two rows may line up by chance: 8x8/10 and 16x16/40 have the same density
MOST_PANELS, MOST_CURVES, MOST_CATEGORIES = 20, 12, 24

Kind = Literal["curves", "points", "maps"]
Labelled = tuple[str, pd.DataFrame]


@dataclass(frozen=True)
class Chart:
    kind: Kind
    x: str
    rows: pd.DataFrame  # with the columns that name_settings adds
    title: str
    panels: list[Labelled]
    legend: list[str]  # the settings that tell a panel's curves apart
    beneath: list[str]  # the settings that follow from a category on the x axis, and are named under it
    column: str | None = None  # the name of the table's column that is drawn as x, if x is "column"

    @property
    def along(self) -> str:
        """The column of `rows` that names the places on the x axis."""
        return X_SETTINGS.get(self.x, self.x)


def split(rows: pd.DataFrame, settings: list[str]) -> list[Labelled]:
    """Give the rows for each combination of the settings, in the settings' own order."""
    groups = [group for _, group in rows.groupby(settings, observed=True)] if settings else [rows]
    return [(describe(group, settings), group) for group in groups]


def own_column(rows: pd.DataFrame, x: str | None) -> str | None:
    """Give `x` if it names a column of the table, and None if it is a setting or is left to us."""
    if x is None or x in list(X_SETTINGS):
        return None
    if x not in list(rows.columns):
        fault = f"cannot draw {x!r} as {named.x}{likely_meant(x, [*X_SETTINGS, *map(str, rows.columns)])}"
        raise InputError(f"{fault}; choose from {', '.join(sorted(X_SETTINGS))}, or a column's name")
    if rows[x].dtype.kind in "iuf" and not np.isfinite(rows[x].to_numpy(float, na_value=np.nan)).all():
        raise InputError(f"cannot draw {x!r} as x, since some rows have no finite value there; leave those out")
    return x


def column_chart(points: pd.DataFrame, column: pd.Series) -> Chart:
    """Give the chart over a column of the table: curves if it holds numbers, and else points."""
    rows = name_settings(points.rename(columns={f"{OWN}{column.name}": "column"}))
    # A column such as training steps may change in step with a setting, such as the guess. If each line would then
    # hold a single point, that setting is ignored, so that the points are joined.
    free, restated = varying(rows, SETTINGS), list[str]()
    for setting in sorted(free, key=lambda setting: setting != "load"):
        lines = [other for other in free if other not in restated]
        are_lone_points = _combinations(rows, lines) == len(rows)
        if are_lone_points and not rows.duplicated(["column", *set(lines) - {setting}]).any():
            restated.append(setting)
    kind: Kind = "curves" if column.dtype.kind in "iuf" else "points"
    return replace(_arranged(kind, "column", rows, restated), column=str(column.name))


def find_charts(rows: pd.DataFrame, x: str | None) -> list[Chart]:
    """Give the charts that show all the rows. A picture too crowded to read is refused."""
    mapped = naming.in_start_map(rows)
    if mapped.all() and x not in (None, "start"):
        raise InputError(f"these rows cover many start cells; to draw them over {x}, pick a start, such as center")
    charts = [] if mapped.all() else _lines_and_points(rows, mapped, x)
    if mapped.any():
        charts.append(_arranged("maps", "start", name_settings(rows[mapped])))
    if (panels := sum(len(chart.panels) for chart in charts)) > MOST_PANELS:  # Naming all the rows is slow.
        _require_few(panels, MOST_PANELS, "panels", name_settings(rows))
    return charts


def _lines_and_points(rows: pd.DataFrame, mapped: "pd.Series[bool]", x: str | None) -> list[Chart]:
    # A combination is stored only once, so the row for a map's centre may also be a point of a sweep.
    starts = naming.start_names(rows)
    rows = rows[starts.isin(starts[~mapped])] if x != "start" else rows[~mapped]
    worded, waiting = name_settings(rows), ~mapped[rows.index]

    def part(which: "pd.Series[bool]") -> pd.DataFrame:
        """Some of the rows may need other words than all of them do."""
        return worded if which.all() else name_settings(rows[which])

    charts = []
    if x is None:
        for along, held in (("density", ["size"]), ("size", ["density"]), ("size", ["mines"])):
            lines = [*held, *SETTINGS[2:]]
            length = worded.groupby(lines, observed=True)["n"].transform("size")
            sweep = _beside(worded, waiting, lines) & (length >= SHORTEST_SWEEP)
            if sweep.any():
                charts.append(_chart(part(sweep), _load_axis(rows[sweep]) if along == "density" else along))
                waiting &= ~sweep
    if waiting.any():
        x = x or _most_varied(part(waiting))
        lines = [setting for setting in SETTINGS if setting != X_SETTINGS[x]]
        charts.append(_chart(part(_beside(worded, waiting, lines)), x))
    return charts


def _beside(worded: pd.DataFrame, waiting: "pd.Series[bool]", lines: list[str]) -> "pd.Series[bool]":
    """Mark the rows that are yet to be drawn, and any others on the same lines, which would otherwise have gaps."""
    return worded.assign(waiting=waiting).groupby(lines, observed=True)["waiting"].transform("any")


def _most_varied(worded: pd.DataFrame) -> str:
    if not varying(worded, SETTINGS):
        return "rules"
    counts = {x: worded[setting].nunique() for x, setting in X_SETTINGS.items() if setting != "load"}
    counts[_load_axis(worded)] = int(worded.groupby("size", observed=True)["mines"].nunique().max())
    return max(counts, key=lambda x: counts[x])


def _load_axis(rows: pd.DataFrame) -> str:
    """Choose density or mines. The table does not say which was asked for, but typed densities are short decimals."""
    typed = (rows["density"] - rows["density"].round(3)).abs() < 1e-9
    has_no_count = (are_given(rows) | (rows["mine_chance"] > 0)).any()
    return "density" if typed.mean() > 0.5 or naming.size_names(rows).nunique() > 1 or has_no_count else "mines"


def _chart(worded: pd.DataFrame, x: str) -> Chart:
    if x != "size":
        return _arranged("curves" if X_SETTINGS[x] == "load" else "points", x, worded)
    # Sizes make a curve if their areas differ and the mines or the density stay fixed. So the presets make points.
    sizes = worded["size"].nunique()
    held = not followers(worded, ["size"], varying(worded, ["load"]))
    shapes = len(worded.groupby(["size", "real_cells"], observed=True))  # Holes may give a size several areas.
    ordered = 1 < sizes == shapes == worded["real_cells"].nunique()
    return _arranged("curves" if held and ordered else "points", x, worded)


def _arranged(kind: Kind, x: str, rows: pd.DataFrame, restated: Sequence[str] = ()) -> Chart:
    along = X_SETTINGS.get(x, x)
    others = [name for name in SETTINGS if name not in (along, *restated) and not naming.is_default(rows, name)]
    free = varying(rows, others)
    title = describe(rows, [setting for setting in others if setting not in free])
    beneath: list[str] = []
    legend: list[str] = []
    if kind == "points":
        _require_few(rows[along].nunique(), MOST_CATEGORIES, f"values of {x}", rows)
        beneath = followers(rows, [along], free)
        free = [setting for setting in free if setting not in beneath]
    if kind != "maps" and free:
        # Readers compare ways of playing, so those share a panel. If they do not vary, the first free setting does.
        leaders = [setting for setting in free if setting in ("strategy", "rung")][::-1] or free[:1]
        legend = leaders + followers(rows, leaders, [setting for setting in free if setting not in leaders])
        _require_few(_combinations(rows, legend), MOST_CURVES, "curves in a panel", rows)
    apart = [setting for setting in free if setting not in legend]
    _require_few(_combinations(rows, apart), MOST_PANELS, "panels", rows)
    return Chart(kind, x, rows, title, split(rows, apart), legend, beneath)


def _combinations(rows: pd.DataFrame, settings: list[str]) -> int:
    return rows.groupby(settings, observed=True).ngroups if settings else 1


def _require_few(count: int, most: int, what: str, rows: pd.DataFrame) -> None:
    if count <= most:
        return
    filters = X_SETTINGS | {name: name for name in ("density", "mines", "rules", "guess")}
    useful = [name for name, column in filters.items() if rows[column].nunique() > 1]
    useful += [f"your column {column.removeprefix(OWN)}" for column in rows.columns if column.startswith(OWN)]
    cure = f"narrow it by {' or '.join(useful or ['budget'])}, or choose another x"
    raise InputError(f"the picture would have {count:,} {what} and {most} is the most; {cure}")
