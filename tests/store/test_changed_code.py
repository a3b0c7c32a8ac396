"""Rows and records are never added to by code that plays otherwise."""

import numpy as np
import pandas as pd
import pytest

import minebatch as mb

RUN = {"size": "6x6", "mines": 7}


def strategy(last, version=1):
    def move(turn):
        return tuple(np.argwhere(turn.view == -1)[-last])

    return mb.Strategy(move, "mine", version)


@pytest.mark.parametrize(
    "again",
    [
        {"n": 300, "out": "t.parquet", "resume": True},
        {"n": 200, "out": "t.parquet", "resume": True},
        {"n": 300, "out": "t.parquet", "records": "games"},
        {"n": 300, "records": "games"},
        {"n": 50, "out": "t.parquet"},
    ],
)
def test_an_edited_strategy_is_refused_until_its_version_is_raised(tmp_path, monkeypatch, again):
    monkeypatch.chdir(tmp_path)
    mb.simulate(**RUN, n=200, guess=strategy(False), out="t.parquet", records="games")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")}
    with pytest.raises(ValueError, match="raise its version"):
        mb.simulate(**RUN, guess=strategy(True), **again)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")} == before
    mb.simulate(**RUN, guess=strategy(False), **again)
    mb.simulate(**RUN, guess=strategy(True, 2), **again)


def test_a_summary_alone_is_replaced_by_a_whole_new_run(tmp_path):
    mb.simulate(**RUN, n=200, guess=strategy(False), out=(out := tmp_path / "t.parquet"))
    new = mb.simulate(**RUN, n=200, guess=strategy(True), out=out)
    assert pd.read_parquet(out)["games_digest"].tolist() == new["games_digest"].tolist()


def test_a_row_without_a_digest_is_checked_by_its_sums(tmp_path):
    table, out = mb.simulate(**RUN, n=200, guess=strategy(False)), tmp_path / "t.parquet"
    table.drop(columns="games_digest").assign(format_version=3).to_parquet(out)
    with pytest.raises(ValueError, match="raise its version"):
        mb.simulate(**RUN, n=300, guess=strategy(True), out=out, resume=True)
    resumed = mb.simulate(**RUN, n=300, guess=strategy(False), out=out, resume=True)
    assert resumed["games_digest"][0] == mb.simulate(**RUN, n=300, guess=strategy(False))["games_digest"][0]
