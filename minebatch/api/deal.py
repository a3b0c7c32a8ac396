"""The boards of a run."""

from dataclasses import dataclass, field

import numpy as np

from minebatch.board.boards import Boards, require_room
from minebatch.board.packed import deal_boards
from minebatch.settings.dealing import OneDealing
from minebatch.settings.keywords import Number, taking
from minebatch.settings.values import MAX_BOARDS, whole


@dataclass(eq=False)
class DealKeywords(OneDealing):
    n: Number = 1
    first: Number = field(default=0, kw_only=True)


@taking(DealKeywords)
def deal(asked: DealKeywords) -> Boards:
    """Deal boards `first` to `first + n - 1` of the run that `simulate` plays with the same settings."""
    settings = asked.deal()
    count, first = whole(asked.n, "n", 1, MAX_BOARDS), whole(asked.first, "the first board", 0, 2**62)
    require_room(settings.geometry, count)
    return deal_boards(settings, np.arange(first, first + count))
