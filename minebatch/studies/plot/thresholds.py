"""The table of thresholds: a row for each curve, with the density at which it crosses a level."""

import math
from typing import Any

from minebatch.store.table import SETTING_COLUMNS, Key, Row, Table, typed

_ALONG_A_CURVE = ("mines", "mine_chance", "seed", "density", "actual_density")
RESULTS = typed(float, "actual_density density ci_low ci_high")


class Thresholds(Table):
    """`crossing_of` and `level` are not declared, so that where they vary a plot tells the rows apart by them."""

    kind, noun, mark, measure = "thresholds", "a table of thresholds", "crossing_of", "density"
    along = "size"
    key = tuple(name for name in Key._fields if name not in _ALONG_A_CURVE)
    columns = {name: kind for name, kind in SETTING_COLUMNS.items() if name not in _ALONG_A_CURVE} | RESULTS
    optional, drawn = Table.optional | dict.fromkeys(RESULTS, math.nan), ("ci_low", "ci_high")

    def sides(self, rows: list[Row]) -> list[str]:
        return [row["sides"] for row in rows if "sides" in row]

    def printed(self, row: Row) -> dict[str, str]:
        figures = [row[name] for name in (self.measure, *self.drawn)]
        density, low, high = ("-" if math.isnan(figure) else f"{figure:.4f}" for figure in figures)
        own = {name: str(row[name]) for name in row if name not in (*self.columns, "sides", self.mark, "level")}
        guess = {"guess": row["guess"]} if row["guess"] else {}
        return guess | own | {"level": f"{row['level']:g}", "threshold": density, "95% interval": f"{low} to {high}"}

    def measure_name(self, rows: Any) -> str:
        (name, level), *others = set(zip(rows[self.mark], rows["level"], strict=True))
        return "Threshold density" if others else f"Density at {name.replace('_', ' ')} {level:g}"
