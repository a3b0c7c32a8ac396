"""Where curves against density cross a level, with intervals."""

import math

import numpy as np
import pandas as pd

from minebatch.kernel.basics import Floats
from minebatch.store.points import COMBINATION, OWN, SIDES, pooled_points
from minebatch.store.table import LABELS, Table, in_reading_order
from minebatch.studies.plot.thresholds import RESULTS, Thresholds

_STEEPEST = 10  # the ratio of the odds at two points, up to which a parabola shows how a share bends between them
_MOST_CURVATURE = 0.15  # of a share against its log-odds; a logistic curve has up to 0.1, and real ones are lopsided
_HIGHEST_POWER = 6  # the log of a rare rate falls as a power of the density, up to the mines in a forced guess


def crossings(rows: pd.DataFrame, table: Table, level: float, y: str) -> pd.DataFrame:
    """Give a row for each curve of `y` in a checked table, as `threshold` describes."""
    points = pooled_points(rows, table, y).sort_values("real_density")
    heights = points[["y", "low", "high"]] - level
    if on_log_axis := table.needs_log_axis and y == table.measure and level > 0:
        heights = (points[["y", "low", "high"]] / level).clip(lower=np.finfo(float).tiny).apply(np.log)
    settings = [name for name in COMBINATION if name not in ("mines", "mine_chance")]
    settings += [name for name in points.columns if name.startswith(OWN)]
    found = []
    for values, curve in points.groupby(settings, observed=True):
        known = curve[np.isfinite(curve["y"])]
        x, band = known["real_density"].to_numpy(), heights.loc[known.index].to_numpy().T
        found.append((*values, *_crossing(x, band, None if on_log_axis else known["y"].to_numpy())))
    names = [name.removeprefix(OWN) for name in settings]
    curves = pd.DataFrame(found, columns=[*names, "density", "ci_low", "ci_high"])
    for name in ("size", "rung"):
        curves[name] = [*map(LABELS[name], curves.to_dict("records"))]  # type: ignore[arg-type]
    curves = curves.assign(actual_density=curves["density"], crossing_of=y, level=level)
    curves = curves.rename(columns={SIDES: "sides"}) if curves[SIDES].any() else curves.drop(columns=SIDES)
    curves = curves.sort_values(["width", "height", "rung"], kind="stable", ignore_index=True)
    results = ["crossing_of", "level", *RESULTS]
    own = [str(name) for name in curves if name not in (*Thresholds.columns, *results)]
    shared = {name: curves[name] for name in Thresholds.columns if name not in results}
    return curves[[*in_reading_order(shared, own), *results]]


def _crossing(x: Floats, band: Floats, shares: Floats | None) -> tuple[float, float, float]:
    """Give where the band's middle first passes through zero, and the ends of its interval."""
    y, low, high = band
    steps = np.flatnonzero(np.diff(np.sign(y)))
    if not len(steps):
        return math.nan, math.nan, math.nan
    if y[steps[0]] < y[steps[0] + 1]:
        y, low, high = -y, -high, -low
    # Noise may take a curve back and forth before it is clearly past the level. The middle crossing stands for them.
    unclear = steps[steps < _first(~(high >= 0) & (y < 0))]
    step = unclear[len(unclear) // 2]
    if len(x) < 3:  # two points show no bend
        return _zero(x, y, step), math.nan, math.nan
    bend = _seen_bend(x, y, step) + _unseen_bend(x, y, shares, step)
    low, high = low - bend, high + bend
    first, last = _zero(x, low, _first(low <= 0) - 1), _zero(x, high, _first(high < 0) - 1)
    if shares is not None:
        less, more = sorted(shares[step : step + 2])
        if more * (1 - less) > _STEEPEST * less * (1 - more):
            first, last = np.minimum(first, x[step]), np.maximum(last, x[step + 1])
    return _zero(x, y, step), first, last


def _first(holds: np.ndarray) -> int:
    return int(np.append(holds, True).argmax())


def _zero(x: Floats, y: Floats, step: int) -> float:
    """Give the zero of the line from point `step` to the next."""
    return x[step] + (x[step + 1] - x[step]) * y[step] / (y[step] - y[step + 1]) if 0 <= step < len(x) - 1 else math.nan


def _seen_bend(x: Floats, y: Floats, step: int) -> float:
    """Give how far a parabola through this step's ends, and the point before or after, strays from straight."""
    curvature = np.diff(np.diff(y) / np.diff(x)) / (x[2:] - x[:-2])
    return np.abs(curvature[max(step - 1, 0) : step + 1]).max() * (x[step + 1] - x[step]) ** 2 / 4


def _unseen_bend(x: Floats, y: Floats, shares: Floats | None, step: int) -> float:
    """Give how much more a curve of rates may stray from straight in this step than its points show.

    Three points of an S-shaped curve can lie on a straight line, so a sweep's first or last step gets all the bend
    that so long a step could have. With a point on either side, only a part can hide, which vanishes in fine sweeps.
    """
    if shares is None:  # `y` is a logarithm
        length = (x[step + 1] - x[step]) / x[step : step + 2].mean()
        most = abs(y[step + 1] - y[step]) * (_HIGHEST_POWER - 1) * length / 8
    else:
        ends = shares[step : step + 2].clip(1e-9, 1 - 1e-9)
        log_odds = min(np.ptp(np.log(ends / (1 - ends))), math.log(_STEEPEST))
        # Near 0 and 1 a share has less room to bend.
        most = min(_MOST_CURVATURE, 1.5 * (ends * (1 - ends)).max()) * log_odds**2 / 8
        length = log_odds / math.log(_STEEPEST)
    return float(most if step in (0, len(x) - 2) else most * length**2)
