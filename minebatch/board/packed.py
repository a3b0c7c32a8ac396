"""Between `Boards` and the layouts that kernels hold."""

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.dealer import Dealer, deal_block
from minebatch.board.layout import FIXED, Layouts, block_room
from minebatch.kernel.buffer import Int64s


def put_boards(layouts: Layouts, boards: Boards) -> None:
    """Fill the first places of a block."""
    count = len(boards)
    layouts.packed(count)[:] = boards.packed
    layouts.words[: count * layouts.pitch].reshape(count, -1)[:] &= layouts.on_board  # kernels trust the spare bits
    layouts.mines[:count] = (
        np.bitwise_count(layouts.words[: count * layouts.pitch].view(np.uint64)).reshape(count, -1).sum(1)
    )
    layouts.start_row[:count], layouts.start_col[:count] = boards.starts.T
    layouts.index[:count] = boards.index
    layouts.mine_chance = FIXED if boards.mine_chance is None else boards.mine_chance


def deal_boards(deal: Deal, index: Int64s) -> Boards:
    """Give the boards of a run that have these indices."""
    size, room = deal.geometry, min(block_room(deal.geometry), len(index) + 1)
    packed = np.empty((len(index), size.height, -(-size.width // 8)), np.uint8)
    dealer = Dealer(Layouts(deal.geometry, room))
    dealer.take(deal)
    for first in range(0, len(index), room):
        some = index[first : first + room]
        dealer.layouts.index[: len(some)] = some
        deal_block(dealer, 0, len(some), -1)
        packed[first : first + room] = dealer.layouts.packed(len(some))
    starts = np.tile(np.array(deal.start, np.int64), (len(index), 1))
    return Boards(packed, size.width, starts, index, None, deal.seed, size.topology, deal.mine_chance)
