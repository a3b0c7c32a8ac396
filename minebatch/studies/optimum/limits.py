"""Which deals `optimum` takes. It loads no kernel, so that a refusal comes at once."""

import math

from minebatch.board.deal import Deal
from minebatch.errors import InputError

DEFAULT_STEPS, MOST_STEPS = 2 * 10**10, 10**18
MOST_CELLS = 64  # A layout is one word.
LAYOUT_BYTES, MOST_LAYOUTS = 200, 12_000_000  # All the searches that run at once share these, to stay within 4 GB.


def layout_count(deal: Deal) -> int:
    return math.comb(deal.geometry.cells - len(deal.spared), deal.mines)


def require_solvable(deal: Deal) -> None:
    if deal.geometry.cells > MOST_CELLS:
        raise InputError(f"optimum takes boards of up to {MOST_CELLS} cells, not {deal.geometry}; give a small --size")
    if deal.first_click == "xp":
        raise InputError("optimum needs equally likely layouts, which first click 'xp' does not deal; use 'safe'")
    if layout_count(deal) > MOST_LAYOUTS:
        raise InputError(
            f"{deal.geometry}/{deal.mines} with first click '{deal.first_click}' at {deal.start[0]},{deal.start[1]} "
            f"has {layout_count(deal):,} layouts, and optimum takes up to {MOST_LAYOUTS:,}"
        )
