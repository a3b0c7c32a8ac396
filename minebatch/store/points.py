"""A table as points to draw or to interpolate: reading it, checking it and pooling its seeds.

It is a summary table, or one of estimates. Those have `log10_win_rate`, no counts, and gaps where no rate is known.
A table of comparisons has `difference` in place of `win_rate`.
"""

import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from minebatch.board.geometry import MAX_SIDE
from minebatch.errors import InputError
from minebatch.files import expanded
from minebatch.intervals import paired_difference, wilson
from minebatch.store.arrow import read_table, require_known_version
from minebatch.store.comparisons_file import RESULTS, as_summary, checked_comparisons
from minebatch.store.summary_rows import COLUMNS, KEY_COLUMNS, KEY_DEFAULTS

COMBINATION = [name for name in KEY_COLUMNS if name != "seed"]
OWN = "own:"  # begins the name of a user's column that tells points apart
_RATES = ["win_rate", "ci_low", "ci_high"]
_ADDITIVE = {"n", "wins", "over_budget", "seconds", "only_a", "only_b", "wins_a", "wins_b"}
_ADVICE = "give a summary table, as simulate makes"


def read_frame(table: object) -> pd.DataFrame:
    """Give a copy of any table, given as a DataFrame or the path of a Parquet file."""
    if isinstance(table, pd.DataFrame):
        named_index = any(name is not None and name not in table.columns for name in table.index.names)
        return table.reset_index(drop=not named_index)
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"cannot read a value of type {type(table).__name__}; {_ADVICE}, or the path of one")
    frame: pd.DataFrame = read_table(expanded(table), _ADVICE).to_pandas(ignore_metadata=True)
    return frame


def read_rows(table: object) -> pd.DataFrame:
    """Read a table as `read_frame` does, and check it as a table of rates."""
    return checked_rows(read_frame(table), str(Path(table)) if isinstance(table, str | os.PathLike) else "the table")


def is_estimate(rows: pd.DataFrame) -> bool:
    return "log10_win_rate" in rows.columns and ("wins" not in rows.columns or rows["wins"].hasnans)


def is_comparison(rows: pd.DataFrame) -> bool:
    return "only_a" in rows.columns and "win_rate" not in rows.columns


def checked_rows(rows: pd.DataFrame, source: str) -> pd.DataFrame:
    if rows.columns.has_duplicates:
        raise InputError(f"{source} has two columns named {rows.columns[rows.columns.duplicated()][0]}; rename one")
    require_known_version(rows.get("format_version", []), source)  # first: a newer table may well have other columns
    if is_comparison(rows):
        rows = as_summary(checked_comparisons(rows, source))
        return checked_rows(rows.assign(wins=0, win_rate=0.0), source).drop(columns=["wins", "win_rate"])
    for name, default in KEY_DEFAULTS.items():  # rows of earlier formats, also where they are joined to later ones
        given = rows[name].astype(object) if name in rows else pd.Series(None, rows.index, object)
        rows[name] = given.where(given.notna(), default).infer_objects()
    counted = not is_estimate(rows)
    kinds = KEY_COLUMNS | {name: COLUMNS[name] for name in ["density", *_RATES, *(["n", "wins"] if counted else [])]}
    if missing := [name for name in kinds if name not in rows]:
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise InputError(f"{source} is not a summary table: it lacks {', '.join(missing[:3])}{more}; {_ADVICE}")
    if rows.empty:
        raise InputError(f"{source} has no rows; run simulate first")
    for name, kind in kinds.items():
        column = rows[name] if counted or name not in _RATES else rows[name].dropna()
        if column.isna().any() or not (kind is str or (is_numeric_dtype(column) and np.isfinite(column).all())):
            raise InputError(f"column {name} of {source} has gaps or values of the wrong kind; {_ADVICE}")
    rows = rows.astype({name: "int64" if kind is int else kind for name, kind in kinds.items()})
    possible = rows["start_row"].between(0, rows["height"] - 1) & rows["start_col"].between(0, rows["width"] - 1)
    possible &= (rows[["width", "height"]] <= MAX_SIDE).all(axis=1) & ~(rows["ci_low"] > rows["ci_high"])
    if counted:
        possible &= (rows["n"] > 0) & rows["wins"].between(0, rows["n"])
    if not possible.all():
        raise InputError(f"row {possible.argmin()} of {source} has an impossible start, size, count or interval")
    return rows


def pooled_points(rows: pd.DataFrame, y: str, x: str | None = None) -> pd.DataFrame:
    """Give a row for each combination, with the value in `y`, and its 95% interval, if it has one, in `low` and `high`.

    `density` stays the one that was asked for. `real_density` is the boards' own, after rounding to whole mines.
    `x` is a column that must tell points apart, whether or not the settings do.
    """
    measures = [str(name) for name in rows.columns if name not in KEY_COLUMNS and is_numeric_dtype(rows[name])]
    if y not in measures:
        raise InputError(f"cannot use {y!r} as y; choose from {', '.join(measures)}")
    counted, values = not is_estimate(rows), rows[y].astype("float64")
    if not np.isfinite(values).any():
        raise InputError(f"column {y} is empty in these rows; choose another y")
    own = _own_settings(rows, y, x)
    combination = [*COMBINATION, *own]
    error = rows[f"{y}_error"].astype("float64") if y.endswith("_share") and f"{y}_error" in rows else np.nan
    has_interval = y == ("difference" if is_comparison(rows) else "win_rate")
    low, high = (rows["ci_low"], rows["ci_high"]) if has_interval else (values - error, values + error)
    counts = {name: rows.get(name, 0) if counted else 0 for name in ("n", "wins", "over_budget")}
    counts |= {name: rows[name] for name in ("only_a", "only_b") if is_comparison(rows)}
    runs = rows[[*KEY_COLUMNS, "density"]].assign(**own, **counts, y=values, low=low, high=high)
    # Two rows with one seed both start at board 0, so the shorter run is part of the longer.
    runs = runs.assign(known=values.notna()).sort_values(["known", "n"], ascending=False, kind="stable")
    runs = runs.drop_duplicates([*combination, "seed"])
    runs = runs[runs["known"] | ~runs.duplicated(combination)]

    groups = runs.groupby(combination, observed=True)
    points = groups[["density", "y", "low", "high"]].first().join(groups[list(counts)].sum())
    if (several := groups.size() > 1).any():
        shared = runs[runs.duplicated(combination, keep=False)].groupby(combination, observed=True)
        points.loc[several, ["y", "low", "high"]] = np.array([_pooled(seeds, y) for _, seeds in shared])
    points = points.reset_index()
    real = points["mines"] / (points["width"] * points["height"])
    return points.assign(real_density=real.where(points["placement"] == "fixed", points["mine_chance"]))


def _pooled(seeds: pd.DataFrame, y: str) -> tuple[float, float, float]:
    """Pool a point's seeds. They are independent, so the errors of their weighted mean add in quadrature."""
    n, wins = (sum(seeds[name].tolist()) for name in ("n", "wins"))
    if y == "win_rate" and n:
        return wins / n, *wilson(wins, n)
    if y == "difference" and "only_a" in seeds:
        only_a, only_b = (sum(seeds[name].tolist()) for name in ("only_a", "only_b"))
        return (only_a - only_b) / n, *paired_difference(only_a, only_b, n)
    if y in _ADDITIVE or y.endswith("_sum"):
        return seeds["y"].sum(), math.nan, math.nan
    weights = seeds["n"] / n if n else 1 / len(seeds)
    mean = (weights * seeds["y"]).sum()
    below, above = (math.hypot(*weights * (seeds[end] - seeds["y"])) for end in ("low", "high"))
    return mean, mean - below, mean + above


def _own_settings(rows: pd.DataFrame, y: str, x: str | None) -> dict[str, pd.Series]:
    """Give those of the user's columns that are needed to tell apart rows with the same key, as ordered categories."""
    ours = [*COLUMNS, "log10_win_rate", *(RESULTS if is_comparison(rows) else [])]
    names = [name for name in rows.columns if name not in ours or name == x]
    texts = {name: rows[name].astype(object).where(rows[name].notna(), "none").map(str) for name in names}
    own: dict[str, pd.Series] = {}
    for name in sorted(names, key=lambda name: (name != x, name == y, texts[name].nunique())):
        # A fraction that differs between a short run and a long one was most likely worked out from their results.
        is_measure = (name == y or is_float_dtype(rows[name])) and not is_estimate(rows)
        alike = [rows[column] for column in ([*KEY_COLUMNS, "n"] if is_measure else KEY_COLUMNS)]
        if name == x or texts[name].groupby([*alike, *own.values()], observed=True).nunique().max() > 1:
            if name == y != x:
                raise InputError(f"some rows differ in nothing but {y}; add a column that says which is which")
            has_order = rows[name].dtype.kind in "biufM" or isinstance(rows[name].dtype, pd.CategoricalDtype)
            order = texts[name].loc[rows[name].sort_values().index] if has_order else texts[name]
            own[f"{OWN}{name}"] = texts[name].astype(pd.CategoricalDtype(list(order.unique()), ordered=True))
    return own
