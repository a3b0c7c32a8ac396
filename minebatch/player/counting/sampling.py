"""Drawing layouts that fit a position, each with exactly its chance, from the tables that counted them.

This is backward sampling. A forward term is the sum over its incoming edges. So a walk back from the last term, which
picks each incoming edge by its share of that sum, takes every path with a chance in proportion to its weight. One walk
through the join gives each component its number of mines, and one through each component shares those among its groups.
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int32s, Struct, UInt8s, inline, kernel, short_range
from minebatch.kernel.random import Stream, next_fraction, open_stream
from minebatch.kernel.wide import ONE, Wide, divide, multiply, plain_product, scaled
from minebatch.player.counting.join import Join, is_fixed
from minebatch.player.counting.layers import END, FIRST, ONWARD, SPAN
from minebatch.player.knowledge import MINE, NO_TOTAL

_SAMPLE_STREAM = 1  # the `purpose` of these random streams. Guesses use 0, and the dealer a fingerprint
_NO_EDGE = -1


class Sampler(Struct):
    """Each state's incoming edges, in a counted position. Drawing changes nothing here, so threads may share it."""

    join: Join  # as `count_all` left it
    last_edge_into: Int32s  # by state
    earlier_edge: Int32s  # by edge: the one before it that has the same target
    source: Int32s  # by edge: the state that it leaves
    # A layout is packed as in `Boards`, and a cell is known here by its bit in that.
    group_bits: Int32s  # in the places of `Groups.cells`
    interior_bits: Int32s
    proved: UInt8s  # the layout of the mines that are proved

    def __init__(self, join: Join) -> None:
        groups, known, states = join.parts.groups, join.parts.groups.known, join.parts.states
        self.join, seen = join, known.seen[:-1].reshape(known.height, known.width)
        self.proved = np.packbits(seen == MINE, axis=-1, bitorder="little").ravel()
        rows, cols = np.divmod(np.arange(known.cells, dtype=np.int32), known.width)
        bits = rows * (8 * len(self.proved) // known.height) + cols
        self.group_bits = bits.take(groups.cells[: 8 * groups.count], mode="clip")  # Unused places hold anything.
        self.interior_bits = bits[(seen.ravel() == HIDDEN) & (groups.seen_in != groups.this_pass)]
        self.last_edge_into = np.full(states.count, _NO_EDGE, np.int32)
        self.earlier_edge = np.empty(states.edges, np.int32)
        state_of_term = np.empty(states.terms, np.int32)
        state_of_term[states.base[: states.count] + states.fewest[: states.count]] = np.arange(states.count)
        self.source = state_of_term[states.spans[FIRST : SPAN * states.edges : SPAN]]
        _link_edges(self)


@kernel
def _link_edges(sampler: Sampler) -> None:
    for edge in short_range(0, len(sampler.earlier_edge)):
        target = sampler.join.parts.states.target[edge]
        sampler.earlier_edge[edge], sampler.last_edge_into[target] = sampler.last_edge_into[target], edge


class Samples(Struct):
    """Room for a run of layouts. Each depends only on the position, the seed and its own number."""

    seed: int
    first: int  # the number of the first
    packed: UInt8s


@kernel
def draw_layouts(sampler: Sampler, samples: Samples, first: int, end: int) -> None:
    join, known, packed, size = sampler.join, sampler.join.parts.groups.known, samples.packed, len(sampler.proved)
    for layout in short_range(first, end):
        stream, start = open_stream(samples.seed, _SAMPLE_STREAM, samples.first + layout), 8 * size * layout
        for byte in range(size):
            packed[size * layout + byte] = sampler.proved[byte]
        extra = 0  # the frontier's mines above its fewest
        if known.mines == NO_TOTAL:
            for place in short_range(0, join.interior):
                fraction, stream = next_fraction(stream)
                if fraction < known.density:
                    _lay_mine(packed, start + sampler.interior_bits[place])
        else:
            fraction, stream = next_fraction(stream)
            extra = _frontier_extra(join, fraction)
            mines = known.mines_left - join.fewest - extra
            stream = _scatter(packed, start, sampler.interior_bits, 0, join.interior, mines, stream)
        for member in range(join.member_count - 1, -1, -1):
            own = 0
            if not is_fixed(join.parts, join.members[member]):
                fraction, stream = next_fraction(stream)
                own = _member_extra(join, member, extra, fraction)
            stream, extra = _fill_component(sampler, packed, start, join.members[member], own, stream), extra - own


@inline
def _share(ways: Wide, of_all: Wide) -> float:
    return plain_product(divide(ways, of_all), ONE)


@inline
def _frontier_extra(join: Join, fraction: float) -> int:
    """Choose how many mines the frontier has above its fewest.

    Here and below, rounding may leave the shares' sum under 1, so the last choice with any share takes the rest.
    """
    states, first, chosen = join.parts.states, join.prefix[join.member_count], 0
    for extra in short_range(0, join.prefix_length[join.member_count]):
        share = plain_product(states.forward[first + extra], states.backward[first + extra])
        if share > 0 and fraction >= 0:
            chosen, fraction = extra, fraction - share
    return chosen


@inline
def _member_extra(join: Join, member: int, extra: int, fraction: float) -> int:
    """Choose a member's part of the extra mines that it and the members before it hold."""
    states, end, chosen = join.parts.states, join.parts.end[join.members[member]], 0
    own, before = states.base[end] + states.fewest[end], join.prefix[member]
    least, most = max(0, extra + 1 - join.prefix_length[member]), min(extra, states.most[end] - states.fewest[end])
    for mines in short_range(least, most + 1):
        ways = multiply(states.forward[before + extra - mines], states.forward[own + mines])
        if ways.real > 0 and fraction >= 0:
            chosen, fraction = mines, fraction - _share(ways, states.forward[join.prefix[member + 1] + extra])
    return chosen


@inline
def _fill_component(sampler: Sampler, packed: UInt8s, start: int, part: int, extra: int, stream: Stream) -> Stream:
    parts, states, spans = sampler.join.parts, sampler.join.parts.states, sampler.join.parts.states.spans
    state = parts.end[part]
    term = states.base[state] + states.fewest[state] + extra
    for step in range(parts.first_group[part + 1] - 1, parts.first_group[part] - 1, -1):
        fraction, stream = next_fraction(stream)
        edge = chosen = sampler.last_edge_into[state]
        while edge != _NO_EDGE and fraction >= 0:
            earlier = term - spans[SPAN * edge + ONWARD]
            if spans[SPAN * edge + FIRST] <= earlier < spans[SPAN * edge + END] and states.forward[earlier].real > 0:
                ways = scaled(states.forward[earlier], states.ways[states.filling[edge]])
                chosen, fraction = edge, fraction - _share(ways, states.forward[term])
            edge = sampler.earlier_edge[edge]
        state, term = sampler.source[chosen], term - spans[SPAN * chosen + ONWARD]
        cells, mines = divmod(states.filling[chosen], 16)
        stream = _scatter(packed, start, sampler.group_bits, 8 * parts.route.order[step], cells, mines, stream)
    return stream


@inline
def _scatter(packed: UInt8s, start: int, bits: Int32s, first: int, cells: int, mines: int, stream: Stream) -> Stream:
    """Lay mines uniformly among `bits[first : first + cells]`, by Floyd's algorithm: one draw for each."""
    for last in short_range(cells - mines, cells):
        fraction, stream = next_fraction(stream)
        bit = start + bits[first + int(fraction * (last + 1))]
        is_taken = packed[bit >> 3] >> (bit & 7) & 1
        _lay_mine(packed, start + bits[first + last] if is_taken else bit)
    return stream


@inline
def _lay_mine(packed: UInt8s, bit: int) -> None:
    packed[bit >> 3] |= 1 << (bit & 7)
