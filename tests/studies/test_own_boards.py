"""Sweeps over the caller's own boards."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import minebatch as mb
from minebatch.formats import batches, reading

DEALT = {"size": "11x7", "mines": 12, "n": 1500, "seed": 5}
STUDIES = {
    "simulate": (lambda **on: mb.simulate(rules=["zero", "exact"], guess=["none", "random"], **on), "opened_sum"),
    "compare": (lambda **on: mb.compare("overlap,torus", "saturation", **on), "ci_low"),
    "census": (lambda **on: mb.census(rules="overlap", **on), "rounds_mean_error"),
    "patterns": (lambda **on: mb.patterns(rules="overlap", **on), "per_board"),
}


@pytest.fixture
def streamed(monkeypatch):
    monkeypatch.setattr(reading, "WHOLE_BYTES", 0)
    monkeypatch.setattr(batches, "_BATCH_CELLS", 77 * 7)


@pytest.mark.parametrize("study", STUDIES)
def test_dealt_boards_give_the_same_figures_when_they_are_given(study, tmp_path, streamed):
    (run, column), boards = STUDIES[study], mb.deal(**DEALT)
    mb.write(boards, tmp_path / "b.parquet")
    np.save(tmp_path / "b.npy", np.asarray(boards).astype(np.int8))
    expected, given = run(**DEALT), run(boards=boards)
    assert given[column].tolist() == expected[column].tolist()
    with ThreadPoolExecutor(2) as pool:
        from_npy = run(boards=tmp_path / "b.npy", start="center", seed=5, executor=pool, threads=2)
    run(boards=tmp_path / "b.parquet", n=700, out=tmp_path / "t.parquet")
    for table in from_npy, run(boards=tmp_path / "b.parquet", out=tmp_path / "t.parquet", resume=True):
        assert_frame_equal(table[[column, "placement", "n"]], given[[column, "placement", "n"]])


@pytest.mark.parametrize("model", [{"topology": "hex"}, {"placement": "independent", "mines": None, "density": 0.15}])
def test_the_boards_bring_their_model(model):
    dealing = DEALT | model
    given, dealt = mb.simulate(boards=mb.deal(**dealing), rules="exact"), mb.simulate(**dealing, rules="exact")
    assert_frame_equal(*(table[["wins", "flagged_share", "topology", "use_total"]] for table in (given, dealt)))


def test_rows_are_keyed_by_the_contents_and_each_board_keeps_its_start_and_total(tmp_path, cli):
    random = np.random.default_rng(0)
    layouts = random.random((300, 6, 8)) < 0.1
    boards = mb.Boards.from_layouts(layouts, random.integers(6, size=(300, 2)))
    others = [boards[::-1], replace(boards, starts=boards.starts[::-1]), boards[:299]]
    for some in (boards, *others, replace(boards, index=boards.index + 7)):
        row = mb.simulate(boards=some, rules="exact", out="t.parquet", records="games").iloc[0]
    assert len(pd.read_parquet("t.parquet")) == 4 and row["density"] == pytest.approx(layouts.mean())
    games = pd.read_parquet("games").query("placement == @row.placement").sort_values("board")
    assert games["opened"].tolist() == mb.play(boards, rules="exact")["opened"].tolist()
    assert (
        sum(len(points.lines[0].get_ydata()) for axes in mb.plot("t.parquet").axes for points in axes.containers) == 4
    )
    mb.write(boards, "b.jsonl")
    status, printed, _ = cli("--boards b.jsonl --rules exact -o t.parquet --resume")
    assert status == 0 and " own " in printed and row["placement"][:10] in printed and "boards/s" not in printed
    assert "filling lanes" in set(mb.profile(boards=boards, threads=1)["stage"])


def test_sets_of_boards_with_one_name_make_a_curve():
    sets = [mb.deal("9x9", density=density, placement="independent", n=200) for density in (0.1, 0.15, 0.3)]
    table = pd.concat(mb.simulate(boards=np.asarray(boards), start="center") for boards in sets)
    (line,) = mb.plot(table := table.assign(placement="ours")).axes[0].lines
    assert line.get_xdata() == pytest.approx([np.asarray(boards).mean() for boards in sets])
    assert len(mb.threshold(table)) == 1


def test_seeds_on_the_same_boards_are_not_pooled():
    boards = mb.deal(**DEALT)
    assert "1,500 boards" in mb.plot(mb.simulate(boards=boards, seed=[1, 2])).subfigs[0].get_supxlabel()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"boards": np.zeros((2, 3, 3), bool)}, "start cell; give start"),
        ({"boards": [np.zeros((3, 3), bool), np.zeros((4, 3), bool)], "start": "corner"}, "same size"),
        ({"boards": np.zeros((0, 3, 3), bool), "start": "corner"}, "no layouts"),
        ({"boards": np.zeros((2, 3, 3), bool), "start": (3, 0)}, "off the"),
        ({"boards": np.zeros((2, 3, 3), bool), "start": "corner", "n": 3}, "from 1 to 2"),
        ({"boards": np.zeros((2, 3, 3), bool), "mines": np.arange(3)}, "mines deals boards"),
    ],
)
def test_boards_that_will_not_do_are_refused(settings, words):
    with pytest.raises(ValueError, match=words):
        mb.simulate(**settings)


def test_a_streamed_file_of_mixed_sizes_is_refused(tmp_path, streamed):
    for name, boards in {"a": mb.deal("9x9", 10, n=96), "b": mb.deal("10x9", 10)}.items():
        mb.write(boards, tmp_path / f"{name}.parquet")
    pd.concat(pd.read_parquet(tmp_path / f"{name}.parquet") for name in "ab").to_parquet(tmp_path / "c.parquet")
    with pytest.raises(ValueError, match=r"c\.parquet: its boards differ in size"):
        mb.simulate(boards=tmp_path / "c.parquet")


def test_topologies_may_come_from_an_iterator_but_not_be_none_at_all():
    boards = mb.deal("9x9", 10, n=3)
    assert mb.simulate(boards=boards, topology=iter(["square", "torus"]))["topology"].tolist() == ["square", "torus"]
    with pytest.raises(ValueError, match="topology is an empty list"):
        mb.simulate(boards=boards, topology=[])


def test_the_density_is_that_of_the_boards_played_and_follows_a_resumed_run(cli):
    mb.write(np.concatenate([mb.deal("9x9", mines, n=200) for mines in (5, 25)]), "sorted.npy")
    for n, mean in (200, 5), (300, 35 / 3), (100, 35 / 3):  # The last run finds a longer one stored.
        printed = cli(f"--boards sorted.npy --start center -n {n} --resume -o t.parquet")[1]
        (row,) = pd.read_parquet("t.parquet").to_dict("records")
        assert row["density"] == row["actual_density"] == pytest.approx(mean / 81)
        assert f" {mean:.3g} " in printed


def test_sets_with_one_name_are_neither_dropped_nor_counted_twice():
    random = np.random.default_rng(0)
    sets = [random.random((2000, 4, 4)) < density for density in (0.04, 0.06, 0.08)]  # Each rounds to one mine.
    table = pd.concat(mb.simulate(boards=boards, start=(0, 0)) for boards in sets).assign(placement="ours")
    (line,) = mb.plot(table).axes[0].lines
    assert line.get_ydata().tolist() == table["win_rate"].tolist()
    assert 0.04 < mb.threshold(table, level=0.75)["density"][0] < 0.08
    dealt = [mb.deal("9x9", 10, n=n, seed=seed) for n, seed in [(300, 1), (200, 2), (200, 2)]]
    alike = pd.concat(mb.simulate(boards=boards, rules="local") for boards in dealt).assign(placement="ours")
    assert mb.plot(alike).subfigs[0].get_supxlabel().startswith("500 boards")


@pytest.mark.parametrize("study", [mb.simulate, mb.census, partial(mb.compare, "overlap", "zero")])
def test_a_run_that_stops_short_is_labelled_and_drawn_by_the_boards_that_it_played(study, tmp_path):
    layouts = np.concatenate([mb.deal("9x9", mines, n=600) for mines in (5, 25)])
    run = {"boards": layouts, "start": "center", "out": tmp_path / "t.parquet", "resume": True}
    short = study(**run, **({"n": 100} if study is mb.census else {"ci": 0.1}))
    assert short["density"].tolist() == pytest.approx([5 / 81] * len(short))
    assert re.search(r"\b5\b", mb.plot(short).subfigs[0].get_suptitle())
    whole = study(**run)
    assert whole["density"].tolist() == pytest.approx([15 / 81] * len(whole))
    joined, alone = (mb.plot(table).subfigs[0] for table in (pd.concat([short, whole]), whole))
    assert (joined.get_suptitle(), joined.get_supxlabel()) == (alone.get_suptitle(), alone.get_supxlabel())
