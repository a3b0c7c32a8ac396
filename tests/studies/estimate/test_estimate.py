import math
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import minebatch as mb
from minebatch.studies.estimate import curve, estimation

TINY = {"size": "5x5", "start": "corner", "rules": "overlap"}
RARE = {"size": "9x9", "mines": [28, 30], "rules": "saturation", "ci": 0.3}


@pytest.fixture
def always_climb(monkeypatch):
    monkeypatch.setattr(estimation.Estimation, "_count", lambda *_: None)
    monkeypatch.setattr(estimation.Estimation, "_enumerate", lambda *_: None)


@cache
def enumerated():
    """The boards of TINY that are won, by their mines."""
    free = [cell for cell in range(25) if cell not in (0, 1, 5, 6)]
    layouts = np.zeros((2**21, 25), bool)
    layouts[:, free] = np.unpackbits(np.arange(2**21, dtype="<u4").view(np.uint8), bitorder="little").reshape(-1, 32)[
        :, :21
    ]
    games = mb.play(layouts.reshape(-1, 5, 5), start=(0, 0), rules="overlap")
    return np.bincount(layouts[games["won"]].sum(axis=1), minlength=22)


def errors_off(row, rate, wins=math.inf):
    return math.log(row.win_rate / rate) / math.hypot(math.log(row.ci_high / row.ci_low) / 3.92, wins**-0.5)


def test_the_interval_covers_the_enumerated_rate(always_climb):
    table = mb.estimate(**TINY, mines=9, seed="0:59", ci=0.3)
    rate = enumerated()[9] / math.comb(21, 9)
    assert set(table["method"]) == {"climb"}
    assert ((table["ci_low"] < rate) & (rate < table["ci_high"])).sum() >= 53  # an honest one fails this 1 time in 100
    errors = np.array([errors_off(row, rate) for row in table.itertuples()])
    assert abs(errors.mean()) < 0.45 and 0.6 < errors.std() < 1.3  # neither shifted nor padded


def test_counted_intervals_cover_it_too():
    table = mb.estimate(**TINY, mines=7, seed="0:199", ci=0.2)
    rate = enumerated()[7] / math.comb(21, 7)
    assert set(table["method"]) == {"count"}
    assert 180 <= ((table["ci_low"] < rate) & (rate < table["ci_high"])).sum() < 200


@pytest.mark.filterwarnings("ignore:no rate")
def test_a_whole_curve_is_right_or_says_that_it_is_unknown(always_climb):
    table = mb.estimate(**TINY, mines="2:21", ci=0.2)
    assert (table["method"] == "climb").sum() > 8
    for row in table.itertuples():
        rate = enumerated()[row.mines] / math.comb(21, row.mines)
        assert row.note if row.method == "none" else row.win_rate == rate or abs(errors_off(row, rate)) < 4, row


@pytest.mark.parametrize(
    "settings",
    [
        {"mines": 14, "rules": "saturation"},
        {"mines": 16, "rules": "subtraction", "first_click": "safe"},
        {"mines": 16, "rules": "overlap", "first_click": "any", "start": "corner"},
        {"mines": 14, "rules": "overlap", "first_click": "xp", "start": (0, 3)},
        {"mines": 16, "rules": "exact"},
        {"mines": 16, "rules": "exact", "use_total": False},
        {"mines": 20, "rules": "overlap", "topology": "torus"},
        {"density": 0.35, "rules": "overlap", "placement": "independent"},
        {"size": "34x3", "mines": 16, "rules": "overlap"},
    ],
    ids=str,
)
def test_a_climb_agrees_with_direct_counts(always_climb, settings):
    settings = {"size": "8x7"} | settings
    (row,) = mb.estimate(**settings, ci=0.3).itertuples()
    (counted,) = mb.simulate(**settings, n=int(2000 / row.win_rate), seed=1).itertuples()
    assert row.method == "climb"
    assert abs(errors_off(row, counted.win_rate, counted.wins)) < 4


def test_common_wins_are_counted_on_the_boards_of_simulate():
    (row,) = mb.estimate(preset="expert", seed=5).itertuples()
    assert (row.method, row.ci_high < 1.1001 * row.win_rate) == ("count", True)
    assert row.win_rate == pytest.approx(mb.simulate(preset="expert", seed=5, n=row.boards)["win_rate"][0])
    assert row.log10_win_rate == pytest.approx(math.log10(row.win_rate))


def test_the_result_is_the_same_on_any_workers():
    table = mb.estimate(**RARE, threads=1)
    assert set(table["method"]) == {"climb"}
    pd.testing.assert_frame_equal(table, mb.estimate(**RARE, threads=3))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(table, mb.estimate(**RARE, executor=pool, threads=2))
    assert mb.estimate(**RARE, seed=1)["win_rate"][0] != table["win_rate"][0]


def test_a_trial_that_hides_its_spread_does_not_condemn_a_rate_but_a_shift_does():
    trial = np.array([-3.23, -1.51, -2.21, -1.92, -1.45, -1.07, -2.91, -1.42])  # of 30x16/200, less the true logarithm
    logs = np.tile([-0.62, 0.38], 60)
    assert not curve._disagree(trial, logs, 4)
    assert curve._disagree(trial - 1, logs, 4) and curve._disagree(trial + 4, logs, 4)


def test_where_the_walk_fails_there_is_no_number():
    with pytest.warns(UserWarning, match="no rate for 16x16/230 with saturation.*does not mix"):
        table = mb.estimate("16x16", [1, 230], rules="saturation", n=3e6)
    assert table["method"].tolist() == ["count", "none"]
    assert table.loc[1, ["win_rate", "log10_win_rate", "ci_low", "ci_high"]].isna().all()


def test_mines_that_must_touch_the_start_are_never_won():
    (row,) = mb.estimate("5x5", 20, first_click="safe").itertuples()
    assert (row.method, row.win_rate, row.ci_high) == ("impossible", 0, 0)


def test_estimates_are_stored_resumed_and_drawn(cli, monkeypatch):
    line = "estimate --size 9x9 --rules saturation --ci 0.3 --out rare.parquet --mines 10 28"
    status, out, _ = cli(line)
    stored = pd.read_parquet("rare.parquet")
    assert (status, stored["method"].tolist()) == (0, ["count", "climb"])
    assert f"{stored['win_rate'][1]:.2e}".replace("e-0", "e-") in out
    monkeypatch.setattr(estimation, "Curve", None)  # so that a second climb would fail
    assert cli(f"{line} 5 --resume")[0] == 0
    pd.testing.assert_frame_equal(pd.read_parquet("rare.parquet")[:2], stored)
    assert mb.plot("rare.parquet").axes[0].get_yscale() == "log"


def test_a_summary_is_not_overwritten_by_estimates_nor_the_reverse(cli, tmp_path):
    for first, second in ("simulate", "estimate"), ("estimate", "simulate"):
        assert cli(f"{first} --preset beginner --n 1000 --out {first}.parquet")[0] == 0
        before = (tmp_path / f"{first}.parquet").read_bytes()
        status, _, message = cli(f"{second} --preset beginner --n 1000 --out {first}.parquet")
        assert (status, message.count("\n"), (tmp_path / f"{first}.parquet").read_bytes()) == (2, 1, before)


@pytest.mark.parametrize("settings", [{"guess": "best"}, {"ci": 0}, {"ci": 10}, {"resume": True}], ids=str)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        mb.estimate(**settings)
