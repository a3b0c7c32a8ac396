import io

import numpy as np
import pandas as pd
import pytest
from made_up_summaries import all_starts, estimates, summary
from matplotlib import rc_context
from matplotlib.image import imread

from minebatch.intervals import wilson
from minebatch.player.ladder import RUNGS
from minebatch.studies.plot import plot

DENSITIES = [0.1, 0.15, 0.2]


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def ticks(axes):
    return [text.get_text() for text in axes.get_xticklabels()]


def points(axes):
    """The first series' values, and its error bars' ends."""
    line, _, (bars,) = axes.containers[0]
    return list(line.get_ydata()), [tuple(bar[:, 1]) for bar in bars.get_segments()]


def test_a_sweep_is_a_curve_in_order_with_its_band():
    table = summary(density=DENSITIES)
    (axes,) = plot(table[::-1]).axes
    assert axes.lines[0].get_xydata().tolist() == table[["density", "win_rate"]].to_numpy().tolist()
    corners = set(map(tuple, axes.collections[0].get_paths()[0].vertices))
    assert corners == {(row.density, end) for row in table.itertuples() for end in (row.ci_low, row.ci_high)}


def test_sizes_get_panels_and_rungs_keep_their_order_and_colours():
    figure = plot(summary(size=["16x16", "9x9"], density=DENSITIES, rules=list(RUNGS[::-1])))
    assert [axes.get_title() for axes in figure.axes] == ["9x9", "16x16"]
    assert legend(figure.axes[1]) == list(RUNGS)
    colours = {line.get_label(): line.get_color() for line in figure.axes[0].lines}
    assert len(set(colours.values())) == 5
    assert plot(summary(density=DENSITIES, rules="overlap")).axes[0].lines[0].get_color() == colours["overlap"]


def test_centres_and_mine_counts_do_not_split_a_curve_over_sizes():
    (axes,) = plot(summary(size=["20x20", "9x9", "12x12"], density=0.15)).axes
    assert [line.get_xdata().tolist() for line in axes.lines] == [[81, 144, 400]]
    assert ticks(axes) == ["9x9", "12x12", "20x20"]


def test_a_sweep_of_mine_counts_is_drawn_over_mines():
    assert plot(summary(mines=[50, 70, 99])).axes[0].lines[0].get_xdata().tolist() == [50, 70, 99]


def test_a_legend_names_a_version_only_where_there_are_two():
    best = summary(density=DENSITIES, rules="exact", guess="best", guess_version=[1, 2])
    table = pd.concat([best, summary(density=DENSITIES, guess=["random", "none"])])
    expected = ["subtraction", "subtraction, guess random", "guess best v1", "guess best v2"]
    assert legend(plot(table).axes[0]) == expected


def test_categories_are_points_named_with_what_follows_from_them():
    table = pd.concat([summary(), summary(rules="exact", guess="best")])
    (axes,) = plot(table).axes
    assert ticks(axes) == ["none\nsubtraction", "best"]
    values, bars = points(axes)
    assert values == table["win_rate"].tolist()
    assert np.allclose(bars, table[["ci_low", "ci_high"]])


def test_seeds_pool_and_a_repeated_seed_counts_once():
    table = pd.concat([summary(n=100, wins=50), summary(n=40, wins=1), summary(n=300, wins=30, seed=1)])
    values, bars = points(plot(table).axes[0])
    assert values == [0.2]
    assert bars[0] == pytest.approx(wilson(80, 400))


def test_a_mean_pools_by_boards_and_has_no_interval():
    table = pd.concat([summary(n=100, opened_mean=10.0), summary(n=300, opened_mean=30.0, seed=1)])
    (axes,) = plot(table, y="opened_mean").axes
    assert list(axes.lines[0].get_ydata()) == [25]
    assert not axes.collections


def test_a_heat_map_has_row_0_on_top_and_gaps_where_a_run_stopped():
    table = summary(size="5x3", mines=2, start=all_starts(5, 3)[:-1], n=10**6)
    (axes,) = plot(table.sample(frac=1, random_state=0)).axes
    expected = np.append(table["win_rate"], np.nan).reshape(3, 5)
    np.testing.assert_array_equal(axes.images[0].get_array().filled(np.nan), expected)
    assert (axes.get_ylim(), axes.get_aspect()) == ((2.5, -0.5), 1)
    assert axes.images[0].colorbar.ax.get_ylabel() == "Win rate"


def test_a_mixed_table_gives_each_run_a_chart_and_shares_common_rows():
    sweep = summary(size="10x10", density=DENSITIES)
    starts = summary(size="10x10", density=0.15, start=all_starts(10, 10))
    figure = plot(pd.concat([summary(over_budget=3), sweep, starts]))
    curve, single, heat = figure.axes
    assert curve.lines[0].get_ydata().tolist() == sweep["win_rate"].tolist()
    assert points(single)[0] == summary()["win_rate"].tolist()
    assert heat.images[0].get_array().count() == 100
    assert figure.subfigs[1].get_suptitle() == "30x16, 99 mines, first click zero, start center, no guess"
    assert "passed its budget on 3 of 1,000 boards" in figure.subfigs[1].get_supxlabel().replace("\n", " ")


@pytest.mark.parametrize("start", [(0, 0), "0,0", "corner", [(0, 0)]])
def test_filters_pick_rows(start):
    table = summary(size=["9x9", "16x16"], density=DENSITIES, rules=list(RUNGS), start=[None, (0, 0)])
    (axes,) = plot(table, size="9X9", rules="local", start=start, density="0.15", x="rules").axes
    wanted = summary(size="9x9", density=0.15, rules=list(RUNGS[:4]), start=(0, 0))
    assert points(axes)[0] == wanted["win_rate"].tolist()


def test_a_curve_is_drawn_at_the_real_density_and_picked_by_the_one_asked_for():
    table = summary(size="9x9", density=[0.08, 0.1, 0.12, 0.14])
    assert list(plot(table).axes[0].lines[0].get_xdata()) == [6 / 81, 8 / 81, 10 / 81, 11 / 81]
    assert points(plot(table, density=0.1).axes[0])[0] == [table["win_rate"][1]]
    independent = table.assign(placement="independent", mine_chance=table["density"], mines=8)
    assert list(plot(independent).axes[0].lines[0].get_xdata()) == [0.08, 0.1, 0.12, 0.14]


def test_models_are_drawn_apart_and_rows_of_format_1_have_walls():
    old = summary(density=DENSITIES)
    table = pd.concat([old, old.assign(topology="torus", placement="fixed", use_total=True, mine_chance=0.0)])
    assert legend(plot(table).axes[0]) == ["square", "torus"]
    assert plot(table, topology="torus").subfigs[0].get_suptitle().startswith("30x16, torus, first click")
    table = summary(rules="exact", use_total=[False, True])
    assert ticks(plot(table).axes[0]) == ["total known", "no total"]
    assert "no total" in plot(table, use_total=False).subfigs[0].get_suptitle()


def test_shares_pool_with_their_errors_and_skip_seeds_that_lack_them():
    runs = [(0, 100, 0.5, 0.12), (1, 300, 0.1, 0.04 * 4 / 3), (2, 900, np.nan, np.nan)]
    table = pd.concat(summary(seed=seed, n=n, flagged_share=y, flagged_share_error=e) for seed, n, y, e in runs)
    values, bars = points(plot(table, y="flagged_share").axes[0])
    assert (values, bars[0]) == (pytest.approx([0.2]), pytest.approx((0.15, 0.25)))
    (axes,) = plot(summary(density=DENSITIES, opened_share=0.5, opened_share_error=0.25), y="opened_share").axes
    assert set(axes.collections[0].get_paths()[0].vertices[:, 1]) == {0.25, 0.75}


def test_estimates_get_a_log_axis_and_gaps():
    table = estimates(mines=[100, 120, 140, 160])
    table.loc[3, ["win_rate", "log10_win_rate", "ci_low", "ci_high"]] = np.nan
    figure = plot(pd.concat([table, table.assign(seed=1, win_rate=table["win_rate"] * 1.02)]))
    assert figure.axes[0].get_yscale() == "log"
    np.testing.assert_allclose(figure.axes[0].lines[0].get_ydata(), [1.01e-10, 1.01e-20, 1.01e-30, np.nan])
    assert figure.subfigs[0].get_supxlabel() == "Bands are 95% intervals. The table has no value for 1 of the 4 points."


def test_rows_that_differ_only_in_a_users_column_are_drawn_apart():
    table = pd.concat([summary(density=DENSITIES, wins=wins, _by=by) for by, wins in [("you", 100), ("me", 300)]])
    (axes,) = plot(table.assign(losses=1000 - table["wins"] + table["mines"])).axes
    assert legend(axes) == ["_by you", "_by me"]
    assert [list(line.get_ydata()) for line in axes.lines] == [[0.1] * 3, [0.3] * 3]


@pytest.mark.parametrize("text", ["Win $5 or $10", "Bet $5 at 10% for $50", r"\$ $\frac$"])
def test_users_text_is_never_a_formula(text):
    table = summary(density=DENSITIES, guess=[text, "other"], tag=[text, "b"], **{text: 1.5})
    with rc_context({"svg.fonttype": "none"}):
        for x in ("density", "guess"):  # the title, the y label, and the two settings
            picture = io.StringIO()
            plot(table, x=x, y=text, title=text, density=None if x == "density" else 0.1).savefig(picture, format="svg")
            assert picture.getvalue().count(f"{text}<") >= 4


def test_a_title_that_is_not_utf8_is_drawn():
    assert plot(summary(), title="caf\udce9")._repr_png_()


def test_a_column_of_numbers_as_x_joins_the_rows_whose_settings_it_restates():
    table = summary(size=["9x9", "16x16"], mines=10, rules="exact", guess="net", guess_version=[3, 1, 2])
    table["$steps"] = 10 ** table["guess_version"]
    (axes,) = plot(table, x="$steps").axes
    assert [line.get_xdata().tolist() for line in axes.lines] == [[10, 100, 1000]] * 2
    assert (legend(axes), axes.get_xlabel()) == (["9x9", "16x16"], "$steps")
    sweep = summary(size=["9x9", "16x16"], density=DENSITIES, seed=[0, 1], rules=["zero", "exact"])
    figure = plot(sweep.assign(odds=sweep["mines"] / (sweep["width"] ** 2 - sweep["mines"])), x="odds")
    assert [[len(line.get_xdata()) for line in axes.lines] for axes in figure.axes] == [[3, 3], [3, 3]]


def test_a_column_of_names_as_x_gives_points_in_its_own_order():
    table = summary(mines=[60, 99]).assign(level=pd.Categorical(["low", "high"], ["high", "low"]))
    (axes,) = plot(table, x="level").axes
    assert ticks(axes) == ["high", "low"] and points(axes)[0] == table["win_rate"][::-1].tolist()
    with pytest.raises(ValueError, match="no finite value"):
        plot(table.assign(level=[1, None]), x="level")


def test_the_settings_of_matplotlib_are_heeded(tmp_path):
    settings = {"figure.figsize": (3.5, 2.5), "font.size": 5, "legend.fontsize": 6, "lines.linewidth": 3}
    with rc_context(settings | {"savefig.dpi": 40, "font.family": "serif"}):
        (axes,) = plot(summary(density=DENSITIES, rules=["zero", "exact"]), tmp_path / "a.png").axes
    assert imread(tmp_path / "a.png").shape[:2] == (100, 140)
    texts = axes.xaxis.label, axes.yaxis.label, axes.get_xticklabels()[0], axes.get_legend().get_texts()[0]
    assert [text.get_size() for text in texts] == [5, 5, 4.5, 6]
    assert (axes.lines[0].get_linewidth(), texts[0].get_family()) == (3, ["serif"])
