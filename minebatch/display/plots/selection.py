"""Picking the rows of a summary table that a user asked to see."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from minebatch.board.geometry import Geometry, Size
from minebatch.board.topology import Topology
from minebatch.display.plots.naming import cell_names, in_start_map, size_names, start_names
from minebatch.errors import InputError
from minebatch.player.rules.sets import Rules
from minebatch.settings.ranges import RUNG_SETS, listed
from minebatch.settings.values import MAX_SEED, cell_of, is_cell, number, whole
from minebatch.store.points import SIDES
from minebatch.wording import likely_meant


def select_rows(rows: pd.DataFrame, wanted: Mapping[str, object]) -> pd.DataFrame:
    """Keep the rows that have, for each setting that is not None, one of the values wanted."""
    before = len(rows)
    for setting, given in wanted.items():
        if given is None:
            continue
        if not (values := list(listed(given))):
            raise InputError(f"{setting} is an empty list; give at least one value, or leave it out")
        keep = np.zeros(len(rows), dtype=bool)
        for value in [tuple(values)] if setting in ("start", "size") and is_cell(values) else values:
            found = _matches(rows, setting, value)
            if not found.any():
                names = _on_offer(rows, setting)
                offer = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
                meant = likely_meant(value, [name for name in names if name[:1].isalpha()])
                where = "the table has" if len(rows) == before else "the rows that fit the other filters have"
                raise InputError(f"no row has {setting} {value}{meant}; {where} {offer}")
            keep |= found.to_numpy()
        rows = rows[keep]
    return rows


def _matches(rows: pd.DataFrame, setting: str, value: Any) -> "pd.Series[bool]":
    if setting == "size":
        return size_names(rows) == str(value if isinstance(value, Size) else Size.parse(value))
    if setting == "start":
        return _starts_at(rows, value)
    if setting == "rules":
        return _played_with(rows, value)
    if isinstance(value, Topology):
        return (rows["topology"] == value.name) & (rows["topology_definition"] == value.definition)
    if setting == "density":
        return (rows["density"] - float(number(value, setting))).abs() < 1e-9
    if setting in ("mines", "seed", "budget"):
        return rows[setting] == whole(value, setting, 0, MAX_SEED)
    return rows[setting].astype(str) == str(value)


def _played_with(rows: pd.DataFrame, value: Any) -> "pd.Series[bool]":
    """A name matches every set of rules that was stored under it. `Rules`, or a file's path, matches one definition."""
    if not isinstance(value, Rules):
        matches = (rows["rules"] + rows[SIDES]).isin(RUNG_SETS.get(str(value), [str(value)]))
        try:
            value = None if matches.any() else Rules(value)
        except InputError:  # The caller's message lists what the table has.
            value = None
        if value is None:
            return matches
    return (rows["rules"] == str(value)) & (rows["rules_definition"] == value.definition)


def _starts_at(rows: pd.DataFrame, value: Any) -> "pd.Series[bool]":
    if isinstance(value, str) and value == "all":
        return in_start_map(rows)
    cells = pd.Series("", rows.index)  # The centre is a different cell on each size, and among other holes.
    for _, same in rows.groupby(["width", "height", "topology_definition"]):
        row: Any = {**same.iloc[0], "topology": "any"}
        topology = Topology.from_row(row) if row["topology_definition"] else "square"
        cells[same.index] = "{},{}".format(*cell_of(value, Geometry(row["width"], row["height"], topology), "start"))
    return cell_names(rows) == cells


def _on_offer(rows: pd.DataFrame, setting: str) -> list[str]:
    derived = {"size": size_names, "start": start_names, "rules": lambda rows: rows["rules"] + rows[SIDES]}
    column = derived[setting](rows) if setting in derived else rows[setting].sort_values()
    return [str(value) for value in column.unique()]
