"""The call of `play` that plays one game again, for the error that a user's rule has caused in it."""

import numpy as np

from minebatch.board.layout import FIXED
from minebatch.game.play_settings import PlaySettings
from minebatch.game.states import GameStates
from minebatch.player.ladder import DEFAULT_BUDGET

NO_INDEX = -1  # of a layout that is no board of a run or a file, so that an error must not give it a number
_MOST_CELLS = 1024  # Each four take a character, and an error is one line.


def replay_call(games: GameStates, board: int, settings: PlaySettings) -> str:
    """Give the call with the layout as a game ID, or "" where a layout is too long or does not settle the game."""
    layouts, cells = games.layouts, games.layouts.width * games.layouts.height
    if games.guesses[board] or layouts.mine_chance != FIXED or cells > _MOST_CELLS:
        return ""
    mines = np.unpackbits(layouts.packed(board + 1)[board], axis=-1, count=layouts.width, bitorder="little")
    digits = np.packbits(mines).tobytes().hex()[: -(-cells // 4)]
    game_id = f"{layouts.width}x{layouts.height}:{layouts.start_col[board]},{layouts.start_row[board]},u{digits}"
    keywords = ", topology='torus'" * bool(layouts.wraps) + ", use_total=False" * (not settings.use_total)
    keywords += f", budget={settings.budget}" * (settings.budget != DEFAULT_BUDGET)
    return f"mb.play('{game_id}', rules=rules{keywords})"
