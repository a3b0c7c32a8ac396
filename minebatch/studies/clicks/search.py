"""The exact fewest clicks, by one sweep over the candidates. The method is that of DOMS (qqwref/doms, JLSall/doms).

Two candidates are linked if they touch or rim one opening, so that chording one opens the other. A set of chords costs
its size, the mines beside it, a click to begin each linked chain, and a click for each unit that it leaves uncovered.
The sweep is a dynamic programme. It decides one candidate at a time, and prunes the states that another dominates.
"""

import math

import numpy as np

from minebatch.kernel.basics import Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.monitor import Monitor, halted
from minebatch.studies.clicks.candidates import DROPPED, Candidates, find_candidates, order_candidates, span_around
from minebatch.studies.clicks.units import LONE, MINE, Units, nearby, share_opening

UNKNOWN = -1
_MOST_CHAINS = 24
_RANKS = 4096
_STEPS_A_CELL = 5000  # choosing and ordering the candidates takes about as long as this many comparisons


class ChordStates(Struct):
    """Ways to decide the candidates so far. A state holds only what can affect the later candidates."""

    count: int
    cost: Int64s  # if nothing more is chorded
    savings: Int64s  # a bit for each flagged mine and each uncovered lone clue that a later candidate touches
    chain_count: Int64s
    chains: Int64s  # `_MOST_CHAINS` a state, sorted: bits for the later candidates and the openings that each reaches
    reach: Int64s  # all those bits together
    last_chord: Int64s  # its place in the search's `chords`, or 0

    def __init__(self, room: int) -> None:
        self.cost, self.savings, self.chain_count, self.reach, self.last_chord = np.empty((5, room), np.int64)
        self.chains = np.empty(room * _MOST_CHAINS, np.int64)


class Bits(Struct):
    """An allocator of a word's bits. A cell or an opening has one from its first candidate to its last."""

    lent: int  # the bits that are in use
    of: Int64s  # by cell or opening: its bit, or 0 before it has had one
    ran_out: bool

    def __init__(self, things: int) -> None:
        self.of = np.zeros(things, np.int64)


class ClickSearch(Struct):
    found: Candidates
    monitor: Monitor
    budget: int
    steps_left: int  # a step compares two states
    kept: ChordStates
    made: ChordStates  # two for each kept state: without the chord, and with it
    saving_bits: Bits  # by cell
    link_bits: Bits  # by cell, and after the cells by opening
    lone_links: int  # the link bits that stand for lone clues
    last_of_opening: Int32s  # the place of the last candidate on its rim
    rank_ends: Int32s  # by rank: the counters of a counting sort
    ranked: Int32s  # the made states, sorted by rank
    chords: Int32s  # a tree of the kept states' chords: each one's cell, and in `earlier` the chord before it
    earlier: Int32s
    chord_count: int

    def __init__(self, units: Units, budget: int) -> None:
        # Each kept state was compared with all those kept before it, so the budget bounds the memory too.
        cells, room = len(units.kind), math.isqrt(2 * budget) + 2
        self.found, self.monitor, self.budget = Candidates(units), Monitor(), budget
        self.kept, self.made = ChordStates(room), ChordStates(2 * room)
        self.saving_bits, self.link_bits, self.last_of_opening = Bits(cells), Bits(2 * cells), np.zeros(cells, np.int32)
        self.rank_ends, self.ranked = np.zeros(_RANKS + 1, np.int32), np.empty(2 * room, np.int32)
        self.chords, self.earlier = np.empty((2, room * (math.isqrt(cells) + 1) + cells), np.int32)


@kernel
def fewest_clicks(search: ClickSearch) -> int:
    """Give the fewest clicks, which the first kept state has; or UNKNOWN, past the budget or for too wide a sweep."""
    found, units, kept = search.found, search.found.units, search.kept
    search.steps_left = search.budget - _STEPS_A_CELL * len(units.kind)
    if search.steps_left < 0:
        return UNKNOWN
    find_candidates(found)
    order_candidates(found)
    for bits in (search.saving_bits, search.link_bits):
        bits.lent, bits.ran_out = 0, False
        for thing in range(len(bits.of)):
            bits.of[thing] = 0
    for place in range(found.count):
        clue = found.order[place]
        search.last_of_opening[units.opening[clue]] = search.last_of_opening[units.other_opening[clue]] = place
    search.lone_links, search.chord_count, kept.count, kept.cost[0] = 0, 0, 1, units.bbbv
    kept.savings[0] = kept.chain_count[0] = kept.last_chord[0] = 0
    for place in range(found.count):
        if not _decide(search, place) or not _prune(search, found.order[place]):
            return UNKNOWN
    return int(kept.cost[0])


@inline
def _bit(bits: Bits, thing: int) -> int:
    if not bits.of[thing]:
        bits.ran_out |= bits.lent == -1
        bits.of[thing] = 1 << (lowest_bit(~bits.lent) & 63)
        bits.lent |= bits.of[thing]
    return int(bits.of[thing])


@kernel
def _decide(search: ClickSearch, place: int) -> bool:
    """Make each kept state with and without a chord on this candidate. False if the bits or the chains run out."""
    found, units, kept, made = search.found, search.found.units, search.kept, search.made
    clue, saving_bits, link_bits = found.order[place], search.saving_bits, search.link_bits
    old_savings, old_links = saving_bits.lent, link_bits.lent
    touched = mines = ended_savings = neighbours = openings = 0
    own = ended_links = link_bits.of[clue]
    for direction in range(9):
        near = nearby(clue, direction, units.stride)
        if units.kind[near] == MINE or units.kind[near] == LONE:
            bit = _bit(saving_bits, near)
            touched, mines = touched | bit, mines | bit * (units.kind[near] == MINE)
            ended_savings |= bit * (span_around(found, near, DROPPED)[1] == place)
        if found.place[near] > place and not share_opening(units, clue, near):
            neighbours |= _bit(link_bits, near)
            search.lone_links |= link_bits.of[near] * (units.kind[near] == LONE)
    for opening in (units.opening[clue], units.other_opening[clue]):
        if opening:
            bit = _bit(link_bits, len(units.kind) + opening)
            openings, ended_links = openings | bit, ended_links | bit * (search.last_of_opening[opening] == place)
    saving_bits.lent, link_bits.lent = saving_bits.lent & ~ended_savings, link_bits.lent & ~ended_links
    search.lone_links &= ~ended_links

    made.count = 2 * kept.count
    for state in range(made.count):
        parent, is_chord = state >> 1, state & 1
        if kept.chain_count[parent] + 3 > _MOST_CHAINS:
            return False
        cost, savings, joined = kept.cost[parent], kept.savings[parent] | touched & ~mines & ~old_savings, neighbours
        made.chain_count[state] = made.reach[state] = 0
        # An opening that is met for the first time is a chain of its own, which the 3BV has paid for.
        number, unmet = 0, openings & ~old_links
        while number < kept.chain_count[parent] or unmet:
            chain = unmet & -unmet if unmet else kept.chains[parent * _MOST_CHAINS + number]
            number, unmet = number + (unmet == 0), unmet & ~chain
            if is_chord and chain & (own | openings):
                cost, joined = cost - 1, joined | chain
            else:
                _add_chain(made, state, chain & ~ended_links)
        if is_chord:
            cost, savings = cost + 2 + count_bits(mines) - count_bits(savings & touched), savings & ~touched | mines
            _add_chain(made, state, joined & ~ended_links)
        made.cost[state], made.savings[state] = cost, savings & ~ended_savings
        made.last_chord[state] = kept.last_chord[parent]
    return not (saving_bits.ran_out or link_bits.ran_out)


@inline
def _add_chain(states: ChordStates, state: int, chain: int) -> None:
    if chain:
        at = state * _MOST_CHAINS + states.chain_count[state]
        while at > state * _MOST_CHAINS and states.chains[at - 1] > chain:
            states.chains[at], at = states.chains[at - 1], at - 1
        states.chains[at] = chain
        states.chain_count[state] += 1
        states.reach[state] |= chain


@inline
def _rank(states: ChordStates, state: int) -> int:
    """Rank a state lower if it may dominate another: if it is cheaper, or else has more savings and links."""
    return int(128 * states.cost[state] - count_bits(states.savings[state]) - count_bits(states.reach[state]))


@kernel
def _prune(search: ClickSearch, clue: int) -> bool:
    """Keep the states that no state of a lower rank dominates. False once the budget is spent."""
    kept, made, ends = search.kept, search.made, search.rank_ends
    lowest = highest = _rank(made, 0)
    for state in range(made.count):
        lowest, highest = min(lowest, _rank(made, state)), max(highest, _rank(made, state))
    ranks = min(highest - lowest + 1, _RANKS)
    for rank in range(ranks + 1):
        ends[rank] = 0
    for state in range(made.count):
        ends[min(_rank(made, state) - lowest + 1, ranks)] += 1
    for rank in range(ranks):
        ends[rank + 1] += ends[rank]
    for state in range(made.count):
        rank = min(_rank(made, state) - lowest, ranks - 1)
        search.ranked[ends[rank]], ends[rank] = state, ends[rank] + 1

    kept.count = 0
    for turn in range(made.count):
        state, new = search.ranked[turn], kept.count
        search.steps_left -= new
        if search.steps_left < 0 or halted(search.monitor):
            return False
        if _is_dominated(search, state):
            continue
        kept.cost[new], kept.savings[new], kept.reach[new] = made.cost[state], made.savings[state], made.reach[state]
        kept.chain_count[new], kept.last_chord[new] = made.chain_count[state], made.last_chord[state]
        for number in short_range(0, made.chain_count[state]):
            kept.chains[new * _MOST_CHAINS + number] = made.chains[state * _MOST_CHAINS + number]
        if state & 1:
            search.chord_count = kept.last_chord[new] = search.chord_count + 1
            search.chords[search.chord_count], search.earlier[search.chord_count] = clue, made.last_chord[state]
        kept.count += 1
    return True


@inline
def _is_dominated(search: ClickSearch, state: int) -> bool:
    """Give whether a kept state costs no more, even with a click for each saving and link that only this one has."""
    kept, made = search.kept, search.made
    cost, savings, paid_links = made.cost[state], made.savings[state], made.reach[state] & ~search.lone_links
    for first in range(0, kept.count, 64):
        hopeful = 0  # found without branches, so that LLVM takes several rivals at once
        for rival in range(first, min(first + 64, kept.count)):
            least = count_bits(savings & ~kept.savings[rival]) + count_bits(paid_links & ~kept.reach[rival])
            hopeful |= (kept.cost[rival] + least <= cost) << (rival - first)
        while hopeful:
            rival, hopeful = first + lowest_bit(hopeful), without_lowest(hopeful)
            lead = cost - kept.cost[rival] - count_bits(savings & ~kept.savings[rival])
            if _links_cost_at_most(search, state, rival, lead):
                return True
    return False


@inline
def _links_cost_at_most(search: ClickSearch, state: int, rival: int, lead: int) -> bool:
    """Give whether the links that this state has and the rival lacks cost at most `lead`, at a click for each.

    Each of the rival's chains may cover part of one of this state's chains, and several may cover parts of the same.
    A link to a lone clue that the rival has not reached is free: if that clue is chorded, the rival gains the unit.
    """
    kept, made = search.kept, search.made
    free, used = search.lone_links & ~kept.reach[rival], 0
    for number in short_range(0, made.chain_count[state]):
        chain = made.chains[state * _MOST_CHAINS + number]
        chain, free = chain & ~free, free & ~chain
        for theirs in short_range(0, kept.chain_count[rival]):
            if_unused = (used >> theirs & 1) - 1  # a mask of all ones, or 0 once this chain has covered another
            shared = chain & kept.chains[rival * _MOST_CHAINS + theirs] & if_unused
            chain, used = chain & ~shared, used | (shared != 0) << theirs
        lead -= count_bits(chain)
        if lead < 0:
            return False
    return True
