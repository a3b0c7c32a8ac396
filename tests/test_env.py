import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from samples import run_python

import minebatch as mb

NAME = "minebatch.env:Minesweeper-v0"
SMALL = {"size": "5x4", "mines": 3}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"start": "agent", "rules": "exact"}, {"render_mode": "rgb_array"}])
def test_gymnasiums_checker_passes(settings):
    check_env(gymnasium.make(NAME, preset="beginner", **settings).unwrapped)


def test_minebatch_alone_never_imports_gymnasium():
    code = "import sys; from minebatch import *; Games(deal()); print('gymnasium' in sys.modules)"
    assert run_python(code).strip() == "False"


@pytest.mark.parametrize(
    "settings",
    [{"mines": 10}, {"density": 0.2, "placement": "independent", "topology": "torus", "first_click": "safe"}],
)
def test_resets_deal_the_boards_of_simulate_in_order(settings):
    expected = mb.Games(mb.deal(size="9x9", n=12, seed=7, **settings), "overlap").views
    env = gymnasium.make_vec(NAME, num_envs=4, size="9x9", rules="overlap", **settings)
    for seed, first in [(7, 0), (None, 4), (None, 8), (7, 0)]:
        views, info = env.reset(seed=seed)
        assert np.array_equal(views, expected[first : first + 4]) and info["board"][0] == first
        assert np.array_equal(info["action_mask"], views.reshape(4, -1) == -1)
        assert np.array_equal(info["action_mask"], env.action_masks())
    one = gymnasium.make(NAME, size="9x9", rules="overlap", seed=7, first=5, **settings)
    assert np.array_equal(one.reset()[0], expected[5])


def test_environments_without_a_seed_differ():
    assert not np.array_equal(*(gymnasium.make_vec(NAME, num_envs=4).reset()[0] for _ in range(2)))


@pytest.mark.parametrize("first_click", ["zero", "safe", "any", "xp"])
def test_an_agents_first_click_deals_the_board_of_that_start_cell(first_click):
    settings, cells = {"size": "9x7", "mines": 20, "first_click": first_click}, np.arange(0, 63, 2)
    env = gymnasium.make_vec(NAME, num_envs=len(cells), start="agent", **settings)
    assert (env.reset(seed=1)[0] == -1).all()
    views, _, terminated, _, _ = env.step(cells)
    for board, cell in enumerate(cells.tolist()):
        live = mb.Games(mb.deal(start=divmod(cell, 9), seed=1, first=board, **settings))
        assert np.array_equal(views[board], live.views[0]) and terminated[board] == live.lost[0]
    assert terminated.any() == (first_click == "any")


class Drawing(gymnasium.Wrapper):
    """One of several single environments that take their boards from one run, as a vector's games do."""

    def __init__(self, boards, settings):
        super().__init__(gymnasium.make(NAME, **settings))
        self.boards, self.settings = boards, settings

    def reset(self, seed=None, options=None):
        self.env = gymnasium.make(NAME, first=next(self.boards), disable_env_checker=True, **self.settings)
        return self.env.reset(seed=5)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("more", [{}, {"start": "agent", "max_wasted": 2}, {"first_click": "any", "rules": "overlap"}])
def test_the_vector_steps_as_gymnasiums_own_vector_of_single_environments(mode, more):
    boards, settings, ends = iter(range(10**6)), SMALL | more, 0
    ours = gymnasium.make_vec(NAME, num_envs=5, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([lambda: Drawing(boards, settings)] * 5, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    results = [(ours.reset(seed=5), theirs.reset())]
    for cells in np.random.default_rng(0).integers(20, size=(30, 5)):
        results.append((step := ours.step(cells), theirs.step(cells)))
        ends += (ended := step[2] | step[3]).sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            resets = [env.reset(options={"reset_mask": ended.copy()}) for env in (ours, theirs)]
            results.append(tuple((views, info["_board"], info["board"][ended]) for views, info in resets))
    assert ends > 10
    for found, expected in results:  # only now, so that an array that a later step changed would show
        assert data_equivalence(found, expected, exact=True)


@pytest.mark.parametrize("more", [{}, {"start": "agent"}])
def test_with_a_list_of_seeds_each_game_plays_as_a_single_environment(more):
    ours, theirs = (gymnasium.make_vec(NAME, 3, mode, **SMALL, **more) for mode in ("vector_entry_point", "sync"))
    for seeds in [7, 7, 2], [None, 4, None]:
        assert data_equivalence(ours.reset(seed=seeds), theirs.reset(seed=seeds))
        for cells in np.random.default_rng(0).integers(20, size=(15, 3)):
            assert data_equivalence(step := ours.step(cells), theirs.step(cells))
    assert step[4]["board"].min() > 0
    assert ours.reset(seed=1)[1]["board"].tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="a list of 3, not of 2"):
        ours.reset(seed=[1, 2])


def test_own_boards_come_in_order_and_round_again_and_a_reset_can_pick_one(tmp_path):
    boards = mb.generate("9x9", 20, 5, start="corner", seed=0, out=tmp_path / "boards.parquet")
    expected = mb.Games(boards).views
    env = gymnasium.make_vec(NAME, num_envs=3, boards=tmp_path / "boards.parquet")
    for reset, places in [({}, [0, 1, 2]), ({"options": {"board": [4, 4, 1]}}, [4, 4, 1]), ({}, [3, 4, 0])]:
        views, info = env.reset(**reset)
        assert np.array_equal(views, expected[places]) and info["board"].tolist() == places
    assert gymnasium.make(NAME, boards=boards, rules="overlap").reset()[0].min() == -2
    one = gymnasium.make(NAME, boards=np.asarray(boards), start="agent")
    assert (one.reset(options={"board": 3})[0] == -1).all() and np.array_equal(one.step(0)[0], expected[3])
    dealt = gymnasium.make(NAME, **SMALL).reset(seed=2, options={"board": 70})[0]
    assert np.array_equal(dealt, mb.Games(mb.deal(seed=2, first=70, **SMALL)).views[0])


def test_a_seed_chooses_the_first_of_your_own_boards_and_an_order_that_meets_each_once():
    boards = mb.deal(n=12, **SMALL)
    env, expected = gymnasium.make(NAME, boards=boards), mb.Games(boards).views

    def order(seed):
        resets = [env.reset(seed=None if turn else seed) for turn in range(12)]
        assert all(np.array_equal(view, expected[info["board"]]) for view, info in resets)
        return [info["board"] for _, info in resets]

    orders = {seed: order(seed) for seed in [*range(12), 2**63 - 1]}
    assert all(met[0] == seed % 12 and sorted(met) == orders[0] for seed, met in orders.items())
    assert order(7) == orders[7] and orders[7][1:] != orders[8][:-1]
    assert gymnasium.make_vec(NAME, 12, boards=boards).reset(seed=7)[1]["board"].tolist() == orders[7]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_the_seed_keyword_starts_the_games_of_gymnasiums_vectors_as_the_seed_of_a_reset_does(mode):
    expected = gymnasium.make_vec(NAME, 3, "sync", preset="beginner").reset(seed=7)[0]
    assert len({view.tobytes() for view in expected}) == 3
    env = gymnasium.make_vec(NAME, 3, mode, preset="beginner", seed=7)
    assert np.array_equal(env.reset()[0], expected)
    env.close()


def test_a_vector_gives_its_places_only_to_its_own_games():
    boards = mb.deal(n=9, **SMALL)
    for _ in range(2):
        env = gymnasium.make_vec(NAME, 3, "sync", boards=boards)
        assert env.reset()[1]["board"].tolist() == [0, 1, 2]
        assert gymnasium.make_vec(env.spec).reset()[1]["board"].tolist() == [0, 1, 2]
        assert gymnasium.make(NAME, boards=boards, seed=7).unwrapped.spec.make().reset()[1]["board"] == 7


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_bad_boards_and_unknown_options_are_refused(make):
    boards = mb.deal(n=2)
    for options, message in [({"bord": 0}, "unknown option 'bord'"), ({"board": 2}, "from 0 to 1")]:
        with pytest.raises(ValueError, match=message):
            make(NAME, boards=boards).reset(options=options)
    for own, mines, message in (
        (boards, 9, "or the other"),
        (boards[:0], None, "least"),
        (mb.Games(boards), None, "begun"),
    ):
        with pytest.raises(ValueError, match=message):
            make(NAME, boards=own, mines=mines)


def test_actions_are_sampled_under_the_mask_as_it_comes():
    env = gymnasium.make_vec(NAME, num_envs=50, preset="intermediate")
    mask = env.reset(seed=0)[1]["action_mask"]
    for form in mask, tuple(mask), tuple(mask.astype(np.int8)):
        assert mask[np.arange(50), env.action_space.sample(mask=form)].all()


def test_in_same_step_mode_wins_are_in_final_info():
    env = gymnasium.make_vec(NAME, num_envs=2, size="5x5", mines=0, autoreset_mode="SameStep")
    env.reset(seed=0)
    info = env.step([0, 0])[4]
    assert info["final_info"]["won"].all() and not info["won"].any()


def test_each_reward_is_paid_for_its_event():
    layout = np.asarray(mb.deal(preset="beginner"))[0].ravel()
    rewards = {"win_reward": 1000, "loss_reward": -500, "progress_reward": 81, "wasted_reward": -0.25}
    env = gymnasium.make(NAME, preset="beginner", **rewards)
    env.reset(seed=0)
    assert env.step(40)[1:4] == (-0.25, False, False)
    assert env.step(layout.argmax())[1:4] == (-500, True, False)
    assert env.step(0)[1:4] == (0, True, False)
    view, info = env.reset(seed=0)
    while not info["won"]:
        before = (view >= 0).sum()
        view, reward, terminated, _, info = env.step((info["action_mask"] & ~layout).argmax())
        assert reward == (view >= 0).sum() - before + 1000 * terminated
    assert (view >= 0).sum() == 71


@pytest.mark.parametrize(("limit", "steps"), [({}, 81), ({"max_wasted": 3}, 3), ({"max_episode_steps": 2}, 2)])
def test_a_game_of_wasted_clicks_is_truncated(limit, steps):
    env = gymnasium.make_vec(NAME, preset="beginner", **limit)
    env.reset(seed=0)
    assert [env.step([40])[3][0] for _ in range(steps + 1)] == [False] * (steps - 1) + [True, False]


@pytest.mark.parametrize("model", [{"mines": 3}, {"density": 0.2, "placement": "independent"}])
def test_games_that_look_alike_give_the_same_reward_and_info_whatever_is_hidden(model):
    env, seen = gymnasium.make_vec(NAME, num_envs=2000, size="4x3", first_click="safe", rules="exact", **model), {}
    before = env.reset(seed=0)[0]
    views, rewards, terminated, _, info = env.step(np.zeros(2000, int))
    for game in range(2000):
        shown = [rewards[game], *(np.asarray(info[name][game]).tolist() for name in info if name != "board")]
        key = before[game].tobytes(), views[game].tobytes(), terminated[game], info["won"][game]
        assert seen.setdefault(key, shown) == shown
    assert len(seen) < 1000
    assert (views[terminated & ~info["won"], 0, 0] == -1).all()


def test_without_copies_the_arrays_are_used_again():
    env, copying = (gymnasium.make_vec(NAME, num_envs=3, copy=copies) for copies in (False, True))
    (views, info), _ = env.reset(seed=0), copying.reset(seed=0)
    step = env.step([0, 1, 2])
    assert np.shares_memory(step[0], views) and np.shares_memory(step[4]["action_mask"], info["action_mask"])
    assert data_equivalence(step, copying.step([0, 1, 2]))


def test_a_copy_of_an_environment_goes_on_as_it_would():
    env = gymnasium.make_vec(NAME, num_envs=8, start="agent", **SMALL)
    env.reset(seed=0)
    env.step(np.arange(8))
    other, actions = copy.deepcopy(env), np.random.default_rng(0).integers(20, size=(9, 8))
    assert data_equivalence(*(tuple(one.step(cells) for cells in actions) for one in (env, other)))


@pytest.mark.parametrize("actions", [[0, 20], [0, -1], [0], [0.0, 1.0], [True, True], [[0], [1]], None])
def test_bad_actions_are_refused_and_change_nothing(actions):
    env, untouched = (gymnasium.make_vec(NAME, num_envs=2, **SMALL) for _ in range(2))
    env.reset(seed=0), untouched.reset(seed=0)
    with pytest.raises(ValueError, match=r"off the 5x4 board|takes 2 integers"):
        env.step(actions)
    assert data_equivalence(env.step([1, 2]), untouched.step([1, 2]))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 2**31}, "memory"),
        ({"mines": 480}, "do not fit"),
        ({"win_reward": float("nan")}, "win_reward"),
        ({"max_wasted": 0}, "max_wasted"),
        ({"render_mode": "human"}, "render_mode"),
        ({"autoreset_mode": "never"}, "never"),
        ({"placement": "independent", "density": 0.2, "use_total": True}, "never told the total"),
    ],
)
def test_bad_settings_are_refused(bad, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make_vec(NAME, **bad)


def test_a_step_needs_a_reset_and_a_reset_a_sound_mask():
    env = gymnasium.make_vec(NAME, num_envs=2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    with pytest.raises(ValueError, match="reset_mask must be 2 bools"):
        env.reset(options={"reset_mask": [0, 1]})


def test_a_frame_has_one_tile_for_each_thing_that_a_cell_can_show():
    env = gymnasium.make(NAME, render_mode="rgb_array", rules="exact")
    view = env.reset(seed=1)[0]
    tiles = env.render().reshape(16, 24, 30, 24, 3).swapaxes(1, 2).reshape(480, -1)
    pairs = {(shown, tile.tobytes()) for shown, tile in zip(view.flat, tiles, strict=True)}
    assert len(pairs) == len({tile for _, tile in pairs}) == len(set(view.flat)) > 5
