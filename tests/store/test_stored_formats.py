"""What earlier versions stored. Never regenerate the fixtures: they stand for users' files."""

import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from samples import ROOT, sums

import minebatch as mb
from minebatch.store.table import MODEL_DEFAULTS
from minebatch.studies.simulate.summary import LACKED_BY_FORMAT_1

RUN = {"preset": "beginner", "rules": ["subtraction", "exact"], "seed": 7, "budget": 4_000_000}
MODELS = {"size": "9x9", "density": 0.15, "topology": "torus", "placement": "independent", "rules": "exact", "seed": 7}
NEW_SUMS, NEW_RECORDS = list(LACKED_BY_FORMAT_1), ["flagged", "counting_steps", "board_mines"]


def stored(place, version=None):
    """The keywords that store a run in this folder, which first gets the files of a version."""
    if version:
        shutil.copytree(ROOT / f"tests/fixtures/format_{version}", place, dirs_exist_ok=True)
    return {"out": place / "summary.parquet", "records": place / "records", "resume": True}


def games(place):
    return pd.read_parquet(place / "records").sort_values(["rules", "mines", "board"], ignore_index=True)


def test_format_1_plots_and_resumes_and_what_it_lacks_stays_null(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    files = stored(old, 1)
    assert (
        mb.plot(files["out"]).axes[0].lines[0].get_ydata().tolist()
        == pd.read_parquet(files["out"])["win_rate"].tolist()
    )
    fresh = mb.simulate(**RUN, n=300, **stored(new))
    for table in (mb.simulate(**RUN, n=300, **files), pd.read_parquet(files["out"])):
        assert_frame_equal(sums(table).drop(columns=NEW_SUMS), sums(fresh).drop(columns=NEW_SUMS))
        assert table[NEW_SUMS].isna().all(axis=None) and fresh[NEW_SUMS].notna().all(axis=None)
    expected = games(new)
    expected[NEW_RECORDS] = expected[NEW_RECORDS].where(expected["board"] >= 200)
    assert_frame_equal(games(old), expected)

    mb.simulate(**RUN, n=300, out=files["out"])  # played from the start, the rows are whole
    assert_frame_equal(sums(pd.read_parquet(files["out"])), sums(fresh))
    boards, made = mb.read(old / "boards.parquet"), mb.generate(n=5, seed=7)
    for field in ("packed", "starts", "index", "grade"):
        assert getattr(boards, field).tolist() == getattr(made, field).tolist()


def test_a_torus_goes_in_beside_format_1_wherever_the_run_is_killed(tmp_path, monkeypatch):
    first, replace, killed = tmp_path / "first", Path.replace, []
    files = stored(first, 1)
    before, summary = games(first).drop(columns="format_version"), pd.read_parquet(files["out"])

    def keep_what_a_kill_would_leave(scratch, target):
        if scratch.is_relative_to(first):
            killed.append(shutil.copytree(first, tmp_path / str(len(killed))))
        return replace(scratch, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", keep_what_a_kill_would_leave)
        mb.simulate(**RUN, topology="torus", n=100, **files)
    assert len(killed) >= 5  # two old parts, two new ones and the summary
    for place in [*killed, first]:
        found = games(place)
        assert found["topology"].notna().all() if "topology" in found else len(found) == len(before)
        mb.simulate(**RUN, topology="torus", n=100, **stored(place))
        found, table = games(place), pd.read_parquet(place / "summary.parquet")
        assert found["topology"].value_counts().to_dict() == {"square": 400, "torus": 200}
        assert_frame_equal(found[found["topology"] == "square"][before.columns].reset_index(drop=True), before)
        assert table["topology"].tolist() == ["square", "square", "torus", "torus"]
        assert_frame_equal(table[summary.columns][:2], summary.assign(format_version=4))
        assert table[list(MODEL_DEFAULTS)].iloc[0].to_dict() == MODEL_DEFAULTS
        assert table["flagged_share"].isna().tolist() == [True, True, False, False]


@pytest.mark.parametrize(("own", "after"), [("9x9", "16x16"), ("small", None), (81, None)])
def test_a_size_column_that_a_user_added_to_format_1_is_kept(tmp_path, own, after):
    out = stored(tmp_path, 1)["out"]
    pd.read_parquet(out).assign(size=own).to_parquet(out)
    mb.simulate(preset="intermediate", n=10, out=out)
    assert pd.read_parquet(out)["size"].dropna().tolist() == [own, own, *filter(None, [after])]


@pytest.mark.parametrize("version", [1, 2])
def test_a_row_says_which_version_stored_it_and_when_until_it_is_played_on(tmp_path, monkeypatch, version):
    out, stamp = stored(tmp_path, version)["out"], ["minebatch_version", "written_at"]
    old, gmtime = len(pd.read_parquet(out)), time.gmtime
    assert mb.simulate(**RUN, n=200, out=out, resume=True)[stamp].isna().all(axis=None)
    for day, mines in (1, 20), (2, 21), (3, 20):
        monkeypatch.setattr(time, "gmtime", lambda day=day: gmtime((day - 1) * 86_400))
        given = mb.simulate("9x9", mines, 10, out=out, resume=True)
    table = pd.read_parquet(out)[stamp]
    assert table[:old].isna().all(axis=None)
    assert table[old:].to_numpy().tolist() == [[mb.__version__, f"1970-01-0{day}T00:00:00Z"] for day in (1, 2)]
    assert given["written_at"][0] == table["written_at"][old]
    assert mb.simulate(n=1)[stamp].isna().to_numpy().tolist() == [[False, True]]


def test_format_2_resumes_to_what_an_unbroken_run_gives(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    files = stored(old, 2)
    assert pd.read_parquet(files["out"])["n"].tolist() == [200] * 3
    for run in (RUN, MODELS):
        mb.simulate(**run, n=300, **files)
        mb.simulate(**run, n=300, **stored(new))
    assert_frame_equal(*(sums(pd.read_parquet(place / "summary.parquet")) for place in (old, new)))
    # The work of counting is no part of the promise, since a faster counter does less.
    assert_frame_equal(*(games(place).drop(columns=["counting_steps", "format_version"]) for place in (old, new)))


def store_other_boards(place, n):
    """This made fixtures/format_4/other_boards, with an `n` of 100."""
    ring = mb.Topology([[(cell - 1) % 12, (cell + 1) % 12] for cell in range(12)], "12x1", "ring")
    for topology in ring, mb.Topology.of("hex", "5x4", holes=np.eye(4, 5, dtype=bool)):
        mb.simulate(topology=topology, mines=2, n=n, seed=7, rules=["saturation", "exact"], **stored(place))


def test_format_4_resumes_on_holes_and_graphs_to_what_an_unbroken_run_gives(tmp_path):
    old, new = shutil.copytree(ROOT / "tests/fixtures/format_4/other_boards", tmp_path / "old"), tmp_path / "new"
    assert pd.read_parquet(old / "summary.parquet")["n"].tolist() == [100] * 4 and len(games(old)) == 400
    store_other_boards(old, 150), store_other_boards(new, 150)
    assert_frame_equal(*(sums(pd.read_parquet(place / "summary.parquet")) for place in (old, new)))
    assert_frame_equal(*(games(place).drop(columns=["counting_steps", "format_version"]) for place in (old, new)))


def test_estimates_of_format_2_open_whole_and_new_rows_are_stamped(tmp_path):
    out, run, stamp = tmp_path / "rare.parquet", {"size": "9x9", "ci": 0.5}, ["minebatch_version", "written_at"]
    old = mb.estimate(mines=10, **run).drop(columns=stamp).assign(format_version=2)
    old.to_parquet(out)
    given = mb.estimate(mines=[10, 11], out=out, resume=True, **run)
    table = pd.read_parquet(out)
    assert_frame_equal(table[old.columns][:1], old.assign(format_version=4))
    assert table[stamp].notna().to_numpy().tolist() == [[False, False], [True, True]]
    assert given[stamp].iloc[1].tolist() == table[stamp].iloc[1].tolist()
