"""The critical density of each curve in a table."""

import pandas as pd

from minebatch.files import PathName
from minebatch.settings.keywords import Number
from minebatch.settings.values import number
from minebatch.store.points import read_rows
from minebatch.studies.rare.estimates_file import without_wrong_climbs
from minebatch.studies.rates.crossing import crossings


def threshold(table: pd.DataFrame | PathName, level: Number = 0.5, y: str = "win_rate") -> pd.DataFrame:
    """Give a row for each curve of `y` against density: the `density` at which it crosses `level`, else NaN.

    `table` is what `plot` takes. A curve is the rows that differ only in their mines, with seeds pooled. It runs
    straight between its points, at the boards' real density; for estimates, straight on a log axis.

    `ci_low` and `ci_high` are where the edges of its 95% band cross the level, once the band is widened by as much as
    the curve may bend between two points. That holds however the points are correlated. Where the curve falls too
    steeply for its bend to be known, the interval takes in both points. An end is NaN if the band does not clear the
    level within the sweep, if the curve has only two points, or if `y` has no intervals.
    """
    return crossings(without_wrong_climbs(read_rows(table)), float(number(level, "level")), y)
