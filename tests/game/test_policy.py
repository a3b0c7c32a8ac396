import gc
import tracemalloc
import weakref

import numba
import numpy as np
import pandas as pd
import pytest
from samples import sums

import minebatch as mb

RUN = {"preset": "beginner", "first_click": "safe", "seed": 3}


def least_risk(turns):
    """Ties go by the turn's random number, so that a test sees that too."""
    chances = turns.probability.reshape(len(turns), -1).round(9)
    ties = ((chances == np.nanmin(chances, axis=1, keepdims=True)) & (chances < 1)).cumsum(axis=1)
    return (ties > turns.random[:, None] * ties[:, -1:]).argmax(axis=1)


def least_risk_alone(turn):
    chances = turn.probability.round(9)
    ties = np.argwhere(chances == np.nanmin(chances))
    return ties[int(turn.random * len(ties))]


def first_undecided(turns):
    return (turns.views == -1).reshape(len(turns), -1).argmax(axis=1)


@pytest.mark.parametrize(
    ("model", "how"),
    [
        ({"mines": 16}, {}),
        ({"mines": 16}, {"use_total": False, "engine": "clue"}),
        ({"density": 0.2, "placement": "independent", "topology": "torus", "first_click": "any"}, {}),
        ({"mines": 70, "size": "40x9"}, {}),
    ],
)
def test_a_policy_plays_the_games_of_the_same_strategy(model, how):
    boards, how = mb.deal(**{"size": "9x9"} | model, n=150, first=7, seed=2), how | {"rules": "exact"}
    for table in (mb.play, mb.guesses):
        batched, alone = (table(boards, guess=guess, **how) for guess in (mb.Policy(least_risk), least_risk_alone))
        pd.testing.assert_frame_equal(
            *(one.drop(columns="counting_steps", errors="ignore") for one in (batched, alone))
        )
    assert len(batched) > 100


def test_a_policy_plays_above_zero_unless_told_and_its_games_are_those_of_live_games():
    boards = mb.deal(n=200, **RUN)
    for rules in (None, "overlap"):
        live, played = mb.Games(boards, rules or "zero"), mb.play(boards, rules=rules, guess=mb.Policy(first_undecided))
        while not (live.won | live.lost).all():
            live.open(first_undecided(live))
        assert np.array_equal(played["won"], live.won) and np.array_equal(played["opened"], live.opened)


def test_results_depend_on_neither_the_batch_nor_the_threads():
    ways = [(1, 1), (3, 2), (4096, 1)]
    rows = [sums(mb.simulate(n=200, guess=mb.Policy(least_risk, batch=b), threads=t, **RUN)) for b, t in ways]
    assert rows[0].equals(rows[1]) and rows[0].equals(rows[2])
    played = mb.play(mb.deal(n=200, **RUN), guess=mb.Policy(least_risk))
    assert rows[0][["rules", "wins", "guesses_sum"]].values.tolist() == [["zero", *played[["won", "guesses"]].sum()]]
    assert mb.compare(mb.Policy(least_risk), "safest", n=200, **RUN)["win_rate_a"][0] == played["won"].mean() > 0.7


def test_batches_stay_full():
    sizes = []
    mb.simulate(n=20_000, guess=mb.Policy(lambda turns: sizes.append(len(turns)) or first_undecided(turns), batch=128))
    assert max(sizes) == 128 and np.mean(sizes) > 0.85 * 128


def test_turns_show_only_what_the_player_knows_and_count_only_if_read(monkeypatch):
    kept = []
    policy = mb.Policy(lambda turns: kept.append(turns) or first_undecided(turns))
    with monkeypatch.context() as patch:
        patch.delattr("minebatch.player.solving.turns.Positions.solved")
        mb.simulate(size="9x9", density=0.15, placement="independent", n=50, guess=policy)
    for turns in kept:
        assert set(turns.mines) == {-1} and turns.complete.all() and not turns.views.flags.writeable
        np.testing.assert_allclose(turns.probability, mb.solve(turns.views, density=0.15).probability, atol=1e-12)


def test_past_the_budget_a_policy_gets_estimates():
    kept = []
    mb.simulate(n=20, budget=1, guess=mb.Policy(lambda turns: kept.append(turns) or first_undecided(turns)))
    assert not kept[0].complete.all()
    assert np.array_equal(np.isnan(kept[0].probability), kept[0].views >= 0)


def test_a_policy_is_stored_and_resumed_only_under_a_name(tmp_path):
    run = RUN | {"out": tmp_path / "s.parquet", "records": tmp_path / "records"}
    with pytest.raises(ValueError, match="only under a name"):
        mb.simulate(n=3, guess=mb.Policy(least_risk), **run)
    mb.simulate(n=40, guess=mb.Policy(least_risk, "mine", 3), **run)
    resumed = mb.simulate(n=100, guess=mb.Policy(least_risk, "mine", 3, batch=7), resume=True, **run)
    assert sums(resumed).equals(sums(mb.simulate(n=100, guess=mb.Policy(least_risk, "mine", 3), **RUN)))
    assert pd.read_parquet(run["out"])[["guess", "guess_version", "n"]].values.tolist() == [["mine", 3, 100]]
    assert pd.read_parquet(run["records"])["won"].sum() == resumed["wins"][0]


def timid(turn):
    rows, cols = np.nonzero(turn.view == -1)
    return None if turn.random < 0.5 else (rows[0], cols[0])


@pytest.mark.parametrize("guess", [timid, numba.njit(timid)])
def test_a_strategy_gives_up_with_none_as_a_policy_does_with_minus_one(guess):
    boards, policy = mb.deal(n=100), mb.Policy(lambda turns: np.where(turns.random < 0.5, -1, first_undecided(turns)))
    played, guesses = mb.play(boards, guess=guess), mb.guesses(boards, guess=guess)
    assert played.equals(mb.play(boards, rules="exact", guess=policy).assign(counting_steps=played["counting_steps"]))
    assert len(guesses) == played["guesses"].sum() and 0 < guesses["fatal"].sum() < (~played["won"]).sum()


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda turns: np.full(len(turns), 81), "cell 81 on board 5, which is off the 9x9 board"),
        (lambda turns: np.full(len(turns), -2), "cell -2 on board 5, which is off"),
        (lambda turns: np.full(len(turns), 40), r"\(4, 4\) on board 5, which is already open"),
        (
            lambda turns: (turns.views == -2).reshape(len(turns), -1).argmax(axis=1),
            "on board 5, which is a proved mine",
        ),
        (lambda turns: np.zeros(len(turns)), "gave float64 .* from board 5"),
        (lambda turns: None, "an integer for each game"),
        (lambda turns: [0, 0], r"shape \(2,\) for a batch of 1"),
    ],
)
def test_a_bad_move_of_a_policy_names_the_board(move, message):
    with pytest.raises(ValueError, match=message):
        mb.play(size="9x9", mines=22, board=5, rules="saturation", guess=mb.Policy(move))


def on_a_proved_mine(turn):
    rows, cols = np.nonzero(turn.view == -2)
    return rows[0], cols[0]


@pytest.mark.parametrize("guess", [on_a_proved_mine, numba.njit(on_a_proved_mine)])
def test_a_strategy_may_not_open_a_proved_mine(guess):
    with pytest.raises(ValueError, match="on board 5, which is a proved mine"):
        mb.play(size="9x9", mines=22, board=5, guess=guess)


def test_an_exception_in_a_policy_reaches_the_caller_and_names_the_boards():
    with pytest.raises(ZeroDivisionError) as caught:
        mb.simulate(n=10, guess=mb.Policy(lambda turns: 1 // 0))
    assert "from board 0 to board 9" in caught.value.__notes__[0]


@pytest.mark.parametrize("bad", [{"batch": 0}, {"batch": 1.5}, {"name": "best"}, {"version": -1}, {"function": 3}])
def test_a_bad_policy_is_refused(bad):
    with pytest.raises(ValueError, match=r"a (policy|strategy)"):
        mb.Policy(**{"function": first_undecided} | bad)


@pytest.mark.parametrize(
    ("guess", "rules", "reasons"),
    [
        ("random", "subtraction", {"random"}),
        ("safest", "exact", {"safest"}),
        ("best", "exact", {"sealed", "endgame", "fifty_fifty", "lookahead"}),
        (mb.Policy(first_undecided), "saturation", {"custom"}),
    ],
)
def test_the_table_of_guesses_replays_on_live_games(guess, rules, reasons):
    boards = mb.deal(n=150, first=1000)
    table, played = (function(boards, rules=rules, guess=guess) for function in (mb.guesses, mb.play))
    assert set(table["reason"]) <= reasons and table["reason"].nunique() > len(reasons) / 2
    assert table.sort_values(["board", "turn"]).equals(table)
    live = mb.Games(boards, rules)
    for _, rows in table.groupby("turn"):
        places, chances, cells = rows["board"] - 1000, live.probability("float64"), np.full(150, -1)
        assert np.array_equal(rows["opened"], live.opened[places])
        np.testing.assert_allclose(rows["risk"], chances[places, rows["row"], rows["col"]], atol=1e-12)
        np.testing.assert_allclose(rows["lowest_risk"], np.nanmin(chances[places], axis=(1, 2)), atol=1e-12)
        cells[places] = rows["row"] * 30 + rows["col"]
        live.open(cells)
        assert np.array_equal(rows["fatal"], live.lost[places])
    assert np.array_equal(live.won, played["won"]) and np.array_equal(live.lost, ~played["won"])


@pytest.mark.filterwarnings("ignore:exact counting passed")
def test_a_risk_past_the_budget_is_nan_and_a_game_without_guesses_has_no_rows():
    table = mb.guesses(mb.deal(n=20), guess="safest", budget=1)
    assert table["risk"].isna().any() and table["risk"].isna().equals(table["lowest_risk"].isna())
    empty = mb.guesses(mb.deal(n=20))
    assert empty.empty and list(empty) == list(table)


def test_compare_takes_two_rungs():
    row = mb.compare("overlap", "subtraction", n=2000).iloc[0]
    wins = mb.simulate(rules=["subtraction", "overlap"], n=2000)["wins"]
    assert (row.rules_a, row.only_a, row.only_b) == ("overlap", wins[1] - wins[0], 0)
    with pytest.raises(ValueError, match="both sides name their own rules"):
        mb.compare("overlap", "zero", rules="exact")


class Model:
    def __call__(self, turns):
        return (turns.views == -1).reshape(len(turns), -1).argmax(axis=1)


def test_a_short_run_of_a_policy_takes_little_memory_and_does_not_keep_the_model():
    mb.simulate(guess=mb.Policy(Model()), n=20)
    model = Model()
    alive = weakref.ref(model)
    tracemalloc.start()
    mb.simulate(guess=mb.Policy(model), n=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    del model
    gc.collect()
    assert alive() is None
    assert peak < 5e6


def test_a_policy_that_writes_to_its_views_is_still_refused_an_open_cell():
    def scribble(turns):
        turns.views.flags.writeable = True
        turns.views[:] = -1
        return np.full(len(turns), 4 * 9 + 4)

    with pytest.raises(ValueError, match="already open"):
        mb.simulate(preset="beginner", guess=mb.Policy(scribble), n=5)
