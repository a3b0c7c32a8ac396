import numpy as np
import pandas as pd
import pytest

import minebatch as mb
from minebatch.game.blocks import Totals
from minebatch.intervals import Z
from minebatch.player.ladder import RUNGS
from minebatch.store.table import Key
from minebatch.store.table_file import TableFile
from minebatch.studies.simulate.summary import Summary, summary_results, sums_of
from minebatch.studies.tally import Sums


@pytest.mark.parametrize("placement", ["fixed", "independent"])
def test_the_shares_and_their_errors_are_those_of_the_records(tmp_path, placement):
    row = mb.simulate("9x9", density=0.2, placement=placement, n=2000, records=tmp_path).iloc[0]
    games = pd.read_parquet(tmp_path)
    assert row["flagged_mean"] == games["flagged"].mean()
    for name, whole in [("flagged", games["board_mines"]), ("opened", 81 - games["board_mines"])]:
        share = games[name].sum() / whole.sum()
        usual, error = Z * (games[name] - share * whole).sem() / whole.mean(), row[f"{name}_share_error"]
        assert row[f"{name}_share"] == pytest.approx(share)
        assert error**2 == pytest.approx(usual**2 + Z**2 * error * max(share, 1 - share) / 2000)


@pytest.mark.parametrize(("mines", "n"), [(1, 20), (3, 150), (5, 1000), (35, 20)])
def test_the_errors_cover_the_truth_where_few_boards_differ(mines, n):
    truth, table = mb.simulate("9x9", mines, 500_000).iloc[0], mb.simulate("9x9", mines, n, seed=range(1, 301))
    for share in ("opened_share", "flagged_share"):
        assert ((table[share] - truth[share]).abs() <= table[f"{share}_error"]).mean() > 0.93


def test_the_errors_match_the_scatter_between_seeds():
    table = mb.simulate("9x9", density=0.2, placement="independent", seed=range(400), n=5000)
    for share in ("opened_share", "flagged_share"):
        assert table[f"{share}_error"].mean() == pytest.approx(Z * table[share].std(), rel=0.12)


def test_a_share_of_nothing_and_the_error_of_one_board_are_null():
    table = mb.simulate("3x3", mines=[0, 9], first_click="any", n=1)
    np.testing.assert_array_equal(table[["opened_share", "flagged_share"]], [[1, np.nan], [np.nan, 0]])
    assert table[["opened_share_error", "flagged_share_error"]].isna().all(axis=None)


def test_sums_of_squares_past_64_bits_are_stored_exactly(tmp_path):
    n, opened, mines, out = 10**9 + 1, 15_000_001, 1_000_003, tmp_path / "summary.parquet"
    products = [opened, opened**2, mines, mines**2, mines, mines**2, opened * mines, mines**2]
    sums = Sums(dict(zip(Totals._fields, [n, 0, *(n * product for product in products), 0, 0], strict=False)))
    key = Key(4096, 4096, mines, "zero", 0, 0, "overlap", "none", 0, 0, 0)
    row = key._asdict() | {"density": 0.06, "n": n, "over_budget": 0, "games_digest": None}
    TableFile(Summary(), out).store([row | summary_results(row, sums)])
    pd.read_parquet(out).to_parquet(out)
    assert list(map(sums_of, TableFile(Summary(), out).rows)) == [sums]
    assert pd.read_parquet(out)["opened_share_error"][0] == pytest.approx(Z**2 * opened / (4096**2 - mines) / n)


def test_the_table_is_at_home_in_pandas():
    table = mb.simulate("9x9", mines=[10, 12], rules="all", n=10)
    with pd.option_context("display.max_columns", 20):
        assert all(f"<th>{name}</th>" in table._repr_html_() for name in ("rules", "density", "n", "wins", "win_rate"))
    assert [name.split()[1] for name in table.pivot(index="mines", columns="rung", values="wins")] == list(RUNGS)
    assert table.groupby("size").sum()["n"].to_dict() == {"9x9": 100}
