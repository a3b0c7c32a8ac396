import copy
import json
import pickle
from itertools import combinations
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given, strategies as st
from samples import games, parse, small_positions

import minebatch as mb
from minebatch.player.steps import move_step


@given(games(st.integers(4, 12), st.integers(4, 20)), st.sampled_from(naive.RUNGS), st.booleans())
def test_reveal_drives_a_game_and_asks_once_for_safe_cells_only(game, rung, explain):
    layout, start = game
    layout[start], asked = False, []

    def reveal(row, col):
        asked.append((row, col))
        return naive.clue(layout, (row, col))

    view = naive.view_of(layout, [start])
    found = mb.solve(view, layout.sum(), rules=rung, reveal=reveal, explain=explain)
    assert np.array_equal(found.view, mb.end_views(layout, start=start, rules=rung)[0])
    assert sorted(asked) == sorted(naive.cells_of(found.view >= 0) - {start})
    assert not found.safe.any()
    assert (view >= 0).sum() == 1


@pytest.mark.parametrize(
    ("answer", "message"), [(9, "gave 9"), (None, "gave None"), (-1, "gave -1"), (8, "impossible")]
)
def test_a_mine_layer_that_gives_nonsense_is_refused(answer, message):
    with pytest.raises(ValueError, match=message):
        mb.solve(parse("0..", "...", "..."), 1, reveal=lambda row, col: answer)


def test_flags_count_as_hidden_unless_trusted():
    view = parse("..F.", "11..")
    doubted = mb.solve(view, 2)
    assert naive.cells_of(doubted.wrong_flags) == {(0, 2)}
    with pytest.raises(ValueError, match="flags trusted"):
        mb.solve(view, 2, trust_flags=True)
    trusted = mb.solve(parse("F1.."), 2, trust_flags=True)
    assert trusted.probability[0, [0, 2, 3]].tolist() == [1, 0, 1]
    assert mb.solve(parse("F1.."), 2).probability[0, 0] == pytest.approx(0.5)


def test_a_batch_equals_its_positions_one_by_one_on_any_number_of_threads():
    views = mb.end_views(mb.deal(n=600))
    one, three = (mb.solve(views, 99, threads=threads) for threads in (1, 3))
    np.testing.assert_array_equal(one.probability, three.probability)
    np.testing.assert_array_equal(one.probability[77], mb.solve(views[77], 99).probability)


def test_an_impossible_position_in_a_batch_is_named_or_marked():
    views = np.array([parse("1.."), parse("2.."), parse("0..")])
    with pytest.raises(ValueError, match=r"position 1 of the batch.*the 2 at \(0,0\)"):
        mb.solve(views, 1)
    found = mb.solve(views, [1, 1, 1], errors="mark")
    assert found.possible.tolist() == [True, False, True]
    assert not (found.safe[1] | found.mines[1]).any()
    assert np.isnan(found.probability[1]).all()


@pytest.mark.parametrize(
    ("view", "message"),
    [([[0, 9]], r"\(0, 1\) holds 9"), ([[1.5]], "holds 1.5"), ([[256]], "holds 256"), ([[0], [0, 0]], "ragged"),
     ([0, 1], "row, col"), (np.zeros((2, 2), bool), "layout"), (np.zeros((1025, 1024), int), "too large")],
)  # fmt: skip
def test_bad_views_are_refused(view, message):
    with pytest.raises(ValueError, match=message):
        mb.solve(view)


@given(small_positions(most_hidden=10), st.booleans())
def test_each_step_follows_from_its_own_clues_and_the_steps_before(position, with_total):
    view, total = position
    found = mb.solve(view, total if with_total else None, explain=True)
    safe, mines = set(), set()
    for step in found.steps:
        # Simplest rule first: no lower rung had anything to offer.
        for lower in naive.RUNGS[: naive.RUNGS.index(step.rule)]:
            assert not any(naive.local_deductions(view, safe, mines, lower))
        uses_total = "to place" in step.reason
        fitting = [
            layout
            for layout in map(set, subsets(naive.cells_of(view < 0) - safe - mines))
            if all(len(naive.around(view.shape, clue) & (layout | mines)) == view[clue] for clue in step.clues)
            and (not uses_total or len(layout | mines) == total)
        ]
        assert all(set(step.mines) <= layout and not set(step.safe) & layout for layout in fitting)
        safe, mines = safe | set(step.safe), mines | set(step.mines)
    assert (safe, mines) == (naive.cells_of(found.safe), naive.cells_of(found.mines))


def subsets(cells):
    cells = sorted(cells)
    return ([cell for bit, cell in enumerate(cells) if mask >> bit & 1] for mask in range(2 ** len(cells)))


def test_the_words_of_a_step():
    step = mb.solve(parse("...", "121"), explain=True).steps[0]
    assert str(step) == (
        "subtraction: the 1 at (1,0) needs 1 mine, and the 2 at (1,1) needs 2 mines. All undecided neighbours of "
        "(1,0) also touch (1,1), which leaves 2 - 1 = 1 for its 1 other. This is the pattern 1-2. Mines: (0,2)."
    )
    assert "1 - 0 known = 1 mine to place" in str(mb.solve(parse(".1.."), 1, explain=True).steps[0])


@pytest.mark.parametrize(
    ("total", "words"),
    [(1, "need 1; no mine is left for the 2 other cells"), (3, "the rest must fill the 2 other cells")],
)
def test_a_proof_from_the_total_says_what_is_left_for_the_other_cells(total, words):
    (step,) = mb.solve(parse(".1..."), total, explain=True).steps
    assert words in step.reason and (step.safe if total == 1 else step.mines) == [(0, 3), (0, 4)]


@pytest.mark.parametrize(
    ("guess", "model", "use_total"),
    [("none", {}, True), ("random", {}, True), ("safest", {}, True), ("safest", {"topology": "torus"}, False),
     ("safest", {"placement": "independent"}, False)],
)  # fmt: skip
def test_an_explained_game_is_the_game_that_was_played(guess, model, use_total):
    boards = mb.deal(size="12x12", density=0.17, first_click="any", n=20, **model)
    records = mb.play(boards, rules="exact", guess=guess, use_total=use_total, explain=True)
    for layout, record in zip(np.asarray(boards), records.itertuples(), strict=True):
        moves = [step for step in record.steps if step.rule in ("start", "guess")]
        assert len(moves) == 1 + record.guesses
        assert all(0 < move.risk < 1 and move.chosen_by == guess for move in moves[1:])
        assert [move.fatal for move in moves] == [layout[move.cell] for move in moves]
        assert sum(len(step.safe) for step in record.steps) + sum(not move.fatal for move in moves) == record.opened
        assert all(layout[cell] for step in record.steps for cell in step.mines)
        assert use_total or not any("to place" in step.reason for step in record.steps)


def test_a_guess_of_your_own_strategy_says_so():
    game = mb.play([[1, 0, 0, 0, 1]], start=(0, 1), guess=lambda turn: (0, 0), explain=True)
    assert [(step.cell, step.fatal, step.chosen_by) for step in game["steps"][0]] == [
        ((0, 1), False, None),
        ((0, 0), True, "custom"),
    ]


@pytest.mark.parametrize("topology", ["square", "torus"])
def test_the_command_gives_chances_and_a_guess_by_density(cli, topology):
    Path("corner.txt").write_text("1 H H H\n" + "H H H H\n" * 3)
    answer = json.loads(cli(f"solve corner.txt --density 0.2 --topology {topology} --move 0,1 --json")[1])
    beside, across = {"square": (1 / 3, 0.2), "torus": (1 / 8, 1 / 8)}[topology]
    assert answer["probability"][0] == [None, *map(pytest.approx, (beside, 0.2, across))]
    assert answer["guess"]["risk"] == pytest.approx(across) and (answer["move"]["rank"] == 1) == (topology == "torus")


def test_a_list_of_positions_keeps_their_totals():
    found = mb.solve([mb.Position(parse(".1.."), 1), mb.Position(parse(".1.."), 2)])
    assert found.probability[:, 0, 3].tolist() == [0, 1]


def test_a_proof_by_counting_uses_the_fewest_clues():
    views = mb.end_views(mb.deal(preset="expert", n=150), rules="overlap", flags=True)
    counts = []
    for view in views[mb.solve(views, trust_flags=True).safe.any(axis=(1, 2))]:
        step = mb.solve(view, trust_flags=True, explain=True).steps[0]
        counts.append(len(step.clues))
        assert step.rule == "exact" and proves_a_cell(view, step.clues)
        clues = [cell for cell in naive.cells_of(view > 0) if -1 in map(view.item, naive.around(view.shape, cell))]
        sets = {frozenset([clue]) for clue in clues}
        near = {clue: naive.around(view.shape, clue, 2) & set(clues) for clue in clues}
        for _ in range(min(len(step.clues), 4) - 2):
            sets = {few | {new} for few in sets for clue in few for new in near[clue] - few}
        assert not any(proves_a_cell(view, few) for few in sets)
    assert counts.count(3) > 3 and max(counts) > 3
    steps = mb.play(preset="expert", board=63, rules="exact", explain=True)["steps"][0]
    assert next(step for step in steps if step.rule == "exact").clues == [(8, 26), (10, 26), (11, 26)]


def proves_a_cell(view, clues):
    layouts, cells = [set()], set()
    for clue in clues:
        around = naive.around(view.shape, clue)
        new = {cell for cell in around if view[cell] == -1} - cells
        left = view[clue] - sum(view[cell] == -2 for cell in around)
        fits = ((old, left - len(old & around)) for old in layouts)
        layouts = [old | set(more) for old, count in fits if count >= 0 for more in combinations(new, count)]
        cells |= new
    return set.union(*layouts) != cells or bool(set.intersection(*layouts))


def test_a_move_has_named_fields_and_still_unpacks_as_six():
    step = move_step((2, 3), None, 0.25, "safest")
    assert list(step) == ["guess", [], [], [], "open (2,3), at a risk of 25%: a mine", 0.25]
    assert list(step._asdict()) == list(step._fields) == ["rule", "clues", "safe", "mines", "reason", "risk"]
    for same in (step, pickle.loads(pickle.dumps(step)), copy.deepcopy(step), step._replace(risk=0.5)):
        assert (same.cell, same.fatal, same.chosen_by) == ((2, 3), True, "safest")
    assert (mb.Step(*step).cell, mb.Step(*step).fatal) == (None, False)
