"""Minesweeper for Gymnasium, as "minebatch.env:Minesweeper-v0". docs/learning.md lists the keywords.

`gymnasium.make` gives a `MinesweeperEnv`, and `gymnasium.make_vec` a `MinesweeperVectorEnv`.
"""

import multiprocessing
import os
import re
from dataclasses import fields
from typing import Any

import numpy as np

from minebatch.board.position import FLAGGED, HIDDEN, HOLE
from minebatch.display.board_text import board_text
from minebatch.display.diagram import Diagram
from minebatch.errors import InputError
from minebatch.game.live import Bools
from minebatch.kernel.basics import Floats, Int8s, Int64s
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import require_keywords
from minebatch.settings.values import MAX_SEED, choice, seed_of, whole
from minebatch.studies.given import GamesOptions
from minebatch.studies.learning.episodes import Episodes

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError('minebatch.env needs Gymnasium 1.1; in a clone of minebatch, run pip install ".[env]"') from error

__all__ = ["MinesweeperEnv", "MinesweeperVectorEnv"]

Info = dict[str, Any]
_METADATA: Info = {"render_modes": ["rgb_array", "ansi"], "render_fps": 4}


class _CellSpace(gymnasium.spaces.Discrete):
    """Gymnasium samples only under int8 masks. This space takes our bool masks too, which suit indexing and `~`."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)


class _CellsSpace(gymnasium.spaces.MultiDiscrete):
    """This space takes `info["action_mask"]` unchanged, with a row of bools for each game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else tuple(np.asarray(mask, np.int8)), probability)


class _Siblings(list[int]):
    """The process ID of each single environment that has been made so far for one "sync" or "async" vector.

    Gymnasium gives those environments the same keywords, and tells none its index. But each `make` or `make_vec`
    takes one deep copy of the registered keywords, so the environments of a vector share this list, and no others do.
    """

    def __deepcopy__(self, _: Any) -> "_Siblings":
        return _Siblings()


def _place_among(siblings: list[int]) -> int:
    """Give a new environment its index. An "async" one has only a copy of the list, so its process's name is used."""
    siblings.append(os.getpid())
    worker = re.search(r"-(\d+)$", multiprocessing.current_process().name)
    return int(worker[1]) if worker and siblings[0] != siblings[-1] else len(siblings) - 1


def _with_own_boards(settings: Info) -> Info:
    """Read `boards` as `play` does, with the keywords that concern them."""
    given = {one.name: settings[one.name] for one in fields(OneDealing) if one.name in settings and one.name != "seed"}
    rest = {name: value for name, value in settings.items() if name not in given}
    if str(given.get("start")).strip().lower() == "agent":
        rest["start"] = given.pop("start")
    games = GamesOptions(settings["boards"], **given).games()
    if games.underway or not len(games.boards):
        raise InputError("boards must hold at least one layout; games that have begun will not do")
    return rest | {"boards": games.boards}


class _Core:
    """What the two environments share. The first axis of each array is the game."""

    def __init__(self, caller: str, count: int, render_mode: str | None, copy: bool, settings: Info) -> None:
        self.render_mode = render_mode and choice(render_mode, "render_mode", _METADATA["render_modes"])
        self._place = _place_among(settings.pop("siblings", []))
        require_keywords(caller, settings, [one.name for one in fields(Episodes) if one.name != "count"])
        if settings.get("boards") is not None:
            settings = _with_own_boards(settings)
        self.episodes, self.is_seeded = Episodes(count=count, **settings), False
        geometry = self.episodes.live.geometry
        lowest, highest = HOLE if geometry.holes.any() else FLAGGED, max(geometry.most_neighbours, 1)
        self.observation_space = gymnasium.spaces.Box(lowest, highest, (geometry.height, geometry.width), np.int8)
        self.action_space = _CellSpace(geometry.cells)
        self._views = None if copy else np.empty((count, geometry.height, geometry.width), np.int8)
        self._masks = None if copy else np.empty((count, geometry.cells), np.bool_)

    def seed(self, seed: int | None, random: np.random.Generator) -> None:
        if seed is None and not self.is_seeded:
            own_seed = self.episodes.own_seed
            if own_seed is None and self.episodes.boards is None:
                seed = int(random.integers(MAX_SEED))
            else:  # Gymnasium's vectors likewise add an environment's index to the seed of a reset.
                seed = ((own_seed or 0) + self._place) % (MAX_SEED + 1)
        if seed is not None:
            self.episodes.reseed(seed)
        self.is_seeded = True

    def chosen_boards(self, options: Info | None, *others: str) -> Int64s | None:
        """Give the boards that the options of a reset pick, if any. `others` are the caller's other valid options."""
        for name in (options or {}).keys() - {"board", *others}:
            raise InputError(f"unknown option {name!r}; reset takes {' and '.join(['board', *others])}")
        return self.episodes.checked_boards(options["board"]) if options and "board" in options else None

    def require_reset(self) -> Episodes:
        if not self.is_seeded:
            raise gymnasium.error.ResetNeeded("no game has begun; call reset() first")
        return self.episodes

    def observe(self, reuse: bool = True) -> tuple[Int8s, Info]:
        episodes = self.require_reset()
        views = episodes.live.views(episodes.places, self._views if reuse else None)
        masks = np.equal(views.reshape(len(views), -1), HIDDEN, out=self._masks if reuse else None)
        return views, {"action_mask": masks, "board": episodes.indices, "won": episodes.won.copy()}

    def masks(self) -> Bools:
        return self.observe(reuse=False)[1]["action_mask"]

    def render(self) -> tuple[Any, ...]:
        from minebatch.display.board_picture import frame_of

        draw = frame_of if self.render_mode == "rgb_array" else board_text
        views, topology = self.observe(reuse=False)[0], self.episodes.live.geometry.topology
        return tuple(draw(Diagram.of(view, mines=view == FLAGGED, topology=topology)) for view in views)


class MinesweeperEnv(gymnasium.Env):
    """One game at a time. An observation is the view, and an action is `row * width + col`."""

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, copy: bool = True, **settings: Any) -> None:
        self._core = core = _Core(type(self).__name__, 1, render_mode, copy, settings)
        self.observation_space, self.action_space = core.observation_space, core.action_space
        self.render_mode = core.render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Int8s, Info]:
        """Begin a game. `options={"board": i}` picks the board."""
        chosen = self._core.chosen_boards(options)
        super().reset(seed=(seed := None if seed is None else seed_of(seed)))
        self._core.seed(seed, self.np_random)
        self._core.episodes.restart(self._core.episodes.places, chosen)
        return self._observe()

    def step(self, action: Any) -> tuple[Int8s, float, bool, bool, Info]:
        episodes = self._core.require_reset()
        reward = episodes.step(episodes.checked(action, ())).item()
        view, info = self._observe()
        return view, reward, episodes.terminated.item(), episodes.truncated.item(), info

    def action_masks(self) -> Bools:
        """Give a mask that is true for each undecided cell."""
        return self._core.masks()[0]

    def render(self) -> Any:
        return self._core.render()[0] if self.render_mode else None

    def _observe(self) -> tuple[Int8s, Info]:
        views, info = self._core.observe()
        return views[0], {name: array[0] if array.ndim > 1 else array.item() for name, array in info.items()}


class MinesweeperVectorEnv(VectorEnv):
    """`num_envs` games, all moved in a few compiled calls."""

    metadata = _METADATA

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        copy: bool = True,
        **settings: Any,
    ) -> None:
        if autoreset_mode not in [*AutoresetMode, *(names := [mode.value for mode in AutoresetMode])]:
            raise InputError(f"autoreset_mode must be an AutoresetMode or {', '.join(names)}; not {autoreset_mode!r}")
        self.num_envs, self.autoreset_mode = whole(num_envs, "num_envs", 1, 2**31), AutoresetMode(autoreset_mode)
        self._core = core = _Core(type(self).__name__, self.num_envs, render_mode, copy, settings)
        self.metadata, self.render_mode = _METADATA | {"autoreset_mode": self.autoreset_mode}, core.render_mode
        self.single_observation_space, self.single_action_space = core.observation_space, core.action_space
        self.observation_space = batch_space(core.observation_space, self.num_envs)
        self.action_space = _CellsSpace(np.full(self.num_envs, core.action_space.n))

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Int8s, Info]:
        """`seed` and the option "board" are one for all games, or a list of one each. "reset_mask" picks games."""
        chosen = self._core.chosen_boards(options, "reset_mask")
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if which.dtype != np.bool_ or which.shape != (self.num_envs,):
            raise InputError(f"reset_mask must be {self.num_envs:,} bools, not {which.dtype} of shape {which.shape}")
        if not which.all():
            self._core.require_reset()
        own_seeds: dict[int, int] = {}
        if np.ndim(seed):
            if len(seed) != self.num_envs:
                raise InputError(f"seed must be one number or a list of {self.num_envs:,}, not of {len(seed):,}")
            own_seeds = {game: seed_of(one) for game, one in enumerate(seed) if one is not None and which[game]}
            seed = None
        super().reset(seed=(seed := None if seed is None else seed_of(seed)))
        self._core.seed(seed, self.np_random)
        for game, one in own_seeds.items():
            self._core.episodes.reseed(one, game)
        self._core.episodes.restart(np.flatnonzero(which), chosen)
        views, info = self._core.observe()
        return views, _held_by(info, which)

    def step(self, actions: Any) -> tuple[Int8s, Floats, Bools, Bools, Info]:
        episodes, mode = self._core.require_reset(), self.autoreset_mode
        rewards = episodes.step(episodes.checked(actions, (self.num_envs,)), mode == AutoresetMode.NEXT_STEP)
        terminated, truncated, final = episodes.terminated.copy(), episodes.truncated.copy(), {}
        if mode == AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            final = self._final(ended)
            episodes.restart(np.flatnonzero(ended))
        views, info = self._core.observe()
        return views, rewards, terminated, truncated, _held_by(info, np.ones(self.num_envs, np.bool_)) | final

    def action_masks(self) -> Bools:
        """Give a mask, `[game, cell]`, that is true for each undecided cell."""
        return self._core.masks()

    def render(self) -> Any:
        return self._core.render() if self.render_mode else None

    def _final(self, ended: Bools) -> Info:
        """Give the last step's info as Gymnasium's own vector environments do: None or zero for games that go on."""
        episodes, last_views = self._core.episodes, np.full(self.num_envs, None, object)
        views = episodes.live.views(np.flatnonzero(ended))
        last_views[ended] = np.fromiter(views, object)
        masks = np.zeros((self.num_envs, views[0].size), np.bool_)
        masks[ended] = views.reshape(len(views), -1) == HIDDEN
        info = {"action_mask": masks, "board": episodes.indices * ended, "won": episodes.won.copy()}
        return _held_by({"final_obs": last_views, "final_info": _held_by(info, ended)}, ended)


def _held_by(info: Info, games: Bools) -> Info:
    """Pair each key with a mask of the games that have it, as Gymnasium does."""
    return info | {f"_{name}": games.copy() for name in info}


gymnasium.register(
    "Minesweeper-v0",
    "minebatch.env:MinesweeperEnv",
    vector_entry_point="minebatch.env:MinesweeperVectorEnv",
    kwargs={"siblings": _Siblings()},
)
