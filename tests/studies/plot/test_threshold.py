import numpy as np
import pandas as pd
import pytest
from made_up_summaries import estimates, summary

import minebatch as mb
from minebatch.intervals import wilson
from minebatch.studies.plot import threshold


def curve(wins, n=1000, **settings):
    """On 10x10, with 10 mines and up."""
    return pd.concat(summary(size="10x10", mines=10 + at, wins=won, n=n, **settings) for at, won in enumerate(wins))


def found(table, **keywords):
    return threshold(table, **keywords)[["density", "ci_low", "ci_high"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("wins", "density"),
    [
        ([900, 600, 200], 0.1125),
        ([200, 600, 900], 0.1075),
        ([700, 500, 300], 0.11),
        ([500, 400], 0.1),
        ([900, 510, 490, 510, 490, 100], 0.125),
        ([900, 100, 0, 1000], 0.105),
        ([900, 800, 700], np.nan),
        ([400, 300], np.nan),
        ([600], np.nan),
    ],
)
def test_the_crossing(wins, density):
    ((found_density, low, high),) = found(curve(wins)[::-1])
    assert found_density == pytest.approx(density, nan_ok=True)
    assert not (low > found_density or high < found_density)
    assert np.isnan([low, high]).all() == (np.isnan(density) or len(wins) < 3)


@pytest.mark.parametrize("mines", [[5, 35], [5, 35, 65], [1, 15, 45, 60], [10, 12, 40]], ids=str)
def test_a_sweep_that_jumps_over_the_slope_does_not_exclude_the_truth(mines):
    wins = [round(10**6 / (1 + np.exp((count - 16.6) / 2))) for count in mines]
    table = pd.concat(summary(size="10x10", mines=m, wins=won, n=10**6) for m, won in zip(mines, wins, strict=True))
    ((density, low, high),) = found(table)
    assert density > 0.19
    assert np.isnan([low, high]).all() if len(mines) == 2 else low < 0.166 < high


def test_an_end_that_the_sweep_does_not_reach_is_nan():
    ((density, low, high),) = found(curve([700, 600, 490]))
    assert 0.11 < low < density < 0.12 and np.isnan(high)


def test_each_curve_gets_a_row_at_the_real_density_with_seeds_pooled():
    rates = [(0.1, 0, 900), (0.1, 1, 700), (0.12, 0, 200)]
    table = pd.concat(summary(size="9x9", density=asked, seed=seed, wins=wins) for asked, seed, wins in rates)
    rows = threshold(pd.concat([table.assign(lab="a"), table.assign(lab="b", wins=0, win_rate=0.0)]))
    assert rows["lab"].tolist() == ["a", "b"]
    assert rows["density"].tolist() == pytest.approx([9 / 81, np.nan], nan_ok=True)


def test_curves_come_by_size_and_in_the_ladders_order():
    rows = threshold(summary(size=["16x16", "9x9"], density=[0.1, 0.2], rules=["exact", "zero"]))
    assert rows["size"].tolist() == ["9x9", "9x9", "16x16", "16x16"]
    assert rows["rules"].tolist() == ["zero", "exact"] * 2


def test_other_columns_and_estimates():
    table = curve([1, 1]).assign(opened_mean=[80.0, 40.0])
    assert found(table, level=70, y="opened_mean") == [pytest.approx([0.1025, np.nan, np.nan], nan_ok=True)]
    ((density, low, high),) = found(estimates(mines=[100, 120, 140]), level=1e-15)
    assert 480 * density == pytest.approx(110) and 4 * np.log10(1.1) < 480 * (high - low) < 5


@pytest.mark.parametrize(("n", "step", "correlated"), [(200, 1, False), (200, 1, True), (10**7, 3, False)])
def test_the_interval_covers_the_truth_also_on_shared_boards_and_coarse_sweeps(n, step, correlated):
    random, mines, trials = np.random.default_rng(0), np.arange(10, 32, step), 200
    rates = 1 / (1 + np.exp((mines - 19.7) / 2))
    if correlated:  # a board that is won with some mines is won with fewer
        wins = (random.random((trials, 1, n)) < rates[:, None]).sum(axis=2)
    else:
        wins = random.binomial(n, rates, (trials, len(mines)))
    table = summary(size="10x10", guess_version=list(range(trials)), mines=list(mines), n=n)
    table = table.assign(wins=wins.ravel(), win_rate=wins.ravel() / n)
    table[["ci_low", "ci_high"]] = [wilson(int(won), n) for won in table["wins"]]
    rows = threshold(table)
    assert ((rows["ci_low"] < 0.197) & (rows["ci_high"] > 0.197)).mean() >= 0.93
    assert (rows["ci_high"] - rows["ci_low"]).median() < (0.015 if n == 200 else 0.008)


def test_coarse_sweeps_of_real_games_hold_the_truth_in_every_step():
    fine = mb.simulate("16x16", "16:72:2", 50_000).assign(guess_version=0)
    sweeps = [fine[first::step][:points] for step in (4, 6) for points in (3, 4) for first in range(11)]
    coarse = pd.concat(rows.assign(guess_version=place) for place, rows in enumerate(sweeps))
    for level in (0.2, 0.5, 0.8):
        ((truth, low, high),), rows = found(fine, level=level), threshold(coarse, level=level)
        assert high - low < 0.002 and rows["ci_low"].count() > 10
        assert not ((rows["ci_low"] > truth) | (rows["ci_high"] < truth)).any()


@pytest.mark.parametrize("version", [None, 1])
def test_stored_climbs_that_may_be_wrong_are_neither_drawn_nor_crossed(version):
    table = estimates(mines=[100, 120, 140], rules=["zero", "overlap"]).assign(method="climb")
    table = table.assign(method_version=version) if version else table
    with pytest.warns(UserWarning, match="3 stored climbs may be wrong"):
        assert threshold(table, level=1e-15)["density"].isna().tolist() == [True, False]
    with pytest.warns(UserWarning, match="3 stored climbs may be wrong"):
        assert [np.isfinite(line.get_ydata()).sum() for line in mb.plot(table).axes[0].lines] == [0, 3]
