"""A set of rules goes wherever a rung goes, whatever its names are."""

import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest

import minebatch as mb

NAME = "$a_b$ <i>&+"
DRAWN = mb.Rules("saturation", mb.Pattern("???/11.", NAME))
RUN = {"preset": "beginner", "n": 100, "engine": "clue"}


def by_chances(turn):
    return turn.probability == 0, turn.probability == 1


WRITTEN = mb.Rules("saturation", mb.Rule(by_chances, NAME))


@pytest.mark.parametrize(("rules", "title"), [(DRAWN, "The pattern"), (WRITTEN, "Your rule")])
def test_the_page_and_the_table_of_steps_name_an_addition(tmp_path, rules, title):
    view, page = np.array([[-1, -1, -1, -1], [1, 1, 1, 1]]), tmp_path / "page.html"
    steps = mb.solve(view, 2, rules=rules, explain=True, html=page).steps
    assert NAME not in page.read_text("utf-8")
    frames = json.loads(re.search(r'\{"title".*\}', page.read_text("utf-8"))[0])["frames"]
    assert (frames[1]["heading"], frames[1]["kind"]) == (f"{title} {NAME}", "hard")
    assert mb.steps_table(steps)[["rule", "pattern"]].fillna("").iloc[0].tolist() == [NAME, NAME * (rules == DRAWN)]


def test_a_step_keeps_its_pattern_beside_an_open_edge():
    (step,) = mb.hint([[-1, -1, -1, -1], [1, 1, 1, 1]], rules=DRAWN, open_edges="right")
    assert (step.pattern, step.safe) == (NAME, [(0, 2)])


def test_plots_filter_by_name_or_by_definition_and_give_each_set_its_own_colour(tmp_path):
    (file := tmp_path / "a=b.pattern").write_text(f"{NAME}\n???\n11.\n")
    table = mb.simulate("9x9", [8, 10], 50, rules=["subtraction", DRAWN, WRITTEN, "saturation+1-1"], engine="clue")

    def lines(rules):
        return mb.plot(table, x="mines", rules=rules).axes[0].lines

    assert len({line.get_color() for line in lines(None)}) == 4
    assert len(lines(f"saturation+{NAME}")) == 2
    for given, row in (WRITTEN, 1), (f"saturation+{file}", 0):
        assert [line.get_ydata()[0] for line in lines(given)] == [table["win_rate"][row]]
    assert mb.compare(f"saturation+{file}", DRAWN, **RUN)[["only_a", "only_b"]].to_numpy().tolist() == [[0, 0]]


def test_a_profile_has_a_line_for_an_addition_that_decides_nothing():
    lines = mb.profile("5x5", 0, 10, rules="saturation+1-1+total", engine="clue")
    assert {"1-1", "total"} <= set(lines["rule"])


def test_workers_and_environments_take_a_set():
    assert pickle.loads(pickle.dumps([DRAWN, WRITTEN])) == [DRAWN, WRITTEN]
    with ThreadPoolExecutor(1) as pool:
        wins = mb.simulate(rules=[DRAWN, WRITTEN], executor=pool, threads=1, **RUN)["wins"]
    assert wins.tolist() == mb.simulate(rules=["saturation+1-1", "exact"], **RUN)["wins"].tolist()

    def first_views(rules):
        env = gymnasium.make_vec("minebatch.env:Minesweeper-v0", num_envs=8, rules=rules, engine="clue")
        return env.reset(seed=1)[0]

    assert np.array_equal(first_views(DRAWN), first_views("saturation+1-1"))
    assert not np.array_equal(first_views(DRAWN), first_views("saturation"))


@pytest.mark.parametrize("rules", ["saturation+total", WRITTEN])
def test_estimate_knows_that_the_total_can_win_without_a_zero(rules):
    """Of the ten layouts, only the one with all its mines beside the corner is won."""
    row = mb.estimate("3x2", 3, rules=rules, first_click="safe", start="corner", ci=0.001, n=20).iloc[0]
    assert row["win_rate"] == pytest.approx(0.1)
