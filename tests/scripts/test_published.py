"""The files in results/published/ are what today's code plays, and the docs' figures are what those files hold."""

import math

import numpy as np
import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb
from minebatch.player.ladder import RUNGS

# The rows to play again, of each file. Those with `prefix_` columns are too long, and are played only that far.
REPLAYED = {
    "standard": "n > 0",
    "classic": "n > 0",
    "counted": "n > 0",
    "best": "n > 0",
    "density": "width == 16 and density == 0.15",
    "start": "start_row == 3 and start_col == 3",
    "guessing": "width == 8 and first_click == 'zero' and guess == 'safest'",
    "transition": "width == 20 and density == 0.26",
    "scaling": "width == 16 and density > 0.24 and density < 0.27",
    "walls": "n > 0",
    "topologies": "mines == 20 and rules == 'subtraction'",
    "tilings": "n > 0",
}


def published(*names):
    table = pd.concat(
        [pd.read_parquet(ROOT / f"results/published/{name}.parquet") for name in names], ignore_index=True
    )
    return table.assign(board=[f"{row.width}x{row.height}/{row.mines}" for row in table.itertuples()])


def page(name):
    return " ".join((ROOT / name).read_text("utf-8").split())


def line(*cells):
    return f"| {' | '.join(cells)} |"


def with_error(row, unit=""):
    return f"{100 * row['win_rate']:.2f}{unit} ± {50 * (row['ci_high'] - row['ci_low']):.2f}"


def settings_of(row):
    names = ("first_click", "rules", "guess", "seed", "topology", "placement", "use_total")
    load = {"density": row["mine_chance"]} if row.get("mine_chance") else {"mines": row["mines"]}
    place = {"size": f"{row['width']}x{row['height']}", "start": (row["start_row"], row["start_col"])}
    graph = {"topology": mb.Topology.from_row(row)} if row.get("topology_definition") else {}
    return place | load | {name: row[name] for name in names if name in row} | graph


def crossing(row):
    return f"{row['density']:.3f} ({row['ci_low']:.3f} to {row['ci_high']:.3f})"


@pytest.mark.parametrize("name", REPLAYED)
def test_published_rows_replay_to_the_same_sums(name):
    stored = published(name).query(REPLAYED[name])
    prefix = "prefix_" * ("prefix_n" in stored)
    assert len(stored)
    for row in stored.to_dict("records"):
        n = row[f"{prefix}n"]
        again = mb.simulate(**settings_of(row), n=n).iloc[0]
        assert "flagged_sum" not in row or prefix or again["flagged_sum"] == row["flagged_sum"]
        assert (again["guess_version"], again["budget"]) == (row["guess_version"], row["budget"])
        for column in ("wins", "opened_sum", "guesses_sum"):
            assert again[column] == row[prefix + column], (row, column)
        rate = row["wins"] / row["n"]  # and the whole run agrees with its first boards
        assert rate == row["win_rate"] and abs(again["wins"] - n * rate) < 4.5 * math.sqrt(n * rate * (1 - rate)) + 2


def test_the_figures_of_logic_alone():
    table = published("standard")
    for (board, click), rows in table.groupby(["board", "first_click"]):
        rates = 100 * rows.set_index("rules")["win_rate"]
        assert line(board, f"`{click}`", *(f"{rates[rung]:.2f}" for rung in RUNGS[1:])) in page("docs/results.md")
        assert f"`zero` wins {rates['zero']:.2f} in every row" in page("docs/results.md")
    for n, rows in table.groupby("n"):
        assert f" {n:,}" in page("docs/results.md")
        assert f"within ± {math.ceil(5000 * (rows['ci_high'] - rows['ci_low']).max()) / 100}" in page("docs/results.md")
    expert = table.query("board == '30x16/99' and first_click == 'zero'").set_index("rules")["win_rate"]
    assert ", ".join(f"{expert[rung]:.2%} by `{rung}`" for rung in RUNGS[2:]) in page("README.md")


def test_the_classic_shares():
    for row in published("classic").to_dict("records"):
        assert line(row["board"], with_error(row)) in page("docs/results.md")


def test_the_rare_curves_meet_the_direct_counts():
    rare = published("rare")
    both = rare.merge(published("counted").query("wins >= 10"), on=["board", "rules"], suffixes=("", "_counted"))
    errors = np.hypot(np.log(both["ci_high"] / both["ci_low"]) / 3.92, both["wins"] ** -0.5)
    assert len(both) > 40 and (np.log(both["win_rate"] / both["win_rate_counted"]) / errors).abs().max() < 3.5
    assert f"{len(both)} points" in page("docs/rare.md")
    for rung, rows in rare.dropna(subset="win_rate").groupby("rules"):
        least = rows.loc[rows.groupby("width")["win_rate"].idxmin()].itertuples()
        assert line(f"`{rung}`", *(f"{row.win_rate:.1e} at {row.mines}" for row in least)) in page("docs/rare.md")


def test_a_published_climb_repeats_within_its_interval():
    stored = published("rare").query("width == 9 and rules == 'saturation' and 26 <= mines <= 38")
    again = mb.estimate("9x9", stored["mines"].tolist(), rules="saturation", ci=0.5, seed=1)
    assert set(stored["method"]) == set(again["method"]) == {"climb"}
    assert (again["ci_low"] < stored["ci_high"].to_numpy()).all()
    assert (again["ci_high"] > stored["ci_low"].to_numpy()).all()


def test_no_published_rate_of_zero_is_climbed():
    assert set(published("rare").query("rules == 'zero'")["method"]) == {"count"}


def test_the_figures_of_whole_games():
    games = {"safe": "classic", "zero": "modern"}
    for (board, click), rows in published("guessing", "best").groupby(["board", "first_click"]):
        figures = [with_error(rows.set_index("guess").loc[guess]) for guess in ("random", "safest", "best")]
        assert line(board, games[click], *figures) in page("docs/guessing.md")
    for row in published("best").query("board == '30x16/99'").to_dict("records"):
        assert f"{with_error(row, '%')} {games[row['first_click']]}" in page("README.md")


def test_the_published_work_of_counting_is_todays(tmp_path):
    (row,) = published("transition").query(REPLAYED["transition"]).to_dict("records")
    mb.simulate(**settings_of(row), n=row["n"], records=tmp_path)
    assert pd.read_parquet(tmp_path)["counting_steps"].mean() == pytest.approx(row["counting_steps_mean"])


def test_the_figures_of_the_models():
    for expected in [*transition_lines(), *scaling_lines(), *walls_lines()]:
        assert expected in page("docs/models.md")


def test_the_figures_of_the_topologies():
    for topology, rows in mb.threshold(published("topologies")).groupby("topology"):
        densities = [f"{density:.3f}".replace("nan", "below 0.002") for density in rows["density"]]
        assert line(f"`{topology}`", *densities) in page("docs/topologies.md")
    for topology, rows in published("tilings").groupby("topology"):
        rates = [*rows["win_rate"], rows["win_rate"].mean()]
        assert line(f"`{topology}`", *(f"{100 * rate:.1f}" for rate in rates)) in page("docs/topologies.md")


def transition_lines():
    for size, rows in published("transition").groupby("size"):
        (half,) = mb.threshold(rows, y="flagged_share").to_dict("records")
        rows = rows.set_index("density")
        shares = [f"{rows['flagged_share'][density]:.1%}" for density in (0.2, 0.3)]
        peak = rows["counting_steps_mean"].idxmax()
        yield line(size, f"{rows['n'].min():,}", *shares, crossing(half), f"{peak:.2f}")


def scaling_lines():
    table = published("scaling")
    for side, rows in mb.threshold(table).groupby("width"):
        cells = [(crossing(row), f"{row['density'] * side ** (1 / 3):.2f}") for row in rows.to_dict("records")]
        yield line(f"{side}x{side}", f"{table['n'][table['width'] == side].min():,}", *cells[0], *cells[1])


def walls_lines():
    table = published("walls").query("wins > 0").sort_values(["topology", "use_total"], ascending=False)
    is_ordinary = (table["topology"] == "square") & table["use_total"]
    for (rules, guess), rows in table[~is_ordinary].groupby(["rules", "guess"]):
        yield line(f"`{rules if guess == 'none' else guess}`", *map(with_error, rows.to_dict("records")))
    yield f"`safest` wins {with_error(table[is_ordinary & (table['guess'] == 'safest')].iloc[0])}"


def test_no_published_table_goes_unchecked():
    tables = {path.stem for path in (ROOT / "results/published").glob("*.parquet")}
    users_own = {"summary", "estimates", "optima"}
    of_the_census = {"rules", "rules_by_density", "pictures", "lessons", "losing_shapes"}  # test_published_census.py
    assert tables - users_own == {*REPLAYED, *of_the_census, "rare", "regret", "optimum"}
