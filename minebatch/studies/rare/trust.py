"""Where moving one mine at a time is known to miss some of the won boards. docs/rare.md has the evidence."""

from minebatch.board.deal import Deal
from minebatch.game.play_settings import PlaySettings
from minebatch.player.rules.sets import OVERLAP, SATURATION


def walk_fault(deal: Deal, settings: PlaySettings) -> str:
    """Say why a walk cannot be trusted here, or "" if it can. No check during a walk sees boards that it misses."""
    size, rung = deal.geometry, settings.rules.level
    side = min(size.width, size.height)
    if rung < SATURATION.level:
        return "a walk misses won boards under these rules"  # a solid clump is won, but the steps towards it are not
    if side <= 2 + size.wraps or (size.wraps and side == 4 and rung < OVERLAP.level):
        return "a walk misses won boards on so narrow a board"  # likewise a wall of mines from side to side
    if side == 3 and deal.mines > 0.4 * size.cells:
        return "a walk misses crowded boards that are so narrow"  # likewise
    if rung == SATURATION.level and len(size.around(deal.start)) == 3 and deal.mines > size.cells / 5:
        return "a walk misses crowded boards that these rules win from a corner"  # likewise four mines round the corner
    return ""


def sampling_fault(deal: Deal, settings: PlaySettings) -> str:
    """Likewise for walks whose boards are handed out. That asks more, since each group must get its own share."""
    size = deal.geometry
    if fault := walk_fault(deal, settings):
        return fault
    if min(size.width, size.height) <= 4:
        return "a walk misses won boards on so narrow a board"
    if deal.mines > size.cells * (0.4 if settings.rules.level == SATURATION.level else 0.5):
        return "a walk misses won boards that are so crowded"
    return ""
