import json

import numpy as np
import pandas as pd
import pytest

import minebatch as mb
from minebatch.player.ladder import NEEDS, RUNGS
from minebatch.studies.puzzles import making

DEAL = {"size": "8x6", "mines": 10, "seed": 3}


@pytest.mark.parametrize("model", [{}, {"topology": "hex"}, {"first_click": "any"}])
@pytest.mark.parametrize(("below", "needs"), list(zip(RUNGS, NEEDS, strict=True)))
def test_the_puzzles_are_just_the_boards_that_need_the_rung(below, needs, model, tmp_path):
    table = mb.puzzles(**DEAL, **model, needs=needs, n=8, explain=True)
    boards, topology = mb.deal(**DEAL, **model, n=table["board"].max() + 1), model.get("topology")
    views, games = mb.end_views(boards, rules=below), mb.play(boards, rules=below)
    has_safe = mb.solve(views, 10, rules="exact" if needs == "guess" else needs, topology=topology).safe.any(
        axis=(1, 2)
    )
    assert (
        table["board"].tolist()
        == np.flatnonzero((has_safe != (needs == "guess")) & ~games["won"] & (games["opened"] > 0)).tolist()
    )
    for row in table.itertuples():
        (path := tmp_path / "p.txt").write_text(row.text)
        found, steps = mb.solve(path), mb.hint(path)
        assert (found.view == row.view).all() and (row.view == views[row.board]).all()
        assert [row.safe, row.proved_mines] == [found.as_dict()[name] for name in ("safe", "mines")]
        np.testing.assert_array_equal(row.probability, found.probability)
        assert (row.hint_steps, row.hint.splitlines()) == (len(steps), list(map(str, steps)))
        assert row.uses_total == any(step.uses_total for step in steps)


def test_every_format_and_any_threads_give_the_same_puzzles(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(making, "_PART_CELLS", 48 * 7)
    table = mb.puzzles(**DEAL, needs="guess", n=30, threads=1)
    for name in ("p.jsonl", "p.csv", "p.parquet"):
        assert cli(f"puzzles --size 8x6 --mines 10 --seed 3 --needs guess -n 30 --threads 3 -o {name}") == (0, "", "")
    rows = [json.loads(line) for line in (tmp_path / "p.jsonl").read_text().splitlines()]
    assert [row["view"] for row in rows] == [view.tolist() for view in table["view"]]
    np.testing.assert_array_equal(np.array([row["probability"] for row in rows], float), np.stack(table["probability"]))
    assert pd.read_csv("p.csv")["proved_mines"].map(json.loads).tolist() == table["proved_mines"].tolist()
    assert [np.stack(view).tolist() for view in pd.read_parquet("p.parquet")["view"]] == [row["view"] for row in rows]
    assert not mb.solve("p.jsonl").safe.any()


def test_independent_mines_have_no_total():
    row = mb.puzzles(size="8x6", density=0.2, placement="independent", needs="exact", explain=True).iloc[0]
    assert pd.isna(row["mines"]) and not row["uses_total"]
    np.testing.assert_array_equal(row["probability"], mb.solve(row["view"], density=0.2).probability)


def test_a_puzzle_past_the_budget_is_left_out():
    with pytest.warns(UserWarning, match="left out"):
        table = mb.puzzles(preset="intermediate", needs="saturation", n=20, budget=60)
    assert all(np.isfinite(row.probability[row.view < 0]).all() for row in table.itertuples())


def test_it_gives_up_on_a_rare_kind_and_writes_nothing(cli, tmp_path):
    status, _, said = cli("puzzles --size 5x5 --mines 1 --needs exact --tries 500 -o p.jsonl")
    assert (status, said.count("\n")) == (2, 1) and "too rare" in said and not list(tmp_path.iterdir())


@pytest.mark.parametrize("topology", ["torus", mb.Topology.of("hex", "8x6", np.eye(6, 8))], ids=str)
def test_a_file_of_puzzles_is_solved_on_their_own_topology(topology, tmp_path):
    settings = DEAL | {"topology": topology, "needs": "saturation", "n": 3}
    mb.puzzles(**settings, out=tmp_path / "p.jsonl")
    mb.puzzles(**settings, out=tmp_path / "p.parquet")
    assert str(mb.Topology.from_row(pd.read_parquet(tmp_path / "p.parquet").iloc[0])) == str(topology)
    found = mb.solve(tmp_path / "p.jsonl")
    np.testing.assert_array_equal(found.probability, np.stack(mb.puzzles(**settings)["probability"]))
