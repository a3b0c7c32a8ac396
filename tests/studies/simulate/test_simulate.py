from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from samples import sums

import minebatch as mb
from minebatch.intervals import wilson
from minebatch.player.ladder import RUNGS
from minebatch.studies.simulate import SimulateOptions
from minebatch.studies.simulate.simulation import Simulation


@pytest.mark.parametrize("stop", [{"n": 70_001}, {"ci": 0.004}, {"ci": 0.004, "n": 20_000}])
def test_the_result_is_the_same_on_any_threads_or_executor(stop):
    run = {"preset": ["beginner", "expert"], "rules": "local", **stop}
    expected = sums(mb.simulate(**run, threads=1))
    with ThreadPoolExecutor(2) as pool:
        for workers in ({"threads": 2}, {"threads": 7}, {"executor": pool}):
            pd.testing.assert_frame_equal(sums(mb.simulate(**run, **workers)), expected)


def test_a_process_pool_gives_the_same_results():
    compared = {"a": "overlap", "b": "saturation", "n": 9000}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(sums(mb.simulate(n=9000, executor=pool)), sums(mb.simulate(n=9000)))
        pd.testing.assert_frame_equal(mb.compare(**compared, executor=pool), mb.compare(**compared))
        for method, mines in ("rejection", 99), ("walk", 130):
            there, here = (mb.generate("30x16", mines, 9, method=method, seed=1, executor=on) for on in (pool, None))
            assert np.array_equal(there.packed, here.packed)


@pytest.mark.parametrize("stop", [{"n": 3000}, {"ci": 0.02}])
def test_rungs_in_one_pass_equal_separate_runs(stop):
    together = mb.simulate(preset="intermediate", rules="all", **stop)
    apart = pd.concat([mb.simulate(preset="intermediate", rules=rung, **stop) for rung in together["rules"]])
    pd.testing.assert_frame_equal(sums(together), sums(apart))
    assert together["budget"].tolist() == [0, 0, 0, 0, 4_000_000]


def test_ci_stops_soon_after_the_interval_is_narrow_enough():
    row = mb.simulate(preset="intermediate", ci=0.002).iloc[0]
    assert 0.00185 < (row.ci_high - row.ci_low) / 2 <= 0.002


def test_wilson_has_its_textbook_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


@pytest.mark.parametrize(
    ("settings", "column", "values"),
    [
        ({"size": ["30X16", "30×16", "30*16"]}, "mines", [99]),
        ({"size": ["9x9", "16x16"]}, "mines", [10, 40]),
        ({"mines": 50}, "width", [30]),
        ({"preset": "beginner", "mines": "10:20:5"}, "mines", [10, 15, 20]),
        ({"size": "10x10", "density": "0.1:0.3:0.1"}, "density", [0.1, 0.2, 0.3]),
        ({"size": "10x10", "density": np.arange(0.1, 0.35, 0.1)}, "density", [0.1, 0.2, 0.3]),
        ({"size": "10x10", "density": [0.145, 0.15, 0.125]}, "mines", [15, 13]),
        ({"size": "8x8:16x16:4", "mines": 5}, "height", [8, 12, 16]),
        ({"size": "8x4:10x4", "mines": 5}, "width", [8, 9, 10]),
        ({"start": [3, 4]}, "start_col", [4]),
        ({"start": [(3, 4), "corner", "center", "0,0"]}, "start_col", [4, 0, 15]),
        ({"size": "3x2", "mines": 0, "start": "all"}, "start_col", [0, 1, 2, 0, 1, 2]),
        ({"guess": ["none", "random", "safest"]}, "rules", ["subtraction", "subtraction", "exact"]),
        ({"seed": range(3)}, "seed", [0, 1, 2]),
        ({"seed": str(2**63 - 1)}, "seed", [2**63 - 1]),
    ],
)
def test_combinations(settings, column, values):
    assert mb.simulate(**settings, n=2)[column].tolist() == values


@pytest.mark.parametrize("n", ["2000", "2e3", "2_000", "2k", "0.002M", "2,000", 2000.0, np.int32(2000)])
def test_ways_to_write_a_count(n):
    assert mb.simulate(n=n)["n"][0] == 2000


def test_a_random_seed_is_reported_and_repeats():
    drawn = mb.simulate(n=500, seed="random")
    pd.testing.assert_frame_equal(sums(drawn), sums(mb.simulate(n=500, seed=drawn["seed"][0])))
    assert drawn["seed"][0] != mb.simulate(n=1, seed="random")["seed"][0]


def test_combinations_that_make_no_sense_are_left_out_and_named():
    with pytest.warns(UserWarning, match="'safest'.* left out with zero, saturation, subtraction, overlap"):
        table = mb.simulate(preset="beginner", rules="all", guess=["none", "safest"], n=10)
    assert table[["rules", "guess"]].to_numpy().tolist() == [*([rung, "none"] for rung in RUNGS), ["exact", "safest"]]


def test_the_number_of_independent_mines_does_not_reach_the_player():
    """Its chances are those of the view and the density alone, and the total would have won more games."""
    boards, turns = mb.deal("9x9", density=0.2, placement="independent", n=300), []
    untold = mb.play(boards, guess=lambda turn: turns.append(turn))  # which gives up at the first guess
    assert {turn.mines for turn in turns} == {-1}
    for turn in turns[:40]:
        np.testing.assert_allclose(turn.probability, mb.solve(turn.view, density=0.2).probability, atol=1e-12)
    layouts = np.asarray(boards)
    assert untold["opened"].equals(mb.play(layouts, start=(4, 4), rules="exact", use_total=False)["opened"])
    assert untold["won"].sum() < mb.play(layouts, start=(4, 4), rules="exact")["won"].sum()


def test_a_ci_sweep_plays_few_boards_past_its_stops():
    run = Simulation(SimulateOptions(size="9x9", mines="5:24", ci=0.02, threads=4))
    rows = run.run().rows
    assert run.sweep.boards < 1.3 * sum(row["n"] for row in rows)
