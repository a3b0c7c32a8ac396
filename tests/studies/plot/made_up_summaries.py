"""Summary tables with made-up win rates, shaped like those that simulate returns."""

import itertools
import math

import pandas as pd

from minebatch.intervals import wilson
from minebatch.player.ladder import RUNGS


def summary_row(
    size="30x16", mines=99, density=None, rules="subtraction", first_click="zero", start=None, guess="none", **columns
):
    width, height = map(int, size.split("x"))
    cells = width * height
    mines = mines if density is None else math.floor(density * cells + 0.5)
    row, col = start or (height // 2, width // 2)
    skill = 0.03 * RUNGS.index(rules) + 0.02 * (guess != "none") - 0.02 * (first_click != "zero")
    skill += 0.02 * (row + 1) / height + 0.004 * col / width
    n = columns.pop("n", 1000)
    wins = columns.pop("wins", round(n / (1 + math.exp(9 * math.log(cells) * (mines / cells - 0.09 - skill)))))
    low, high = wilson(wins, n)
    return {
        **{"width": width, "height": height, "mines": mines, "density": density or mines / cells},
        **{"first_click": first_click, "start_row": row, "start_col": col, "rules": rules, "guess": guess},
        **{"guess_version": int(guess != "none"), "budget": 5000 * (rules == "exact"), "seed": 0},
        **{"n": n, "wins": wins, "win_rate": wins / n, "ci_low": low, "ci_high": high},
        **{"opened_mean": cells / 2, "guesses_mean": 0.0, "over_budget": 0, "seconds": 1.0, "format_version": 1},
        **columns,
    }


def summary(**settings):
    """A row for each combination of the settings that are lists."""
    lists = [values if isinstance(values, list) else [values] for values in settings.values()]
    return pd.DataFrame(summary_row(**dict(zip(settings, row, strict=True))) for row in itertools.product(*lists))


def all_starts(width, height):
    return list(itertools.product(range(height), range(width)))


def estimates(**settings):
    """A table of rare rates, which fall tenfold with every two mines."""
    table = summary(**settings).drop(columns=["n", "wins", "opened_mean", "guesses_mean", "over_budget"])
    rate = 10 ** (40 - table["mines"] / 2)
    return table.assign(win_rate=rate, log10_win_rate=40 - table["mines"] / 2, ci_low=rate / 1.1, ci_high=rate * 1.1)
