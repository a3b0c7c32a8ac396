"""Which recorded games can be reviewed, and which of those have risks."""

from itertools import pairwise

from minebatch.errors import InputError
from minebatch.formats.replays import Recording
from minebatch.formats.text import quoted

MOST_CELLS = 50_000_000  # in all the positions of one game
_USUAL_ODDS = ("classic", "density", "win7")
_OTHER_ODDS = ("upk", "ng", "lucky")  # The board was seen before, was chosen to need no guess, or has mines that move.


def has_usual_odds(game: Recording) -> bool:
    """Give whether, for the player, every layout that fits the clues was equally likely."""
    return game.mode in _USUAL_ODDS


def require_reviewable(game: Recording) -> None:
    """Refuse a game unless we can trust that our replay of it is what was played."""
    if game.mode not in _USUAL_ODDS + _OTHER_ODDS:
        why = "changes what a click does" if game.mode in ("cheat", "recursive") else "is not one that we know"
        raise InputError(f"the mode {quoted(game.mode)} {why}, so the game is not reviewed")
    if not game.moves:
        raise InputError("no cell is opened in this game, so there is nothing to review")
    if len(game.moves) * game.layout.size > MOST_CELLS:
        raise InputError(f"this game is too long to review; the limit is {MOST_CELLS:,} for moves times cells")
    if game.seconds < 0 or any(later.time < earlier.time for earlier, later in pairwise(game.moves)):
        raise InputError("the time runs backwards in this game, so it is not reviewed")
    for stated in game.stated_endings:
        if stated not in (game.ending, "won" if game.ending == "won" else "not won"):
            raise InputError(
                f"the file gives the result as {stated}, but our replay of its clicks ends {game.ending}, so it is "
                "not reviewed; it may be cut short, or played with a setting that it does not record"
            )
