import copy
import pickle
import signal

import naive
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from samples import games, wait_for

import minebatch as mb
from minebatch import machine
from minebatch.game.workspace import Workspace
from minebatch.studies import given as given_games


def settled(layout, safe, mines, rung, wraps, use_total):
    """The view once the rung has nothing more to say. It adds to the two sets."""
    while True:
        view = naive.view_of(layout, safe, wraps)
        if rung == "exact":
            fitting = naive.layouts_fitting(view, layout.sum() if use_total else None, wraps)
            new_safe, new_mines = naive.decided_by(view, [one for one in fitting if mines <= one])
        else:
            new_safe, new_mines = naive.local_deductions(view, safe, mines, rung, wraps)
        if new_safe <= safe and new_mines <= mines:
            view[tuple(np.array(sorted(mines), int).reshape(-1, 2).T)] = -2
            return view
        safe |= new_safe
        mines |= new_mines


def play_beside_the_twin(layout, start, rung, wraps, engine, use_total, seed):
    random, safe, mines = np.random.default_rng(seed), {start}, set()
    layout[start], topology, lost = False, "torus" if wraps else "square", False
    live = mb.Games(layout, rung, start=start, topology=topology, engine=engine, use_total=use_total)
    for _ in range(6):
        view = settled(layout, safe, mines, rung, wraps, use_total)
        won = len(safe) == (~layout).sum()
        np.testing.assert_array_equal(live.views[0], view)
        assert (live.won[0], live.lost[0], live.opened[0]) == (won, lost, len(safe))
        is_flag, as_mask = random.random(2) < 0.4
        merit = random.random(layout.shape) + ((layout == is_flag) | (random.random() < 0.15))
        chosen = merit >= np.sort(merit, axis=None)[-min(3, layout.size) if as_mask else -1]
        (live.flag if is_flag else live.open)(chosen[None] if as_mask else [merit.argmax()])
        cells = set() if won or lost else naive.cells_of(chosen & (view == -1))
        lost = lost or any(layout[cell] != is_flag for cell in cells)
        (mines if is_flag else safe).update(() if lost else cells)


ENGINES, SEEDS = st.sampled_from(["vector", "clue"]), st.integers(0, 2**32)


@given(
    games(st.integers(3, 8), st.sampled_from([3, 5, 9, 31, 32, 33, 40]), (0.14, 0.22, 0.3)),
    *(st.sampled_from(naive.RUNGS[:-1]), st.booleans(), ENGINES, SEEDS),
)
def test_moves_under_a_local_rung_are_as_in_the_plain_twin(game, rung, wraps, engine, seed):
    play_beside_the_twin(*game, rung, wraps, engine, True, seed)


@settings(max_examples=25)
@given(games(st.just(3), st.integers(3, 4), (0.3, 0.4)), st.booleans(), ENGINES, st.booleans(), SEEDS)
def test_moves_under_exact_are_as_in_the_plain_twin(game, wraps, engine, use_total, seed):
    play_beside_the_twin(*game, "exact", wraps, engine, use_total, seed)


@pytest.mark.parametrize("rules", naive.RUNGS)
@pytest.mark.parametrize("model", [{}, {"topology": "torus", "placement": "independent", "first_click": "any"}])
def test_games_begin_where_play_ends(rules, model):
    boards = mb.deal(size="16x16", density=0.17, n=5000 if rules == "exact" else 300, **model)  # some need threads
    live, played = mb.Games(boards, rules, threads=2), mb.play(boards, rules=rules)
    assert np.array_equal(live.won, played["won"]) and np.array_equal(live.opened, played["opened"])
    assert np.array_equal(live.lost, played["opened"] == 0)
    np.testing.assert_array_equal(live.views, mb.end_views(boards, rules=rules, flags=True))
    assert np.array_equal((live.views == -2).sum(axis=(1, 2)), played["flagged"])


def test_a_game_that_passes_stays_as_it_is_and_no_array_changes_later():
    boards = mb.deal(n=40)
    live = mb.Games(boards)
    views, opened, kept = live.views, live.opened, live.views.copy()
    cells = ((views == -1) & ~np.asarray(boards)).reshape(40, -1).argmax(axis=1)
    cells[::2] = -1
    live.open(cells)
    assert np.array_equal(views, kept) and not views.flags.writeable
    assert (live.opened > opened).tolist() == (live.views != views).any(axis=(1, 2)).tolist() == [False, True] * 20


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda live: pickle.loads(pickle.dumps(live))])
def test_a_copy_goes_on_apart(duplicate):
    boards = mb.deal(n=20, placement="independent", density=0.2)
    live = mb.Games(boards, "overlap")
    other, before = duplicate(live), live.probability()
    np.testing.assert_array_equal(other.probability(), before)
    other.open(~np.asarray(boards))
    live.open(np.zeros(20, int) - 1)
    assert other.won.all()
    np.testing.assert_array_equal(live.probability(), before)


@pytest.mark.parametrize(
    ("model", "told", "known"),
    [
        ({"mines": 40}, None, {"mines": 40}),
        ({"mines": 40, "topology": "torus"}, None, {"mines": 40, "topology": "torus"}),
        ({"mines": 40}, False, {"density": 40 / 256}),
        ({"density": 0.17, "placement": "independent"}, None, {"density": 0.17}),
    ],
)
def test_the_chances_are_those_of_solve_from_what_the_player_is_told(model, told, known):
    live = mb.Games(mb.deal(size="16x16", n=50, **model), "saturation", use_total=told)
    assert set(live.mines) == {known.get("mines", -1)}
    expected = mb.solve(live.views, **known).probability
    np.testing.assert_allclose(live.probability("float64"), expected, atol=1e-12)
    np.testing.assert_allclose(live.probability(), expected, atol=1e-6)
    assert live.probability().dtype == np.float32


def test_a_flag_that_no_clue_proves_counts_in_the_chances():
    live = mb.Games(np.array([[0, 1, 0, 0, 1, 0]], bool), start=(0, 0))
    np.testing.assert_allclose(live.probability()[0, 0], [np.nan, 1, 0.25, 0.25, 0.25, 0.25])
    live.flag([4])
    np.testing.assert_allclose(live.probability()[0, 0], [np.nan, 1, 0, 0, 1, 0])


def test_chances_past_the_budget_are_nan_with_a_warning():
    live = mb.Games(mb.deal(n=20), budget=1)
    with pytest.warns(UserWarning, match="whose chances are NaN"):
        assert np.isnan(live.probability()[live.views == -1]).any()


@pytest.mark.parametrize("move", ["open", "flag"])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([0, 81], "cell 81 in game 1 is off the 9x9 board"),
        ([0, -2], "cell -2 in game 1"),
        (np.array([0, 2**64 - 1], np.uint64), "in game 1 is off"),
        *((cells, "cells must be") for cells in (0, [0], [0.0, 1.0], [True, False], [[0, 1], [1, 1]], None, "ab")),
        (np.ones((2, 9, 9), int), r"not int64 of shape \(2, 9, 9\)"),
        (np.ones((2, 9, 8), bool), r"bools of shape \(2, 9, 9\)"),
    ],
)
def test_a_bad_move_is_refused_and_changes_nothing(move, cells, message):
    live, untouched = (mb.Games(mb.deal(preset="beginner", n=2)) for _ in range(2))
    with pytest.raises(ValueError, match=message):
        getattr(live, move)(cells)
    live.open([-1, -1])
    assert np.array_equal(live.views, untouched.views) and not live.lost.any()


def test_moves_come_in_any_integer_type_and_memory_order():
    boards = mb.deal(n=6)
    safe, (plain, odd) = ~np.asarray(boards), (mb.Games(boards) for _ in range(2))
    safe[:, 3:] = False
    plain.open(safe)
    odd.open(np.broadcast_to(np.asfortranarray(safe), safe.shape))
    plain.flag([100] * 6)
    odd.flag(np.full(12, 100, ">u2")[::2])
    assert np.array_equal(plain.views, odd.views) and np.array_equal(plain.lost, odd.lost)


def test_bad_settings_are_refused():
    boards = mb.deal(n=2)
    with pytest.raises(ValueError, match="one rung"):
        mb.Games(boards, "all")
    for dtype in ("int8", "no such type"):
        with pytest.raises(ValueError, match="dtype must be"):
            mb.Games(boards).probability(dtype)


def test_games_that_ctrl_c_left_short_reach_their_fixpoint_before_they_are_seen(monkeypatch):
    boards = mb.deal(n=1500)
    live, whole = (mb.Games(boards, "exact", threads=1, quiet=True) for _ in range(2))
    cells = ((live.views == -1) & ~np.asarray(boards)).reshape(1500, -1).argmax(axis=1)
    advance = Workspace.advance

    def interrupted(workspace, states, span, halt):
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)
        wait_for(lambda: halt[0])
        advance(workspace, states, span, halt)

    whole.open(cells)
    monkeypatch.setattr(Workspace, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        live.open(cells)
    for seen in copy.deepcopy(live), live:
        assert np.array_equal(seen.opened, whole.opened) and np.array_equal(seen.views, whole.views)


@pytest.mark.parametrize("use", [mb.Games, mb.play])
def test_too_many_games_are_refused_before_any_work_on_their_boards(use, monkeypatch):
    boards = mb.deal(preset="beginner", n=100_000)
    monkeypatch.setattr(machine, "free_memory", lambda: 0)
    monkeypatch.setattr(given_games, "with_starts", None)
    with pytest.raises(ValueError, match="GB is free"):
        use(boards)


def test_there_may_be_no_games():
    live = mb.Games(mb.deal(n=1)[:0], "exact")
    live.open(np.empty(0, int))
    assert live.views.shape == live.probability().shape == (0, 16, 30)
