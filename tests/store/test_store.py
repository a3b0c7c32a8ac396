import errno
import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from samples import run_python, sums

import minebatch as mb
from minebatch.errors import InputError
from minebatch.store.points import read_rows
from minebatch.store.table import KEY_COLUMNS
from minebatch.store.table_file import TableFile
from minebatch.studies.simulate.summary import Summary, sums_of

RUN = {"preset": "beginner", "rules": ["saturation", "overlap"]}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "summary.parquet"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "records"


def records_in(folder):
    return pd.read_parquet(folder).sort_values(["rules", "board"]).reset_index(drop=True)


def test_a_run_adds_its_rows_and_replaces_only_with_as_many_boards(out):
    first = mb.simulate(n=500, out=out)
    pd.testing.assert_frame_equal(pd.read_parquet(out), first)
    mb.simulate(n=200, seed=[0, 1], out=out)
    assert pd.read_parquet(out)["n"].tolist() == [500, 200]
    mb.simulate(n=900, out=out)
    assert pd.read_parquet(out)["n"].tolist() == [900, 200]


def test_a_table_that_pandas_has_edited_keeps_its_own_columns(out):
    table = mb.simulate(n=100, seed=[0, 1, 2]).iloc[[2, 0]]
    table.assign(note=["c", "a"]).astype({"rules": "category", "n": "int32"}).to_parquet(out)
    mb.simulate(n=300, seed=[0, 5], out=out)
    stored = pd.read_parquet(out)
    assert stored[["seed", "n", "note"]].fillna("").values.tolist() == [[2, 100, "c"], [0, 300, "a"], [5, 300, ""]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda out: out.write_text("my notes"), "not a summary table"),
        (lambda out: pd.DataFrame({"a": [1]}).to_parquet(out), "not a summary table"),
        (lambda out: mb.simulate(n=1).assign(format_version=99).to_parquet(out), "format version 99"),
        (lambda out: mb.simulate(n=9).assign(wins=10).to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(n=-5).to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(opened_sum=10**6).to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(seconds=-1.0).to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(flagged_sum=-1).to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(square_sums="0 0 0 0 0").to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).assign(square_sums="lost").to_parquet(out), "row 0 .* no run could give"),
        (lambda out: mb.simulate(n=9).drop(columns="topology").to_parquet(out), "lost its column topology"),
        (lambda out: mb.simulate(n=9).assign(n=9.5).to_parquet(out), "wrong kind in its column n"),
        (lambda out: mb.write(mb.deal(), out), "not a summary table"),
    ],
)
def test_another_file_is_never_overwritten(out, make, message):
    make(out)
    before = out.read_bytes()
    with pytest.raises(ValueError, match=message):
        mb.simulate(n=10**12, out=out)
    assert out.read_bytes() == before


def test_a_damaged_summary_gets_one_line_or_is_read_right(out):
    def stored_sums():
        return {Summary().key_of(row): sums_of(row) for row in TableFile(Summary(), out).rows}

    mb.simulate(**RUN, n=50, out=out)
    whole, right, refused = out.read_bytes(), stored_sums(), 0
    for place in np.random.default_rng(0).integers(len(whole), size=80):
        out.write_bytes(whole[:place] + bytes([whole[place] ^ 0x91]) + whole[place + 1 :])
        try:
            assert stored_sums() == right
            assert read_rows(out, [Summary()])[1]["wins"].tolist() == [sums["wins"] for sums in right.values()]
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused > 15


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_utf8_is_stored_to_and_read(tmp_path):
    place = tmp_path / os.fsdecode(b"caf\xe9")
    for n in (100, 200):
        mb.simulate(preset="beginner", n=n, out=place / "s.parquet", records=place / "games", resume=True)
    assert read_rows(place / "s.parquet", [Summary()])[1]["n"].tolist() == [200]
    assert sum(len(pd.read_parquet(io.BytesIO(part.read_bytes()))) for part in place.glob("games/*.parquet")) == 200


def test_records_equal_play_and_add_up_to_the_summary(folder):
    table = mb.simulate(**RUN, n=3000, records=folder)
    stored = records_in(folder)
    for row in table.itertuples():
        own = stored[stored["rules"] == row.rules].reset_index(drop=True)
        played = mb.play(mb.deal(preset="beginner", n=3000), rules=row.rules)
        pd.testing.assert_frame_equal(own[played.columns], played)
        assert (own["won"].sum(), own["opened"].sum()) == (row.wins, row.opened_sum)
        assert own[list(KEY_COLUMNS)].drop_duplicates().values.tolist() == [
            [getattr(row, name) for name in KEY_COLUMNS]
        ]


def test_a_rerun_never_doubles_a_board(folder):
    for n in (700, 300, 700, 1500):
        mb.simulate(preset="beginner", n=n, records=folder)
    assert records_in(folder)["board"].tolist() == list(range(1500))


@pytest.mark.parametrize("stop", [{"n": 30_000}, {"ci": 0.005}])
def test_resume_ends_as_an_unbroken_run_does(tmp_path, out, folder, stop):
    mb.simulate(preset="beginner", rules="saturation", n=777, out=out, records=folder)
    mb.simulate(preset="beginner", rules="overlap", n=5001, out=out)
    resumed = mb.simulate(**RUN, **stop, out=out, records=folder, resume=True)
    unbroken = mb.simulate(**RUN, **stop, records=tmp_path / "unbroken")
    pd.testing.assert_frame_equal(sums(resumed), sums(unbroken))
    pd.testing.assert_frame_equal(sums(pd.read_parquet(out)), sums(unbroken))
    pd.testing.assert_frame_equal(records_in(folder), records_in(tmp_path / "unbroken"))


def test_resume_fills_a_gap_in_the_records_of_a_complete_row(out, folder):
    for n in (100, 200, 300):
        table = mb.simulate(**RUN, n=n, out=out, records=folder, resume=True)
    whole = records_in(folder)
    sorted(folder.glob("*.parquet"))[1].unlink()
    again = mb.simulate(**RUN, n=300, out=out, records=folder, resume=True)
    pd.testing.assert_frame_equal(again.drop(columns="written_at"), table.drop(columns="written_at"))
    pd.testing.assert_frame_equal(records_in(folder), whole)


@pytest.mark.parametrize("failing", ["write_table", "ParquetWriter.write_table"])
def test_a_full_disk_loses_nothing(out, folder, monkeypatch, failing):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "full")

    run = {"preset": "beginner", "out": out, "records": folder, "resume": True}
    mb.simulate(**run, n=100)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="No space left"):
        patch.setattr(f"{pq.__name__}.{failing}", no_space)
        mb.simulate(**run, n=900)
    assert pd.read_parquet(out)["n"].tolist() == [100]
    assert not list(out.parent.rglob("*.tmp"))
    assert mb.simulate(**run, n=900)["wins"][0] == records_in(folder)["won"].sum()
    assert records_in(folder)["board"].tolist() == list(range(900))


def test_a_folder_with_other_files_is_refused(folder):
    folder.mkdir()
    (folder / "thesis.txt").touch()
    with pytest.raises(ValueError, match=r"thesis\.txt"):
        mb.simulate(n=1, records=folder)


def test_a_run_starts_while_another_sweeps_up_leftovers(folder, monkeypatch):
    folder.mkdir()
    monkeypatch.setattr(type(folder), "touch", lambda _: None)  # as if the trial file were deleted at once
    assert mb.simulate(n=5, records=folder)["n"][0] == len(pd.read_parquet(folder)) == 5


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has locks")
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_without_locks_no_row_is_lost_and_a_killed_run_blocks_none(out, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    dying = f"""
import fcntl, os, pathlib, minebatch.files as files
def refuse(*_): raise OSError({code}, "")
fcntl.flock, files._LEASE_SECONDS = refuse, 1.0
with files.locked_beside(pathlib.Path({str(out)!r})): os._exit(0)
"""
    run_python(dying)
    assert list(out.parent.glob(".*.lease"))
    monkeypatch.setattr("fcntl.flock", refuse)
    monkeypatch.setattr("minebatch.files._LEASE_SECONDS", 1.0)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda seed: mb.simulate(n=10, seed=seed, out=out, threads=1), range(15)))
    assert sorted(pd.read_parquet(out)["seed"]) == list(range(15))
