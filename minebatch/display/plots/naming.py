"""The settings of a run as a reader thinks of them, and the words for them in legends and titles.

A summary's key has more columns than a run has choices: a start cell may just be each size's centre,
and mines may just follow a density. `name_settings` reduces the key to those choices.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from minebatch.board.deal import FIRST_CLICKS
from minebatch.board.geometry import TOPOLOGIES
from minebatch.player.ladder import RUNGS
from minebatch.player.strategies import GUESSES
from minebatch.store.points import COMBINATION, OWN, SIDES
from minebatch.store.table import MODEL_DEFAULTS, distinct_names, placement_name, real_cells, topology_names

# The load is mines or density, and `own` stands for the user's columns.
SETTINGS = ("size", "load", "topology", "placement", "total", "first_click", "start", "rung", "strategy", "own")
WORDING = {"first_click": "first click {}", "start": "start {}", "strategy": "guess {}", "placement": "{} mines"}
MODEL_COLUMNS = {"topology": "topology", "placement": "placement", "total": "use_total"}

MOST_STARTS_AS_POINTS = 12
_LONGEST_NAME = 70


def size_names(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["width"].astype(str) + "x" + rows["height"].astype(str)


def cell_names(rows: pd.DataFrame) -> "pd.Series[str]":
    return (rows["start_row"].astype(str) + "," + rows["start_col"].astype(str)).replace("-1,-1", "own")


def start_names(rows: pd.DataFrame) -> "pd.Series[str]":
    center = (rows["start_row"] == rows["height"] // 2) & (rows["start_col"] == rows["width"] // 2)
    return cell_names(rows).replace("0,0", "corner").mask(center, "center")


def in_start_map(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Mark the rows that come from a run over all start cells, even one that was stopped early."""
    others = [column for column in COMBINATION if not column.startswith("start_")]
    starts = rows.assign(cell=cell_names(rows)).groupby(others)["cell"].transform("nunique")
    cells = [*map(real_cells, rows.to_dict("records"))]
    return (starts > MOST_STARTS_AS_POINTS) | ((starts > 1) & (starts == cells))


def name_settings(rows: pd.DataFrame) -> pd.DataFrame:
    """Add a column of names for each of SETTINGS, as categories in the order to show them."""

    def ordered(names: "pd.Series[str]", *ranks: pd.Series) -> pd.Categorical:
        order = np.lexsort(ranks[::-1])
        return pd.Categorical(names, categories=names.iloc[order].unique(), ordered=True)

    def rank(names: "pd.Series[str]", known: Sequence[str]) -> pd.Series:
        return names.map({name: place for place, name in enumerate(known)}).fillna(len(known))

    def qualified(names: "pd.Series[str]", detail: str, wording: str) -> "pd.Series[str]":
        """Give the names, adding the `detail` column to any name that occurs with several of its values."""
        ambiguous = rows.groupby(names)[detail].transform("nunique") > 1
        return names.mask(ambiguous, names + rows[detail].map(wording.format))

    # Of two ways to name a setting, the one with fewer values is the one that the user held fixed.
    own = [column for column in rows.columns if column.startswith(OWN)]
    if rows["real_density"].isna().all():  # The table has no such setting.
        load = ordered(pd.Series("", rows.index), rows["mines"])
    elif rows["density"].nunique() < rows["mines"].nunique() or rows["mine_chance"].any():
        load = ordered(rows["density"].map("density {:.10g}".format), rows["density"])
    elif rows.duplicated([*COMBINATION, *own]).any():  # Sets of given boards round to the same mines.
        load = ordered(rows["density"].map("density {:.6g}".format), rows["density"])
    else:
        load = ordered(rows["mines"].map("{:,} mines".format).replace("1 mines", "1 mine"), rows["mines"])
    start = min(start_names(rows), cell_names(rows), key=lambda names: names.nunique())
    labels = pd.Series("", rows.index)
    for column in own:
        labels += f", {column.removeprefix(OWN)} " + rows[column].astype(str)
    rules = _shortened(pd.Series(distinct_names(rows["rules"], rows["rules_definition"]), rows.index) + rows[SIDES])
    level = rank(rows["rules"].str.partition("+")[0], RUNGS)
    strategies = qualified(rows["guess"], "guess_version", " v{}")
    topologies = pd.Series(topology_names(rows["topology"], rows["topology_definition"]), rows.index)
    return rows.assign(
        size=ordered(size_names(rows), rows["real_cells"], rows["width"]),
        load=load,
        topology=ordered(topologies, rank(rows["topology"], TOPOLOGIES), topologies),
        placement=ordered(rows["placement"].map(placement_name), rows["placement"] != "fixed", rows["placement"]),
        total=ordered(rows["use_total"].map({True: "total known", False: "no total"}), ~rows["use_total"]),
        own=ordered(labels.str.removeprefix(", "), *(rows[column].cat.codes for column in own), labels),
        first_click=ordered(rows["first_click"], rank(rows["first_click"], FIRST_CLICKS)),
        start=ordered(start, start != "center", rows["start_row"], rows["start_col"]),
        rung=ordered(qualified(rules, "budget", " (budget {:,})"), level, rules, rows["budget"]),
        strategy=ordered(strategies, rank(rows["guess"], GUESSES), rows["guess"], rows["guess_version"]),
    )


def _shortened(names: "pd.Series[str]") -> "pd.Series[str]":
    """A set of many patterns has a name too long to draw, so its middle is cut. A number keeps such names apart."""
    long = [name for name in names.unique() if len(name) > _LONGEST_NAME]
    cut = {name: f"{name[:30]}…{name[-20:]}" + f" #{place}" * (len(long) > 1) for place, name in enumerate(long, 1)}
    return names.replace(cut)


def varying(rows: pd.DataFrame, settings: Sequence[str]) -> list[str]:
    return [setting for setting in settings if rows[setting].nunique() > 1]


def followers(rows: pd.DataFrame, leaders: list[str], settings: Sequence[str]) -> list[str]:
    """Give those of `settings` that have just one value wherever the leaders are fixed."""
    groups = rows.groupby(leaders, observed=True)
    return [setting for setting in settings if groups[setting].nunique().max() == 1]


def describe(rows: pd.DataFrame, settings: Sequence[str]) -> str:
    """Give words for the given settings, which all the rows share."""
    row = rows.iloc[0]
    words = {name: WORDING.get(name, "{}").format(row[name]) for name in SETTINGS if name in settings}
    if "strategy" in words and (row["guess"] == "none" or row[SIDES]):
        words["strategy"] = "" if "rung" in words or row[SIDES] else "no guess"
    elif "strategy" in words and row["guess"] != "random" and row["rung"] == "exact":
        words["rung"] = ""  # These strategies always use the exact rung, so it need not be named.
    return ", ".join(filter(None, words.values()))


def is_default(rows: pd.DataFrame, setting: str) -> bool:
    """Give whether the setting is part of the model and has its default in every row, so that no title needs it."""
    column = MODEL_COLUMNS.get(setting)
    return column is not None and bool((rows[column] == MODEL_DEFAULTS[column]).all())
