import json

import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from samples import ROOT, lattice, parse, small_positions

import minebatch as mb

EXAMPLE = ROOT / "docs/examples/position.mine"


def follows(view, total, steps, wraps):
    """Whether each step holds in every layout that fits its own clues and the steps before it."""
    mines, safe = set(), set()
    for step in steps:
        hidden = naive.cells_of(view < 0) - mines - safe
        around = [(naive.around(view.shape, clue, wraps=wraps), view[clue]) for clue in step.clues]
        uses_total = "to place" in step.reason
        cells = sorted(hidden if uses_total else hidden & set().union(*(near for near, _ in around)))
        for mask in range(2 ** len(cells)):
            layout = mines | {cell for bit, cell in enumerate(cells) if mask >> bit & 1}
            fits = all(len(near & layout) == clue for near, clue in around) and (not uses_total or len(layout) == total)
            if fits and (set(step.safe) & layout or set(step.mines) - layout):
                return False
        mines, safe = mines | set(step.mines), safe | set(step.safe)
    return True


@settings(max_examples=100)
@given(st.booleans().flatmap(lambda wraps: st.tuples(st.just(wraps), small_positions(10, wraps))), st.booleans())
def test_a_hint_is_a_proof_by_the_lowest_rung_that_has_one(position, with_total):
    wraps, (view, total) = position
    given = {"mines": total if with_total else None, "topology": "torus" if wraps else "square"}
    steps = mb.hint(view, **given)
    rungs = [rung for rung in naive.RUNGS if mb.solve(view, rules=rung, **given).safe.any()]
    assert bool(steps) == bool(rungs) == mb.solve(view, hint="exists", **given).hint
    if steps:
        assert max((step.rule for step in steps), key=naive.RUNGS.index) == rungs[0]
        assert [bool(step.safe) for step in steps] == [False] * (len(steps) - 1) + [True]
        assert follows(view, total, steps, wraps)


def test_hints_are_short_where_saturation_is_stuck_and_each_step_is_used():
    views = mb.end_views(mb.deal(preset="expert", n=60), rules="saturation")
    hints = [(view, mb.hint(view, 99)) for view in views]
    assert [bool(steps) for _, steps in hints] == mb.solve(views, 99).safe.any(axis=(1, 2)).tolist()
    assert np.median([len(steps) for _, steps in hints if steps]) <= 2
    for view, steps in hints:
        assert follows(view, 99, steps, False)
        for place, step in enumerate(steps[:-1]):
            later = (naive.around(view.shape, clue) for other in steps[place + 1 :] for clue in other.clues)
            assert set(step.mines) & set().union(*later) or "to place" in steps[-1].reason


@settings(max_examples=60)
@given(st.booleans().flatmap(lambda wraps: st.tuples(st.just(wraps), small_positions(8, wraps))), st.booleans())
def test_a_hint_for_one_cell_proves_it_by_the_lowest_rung_that_can(position, with_total):
    wraps, (view, total) = position
    given = {"mines": total if with_total else None, "topology": "torus" if wraps else "square"}
    solved = {rung: mb.solve(view, rules=rung, **given) for rung in naive.RUNGS}
    for cell in naive.cells_of(view < 0):
        steps = mb.hint(view, cell=cell, **given)
        rungs = [rung for rung, found in solved.items() if found.safe[cell] or found.mines[cell]]
        assert bool(steps) == bool(rungs)
        if steps:
            assert cell in steps[-1].safe + steps[-1].mines and follows(view, total, steps, wraps)
            assert max((step.rule for step in steps), key=naive.RUNGS.index) == rungs[0]


@pytest.mark.parametrize(
    ("flags", "steps", "words"),
    [("--move 4,5", 2, "(4,5) is a mine."), ("--move 0,5", 2, "(0,5) is safe."),
     ("--move 0,2", 0, "(0,2) cannot be decided by these rules."), ("exists --move 4,5", 0, "(4,5) can be decided.")],
)  # fmt: skip
def test_the_command_gives_only_the_steps_that_one_cell_rests_on(cli, flags, steps, words):
    lines = cli(f"solve '{EXAMPLE}' --hint {flags}")[1].splitlines()
    assert (sum(line[1:2] == "." for line in lines), lines[-1]) == (steps, words)


def test_trusted_flags_need_no_steps():
    view = parse("1F1.", "111.")
    assert [step.rule for step in mb.hint(view)] == ["saturation", "saturation"]
    assert [step.safe for step in mb.hint(view, trust_flags=True)] == [[(0, 3), (1, 3)]]


def test_past_the_budget_a_hint_is_found_if_solve_finds_a_cell_and_else_warns():
    with pytest.warns(UserWarning, match="budget"):
        assert mb.hint(parse(".....", ".1.2.", "....."), 3, budget=1) == []
    for seed in range(4):
        view, total = lattice(9, seed)
        found = mb.solve(view, total, budget=300, hint=True)
        assert bool(found.hint) == found.safe.any()


def test_the_command_gives_away_only_the_hint(cli):
    out = cli(f"solve --hint '{EXAMPLE}'")[1]
    assert out == cli(f"solve '{EXAMPLE}' --hint")[1]
    assert out.endswith("Safe: (0,5)\n") and "%" not in out and out.count(" S ") == 1
    assert cli(f"solve '{EXAMPLE}' --hint exists")[1] == "A safe cell exists.\n"
    assert json.loads(cli(f"solve '{EXAMPLE}' --hint exists --json")[1]) == {"exists": True, "complete": True}
    assert json.loads(cli(f"solve '{EXAMPLE}' --hint --json")[1])["steps"][-1]["safe"] == [[0, 5]]


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [(".1.", "--mines 1", "takes a guess"), (".1..", "", "--mines"), (".10", "", "is won"),
     (".1..", "--mines 1 --rules overlap", "higher rung")],
)  # fmt: skip
def test_the_command_says_why_there_is_no_hint(cli, tmp_path, text, flags, words):
    (tmp_path / "row.txt").write_text(" ".join(text.replace(".", "H")))
    assert words in cli(f"solve row.txt --hint {flags}")[1]


@pytest.mark.parametrize(
    ("given", "message"),
    [({"hint": "all"}, "unknown hint"), ({"hint": True, "explain": True}, "holds back"),
     ({"hint": "exists", "html": "page.html"}, "nothing to draw")],
)  # fmt: skip
def test_a_hint_with_what_would_spoil_it_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        mb.solve([[0]], **given)


def test_steps_make_a_flat_table_that_parquet_takes(tmp_path):
    games = mb.play(mb.deal(preset="beginner", mines=20, n=4, first=5), guess="safest", explain=True)
    table, cells = mb.steps_table(games), mb.steps_table(games, cells=True)
    for flat in (table, cells, mb.steps_table([])):
        flat.to_parquet(tmp_path / "steps.parquet")
        pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "steps.parquet"), flat)
    assert table.groupby("board").size().to_dict() == {game.board: len(game.steps) for game in games.itertuples()}
    assert table.groupby("board")["fatal"].any().tolist() == (~games["won"]).tolist()
    assert table["row"].notna().sum() == (cells["role"] == "opened").sum() == (1 + games["guesses"]).sum()
    assert table["safe"].sum() == (cells["role"] == "safe").sum() > 0
    with pytest.raises(ValueError, match="explain=True"):
        mb.steps_table(games.drop(columns="steps"))
