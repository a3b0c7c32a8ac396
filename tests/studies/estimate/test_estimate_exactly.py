"""`estimate` against the enumeration of small boards, and where walks are known to fail."""

import math
from functools import cache

import naive
import numpy as np
import pandas as pd
import pytest

import minebatch as mb
from minebatch.board.geometry import Geometry
from minebatch.studies.estimate import estimation

FIRST_CLICKS = ["zero", "safe", "any", "xp"]
SMALL = [("4x3", (0, 0), "square"), ("4x3", (1, 2), "torus"), ("5x2", (1, 2), "square")]


def without(monkeypatch, *methods):
    for method in methods:
        monkeypatch.setattr(estimation.Estimation, method, lambda *_: None)


@cache
def every_game(size, start, topology, rules, use_total):
    """All layouts, as `[layout, cell]`, and which are won. Layout k has a mine in cell c if bit c of k is set."""
    width, height = map(int, size.split("x"))
    layouts = np.arange(2 ** (width * height))[:, None] >> np.arange(width * height) & 1 == 1
    settings = {"start": start, "topology": topology, "rules": rules, "use_total": use_total}
    return layouts, mb.play(layouts.reshape(-1, height, width), **settings, threads=1)["won"].to_numpy()


def true_rate(row):
    """From the definitions of the first clicks, with no thought of which layouts could be won."""
    start, place = (row.start_row, row.start_col), row.start_row * row.width + row.start_col
    layouts, won = every_game(row.size, start, row.topology, row.rules, row.use_total)
    around = Geometry(row.width, row.height, row.topology).around(start)
    spared = {"zero": [start, *around], "safe": [start]}.get(row.first_click, [])
    mines, chance = layouts.sum(axis=1), row.mine_chance
    weights = mines == row.mines if row.placement == "fixed" else (chance / (1 - chance)) ** mines
    weights = weights * ~layouts[:, [r * row.width + c for r, c in spared]].any(axis=1)
    if row.first_click == "xp":
        bits = np.arange(len(layouts))
        won = won[np.where(layouts[:, place], (bits | bits + 1) & ~(1 << place) & bits[-1], bits)]
    return weights[won].sum() / weights.sum()


@pytest.mark.parametrize(("size", "start", "topology"), SMALL)
@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_enumerated_rates_are_exact_up_to_full_density(monkeypatch, size, start, topology, first_click):
    without(monkeypatch, "_count")
    geometry = Geometry(*map(int, size.split("x")), topology)
    most = geometry.cells - {"zero": 1 + len(geometry.around(start)), "any": 0}.get(first_click, 1)
    settings = {"start": start, "topology": topology, "first_click": first_click, "rules": "all", "threads": 1}
    fixed = mb.estimate(size, f"0:{most}", **settings)
    independent = mb.estimate(size, density=[0.3, 0.9], placement="independent", **settings)
    for row in [*fixed.itertuples(), *independent.itertuples()]:
        rate = true_rate(row)
        assert row.method == ("enumerate" if rate else "impossible"), row
        assert row.win_rate == pytest.approx(rate, rel=1e-9) and row.ci_low <= rate <= row.ci_high, row


@pytest.mark.filterwarnings("ignore:no rate")
@pytest.mark.parametrize(("rules", "first_click"), [*zip(naive.RUNGS[1:], FIRST_CLICKS, strict=True)])
def test_climbs_agree_with_enumeration_up_to_full_density(monkeypatch, rules, first_click):
    without(monkeypatch, "_count")
    settings = {"size": "5x5", "rules": rules, "first_click": first_click, "ci": 0.3, "threads": 1}
    settings["topology"] = "torus" if first_click in ("zero", "any") else "square"
    sweeps = [{"mines": "3:16"}, {"density": [0.4, 0.8], "placement": "independent"}][: 1 + (rules != "exact")]
    exact = pd.concat(mb.estimate(**settings, **sweep) for sweep in sweeps)
    without(monkeypatch, "_enumerate")
    climbed = pd.concat(mb.estimate(**settings, **sweep) for sweep in sweeps)
    assert (climbed["method"] == "climb").sum() > 10
    for row, rate in zip(climbed.itertuples(), exact["win_rate"], strict=True):
        if row.method == "climb":
            assert abs(math.log(row.win_rate / rate)) < 2 * math.log(row.win_rate / row.ci_low) + 1e-9, row


def test_the_464_boards_that_zero_wins():
    (row,) = mb.estimate("7x5", 9, rules="zero").itertuples()
    assert (row.method, row.boards) == ("enumerate", 3_124_550)
    assert row.win_rate == pytest.approx(464 / 3_124_550)


def test_a_climb_adds_the_boards_that_are_won_without_a_zero(monkeypatch):
    settings = {"size": "5x5", "density": 0.8, "placement": "independent", "first_click": "safe", "ci": 0.3}
    without(monkeypatch, "_count", "_enumerate")
    (row,) = mb.estimate(**settings).itertuples()
    assert row.method == "climb" and row.win_rate == pytest.approx(0.8**24, rel=0.001)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": "9x9", "mines": 30, "rules": "zero"},
        {"size": "7x4", "mines": 7, "rules": "saturation", "topology": "torus"},
        {"size": "12x3", "mines": 9, "rules": "overlap", "topology": "torus"},
        {"size": "20x2", "mines": 10, "rules": "exact"},
        {"size": "7x3", "mines": 10, "rules": "exact", "start": (1, 0)},
        {"size": "8x3", "mines": 10, "rules": "saturation", "start": "corner"},
    ],
    ids=str,
)
def test_there_is_no_climb_where_walks_miss_won_boards(monkeypatch, settings):
    without(monkeypatch, "_count", "_enumerate")
    with pytest.warns(UserWarning, match="no rate for .* a walk misses"):
        (row,) = mb.estimate(**settings).itertuples()
    assert math.isnan(row.win_rate) and "a walk misses" in row.note


def test_a_rate_that_cannot_be_climbed_is_counted_for_longer():
    (row,) = mb.estimate("9x9", 10, rules="zero", ci=0.5).itertuples()
    assert row.method == "count" and row.ci_low < 1.75e-5 < row.ci_high < 1.5 * row.win_rate


def test_wrong_climbs_of_the_first_method_are_neither_resumed_nor_kept(tmp_path):
    path = tmp_path / "old.parquet"
    settings = {"size": "5x5", "density": 0.2, "rules": ["zero", "overlap"], "first_click": ["zero", "safe"]}
    new = pd.concat(mb.estimate(**settings, placement=placement) for placement in ("fixed", "independent"))
    old = new.drop(columns="method_version").assign(method="climb", log10_ci_high=new["log10_win_rate"], boards=1)
    old.to_parquet(path)
    for placement in "fixed", "independent":
        mb.estimate(**settings, placement=placement, out=path, resume=True)
    stored = pd.read_parquet(path)
    was_wrong = (stored["rules"] == "zero") | (stored["placement"] == "independent") & (stored["first_click"] == "safe")
    assert stored["method"].tolist() == np.where(was_wrong, "count", "climb").tolist()
    assert stored["method_version"].tolist() == (1 + was_wrong).tolist()
