"""The stages that `profile` tells apart, in the order in which it lists them."""

from typing import NamedTuple


class Stage(NamedTuple):
    name: str
    unit: str  # of its work count
    function: str  # the kernel that does the work
    rule: str = ""  # the rule whose work it is, if any


STAGES: list[Stage] = []
# What a unit of work counts for when boards are ranked. Each is about its cost in nanoseconds, within a few times.
WEIGHTS = dict.fromkeys(["boards", "rounds"], 0) | dict.fromkeys(["steps", "edges", "cells", "sweeps"], 10)
WEIGHTS |= dict.fromkeys(["visits", "deductions", "groups", "layouts"], 30)
WEIGHTS |= dict.fromkeys(["positions", "components", "joins", "guesses", "traps", "clues"], 500)


def _stage(name: str, unit: str, function: str) -> int:
    STAGES.append(Stage(name, unit, function))
    return len(STAGES) - 1


DEALING = _stage("dealing", "boards", "board.dealer.deal_block")
SETTING_UP = _stage("setting up", "boards", "game.states.begin")
SORTING = _stage("filling lanes", "rounds", "game.bitboard.lanes.settle_together")
WINDOW_UPKEEP = _stage("window upkeep", "visits", "game.bitboard.windows.Windows.settle")
OPENING = _stage("opening cells", "cells", "game.clue_engine.ClueEngine.settle")
SHOWING = _stage("showing the position", "positions", "game.bitboard.handover.show")

TRYING = _stage("trying layouts", "cells", "player.counting.trials.fill_frontier")
GATHERING = _stage("gathering components", "components", "player.counting.groups.gather")
PLANNING = _stage("planning routes", "groups", "player.counting.groups.plan")
COUNTING = _stage("exact counting", "steps", "player.counting.forward.count_forward")
JOINING = _stage("joining by the total", "joins", "player.counting.join.join_members")
WEIGHING = _stage("finding chances", "edges", "player.counting.components.count_backward")

GUESSING = _stage("guessing", "guesses", "player.guessing.simple.guess_safest")
LISTING = _stage("listing layouts", "layouts", "player.guessing.region.list_layouts")
SEARCHING = _stage("searching endgames", "layouts", "player.guessing.perfect.most_wins")
TRAPS = _stage("weighing traps", "traps", "player.guessing.traps.weigh_traps")
CANDIDATES = _stage("choosing candidates", "positions", "player.guessing.lookahead.choose_candidates")
CLUES_WEIGHED = _stage("counting ahead", "clues", "player.counting.what_if.weigh")
FEATURES_FOUND = _stage("describing outcomes", "clues", "player.guessing.outcomes.describe_outcome")
NETWORK = _stage("judging outcomes", "clues", "player.guessing.network.worth")

SUMS = _stage("sums", "boards", "game.blocks.add_up")


MOST_SWEEPS = 2  # of a rule


def sweeps_stage(place: int, sweep: int) -> int:
    """Each rule has stages of its own, after those above, by its place among the rules that are played."""
    return len(STAGES) + (MOST_SWEEPS + 1) * place + sweep


def clues_stage(place: int) -> int:
    return sweeps_stage(place, MOST_SWEEPS)
