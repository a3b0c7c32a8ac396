"""Live games from positions: their start, copies, advice, and playing them on."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from samples import parse

import minebatch as mb

SMALL = {"size": "9x9", "mines": 16, "first_click": "any"}
MODELS = [SMALL, {"size": "34x5", "density": 0.15, "placement": "independent", "topology": "torus"}]
ENDS = ["board", "won", "opened", "flagged", "guesses", "bbbv", "board_mines"]


def first_undecided(turns):
    return (turns.views == -1).reshape(len(turns), -1).argmax(axis=1)


@pytest.mark.parametrize("engine", ["vector", "clue"])
@pytest.mark.parametrize("model", MODELS)
def test_games_from_views_go_on_as_those_that_led_there(model, engine):
    boards = mb.deal(n=200, **model)
    whole = mb.Games(boards, "overlap")
    views = mb.Games(boards, "saturation").views
    live = mb.Games(boards, "overlap", views=views, engine=engine)
    assert np.array_equal(live.views, whole.views) and np.array_equal(live.opened, whole.opened)
    assert np.array_equal(live.won, whole.won) and not live.lost.any()
    assert np.array_equal(mb.Games(mb.Games(boards), "overlap").views, whole.views)


def test_one_view_serves_all_the_layouts_and_may_be_unopened():
    layouts = np.array([[[0, 1, 0, 1, 0]], [[0, 1, 0, 0, 1]]], bool)
    assert mb.Games(layouts, "saturation", views=parse("1....")).views.tolist() == [[[1, -2, -1, -1, -1]]] * 2
    assert mb.play(mb.Games(layouts, views=parse(".....")), guess="safest")["opened"].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("views", "message"),
    [
        (parse("..1."), r"layout 1 does not fit its view: at \(0,2\) it has 2, and the view 1"),
        (parse("...0"), r"layout 1 .* it has a mine, and the view 0"),
        (parse("...F"), r"layout 0 .* it has 0, and the view a flag"),
        (mb.Position(parse("1..."), 1), "layout 1 has 2 mines, and its position has 1"),
        (parse("1.."), "one 4x1 position or 2"),
        ([parse("1...")] * 3, "one 4x1 position or 2"),
    ],
)
def test_a_layout_that_does_not_fit_is_refused(views, message):
    with pytest.raises(ValueError, match=message):
        mb.Games(np.array([[[0, 1, 0, 0]], [[0, 1, 0, 1]]], bool), views=views)


@pytest.mark.parametrize("which", [3, -1, slice(2, 9, 3), [5, 5, 0], np.arange(20) % 3 == 0, slice(0)])
def test_an_index_gives_copies_that_go_on_apart(which):
    boards = mb.deal(n=20, **SMALL)
    live = mb.Games(boards, "saturation")
    some, fresh, before = live[which], mb.Games(boards[which], "saturation"), live.views
    for games in some, fresh:
        games.open(games.advice("safest"))
    assert np.array_equal(some.views, fresh.views) and np.array_equal(some.lost, fresh.lost)
    live.open(np.full(20, -1))
    assert np.array_equal(live.views, before)
    assert_frame_equal(mb.play(some), mb.play(fresh))


@pytest.mark.parametrize(("model", "guess"), [(SMALL, "best"), (SMALL, "safest"), (MODELS[1], "safest")])
@pytest.mark.parametrize("rules", ["zero", "exact"])
def test_following_the_advice_plays_the_games_of_that_strategy(model, guess, rules):
    boards = mb.deal(n=60, **model)
    live, played = mb.Games(boards, rules), mb.play(boards, guess=guess)
    while ((cells := live.advice(guess)) >= 0).any():
        assert np.array_equal(cells < 0, live.won | live.lost)
        live.open(cells)
    assert np.array_equal(live.won, played["won"]) and np.array_equal(live.opened, played["opened"])


def test_random_advice_is_uniform_over_the_undecided_cells_and_seeded():
    live = mb.Games(np.array([[0, 1, 0, 0, 1, 0]], bool), "saturation", start=(0, 0))[[0] * 4000]
    times = np.bincount(cells := live.advice("random"))
    assert not times[:2].any() and abs(times[2:] - 1000).max() < 110
    assert np.array_equal(cells, live.advice("random")) and not np.array_equal(cells, live.advice("random", seed=1))


@pytest.mark.parametrize(
    ("model", "guess"),
    [(SMALL, "none"), (SMALL, "best"), (SMALL, "random"), (SMALL, mb.Policy(first_undecided)), (MODELS[1], "safest")],
)
def test_games_are_played_on_to_the_ends_of_their_boards_and_stay_as_they_were(model, guess):
    boards = mb.deal(n=100 if guess == "best" else 2500, seed=4, **model)
    live = mb.Games(boards)
    before, played = live.views, mb.play(live, guess=guess)
    assert_frame_equal(played[ENDS], mb.play(boards, guess=guess)[ENDS])
    assert played["grade"].isna().all()
    live.open(np.full(len(live), -1))
    assert np.array_equal(live.views, before)


def test_a_lost_game_stays_lost_and_the_total_stays_untold():
    boards = mb.deal(n=30, size="9x9", mines=16)
    live = mb.Games(boards, use_total=False)
    assert_frame_equal(mb.guesses(live, guess="safest"), mb.guesses(boards, guess="safest", use_total=False))
    live.open(np.asarray(boards))
    played = mb.play(live, guess="safest")
    assert np.array_equal(played["opened"], live.opened) and not played["won"].any() and not played["guesses"].any()
    assert np.array_equal(mb.end_views(live, flags=True), live.views)


def test_what_does_not_suit_games_under_way_is_refused():
    live = mb.Games(boards := mb.deal(n=1), use_total=False)
    for bad, message in [
        (lambda: mb.play(live, start="corner"), "take no start"),
        (lambda: mb.play(live, explain=True), "from its first click"),
        (lambda: mb.Games(boards, views=live.views, start="corner"), "no start"),
        (lambda: live.advice("best"), "needs the mine total"),
        (lambda: live.advice("none"), "unknown strategy"),
    ]:
        with pytest.raises(ValueError, match=message):
            bad()
    with pytest.raises(TypeError, match=r"games\.views"):
        mb.solve(live)
