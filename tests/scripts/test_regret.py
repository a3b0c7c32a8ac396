"""scripts/measure_regret.py, and the table that it made."""

import importlib.util

import numpy as np
import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb

spec = importlib.util.spec_from_file_location("measure_regret", ROOT / "scripts/measure_regret.py")
regret = importlib.util.module_from_spec(spec)
spec.loader.exec_module(regret)


def test_rollouts_less_their_luck_find_the_exact_worth_of_a_move():
    views = mb.end_views(mb.deal(n=40), rules="exact", flags=True)
    view = next(view for view in views if 6 <= (view == -1).sum() <= 14)
    cells = np.flatnonzero(view == -1)[[0, -1]].tolist()
    exact = [mb.solve(view, 99, move=divmod(cell, 30)).move.win_chance for cell in cells]
    found = regret.worth(view, cells, 3000, 0)
    assert (abs(found.mean(axis=1) - exact) <= 4 * found.std(axis=1) / 3000**0.5).all()


@pytest.mark.parametrize("positions", [40, 800, 2500])
def test_the_interval_holds_where_few_positions_differ(positions):
    """As in the real table, one position in fifty gives something away, and most of the sum is in a few of those."""
    random = np.random.default_rng(0)
    samples = regret.REACH * random.random((400, positions)) ** 6 * (random.random((400, positions)) < 0.02)
    truth, found = 100 * regret.REACH / 7 * 0.02, pd.DataFrame(map(regret.points, samples))
    assert ((found["ci_low"] <= truth) & (truth <= found["ci_high"])).mean() >= 0.95
    assert positions < 2500 or (found["ci_low"] > 0).mean() > 0.5


def test_the_page_gives_the_published_table():
    page = (ROOT / "docs/guessing.md").read_text(encoding="utf-8").replace("−", "-")
    for row in pd.read_parquet(ROOT / "results/published/regret.parquet").itertuples():
        assert row.games == regret.GAMES and row.positions == regret.TRIED.get(row.stage, row.positions)
        assert f"| {row.positions} | {row.changed} | {row.points:.2f} | {row.ci_low:.2f} to {row.ci_high:.2f} |" in page
