import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import minebatch as mb
from minebatch.intervals import paired_difference

BOARDS = {"size": "8x8", "mines": 12}


@pytest.mark.filterwarnings("ignore:exact counting passed")
def test_boards_past_the_budget_are_counted_once_in_the_column_that_the_warning_names():
    past = [
        mb.play(mb.deal(n=50), rules="exact", guess=guess, budget=100)["over_budget"] for guess in ("none", "random")
    ]
    with pytest.warns(UserWarning, match=f"on {(past[0] | past[1]).sum()} boards, counted in over_budget"):
        row = mb.compare("none", "random", rules="exact", n=50, budget=100).iloc[0]
    assert row.over_budget == (past[0] | past[1]).sum() > 0


@pytest.mark.parametrize(
    ("a", "b", "shared", "plays"),
    [
        ("total", "no-total", {"rules": "exact"}, [{}, {"use_total": False}]),
        ({"topology": "torus"}, "overlap", {}, [{"topology": "torus"}, {"rules": "overlap"}]),
        ("zero", "overlap, use_total=false", {"guess": "random"}, [{"rules": "zero"}, {"rules": "overlap"}]),
    ],
)
def test_any_two_settings_are_paired_board_by_board(a, b, shared, plays):
    row = mb.compare(a, b, n=500, seed=3, **BOARDS, **shared).iloc[0]
    won_a, won_b = (mb.play(mb.deal(n=500, seed=row.seed, **BOARDS), **shared | own)["won"] for own in plays)
    assert (row.only_a, row.only_b, row.wins_a) == ((won_a & ~won_b).sum(), (won_b & ~won_a).sum(), won_a.sum())
    assert row.only_a + row.only_b > 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mines=9 mines=10", "both sides play the same boards"),
        ("square torus --start corner", "spares other cells"),
        ("zero,exact best", "its rules twice"),
        ("safest random --guess best", "would serve neither"),
        ("safest bset", "unknown side 'bset'"),
        ("zero overlap --ci 2", "--ci must be"),
        ("zero overlap --resume", "give --out"),
    ],
)
def test_a_bad_comparison_is_one_line(cli, line, cause):
    status, out, message = cli(f"compare {line}")
    assert (status, out, message.count("\n")) == (2, "", 1) and cause in message


def test_ci_stops_at_a_board_that_threads_and_resuming_do_not_move(tmp_path):
    run, out = {**BOARDS, "ci": 0.001}, tmp_path / "pairs.parquet"
    whole = mb.compare("overlap", "saturation", threads=1, **run)
    assert whole["n"][0] > 100_000 and 0.0019 < whole["ci_high"][0] - whole["ci_low"][0] <= 0.002
    assert mb.compare("overlap", "saturation", n=777, out=out, **run)["n"][0] == 777
    resumed = mb.compare("overlap", "saturation", threads=3, out=out, resume=True, **run)
    assert_frame_equal(resumed.drop(columns="written_at"), whole.drop(columns="written_at"))
    assert_frame_equal(resumed, pd.read_parquet(out))
    assert resumed["written_at"].notna().all()


def test_the_file_keeps_other_rows_longer_runs_and_own_columns_and_refuses_other_tables(cli):
    line = "compare --size 8x8 --mines 12 --out pairs.parquet"
    status, text, _ = cli(f"{line} total no-total --rules exact --n 300")
    first = pd.read_parquet("pairs.parquet").assign(note="mine")
    assert status == 0 and "total known minus no total (exact)" in text and f"{first['difference'][0]:+.2%}" in text
    first.to_parquet("pairs.parquet")
    cli(f"{line} total no-total --rules exact --n 200")
    cli(f"{line} overlap zero --n 100")
    table = pd.read_parquet("pairs.parquet")
    assert (table["n"].tolist(), table["note"][0], table["use_total"].isna().tolist()) == ([300, 100], "mine", [1, 0])
    assert cli("plot pairs.parquet")[0] == 0
    table.assign(only_a=999).to_parquet("pairs.parquet")
    assert "no run could give" in cli(f"{line} overlap zero")[2]
    mb.simulate(n=1).to_parquet("pairs.parquet")
    assert "not a table of comparisons" in cli(f"{line} overlap zero")[2]


def test_both_sides_get_the_same_random_seed():
    assert mb.compare("overlap", "overlap", seed="random", n=200, **BOARDS)["only_a"][0] == 0


def test_a_plot_shows_the_difference_with_seeds_pooled():
    table = mb.compare("subtraction", "overlap", size="8x8", mines=[8, 12, 16], seed=[0, 1], n=300)
    (axes,) = mb.plot(table, x="mines").axes
    sums = table.groupby("mines")[["only_a", "only_b", "n"]].sum()
    assert axes.lines[0].get_ydata().tolist() == ((sums["only_a"] - sums["only_b"]) / 600).tolist()
    corners = set(map(tuple, axes.collections[0].get_paths()[0].vertices))
    assert corners == {(mines, end) for mines, *counts in sums.itertuples() for end in paired_difference(*counts)}
    assert axes.get_ylim()[0] < table["difference"].mean() < 0


def test_sides_that_differ_only_in_their_engine_are_named_by_it_even_after_a_flag(cli):
    for again in "", "--resume":
        status, text, _ = cli(f"compare --preset beginner engine=vector engine=clue --n 50 --out t.parquet {again}")
        assert status == 0 and "vector engine minus clue engine (subtraction)" in text
    assert "engine_a" not in pd.read_parquet("t.parquet")
