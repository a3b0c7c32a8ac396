"""A table as points to draw or to interpolate: reading it, checking it and pooling its seeds."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from minebatch.board.boards import NO_START
from minebatch.board.geometry import MAX_SIDE
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import expanded
from minebatch.store.arrow import kind_of, read_table, require_known_version
from minebatch.store.export import is_export, read_export
from minebatch.store.table import KEY_COLUMNS, KEY_DEFAULTS, LABELS, Table, are_given, mean_mines, real_cells
from minebatch.wording import likely_meant, named

SIDES = "plot:sides"  # a column for `Table.sides`. A row that has sides has no rules and no guess
OWN = "own:"  # begins the name of a user's column that tells points apart
COMBINATION = [*(name for name in KEY_COLUMNS if name != "seed"), SIDES]
_ADVICE = "give a summary table, as simulate makes"


def read_rows(given: object, tables: list[Table]) -> tuple[Table, pd.DataFrame]:
    """Give the kind of a DataFrame or of a table's file, and a copy of its rows that is fit to draw."""
    if isinstance(given, pd.DataFrame):
        named_index = any(name is not None and name not in given.columns for name in given.index.names)
        rows, kind, source = given.reset_index(drop=not named_index), None, "the table"
    elif isinstance(given, str | os.PathLike) and is_export(path := expanded(given)):
        rows, kind, source = read_export(path), None, str(Path(given))
    elif isinstance(given, str | os.PathLike):
        stored, source = read_table(path, _ADVICE), str(Path(given))
        rows, kind = stored.to_pandas(ignore_metadata=True), kind_of(stored)
    else:
        raise InputError(f"cannot read a value of type {type(given).__name__}; {_ADVICE}, or the path of one")
    if rows.columns.has_duplicates:
        raise InputError(f"{source} has two columns named {rows.columns[rows.columns.duplicated()][0]}; rename one")
    require_known_version(rows.get("format_version", []), source)  # first: a newer table may well have other columns

    # Rows of several kinds may be joined. The summary's mark counts for least, since other kinds have that column too.
    marked = sorted((one for one in tables if one.mark in rows), key=lambda one: one.mark == Table.measure)
    likely = [one for one in tables if one.kind == kind] + [one for one in marked if rows[one.mark].count()] + marked
    likely += [one for one in tables if one.mark == Table.measure]  # so that a refusal says what a summary would have
    return likely[0], _checked(rows, likely[0], source)


def _checked(rows: pd.DataFrame, table: Table, source: str) -> pd.DataFrame:
    defaults = KEY_DEFAULTS | {name: table.optional[name] for name in table.key if name in table.optional}
    for name, default in defaults.items():  # rows of earlier formats, also where they are joined to later ones
        given = rows[name].astype(object) if name in rows else pd.Series(None, rows.index, object)
        rows[name] = given.where(given.notna(), default).infer_objects()
    needed = [*table.key, *table.part.split(), *(name for name in KEY_DEFAULTS if name in table.columns), "density"]
    kinds = {name: table.columns[name] for name in (*needed, *table.drawn, *table.counts)}
    if missing := [name for name in kinds if name not in rows]:
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise InputError(f"{source} is not {table.noun}: it lacks {', '.join(missing[:3])}{more}; {_ADVICE}")
    if rows.empty:
        raise InputError(f"{source} has no rows to draw")
    for name, kind in kinds.items():
        column = rows[name].dropna() if name in table.optional else rows[name]
        if column.isna().any() or not (kind is str or (is_numeric_dtype(column) and np.isfinite(column).all())):
            raise InputError(f"column {name} of {source} has gaps or values of the wrong kind; {_ADVICE}")
        rows[name] = rows[name] if rows[name].hasnans else rows[name].astype("int64" if kind is int else kind)
    possible = rows["start_row"].between(0, rows["height"] - 1) & rows["start_col"].between(0, rows["width"] - 1)
    possible |= are_given(rows) & (rows[["start_row", "start_col"]] == NO_START).all(axis=1)
    possible &= (rows[["width", "height"]] <= MAX_SIDE).all(axis=1) & table.counts_agree(rows)
    possible &= ~(rows[[name for name, kind in kinds.items() if kind is int and "start" not in name]] < 0).any(axis=1)
    if not (possible := possible & ~(rows["ci_low"] > rows["ci_high"]) if table.measure else possible).all():
        raise InputError(f"row {possible.argmin()} of {source} has an impossible start, size, count or interval")
    if "topology_definition_a" in table.columns:
        _share_holes(rows)
    if "mines" in table.columns and (given := are_given(rows)).any():
        rows["mines"] = rows["mines"].mask(given, rows.apply(mean_mines, axis=1).round()).astype("int64")
    lacking = {name: kind() for name, kind in KEY_COLUMNS.items() if name not in table.columns}
    records: Any = rows.to_dict("records") if lacking else []
    return rows.assign(**lacking | {SIDES: table.sides(records) or ""})


def _share_holes(rows: pd.DataFrame) -> None:
    """Give the comparisons of two topologies the holes that both sides have, so that those do not count as cells."""
    apart = rows[(rows["topology_definition"] == "") & (rows["topology_definition_a"] != "")]
    for _, same in apart.groupby(["width", "height", "topology_definition_a"]):
        row = same.iloc[0]
        side = Topology.from_row({**row, "topology": "any", "topology_definition": row["topology_definition_a"]})
        if side.holes.any():
            shape = Topology.of("square", str(side.size), side.holes)
            rows.loc[same.index, ["topology", "topology_definition"]] = "with holes", shape.definition


def pooled_points(rows: pd.DataFrame, table: Table, y: str, x: str | None = None) -> pd.DataFrame:
    """Give a row for each combination, with the value in `y`, and its 95% interval, if it has one, in `low` and `high`.

    `density` stays the one that was asked for. `real_density` is the boards' own, after rounding to whole mines.
    `x` is a column that must tell points apart, whether or not the settings do.
    """
    measures = [str(name) for name in rows.columns if name not in KEY_COLUMNS and is_numeric_dtype(rows[name])]
    if y not in measures:
        raise InputError(f"cannot use {y!r} as {named.y}{likely_meant(y, measures)}; choose from {', '.join(measures)}")
    if not np.isfinite(values := rows[y].astype("float64")).any():
        raise InputError(f"column {y} is empty in these rows; choose another y")
    own = _own_settings(rows, table, y, x)
    combination = [*COMBINATION, *own]
    error = rows[f"{y}_error"].astype("float64") if y.endswith("_share") and f"{y}_error" in rows else np.nan
    low, high = (rows["ci_low"], rows["ci_high"]) if y == table.measure else (values - error, values + error)
    counts = {name: rows.get(name, 0) if "n" in table.columns else 0 for name in ("n", "over_budget", *table.counts)}
    runs = rows[[*COMBINATION, "density"]].assign(**own, **counts, y=values, low=low, high=high)
    runs = runs.assign(known=values.notna(), sample=_samples(rows))
    # Two rows of one sample both start at board 0, so the shorter run is part of the longer. The mines of given boards
    # depend on how many were played, and sets of them that share a name make a point for each density.
    runs = runs.sort_values(["known", "n"], ascending=False, kind="stable")
    runs = runs[~runs.assign(mines=runs["mines"].mask(are_given(runs), 0)).duplicated([*combination, "sample"])]
    runs["set_density"] = runs["density"].where(are_given(runs), 0.0)
    combination.append("set_density")
    runs = runs[runs["known"] | ~runs.duplicated(combination)]

    groups = runs.groupby(combination, observed=True)
    points = groups[["density", "y", "low", "high"]].first().join(groups[list(counts)].sum())
    if (several := groups.size() > 1).any():
        shared = runs[runs.duplicated(combination, keep=False)].groupby(combination, observed=True)
        points.loc[several, ["y", "low", "high"]] = np.array([_pooled(seeds, table, y) for _, seeds in shared])
    points = points.reset_index()
    records: Any = points.to_dict("records")
    real = [*map(LABELS["actual_density"], records)] if "mines" in table.columns else np.nan
    return points.assign(real_density=real, real_cells=[*map(real_cells, records)])


def _samples(rows: pd.DataFrame) -> "pd.Series[str]":
    """Name the boards that each row was played on. Another seed gives the caller's own boards no others."""
    digests = rows["boards_digest"].map(str) if "boards_digest" in rows else ""
    return rows["seed"].map(str).mask(are_given(rows), digests)


def longest_runs(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Give the rows of a table that has several for each key, less those of runs that a longer one includes."""
    key = [
        rows["mines"].mask(are_given(rows), 0),
        _samples(rows),
        *(rows[name] for name in table.key if name != "mines"),
    ]
    longest = rows[rows["n"] == rows.groupby(key)["n"].transform("max")]
    return longest[longest.groupby([*key, table.part]).cumcount() == 0]


def _pooled(seeds: pd.DataFrame, table: Table, y: str) -> tuple[float, float, float]:
    """Pool a point's seeds. They are independent, so the errors of their weighted mean add in quadrature."""
    if y == table.measure and table.counts:
        return table.pooled(*(sum(seeds[name].tolist()) for name in table.counts))
    if y in (*table.counts, "over_budget", "seconds") or y.endswith("_sum"):
        return seeds["y"].sum(), math.nan, math.nan
    weights = seeds["n"] / n if (n := sum(seeds["n"].tolist())) else 1 / len(seeds)
    mean = (weights * seeds["y"]).sum()
    below, above = (math.hypot(*weights * (seeds[end] - seeds["y"])) for end in ("low", "high"))
    return mean, mean - below, mean + above


def _own_settings(rows: pd.DataFrame, table: Table, y: str, x: str | None) -> dict[str, pd.Series]:
    """Give those of the user's columns that are needed to tell apart rows with the same key, as ordered categories."""
    key = [*COMBINATION, "seed"]
    names = [name for name in rows.columns if name not in (*table.columns, *key) or name == x]
    texts = {name: rows[name].astype(object).where(rows[name].notna(), "none").map(str) for name in names}
    own: dict[str, pd.Series] = {}
    for name in sorted(names, key=lambda name: (name != x, name == y, texts[name].nunique())):
        # A fraction that differs between a short run and a long one was most likely worked out from their results.
        is_measure = (name == y or is_float_dtype(rows[name])) and "n" in table.counts
        alike = [rows[column] for column in ([*key, "n"] if is_measure else key)]
        if name == x or texts[name].groupby([*alike, *own.values()], observed=True).nunique().max() > 1:
            if name == y != x:
                raise InputError(f"some rows differ in nothing but {y}; add a column that says which is which")
            has_order = rows[name].dtype.kind in "biufM" or isinstance(rows[name].dtype, pd.CategoricalDtype)
            order = texts[name].loc[rows[name].sort_values().index] if has_order else texts[name]
            own[f"{OWN}{name}"] = texts[name].astype(pd.CategoricalDtype(list(order.unique()), ordered=True))
    return own
