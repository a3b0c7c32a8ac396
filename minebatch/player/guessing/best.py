"""The strategy `best`. It tries the moves that the position forces first, and looks ahead where there is none.

A move depends on nothing but the position, so `solve` can recommend the very same one, and remembering it changes
no game.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, scramble
from minebatch.kernel.monitor import Monitor, halted, lap
from minebatch.kernel.wide import ONE, plain_product
from minebatch.player.counting.join import is_fixed
from minebatch.player.counting.what_if import WhatIf, note_position
from minebatch.player.guessing.features import describe_position
from minebatch.player.guessing.lookahead import Lookahead, best_candidate, choose_candidates
from minebatch.player.guessing.perfect import UNKNOWN, most_wins
from minebatch.player.guessing.prospects import Survey, survey_position
from minebatch.player.guessing.region import Region, holds, list_layouts, mask_around, prepare_search
from minebatch.player.guessing.simple import guess_safest, safest_cell
from minebatch.player.guessing.terrain import Terrain
from minebatch.player.guessing.traps import Traps, list_traps, weigh_traps
from minebatch.player.knowledge import NO_CELL, Knowledge
from minebatch.player.stages import LISTING, SEARCHING, TRAPS
from minebatch.player.strategies import ENDGAME, FIFTY_FIFTY, LOOKAHEAD, SAFEST, SEALED
from minebatch.player.view import PlayerView, find_chances

ENDGAME_LAYOUTS = 600
ENDGAME_WORK = 2_000_000
_REMEMBERED = 1 << 16  # the slots in the cache of opening moves
_OPENING = 20  # the most decided cells in an opening. Later positions seldom repeat, and would crowd the cache
_NOT_AN_OPENING = 0


class Best(Struct):
    player: PlayerView
    monitor: Monitor
    what_if: WhatIf
    region: Region
    traps: Traps
    ahead: Lookahead
    endgame_layouts: int  # With at most this many layouts, it searches for perfect play.
    endgame_work: int
    # The moves made in opening positions, by a hash of the position:
    keys: Int64s
    moves: Int32s
    reasons: Int32s

    def __init__(self, player: PlayerView) -> None:
        player.known.geometry.require_grid("guess 'best'", "use safest")
        self.player, self.monitor, self.what_if = player, player.prover.monitor, WhatIf(player.prover)
        self.region, self.traps = Region(self.what_if), Traps(self.what_if, Survey(player.known, player.prover.join))
        self.ahead = Lookahead(Terrain(self.traps, player.chances))
        self.endgame_layouts, self.endgame_work = ENDGAME_LAYOUTS, ENDGAME_WORK
        self.keys = np.zeros(_REMEMBERED, np.int64)
        self.moves, self.reasons = np.zeros((2, _REMEMBERED), np.int32)


@kernel
def guess_best(best: Best) -> int:
    """Give the move. Its suppositions overwrite the prover's count, but not the player's chances."""
    player = best.player
    if not player.complete:
        player.reason = SAFEST
        return guess_safest(player)
    key = opening_key(player.known)
    slot = key & (_REMEMBERED - 1)
    if key != _NOT_AN_OPENING and best.keys[slot] == key:
        player.reason = best.reasons[slot]
        return best.moves[slot]
    cell, player.reason = _think(best)
    if key != _NOT_AN_OPENING and not halted(best.monitor):  # A halted search may give any move.
        best.keys[slot], best.moves[slot], best.reasons[slot] = key, cell, player.reason
    return cell


@kernel
def opening_key(known: Knowledge) -> int:
    if known.cells - known.undecided > _OPENING:
        return _NOT_AN_OPENING
    key = scramble(known.mines + 1)
    for cell in short_range(0, known.cells):
        if known.seen[cell] != HIDDEN:
            key = scramble(key ^ (16 * cell + (known.seen[cell] & 15)))
    return key


@inline
def _think(best: Best) -> tuple[int, int]:
    """Give the move, and the step that chose it."""
    find_chances(best.player)
    note_position(best.what_if)
    cell = _solve_sealed_part(best)
    if cell != NO_CELL:
        return cell, SEALED
    cell = _search_region(best) if list_endgame(best, best.endgame_layouts) else NO_CELL
    if cell != NO_CELL:
        return cell, ENDGAME
    cell, reason = find_traps(best, True), FIFTY_FIFTY
    if cell == NO_CELL:
        choose_candidates(best.ahead)
        cell, reason = best_candidate(best.ahead), LOOKAHEAD
    return (safest_cell(best.player), SAFEST) if cell == NO_CELL else (cell, reason)


@kernel
def find_traps(best: Best, stop_if_free: bool) -> int:
    """After `note_position`, list the traps and weigh them. It gives what `weigh_traps` gives."""
    survey_position(best.traps.survey)
    list_traps(best.traps)
    describe_position(best.ahead.features)
    cell = weigh_traps(best.traps, best.player.chances, stop_if_free)
    lap(best.monitor, TRAPS, best.traps.count)
    return cell


@kernel
def list_endgame(best: Best, most_layouts: int) -> bool:
    """After `note_position`, make the whole board the region, if few enough layouts are left."""
    prover = best.player.prover
    if plain_product(prover.join.total[0], ONE) > most_layouts + 0.5:
        return False
    return list_layouts(best.region, 0, prover.parts.count, True, prover.known.mines_left)


@kernel
def _search_region(best: Best) -> int:
    prepare_search(best.region)
    lap(best.monitor, LISTING, best.region.layout_count)
    wins = most_wins(best.region.search, 0, best.endgame_work)
    lap(best.monitor, SEARCHING, best.endgame_work - best.region.search.work_left)
    return NO_CELL if wins == UNKNOWN else best.region.cells[best.region.search.best_bit]


@inline
def _solve_sealed_part(best: Best) -> int:
    """Guess in a component that no outside clue can resolve. It must be guessed some time, and its clues may help."""
    parts = best.player.prover.parts
    for part in short_range(0, parts.count):
        mines = parts.states.fewest[parts.end[part]]
        layouts = plain_product(parts.states.forward[parts.states.base[parts.end[part]] + mines], ONE)
        if not is_fixed(parts, part) or layouts > best.endgame_layouts + 0.5:
            continue
        may_be_sealed = layouts < 2.5 or _is_walled_in(best.what_if, part)
        if may_be_sealed and list_layouts(best.region, part, part + 1, False, mines):
            cell = _search_region(best) if layouts > 2.5 or _looks_alike_from_outside(best.region) else NO_CELL
            if cell != NO_CELL:
                return cell
    return NO_CELL


@inline
def _is_walled_in(what_if: WhatIf, part: int) -> bool:
    known, parts, groups = what_if.known, what_if.prover.parts, what_if.prover.parts.groups
    for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
        for place in short_range(0, 8 * groups.size[group]):
            neighbour = known.neighbours[8 * groups.cells[8 * group + (place >> 3)] + (place & 7)]
            if known.seen[neighbour] == HIDDEN and what_if.part_of[neighbour] != part:
                return False
    return True


@inline
def _looks_alike_from_outside(region: Region) -> bool:
    """Give whether each undecided cell beside a region of two layouts has the same clue in both."""
    known = region.what_if.known
    for place in short_range(0, 8 * region.count):
        neighbour = known.neighbours[8 * region.cells[place >> 3] + (place & 7)]
        if known.seen[neighbour] == HIDDEN and not holds(region, neighbour):
            around = mask_around(region, neighbour)
            if count_bits(around & region.layouts[0]) != count_bits(around & region.layouts[1]):
                return False
    return True
