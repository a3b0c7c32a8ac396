"""The claims of a user's rule are held to exact counting, wherever it runs, and a refusal can be replayed."""

import pickle
import re

import naive
import numpy as np
import pytest

import minebatch as mb
from minebatch.studies.estimate.estimation import Estimation

COIN_FLIP, FLIP_VIEW = np.array([[0, 0, 0], [0, 0, 1]], bool), [[-1, -1], [1, 1]]
RUN = {"size": "9x9", "mines": 20, "seed": 3}
UNPROVED = "which the clues do not prove"


def claiming(cell, is_mine, rung="zero"):
    def claim(turn):
        cells = np.zeros((2, *turn.view.shape), bool)
        cells[int(is_mine)][cell] = turn.view[cell] == -1
        return cells

    return mb.Rules(rung, mb.Rule(claim))


def likely(turn):
    return (turn.probability > 0) & (turn.probability < 0.2), turn.probability > 2


LIKELY = mb.Rules("overlap", mb.Rule(likely))


def refusal(run, match=UNPROVED):
    with pytest.raises(ValueError, match=match) as caught:
        run()
    assert "\n" not in str(caught.value)
    return caught.value


def require_replay(error, rules):
    """Both the call in the message and the position must lead to the same claim, in the same position."""
    error = pickle.loads(pickle.dumps(error))  # as from a Dask worker
    claim = re.search(r"called \(\d+, \d+\)", str(error))[0]
    for call in str(error).split("; replay it with ")[1], "mb.solve(**error.replay, rules=rules)":
        again = refusal(lambda call=call: eval(call, {"mb": mb, "error": error, "rules": rules}), re.escape(claim))
        np.testing.assert_equal(again.replay, error.replay)


@pytest.mark.parametrize("rung", ["zero", "exact"])
@pytest.mark.parametrize("is_mine", [False, True])
def test_a_lucky_claim_is_refused(rung, is_mine):
    for told in {"mines": 1}, {"density": 0.2}, {}, {"mines": 1, "hint": True}, {"mines": 1, "explain": True}:
        refusal(lambda told=told: mb.solve(FLIP_VIEW, rules=claiming((0, 0), is_mine, rung), **told))
    right = claiming((int(is_mine), 2), is_mine, rung)
    for how in {}, {"use_total": False}, {"engine": "clue"}, {"explain": True}:
        refusal(lambda how=how: mb.play(COIN_FLIP, start=(0, 0), rules=right, **how))


@pytest.mark.parametrize("topology", ["square", "torus"])
@pytest.mark.parametrize("told", ["mines", "density", "nothing"])
def test_just_the_claims_that_hold_in_every_layout_are_accepted(topology, told):
    rng, accepted = np.random.default_rng(1), []
    layouts = (np.arange(2**12)[:, None] >> np.arange(12) & 1).astype(bool).reshape(-1, 3, 4)
    near = np.zeros((12, 3, 4), int)
    for cell in np.ndindex(3, 4):
        near[(4 * cell[0] + cell[1], *zip(*naive.around((3, 4), cell, wraps=topology == "torus"), strict=True))] = 1
    clues = np.where(layouts, -1, (layouts.reshape(-1, 12) @ near.reshape(12, 12)).reshape(-1, 3, 4))
    for board in rng.choice(np.flatnonzero(layouts.sum((1, 2)) == 3), 6):
        view = np.where(rng.random((3, 4)) < 0.6, clues[board], -1)
        fits = ((clues == view) | (view < 0)).all((1, 2)) & ((layouts.sum((1, 2)) == 3) | (told != "mines"))
        keywords = {"mines": {"mines": 3}, "density": {"density": 0.3}, "nothing": {}}[told]
        for cell in map(tuple, np.argwhere(view < 0)):
            rules = claiming(cell, layouts[board][cell])  # It is always right, by luck or not.
            try:
                accepted.append(bool(mb.solve(view, rules=rules, topology=topology, **keywords)))
            except ValueError as error:
                assert UNPROVED in str(error)
                accepted.append(False)
            assert accepted[-1] == (layouts[fits][:, cell[0], cell[1]] == layouts[board][cell]).all()
    assert any(accepted) and not all(accepted)


def test_a_claim_that_counting_cannot_check_is_refused():
    view, rules = [[-1, -1, -1, -1], [1, 1, 1, 1]], claiming((0, 2), False)
    assert mb.solve(view, 2, rules=rules).safe[0, 2]
    require_replay(refusal(lambda: mb.solve(view, 2, rules=rules, budget=1), "without a larger budget"), rules)


def test_a_refusal_in_a_batch_names_the_position():
    views, rules = [[[-1, 1], [1, 1]], FLIP_VIEW], claiming((0, 0), True)
    require_replay(refusal(lambda: mb.solve(views, 1, rules=rules), "in position 1 of the batch"), rules)


def after_a_move():
    games = mb.Games(mb.deal(n=20, **RUN), "zero")
    games.open(games.advice("safest"))
    return games


@pytest.mark.parametrize(
    "run",
    [
        lambda: mb.simulate(n=50, rules=["saturation", LIKELY], **RUN),
        lambda: mb.simulate(n=50, rules=LIKELY, topology="torus", use_total=False, budget=10**5, **RUN),
        lambda: mb.simulate(size="9x9", density=0.15, placement="independent", n=50, rules=LIKELY),
        lambda: mb.simulate(size="40x33", mines=280, n=20, rules=LIKELY),
        lambda: mb.compare(LIKELY, "overlap", n=50, **RUN),
        lambda: mb.census(n=50, rules=LIKELY, **RUN),
        lambda: mb.generate(n=5, rules=LIKELY, start=(2, 5), **RUN),
        lambda: mb.Games(mb.deal(n=20, **RUN), LIKELY),
        lambda: mb.play(after_a_move(), rules=LIKELY),
    ],
)
def test_every_study_refuses_a_likely_claim_and_says_how_to_replay_it(run):
    require_replay(refusal(run, rf"on board \d+, {UNPROVED}"), LIKELY)


def test_the_board_that_a_refusal_names_is_the_one_that_was_played():
    error = refusal(lambda: mb.play(mb.deal(n=9, first=70, **RUN), rules=LIKELY))
    board = int(re.search(r"on board (\d+)", str(error))[1])
    assert str(refusal(lambda: mb.play(board=board, rules=LIKELY, **RUN))) == str(error)


def test_a_refusal_after_a_guess_is_replayed_from_its_position():
    def late(turn):
        return likely(turn) if turn.view[4, 4] > 0 and (turn.view >= 0).sum() > 1 else None

    rules = mb.Rules("overlap", mb.Rule(late))
    error = refusal(lambda: mb.simulate(n=50, rules=rules, guess="random", first_click="safe", **RUN))
    assert "mb.play" not in str(error)
    require_replay(error, rules)


@pytest.mark.parametrize(
    "run",
    [
        lambda rules: mb.estimate("9x9", 40, rules=rules, n=10**6, quiet=True),
        lambda rules: mb.generate("9x9", 40, 1, rules=rules, method="walk", seed=1, quiet=True),
    ],
)
def test_a_walker_has_no_number_and_is_named_by_its_layout(run):
    def on_the_way(turn):
        return likely(turn) if turn.mines < 40 else None

    rules = mb.Rules("overlap", mb.Rule(on_the_way))
    error = refusal(lambda: run(rules))
    assert "on board" not in str(error) and "mb.play('9x9:4,4,u" in str(error)
    require_replay(error, rules)


def test_an_enumerated_layout_can_be_replayed(monkeypatch):
    monkeypatch.setattr(Estimation, "_count", lambda *_: None)  # so that no dealt board is first
    error = refusal(lambda: mb.estimate("5x4", 4, start=(0, 0), rules=LIKELY, quiet=True))
    assert "mb.play('5x4:0,0,u" in str(error)
    require_replay(error, LIKELY)
