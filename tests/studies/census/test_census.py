"""Rounds, the census, its pictures, and the shapes of guesses."""

from collections import Counter
from itertools import combinations

import naive
import numpy as np
import pandas as pd
import pytest

import minebatch as mb
from minebatch.player.rules.picture import turns_of
from minebatch.store.table_file import TableFile

RUN = {"preset": "intermediate", "n": 300, "seed": 4}


@pytest.mark.parametrize(
    ("size", "mines", "topology", "rules"),
    [
        ("9x9", 14, "square", "overlap+triple+total"),
        ("8x7", 8, "torus", "saturation+1-1+1-2"),
        ("34x5", 22, "square", "subtraction"),
        ("4x6", 3, "torus", "overlap"),
        ("7x7", 6, "square", "zero+1-1"),
        ("5x4", 5, "square", "exact"),
    ],
)
def test_rounds_equal_the_naive_count_on_both_engines(size, mines, topology, rules):
    boards, rules = mb.deal(size, mines, 8, topology=topology), mb.Rules(rules)
    added = [getattr(rule, "picture", rule) for rule in rules.additions]
    counts = [
        naive.rounds(layout, boards.start, rules.rung, added, topology == "torus")[1] for layout in np.asarray(boards)
    ]
    for engine in ("vector", "clue"):
        table = mb.rounds(boards, rules=rules, engine=engine)
        assert np.array_equal(table[["rounds", "safe", "mines"]], np.concatenate(counts))
        assert table["rule"].tolist() == [*rules.names] * len(boards)


def test_an_exact_round_decides_all_that_a_long_frontier_proves():
    boards = mb.deal("60x40", 500, 30)
    vector, clue = (mb.rounds(boards, rules="exact", engine=engine) for engine in ("vector", "clue"))
    assert vector.equals(clue) and vector.query("rule == 'exact'")["rounds"].any()
    assert (vector.groupby("board")["safe"].sum() + 1).tolist() == mb.play(boards, rules="exact")["opened"].tolist()


def test_a_census_is_the_mean_of_the_rounds_however_it_is_cut_up():
    each = mb.rounds(mb.deal(**RUN), rules="overlap").groupby("rule", observed=True)
    census, again = (mb.census(**RUN, rules="overlap", threads=threads) for threads in (1, 3))
    assert census.equals(again)
    for name in ("rounds", "safe", "mines"):
        assert np.allclose(census[f"{name}_mean"], each[name].mean())
        error, boards = census[f"{name}_mean_error"].to_numpy(), each[name].agg(np.count_nonzero).to_numpy()
        assert (np.isnan(error) == (boards < 5)).all() and not (error < 1.96 * each[name].sem()).any()
        assert (error < 1.3 * 1.96 * each[name].sem() + 4 * each[name].mean() / RUN["n"])[boards > 100].all()
    assert np.allclose(census["boards_share"], each["rounds"].agg(lambda rounds: (rounds > 0).mean()))


@pytest.mark.parametrize("command", ["census", "patterns"])
def test_the_commands_store_resume_and_plot(cli, command):
    line = f"{command} --size 9x9 --mines 14 --rules overlap --out t.parquet"
    assert cli(f"{line} --n 200")[0] == 0
    stored = pd.read_parquet("t.parquet")
    assert cli(f"{line} --n 100")[0] == cli(f"{line} --n 150 --resume")[0] == cli("plot t.parquet")[0] == 0
    assert pd.read_parquet("t.parquet").equals(stored) and set(stored["n"]) == {200}


@pytest.mark.parametrize("study", [mb.census, mb.patterns])
def test_a_rule_without_a_name_is_not_stored(study, tmp_path):
    with pytest.raises(ValueError, match="only under a name"):
        study(**RUN, rules=mb.Rules("saturation", mb.Rule(lambda turn: None)), out=tmp_path / "t.parquet")


def test_a_sweep_stores_its_rows_together_and_keeps_them_after_a_failure(tmp_path, monkeypatch):
    def fails_at_30_mines(turn):
        assert turn.mines < 30

    stores, store = [], TableFile.store
    monkeypatch.setattr(TableFile, "store", lambda file, rows: stores.append(store(file, rows)))
    monkeypatch.setattr("minebatch.run.sweep._STORE_SECONDS", 1e9)
    rules = mb.Rules("zero", mb.Rule(fails_at_30_mines, "mine"))
    with pytest.raises(AssertionError):
        mb.census("9x9", [10, 12, 14, 30], 200, rules=rules, out=tmp_path / "t.parquet")
    assert len(stores) == 1
    assert pd.read_parquet(tmp_path / "t.parquet")["mines"].tolist() == [10, 10, 12, 12, 14, 14]


def test_a_census_that_cannot_be_drawn_is_refused_in_a_line():
    table = mb.census(**RUN)
    with pytest.raises(ValueError, match="lacks rounds_mean_error"):
        mb.plot(table.drop(columns="rounds_mean_error"))
    with pytest.raises(ValueError, match="no rows to draw"):
        mb.plot(table[:0], rules="exact")


def test_the_panels_of_a_census_say_what_sets_them_apart():
    table = mb.census(**RUN).drop(columns="size")
    versions = [table.assign(rules="zero+f", rules_definition=f'[{{"name": "f", "version": {n}}}]') for n in (1, 2)]
    titles = [axes.get_title() for axes in mb.plot(pd.concat([*versions, table, table.assign(budget=9)])).axes]
    assert [title.removeprefix("16x16/40, ") for title in titles] == [
        "zero+f (f v1), budget 0",
        "zero+f (f v2), budget 0",
        "subtraction, budget 0",
        "subtraction, budget 9",
    ]


def test_the_printed_pictures_are_a_file_of_patterns(cli, tmp_path):
    (tmp_path / "top.pattern").write_text(cli("patterns --n 100 --rules overlap --top 3")[1])
    assert [each.picture for each in mb.Rules("saturation+top.pattern").patterns] == mb.patterns(
        n=100, rules="overlap"
    )["picture"][:3].tolist()


def naive_pictures(layout, start):
    """Of each hard round, by trying every set of clues in order of size."""
    safe, mines, pictures = {start}, set(), Counter()
    while len(safe) < (~layout).sum():
        view = naive.view_of(layout, safe)
        rounds = ((rule, naive.deductions(rule, view, mines, layout.sum(), False)) for rule in naive.RUNGS)
        rule, found = next(((rule, found) for rule, found in rounds if found), (None, {}))
        near = {clue: naive.around(view.shape, clue) for clue in safe}
        needs = {p: (near[p] - safe - mines, view[p] - len(near[p] & mines)) for p in safe if near[p] - safe - mines}
        wanted = set(found) if rule in naive.RUNGS[2:] else set()
        for size in range(2, len(needs) + 1):
            groups = [group for group in combinations(needs, size) if wanted]
            proofs = {group: wanted & naive.agreed([needs[clue] for clue in group]).keys() for group in groups}
            for group in filter(proofs.get, groups):
                marks = {cell: "?" for clue in group for cell in needs[clue][0]} | {p: str(needs[p][1]) for p in group}
                rows, cols = (range(min(line), max(line) + 1) for line in zip(*marks, strict=True))
                pictures[min(turns_of(tuple("".join(marks.get((r, c), ".") for c in cols) for r in rows)))] += 1
            wanted = wanted.difference(*proofs.values())
        if not found:
            break
        safe, mines = (
            safe | {cell for cell in found if not found[cell]},
            mines | {cell for cell in found if found[cell]},
        )
    return pictures


@pytest.mark.parametrize(
    ("run", "clues"),
    [({"size": "6x4", "mines": 6, "n": 12, "start": (0, 0)}, 3), ({"size": "5x5", "mines": 7, "n": 3, "seed": 25}, 4)],
)
def test_the_pictures_are_the_smallest_proofs_of_the_hard_rounds(run, clues):
    boards, table = mb.deal(**run), mb.patterns(**run, rules="exact")
    expected = sum((naive_pictures(layout, boards.start) for layout in np.asarray(boards)), Counter())
    assert {min(turns_of(tuple(row.picture.split()))): row.count for row in table.itertuples()} == expected
    assert table["per_board"].is_monotonic_decreasing and table["clues"].max() >= clues


def test_the_commonest_pictures_have_their_names():
    top = mb.patterns(n=300, rules="overlap")[:3].sort_values("picture").fillna({"name": ""})
    assert top[["picture", "name"]].values.tolist() == [["???\n11.", "1-1"], ["???\n12.", ""], ["????\n.12.", "1-2"]]


@pytest.mark.parametrize("rules", ["exact", "saturation+1-1+1-2"])
def test_generate_keeps_just_the_boards_with_so_many_hard_rounds(rules):
    made = mb.generate(preset="intermediate", n=20, seed=1, rules=rules, hard_rounds="3:4")
    tried = mb.deal(preset="intermediate", n=made.index[-1] + 1, seed=1)
    hard = mb.rounds(tried, rules=rules).query("rule not in ('zero', 'saturation')").groupby("board")["rounds"].sum()
    assert made.index.tolist() == np.flatnonzero(hard.between(3, 4) & mb.play(tried, rules=rules)["won"]).tolist()
    assert made.grade.tolist() == mb.play(made, rules="exact")["grade"].tolist()


@pytest.mark.parametrize(
    ("asked", "message"), [({"rules": "saturation"}, "no hard rounds"), ({"method": "walk"}, "cannot steer")]
)
def test_hard_rounds_that_cannot_be_had_are_refused(asked, message):
    with pytest.raises(ValueError, match=message):
        mb.generate(hard_rounds=(2, 9), **asked)


@pytest.mark.parametrize("name", ["hard_rounds", "bbbv"])
def test_a_range_with_steps_is_not_read_as_all_its_span(name):
    with pytest.raises(ValueError, match=f"cannot read {name} range"):
        mb.generate(**{name: range(1, 200, 4)})


def naive_shape(view, cell, total):
    undecided, proved = naive.cells_of(view == -1), naive.cells_of(view == -2)
    watched = [cells for clue in naive.cells_of(view >= 0) if (cells := naive.around(view.shape, clue) & undecided)]
    part = {cell} if watched else undecided
    for _ in watched:
        part = part.union(*(cells for cells in watched if cells & part))
    layouts = [mines for mines in naive.layouts_fitting(view, total) if mines >= proved]
    tellers = [other for other in undecided - part if any(other not in mines for mines in layouts)]
    touched = [part] + [naive.around(view.shape, other) & part for other in tellers]
    if (watched and not any(cell in cells for cells in watched)) or any(
        len({len(mines & cells) for mines in layouts}) > 1 for cells in touched
    ):
        return "open"
    is_square = len(part) == 4 and np.ptp(list(part), axis=0).tolist() == [1, 1]
    has_two = len({mines & part for mines in layouts}) == 2
    return "pair" if has_two and len(part) == 2 else "box" if has_two and is_square else "sealed"


def test_each_guess_has_its_shape_and_the_position_before_it():
    boards = mb.deal("5x5", 3, 150, start=(0, 0))
    table = mb.guesses(boards, guess="best", views=True)
    assert table.drop(columns="view").equals(mb.guesses(boards, guess="best"))
    assert [(view >= 0).sum() for view in table["view"]] == table["opened"].tolist()
    assert table["shape"].tolist() == [naive_shape(row.view, (row.row, row.col), 3) for row in table.itertuples()]
    assert set(table["shape"]) == {"pair", "sealed", "open"}


def test_a_square_of_two_layouts_is_a_box():
    layout = np.zeros((6, 8), bool)
    layout[[3, 3, 4, 5], [2, 5, 3, 4]] = True
    (row,) = mb.guesses(layout, start=(0, 0), guess="safest", views=True).itertuples()
    assert row.shape == naive_shape(row.view, (row.row, row.col), 4) == "box"


@pytest.mark.parametrize(("mines", "n"), [(1, 30), (5, 150), (25, 60)])
def test_the_errors_cover_the_truth_or_are_null_where_few_boards_differ(mines, n):
    truth = mb.census("9x9", mines, 100_000, rules="overlap").set_index("rule")
    table = mb.census("9x9", mines, n, rules="overlap", seed=range(1, 151)).set_index("rule")
    for name in ("rounds_mean", "safe_mean", "mines_mean", "boards_share"):
        missed = (table[name] - truth[name][table.index]).abs() > table[f"{name}_error"]
        assert missed.groupby("rule").mean().max() < 0.1 and not (table[f"{name}_error"] == 0).any()


def test_a_name_that_looks_like_a_formula_is_drawn_as_it_is(tmp_path):
    rules = mb.Rules("overlap", mb.Pattern("???/12.", "$1_$"))
    for study in (mb.patterns, mb.census, mb.simulate):
        mb.plot(study(preset="expert", rules=rules, n=20), tmp_path / f"{study.__name__}.svg")
        assert "overlap+$1_$" in (tmp_path / f"{study.__name__}.svg").read_text("utf-8")


def test_games_without_a_hard_round_give_an_empty_table_of_pictures(cli):
    table = mb.patterns(n=2, rules="saturation")
    assert table.empty and {"picture", "use_total"} <= set(table)
    assert cli("patterns --n 2 --rules zero --out - --json")[:2] == (0, "[]\n")


def test_stored_pictures_stay_in_order_when_more_boards_are_played(tmp_path):
    for n in (20, 300):
        found = mb.patterns(rules="overlap", n=n, out=tmp_path / "t.parquet", resume=True)
        stored = pd.read_parquet(tmp_path / "t.parquet")
        assert stored["picture"].tolist() == found["picture"].tolist()
        stored.assign(**{f"seen_by_{n}": stored["picture"]}).to_parquet(tmp_path / "t.parquet")
    noted = stored.dropna(subset="seen_by_20")
    assert len(noted) > 5 and noted["seen_by_20"].tolist() == noted["picture"].tolist()


def test_what_is_shown_of_a_sweep_says_which_combination_it_is(cli):
    table = mb.census(["9x9", "8x8"], mines=10, start=["center", "corner"], n=20)
    assert len({axes.get_title() for axes in mb.plot(table).axes}) == 4
    assert "width 30" in cli("patterns --preset beginner expert -n 20 --top 1")[1]
