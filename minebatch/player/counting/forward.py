"""Counting one component from end to end, layer by layer.

A state's key holds the mines that each pending clue still needs, in a slot of 4 bits, or of 6 where cells have more
than eight neighbours. Above the slots of the first word, a blank clue counts its safe neighbours.
"""

import numpy as np

from minebatch.kernel.basics import Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, shift_right, wrapping_multiply
from minebatch.kernel.monitor import halted
from minebatch.kernel.wide import NOTHING, ONE, add, scaled
from minebatch.player.counting import OVER_BUDGET
from minebatch.player.counting.groups import Route
from minebatch.player.counting.layers import END, FIRST, ONWARD, SPAN, SPARE_BUCKETS, States, make_room

_KEY_BITS = 56  # of a word, for the slots
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


class Forward(Struct):
    route: Route
    states: States
    blank_clue: int  # an open cell whose number is left free, or NO_CELL. Its component is gathered from it
    slots_in_word: int
    top_bits: int  # the top bit of each slot
    words: int  # in a key
    tally: int  # a mask on a group's mines before they add to k: 15, or 0 where mines are not tallied
    end_term: int  # the first term that no state has yet
    buckets: int  # of the hash table, for the layer being built; 0 if that layer needs no table
    # A generation counter, which saves clearing the hash table for each layer. An entry is a state plus the generation.
    # The generation falls with each layer, so an older entry reads as a state that does not exist yet, and so as empty.
    generation: int
    slot_bit: Int32s  # where a key holds each slot
    # By clue:
    bit: Int32s
    unstarted: Int32s  # 64 * its cells + its need, until its first group is taken
    # Laid out as keys, for the group being taken:
    started: Int64s  # the needs of the clues that it starts
    ones: Int64s  # 1 for each of its clues
    cells_left: Int64s  # each pending clue's cells in the groups after it

    def __init__(self, route: Route, states: States) -> None:
        self.route, self.states = route, states
        cells, bits = route.groups.known.cells, 4 if route.groups.known.degree == 8 else 6
        self.slots_in_word = slots = _KEY_BITS // bits
        self.top_bits = sum(1 << bits * slot + bits - 1 for slot in range(slots))
        word, place = np.divmod(np.arange(cells, dtype=np.int32), slots)
        self.slot_bit = 64 * word + bits * place
        self.bit, self.unstarted = np.empty(cells, np.int32), np.empty(cells, np.int32)
        self.started, self.ones, self.cells_left = np.zeros((3, cells // slots + 1), np.int64)


@kernel
def count_forward(forward: Forward, first_group: int, tally_mines: bool, plain: bool) -> int:
    """Count the component just planned, and give the first state of its last layer, or OVER_BUDGET.

    That layer is empty if the clues cannot all be met. Without `tally_mines`, every k is taken as 0. With
    `plain`, no term needs its exponent.
    """
    groups, known, first_edge = forward.route.groups, forward.route.groups.known, forward.states.edges
    forward.tally, forward.end_term = 15 * tally_mines, forward.states.terms
    for clue in short_range(0, groups.component_clues):
        cell, forward.bit[clue] = groups.clue_cell[clue], forward.slot_bit[forward.route.slot[clue]]
        forward.unstarted[clue] = 64 * count_bits(known.unknown[cell]) + known.left[cell]
    if groups.clue_cell[0] == forward.blank_clue:
        forward.bit[0], forward.unstarted[0] = _KEY_BITS, 65 * count_bits(known.unknown[forward.blank_clue])
    words = forward.words = (forward.route.slots - 1) // forward.slots_in_word + 1
    # There are two calls, so that the usual case is compiled without its loops over words.
    end = _build_layers(forward, first_group, 1) if words == 1 else _build_layers(forward, first_group, words)
    return end if end != OVER_BUDGET and _add_up(forward, end, first_edge, plain) else OVER_BUDGET


@inline
def _build_layers(forward: Forward, first_group: int, words: int) -> int:
    states, groups, layer = forward.states, forward.route.groups, forward.states.count
    if not make_room(states, (layer + 1) * words):
        return OVER_BUDGET
    for word in range(words):
        states.keys[layer * words + word] = forward.cells_left[word] = 0
    states.fewest[layer], states.most[layer], states.count = 0, 0, layer + 1
    for step in short_range(first_group, groups.count):
        group, next_layer = forward.route.order[step], states.count
        size = groups.size[group]
        most_edges = (next_layer - layer) * (size + 1)
        if not make_room(states, max((max(states.edges, next_layer) + most_edges) * words, forward.end_term)):
            return OVER_BUDGET
        # A clue that starts here records the group's mines, so then no two edges can lead to one state.
        # Nor can two edges from a single state.
        all_distinct = _prepare(forward, group, words) or next_layer - layer == 1
        forward.buckets = 0 if all_distinct else 2 * most_edges + SPARE_BUCKETS
        forward.generation -= next_layer + most_edges
        if not _branch(forward, layer, size, words) or halted(states.monitor):
            return OVER_BUDGET
        states.layer_start[step + 1], layer = states.edges, next_layer
    return layer


@inline
def _prepare(forward: Forward, group: int, words: int) -> bool:
    """Lay out a group's clues as keys are laid out, and give whether the group starts a clue."""
    groups, starts, first = forward.route.groups, False, forward.route.groups.known.degree * group
    for word in range(words):
        started = ones = cells = 0
        for place in short_range(first, first + groups.clue_count[group]):
            clue = groups.clues[place]
            if words == 1 or forward.bit[clue] >> 6 == word:
                shift, unstarted = forward.bit[clue] & 63, forward.unstarted[clue]
                started, cells = started + ((unstarted & 63) << shift), cells + (unstarted >> 6 << shift)
                ones, forward.unstarted[clue] = ones + (1 << shift), 0
        forward.started[word], forward.ones[word] = started, ones
        forward.cells_left[word] += cells - groups.size[group] * ones
        starts |= cells != 0
    return starts


@inline
def _branch(forward: Forward, layer: int, size: int, words: int) -> bool:
    """Make the next layer, with an edge for each number of mines that suits each state. False past the budget.

    A clue's cells left fit below its slot's top bit, so a need below 0 or above them sets that bit in one of two words.
    """
    states, tally, buckets, end_term = forward.states, forward.tally, forward.buckets, forward.end_term
    keys, spans, fewest, most = states.keys, states.spans, states.fewest, states.most
    started, ones, cells_left, top_bits = forward.started[0], forward.ones[0], forward.cells_left[0], forward.top_bits
    edge, fresh, work = states.edges, states.count, states.work
    for state in short_range(layer, fresh):
        if work > states.work_limit:
            states.work = work
            return False
        low, high, key, first_edge = fewest[state], most[state], keys[state * words] + started, edge
        base = states.base[state] = end_term - low
        end_term = base + high + 1
        for mines in short_range(0, size + 1):
            misfit = key | cells_left - key
            for word in range(1, words):
                more = keys[state * words + word] + forward.started[word] - mines * forward.ones[word]
                keys[fresh * words + word], misfit = more, misfit | more | forward.cells_left[word] - more
            if not misfit & top_bits:
                keys[fresh * words], step = key, mines & tally
                target = _first_alike(forward, fresh, words) if buckets else fresh
                if target == fresh:
                    fewest[fresh], most[fresh], fresh = low + step, high + step, fresh + 1
                else:
                    fewest[target], most[target] = min(fewest[target], low + step), max(most[target], high + step)
                spans[SPAN * edge + FIRST], spans[SPAN * edge + END] = base + low, base + high + 1
                spans[SPAN * edge + ONWARD] = step - base
                states.target[edge], states.filling[edge], edge = target, 16 * size + mines, edge + 1
            key -= ones
        work += (edge - first_edge) * (words + high - low + 1)
    states.edges, states.count, states.work, forward.end_term = edge, fresh, work, end_term
    return True


@inline
def _first_alike(forward: Forward, fresh: int, words: int) -> int:
    """Give the state in the new layer that has the same key as `fresh`. If there is none, insert and give `fresh`."""
    keys, table, digest = forward.states.keys, forward.states.table, 0
    for word in range(words):
        digest = wrapping_multiply(digest ^ keys[fresh * words + word], _GOLDEN)
    bucket = shift_right(digest, 32) * forward.buckets >> 32
    while table[bucket] - forward.generation < fresh:
        found, differs = table[bucket] - forward.generation, 0
        for word in range(words):
            differs |= keys[found * words + word] ^ keys[fresh * words + word]
        if not differs:
            return int(found)
        bucket = bucket + 1 if bucket + 1 < forward.buckets else 0
    table[bucket] = forward.generation + fresh
    return fresh


@kernel
def _add_up(forward: Forward, last_layer: int, first_edge: int, plain: bool) -> bool:
    """Fill in the component's forward terms, now that each edge's target has a base."""
    states = forward.states
    for state in short_range(last_layer, states.count):
        states.base[state] = forward.end_term - states.fewest[state]
        forward.end_term = states.base[state] + states.most[state] + 1
    if not make_room(states, forward.end_term):
        return False
    terms, spans, base, target = states.forward, states.spans, states.base, states.target
    for term in range(states.terms, forward.end_term):
        terms[term] = NOTHING
    terms[states.terms], states.terms = ONE, forward.end_term
    for edge in short_range(first_edge, states.edges):
        onward = spans[SPAN * edge + ONWARD] = spans[SPAN * edge + ONWARD] + base[target[edge]]
        weight = states.ways[states.filling[edge]]
        for term in short_range(spans[SPAN * edge + FIRST], spans[SPAN * edge + END]):
            if plain:
                terms[term + onward] = terms[term + onward].real + terms[term].real * weight
            else:
                terms[term + onward] = add(terms[term + onward], scaled(terms[term], weight))
    return True
