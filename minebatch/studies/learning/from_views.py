"""Live games that begin from given positions."""

from typing import Any

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.position import FLAGGED, Position
from minebatch.errors import InputError
from minebatch.game.live import LiveGames
from minebatch.game.play_settings import PlaySettings
from minebatch.settings.positions import checked_views


def games_from(given: Any, boards: Boards, settings: PlaySettings) -> LiveGames:
    """Begin a game on each board from one view, or from one for each. A layout that does not fit is refused."""
    views = checked_views(given)
    if views.shape[-2:] != (boards.height, boards.width) or (views.ndim == 3 and len(views) not in (1, len(boards))):
        raise InputError(f"views must be one {boards.size} position or {len(boards):,}, not of shape {views.shape}")
    views, live = views.reshape(-1, boards.height, boards.width), LiveGames.of(boards, settings)
    if isinstance(given, Position) and given.mines is not None:
        for game in np.flatnonzero(boards.mines != given.mines)[:1]:
            raise InputError(f"layout {game} has {boards.mines[game]} mines, and its position has {given.mines}")
    live.begin_from(views)
    # A decided cell shows what its layout holds there, so a layout fits if it gives its view back.
    shown = live.views(np.arange(live.room))
    if (differs := shown != views).any():
        game, row, col = map(int, np.unravel_index(differs.argmax(), differs.shape))
        has, wanted = shown[game, row, col], np.broadcast_to(views, shown.shape)[game, row, col]
        has, wanted = "a mine" if has == FLAGGED else has, "a flag" if wanted == FLAGGED else wanted
        raise InputError(f"layout {game} does not fit its view: at ({row},{col}) it has {has}, and the view {wanted}")
    return live
