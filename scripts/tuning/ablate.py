"""What each part of `best` is worth: change one thing at a time, and play the same classic expert boards with each."""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

from minebatch.board.deal import Deal
from minebatch.board.geometry import Geometry
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Wanted
from minebatch.game.workspace import Workspace
from minebatch.intervals import paired_difference
from minebatch.kernel.calls import Routine
from minebatch.kernel.halt import new_halt
from minebatch.player.guessing.best import Best, guess_best
from minebatch.player.rules.sets import EXACT
from minebatch.player.view import PlayerView

DEAL = Deal(Geometry(30, 16), 99, "safe", (0, 0), seed=2)
Change = Callable[[Best], None]
CHANGES: dict[str, Change] = {
    "None": lambda best: None,
    "The glance alone, with no look ahead": lambda best: setattr(best.ahead, "most_tried", 1),
    "No search of endgames or sealed parts": lambda best: setattr(best, "endgame_layouts", 0),
    "Endgames of up to 5,000 layouts": lambda best: setattr(best, "endgame_layouts", 5000),
    "Twice the margin for the look ahead": lambda best: setattr(best.ahead, "margin", 2 * best.ahead.margin),
}


def play(change: Change, games: int, deal: Deal = DEAL) -> tuple[NDArray[np.bool_], float]:
    """Give the games that are won, and the CPU seconds that they take."""

    def changed_best(player: PlayerView) -> Routine:
        change(best := Best(player))
        return Routine(guess_best, best)

    workspace = Workspace(deal.geometry, PlaySettings((EXACT,), "best"), Wanted.RECORDS, strategy=changed_best)
    began = time.thread_time()
    played = workspace.play(deal, range(games), deal.seed, new_halt())
    return played.records[0]["won"], time.thread_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200_000)
    games, rows = parser.parse_args().games, []
    with ThreadPoolExecutor() as pool:
        (usual, usual_seconds), *changed = pool.map(partial(play, games=games), CHANGES.values())
    for name, (wins, seconds) in zip([*CHANGES][1:], changed, strict=True):
        low, high = paired_difference(int((wins & ~usual).sum()), int((usual & ~wins).sum()), games)
        rows.append([name, f"{50 * (high + low):+.2f} ± {50 * (high - low):.2f}", f"{seconds / usual_seconds:.1f}"])
    print(tabulate(rows, ["Change", "Points gained", "Time, as a multiple"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
