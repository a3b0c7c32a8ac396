"""Patterns, `triple`, `total` and users' functions, held to a naive twin on every engine."""

import naive
import numba
import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st
from samples import games

import minebatch as mb

ENGINES = ["vector", "clue"]


def random_picture(rng, height, width):
    """Its digits are read off random mines, so it is possible. It is drawn again until it proves something."""
    while True:
        marks = rng.choice(
            list("?.0"), (height, width), p=[0.5, 0.5 - 2.5 / (height * width + 3), 2.5 / (height * width + 3)]
        )
        mines = (marks == "?") & (rng.random(marks.shape) < 0.3)
        for cell in naive.cells_of(marks == "0"):
            marks[cell] = str(naive.clue(mines, cell))
        picture = "\n".join(map("".join, marks))
        if 1 < np.isin(marks, ["?", "."], invert=True).sum() <= 4 and (marks == "?").sum() <= 30:
            try:
                return mb.Pattern(picture)
            except ValueError:
                pass


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from("???..0112"), min_size=3, max_size=3), min_size=1, max_size=4))
def test_a_picture_proves_what_trying_every_filling_does(rows):
    picture = "\n".join(map("".join, rows))
    proofs = naive.picture_proofs(picture)
    if not proofs:
        with pytest.raises(ValueError, match="impossible" if proofs is None else "proves nothing"):
            mb.Pattern(picture)
        return
    pattern = mb.Pattern(picture)
    assert dict.fromkeys(naive.cells_of(pattern.safe), 0) | dict.fromkeys(naive.cells_of(pattern.mines), 1) == proofs


@pytest.mark.parametrize(
    ("seed", "shape", "rung"),
    [(0, (2, 3), "zero"), (1, (3, 4), "saturation"), (2, (4, 4), "zero"), (3, (2, 7), "zero")],
)
def test_random_pictures_give_one_fixpoint_on_every_engine(seed, shape, rung):
    rng = np.random.default_rng(seed)
    rules = mb.Rules(rung, random_picture(rng, *shape), random_picture(rng, *shape), "1-2")
    gained = 0
    # In lanes, several to a lane, on windows that overlap, and on a torus too narrow for planes.
    for size, topology in [("9x9", "square"), ("4x12", "square"), ("37x19", "square"), ("4x6", "torus")] + [
        ("11x10", "torus"),
        ("35x14", "torus"),
        ("6x7", "torus"),
    ] * (seed % 2):
        boards = mb.deal(size, density=0.14, n=300, topology=topology, seed=seed)
        vector, clue = (mb.end_views(boards, rules=rules, engine=engine, flags=True) for engine in ENGINES)
        assert np.array_equal(vector, clue)
        gained += (vector != mb.end_views(boards, rules=rung, flags=True)).sum()
        added = [pattern.picture for pattern in rules.patterns]
        assert np.array_equal(
            vector[0], naive.rounds(np.asarray(boards)[0], boards.start, rung, added, topology == "torus")[0]
        )
    assert gained


def test_a_picture_too_wide_for_the_planes_runs_on_clues():
    rules, boards = mb.Rules("zero", mb.Pattern("?1......?/........1")), mb.deal("12x9", 14, 40)
    for board, view in enumerate(mb.end_views(boards, rules=rules, flags=True)):
        assert np.array_equal(
            view, naive.rounds(np.asarray(boards)[board], boards.start, "zero", [str(rules.patterns[0])])[0]
        )


@pytest.mark.parametrize("rules", ["zero+triple", "overlap+triple+total", "saturation+total"])
@settings(max_examples=20)
@given(games(st.integers(3, 8), st.integers(3, 8), densities=(0.15, 0.22)), st.booleans())
def test_triple_and_total_equal_the_naive_twin(rules, game, wraps):
    (layout, start), (rung, *added) = game, rules.split("+")
    assume(not layout[start])
    how = {"start": start, "rules": rules, "topology": "torus" if wraps else "square", "flags": True}
    for engine in ENGINES:
        assert np.array_equal(
            mb.end_views(layout, engine=engine, **how)[0], naive.rounds(layout, start, rung, added, wraps)[0]
        )


def test_sets_that_share_a_pass_give_the_rows_that_they_give_alone():
    sets = ["saturation", "saturation+1-1", "saturation+1-1+1-2", "saturation+1-2", "overlap", "overlap+triple"]
    together = mb.simulate(preset="intermediate", n=2000, rules=sets)
    assert together["rules"].tolist() == sets
    alone = [mb.simulate(preset="intermediate", n=2000, rules=rules)["opened_sum"][0] for rules in sets]
    assert together["opened_sum"].tolist() == alone and len(set(alone)) == len(sets)


@pytest.mark.parametrize(
    ("picture", "fault"),
    [
        ("?2.", "is impossible"),
        ("???/?1?", "proves nothing"),
        ("", "proves nothing"),
        ("???/11", "is ragged"),
        ("?x?/11.", "unknown mark 'x'"),
        ("?9", "unknown mark '9'"),
        ("?? \n 1?", "unknown mark ' '"),
        ("?" * 10, "limit is 9x9"),
        ("?" * 10**7, "limit is 9x9"),
        ("0000000/000000?", "limit is 12"),
        (7, "must be text"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_picture_is_refused_in_a_line_that_says_why(picture, fault):
    with pytest.raises(ValueError, match=fault):
        mb.Pattern(picture)


def by_the_total(turn):
    hidden = turn.view == -1
    left = turn.mines - (turn.view == -2).sum()
    return hidden & (left == 0), hidden & (left == hidden.sum())


@pytest.mark.parametrize("function", [by_the_total, numba.njit(by_the_total)])
def test_a_function_plays_as_the_built_in_rule_that_it_copies(function):
    boards, own = mb.deal(preset="beginner", n=3000), mb.Rules("saturation", mb.Rule(function, "mine"))
    opened = [mb.play(boards, rules=rules)["opened"] for rules in (own, "saturation+total", "saturation")]
    assert opened[0].equals(opened[1]) and not opened[0].equals(opened[2])


def test_a_function_is_asked_only_where_the_other_rules_are_stuck_and_the_game_goes_on():
    views = []
    mb.simulate(
        preset="beginner", n=300, rules=mb.Rules("saturation", mb.Rule(lambda turn: views.append(turn.view)), "1-1")
    )
    found = mb.solve(np.array(views), 10, rules="saturation+1-1", trust_flags=True)
    assert not (found.safe | found.mines)[np.array(views) == -1].any()
    assert len(views) == (~mb.play(mb.deal(preset="beginner", n=300), rules="saturation+1-1")["won"]).sum()


def rash(turn):
    return turn.view == -1, np.zeros(turn.view.shape, np.bool_)


@pytest.mark.parametrize("function", [rash, numba.njit(rash)])
def test_an_unproved_claim_names_the_board_and_the_cell(function):
    with pytest.raises(ValueError, match=r"rule 'rash' called \(0, 14\) safe on board 7, which the clues do not"):
        mb.play(mb.deal(n=1, first=7), rules=mb.Rules("overlap", mb.Rule(function)))


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda turn: 3, ValueError, "gave 3 on board 0; it must give"),
        (lambda turn: 1 / 0, ZeroDivisionError, "division"),
        (lambda turn: (turn.view == -1, turn.view == -1), ValueError, "both safe and a mine"),
        (lambda turn: (turn.view == 9, turn.view == 0), ValueError, "a mine on board 0, which is false"),
    ],
)
def test_a_bad_answer_stops_the_run(function, error, message):
    with pytest.raises(error, match=message):
        mb.simulate(n=1, rules=mb.Rules("zero", mb.Rule(function)))


@pytest.mark.parametrize("name", ["1-2-1", "hole"])
def test_an_explanation_names_the_pattern(name):
    table = mb.play(mb.deal("9x9", 16, 40), rules=f"saturation+{name}+1-1+1-2", explain=True)
    steps = [step for game in table["steps"] for step in game if step.rule not in ("start", "zero", "saturation")]
    assert steps and all(step.pattern == step.rule and f"the pattern {step.rule}" in str(step) for step in steps)


def test_a_step_of_a_pair_rule_says_which_pattern_it_is():
    (step, *_) = mb.solve([[-1, -1, -1, -1], [1, 1, 1, 1]], rules="subtraction", explain=True).steps
    assert (step.rule, step.pattern) == ("subtraction", "1-1") and "the pattern 1-1" in step.reason


@pytest.mark.parametrize("rules", ["saturation", "exact", "zero+1-1+total"])
def test_the_steps_of_a_won_game_account_for_every_flagged_mine(rules):
    table = mb.play(mb.deal("6x6", 5, 60), rules=rules, explain=True)
    assert table["won"].any()
    assert [sum(len(step.mines) for step in steps) for steps in table["steps"]] == table["flagged"].tolist()
