"""Picking the rows of a summary table that a user asked to see."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from minebatch.board.geometry import Size
from minebatch.display.plots.naming import in_start_map, size_names, start_names
from minebatch.errors import InputError
from minebatch.player.rules.sets import Rules
from minebatch.settings.ranges import RUNG_SETS, listed
from minebatch.settings.values import is_cell
from minebatch.store.points import SIDES


def select_rows(rows: pd.DataFrame, wanted: Mapping[str, object]) -> pd.DataFrame:
    """Keep the rows that have, for each setting that is not None, one of the values wanted."""
    before = len(rows)
    for setting, given in wanted.items():
        if given is None:
            continue
        values = _values(setting, given)
        if not values:
            raise InputError(f"{setting} is an empty list; give at least one value, or leave it out")
        keep = np.zeros(len(rows), dtype=bool)
        for value in values:
            found = _matches(rows, setting, value)
            if not found.any():
                where = "the table has" if len(rows) == before else "the rows that fit the other filters have"
                raise InputError(f"no row has {setting} {value}; {where} {_on_offer(rows, setting)}")
            keep |= found.to_numpy()
        rows = rows[keep]
    return rows


def _values(setting: str, given: object) -> list[Any]:
    values = list(listed(given))
    return [tuple(values)] if setting == "start" and is_cell(values) else values


def _matches(rows: pd.DataFrame, setting: str, value: Any) -> "pd.Series[bool]":
    if setting == "size":
        return size_names(rows) == str(value if isinstance(value, Size) else Size.parse(value))
    if setting == "start":
        return _starts_at(rows, value)
    if setting == "rules":
        return _played_with(rows, value)
    if setting in ("first_click", "guess", "topology", "placement", "use_total"):
        return rows[setting].astype(str) == str(value)
    try:
        if setting == "density":
            return (rows["density"] - float(value)).abs() < 1e-9
        return rows[setting] == int(str(value))  # through str, so that 99.5 is refused and not cut to 99
    except (TypeError, ValueError):
        kind = "number, such as 0.2" if setting == "density" else "whole number"
        raise InputError(f"cannot read the {setting} {value!r}; give a {kind}") from None


def _played_with(rows: pd.DataFrame, value: Any) -> "pd.Series[bool]":
    """A name stands for every definition that has gone by it. `Rules`, or text that names a file, stands for one."""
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
    name = value if isinstance(value, str) else None
    if name == "all":
        return in_start_map(rows)
    if name == "center":
        return start_names(rows) == "center"
    try:
        parts = (0, 0) if name == "corner" else name.split(",") if name else value
        row, col = (int(str(part)) for part in parts)
    except (TypeError, ValueError):
        raise InputError(f"cannot read the start {value!r}; write ROW,COL, center, corner or all") from None
    return (rows["start_row"] == row) & (rows["start_col"] == col)


def _on_offer(rows: pd.DataFrame, setting: str) -> str:
    derived = {"size": size_names, "start": start_names, "rules": lambda rows: rows["rules"] + rows[SIDES]}
    column = derived[setting](rows) if setting in derived else rows[setting].sort_values()
    values = [str(value) for value in column.unique()]
    return ", ".join(values[:8]) + (f" and {len(values) - 8} more" if len(values) > 8 else "")
