"""The clue engine: it walks a list of rules, clue by clue, on neighbour index tables.

It holds no layout. A cell that it proves safe waits in `to_open` until the caller brings its clue.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minebatch.kernel.basics import Int8s, Int32s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.kernel.worklist import WorkList, clear, push
from minebatch.player.knowledge import (
    MINE,
    NO_CELL,
    SAFE,
    Knowledge,
    clues_around,
    forget,
    look_around,
    neighbour,
    set_clue,
    way_back,
)
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, start_afresh
from minebatch.player.rules.rule import BaseRule, Looks


class Clues(Struct):
    """Each rule has a first-in, first-out list of the clues that it has yet to look at.

    A clue that changes joins the first rule's list, and moves on to the next whenever a rule has nothing for it.
    """

    known: Knowledge
    deduction: Deduction
    rule: int  # the place of the rule that made the deduction
    searches: Routines  # by rule: (clues, its place), giving whether it has found an instance
    to_open: WorkList
    broken: int  # a clue that can no longer be met, or NO_CELL
    keeps_finished: bool  # whether any rule has a use for a clue with no undecided neighbour
    room: int  # in each list: a power of two, above the number of cells
    rings: Int32s  # [rule, room]: the lists, as ring buffers
    listed: Int8s  # [rule, room]: by cell, whether the clue is on the list
    heads: Int64s  # by rule
    tails: Int64s
    uses_list: Int8s  # by rule: whether it looks at changed clues. Any other rule only passes its list on

    def __init__(self, known: Knowledge, rules: Sequence[BaseRule], player: Any = None) -> None:
        self.known, self.deduction, self.to_open = known, Deduction(known), WorkList(known.cells)
        self.room, lists = 1 << known.cells.bit_length(), max(len(rules), 1)
        self.rings, self.listed = np.zeros(lists * self.room, np.int32), np.zeros(lists * self.room, np.int8)
        self.heads, self.tails = np.zeros((2, lists), np.int64)
        self.uses_list = np.array([rule.looks is Looks.AT_CHANGED_CLUES for rule in rules], np.int8)
        self.keeps_finished = any(rule.uses_finished_clues for rule in rules)
        self._finders = [rule.finder(self.deduction, player) for rule in rules]
        searches = [_SEARCHES[rule.looks] for rule in rules]
        self.searches = Routines([Routine(*each, Clues, int) for each in zip(searches, self._finders, strict=True)])

    @property
    def finders(self) -> list[Any]:
        return self._finders


@inline
def _enlist(clues: Clues, rule: int, clue: int) -> None:
    first = rule * clues.room
    clues.rings[first + (clues.tails[rule] & (clues.room - 1))] = clue
    clues.tails[rule] += 1 - clues.listed[first + clue]
    clues.listed[first + clue] = 1


@inline
def _take(clues: Clues, rule: int) -> int:
    clue = clues.rings[rule * clues.room + (clues.heads[rule] & (clues.room - 1))]
    clues.heads[rule] += 1
    clues.listed[rule * clues.room + clue] = 0
    return clue


@kernel
def restart(clues: Clues, mines: int) -> None:
    forget(clues.known, mines)
    clear(clues.to_open)
    for rule in short_range(0, len(clues.heads)):
        while clues.heads[rule] < clues.tails[rule]:
            _take(clues, rule)
    clues.broken = NO_CELL


@kernel
def learn_clue(clues: Clues, cell: int, clue: int) -> None:
    """Take in the number on a cell that is no longer undecided."""
    clues.known.seen[cell] = clue
    mines, unknown = look_around(clues.known, cell)
    _update(clues, cell, clue - mines, unknown)


@kernel
def decide(clues: Clues, cell: int, is_mine: bool) -> None:
    known = clues.known
    known.seen[cell] = MINE if is_mine else SAFE
    known.undecided -= 1
    known.mines_left -= is_mine
    if not is_mine:
        push(clues.to_open, cell)
    watchers = clues_around(known, cell)
    while watchers:
        direction, watchers = lowest_bit(watchers), without_lowest(watchers)
        clue = neighbour(known, cell, direction)
        _update(clues, clue, known.left[clue] - is_mine, known.unknown[clue] & ~(1 << way_back(known, cell, direction)))


@inline
def _update(clues: Clues, cell: int, left: int, unknown: int) -> None:
    if not 0 <= left <= count_bits(unknown) and clues.broken == NO_CELL:
        clues.broken = cell
    if unknown | clues.known.unknown[cell]:
        set_clue(clues.known, cell, left, unknown)
    if unknown or clues.keeps_finished:
        _enlist(clues, 0, cell)


@kernel
def find_next(clues: Clues, rules: int) -> bool:
    """Find one deduction, by the first of so many rules that has one. False when stuck, or when a clue is broken."""
    start_afresh(clues.deduction)
    if clues.broken == NO_CELL:
        for rule in short_range(0, rules):
            has_work = clues.heads[rule] < clues.tails[rule] or not clues.uses_list[rule]
            if has_work and call_nth(clues.searches, rule, clues, rule):
                clues.rule = rule
                return True
    return False


@kernel
def accept(clues: Clues) -> None:
    """Decide the cells of the deduction that was found last."""
    deduction = clues.deduction
    for place in short_range(0, deduction.count):
        decide(clues, deduction.proofs[place] >> 1, deduction.proofs[place] & 1 != 0)


@kernel
def _search(finder: Any, clues: Clues, rule: int) -> int:
    while clues.heads[rule] < clues.tails[rule]:
        clue = _take(clues, rule)
        if finder.find(clue, 0) != NOT_FOUND:
            _enlist(clues, rule, clue)  # It may have another instance.
            return 1
        _pass_on(clues, rule, clue)
    return 0


@inline
def _pass_on(clues: Clues, rule: int, clue: int) -> None:
    if rule + 1 < len(clues.heads) and (clues.known.unknown[clue] or clues.keeps_finished):
        _enlist(clues, rule + 1, clue)


@inline
def _pass_all_on(clues: Clues, rule: int) -> None:
    while clues.heads[rule] < clues.tails[rule]:
        _pass_on(clues, rule, _take(clues, rule))


@kernel
def _search_every_clue(finder: Any, clues: Clues, rule: int) -> int:
    _pass_all_on(clues, rule)
    clue = next_active(clues.known, 0)
    while clue != NO_CELL and finder.find(clue, 0) == NOT_FOUND:
        clue = next_active(clues.known, clue + 1)
    return int(clue != NO_CELL)


@kernel
def _search_position(finder: Any, clues: Clues, rule: int) -> int:
    _pass_all_on(clues, rule)
    return find_in_position(finder)


@inline
def next_active(known: Knowledge, least: int) -> int:
    """Give the first clue from this cell on that has an undecided neighbour, or NO_CELL."""
    skipped = -1 << (least & 63)
    for word in short_range(least >> 6, len(known.active)):
        if known.active[word] & skipped:
            return 64 * word + lowest_bit(known.active[word] & skipped)
        skipped = -1
    return NO_CELL


@kernel
def find_in_position(finder: Any) -> int:
    """Run a rule that looks at the whole position, and give whether it has found anything."""
    return int(finder.find(NO_CELL, 0) != NOT_FOUND)


@kernel
def find_at_every_clue(finder: Any) -> int:
    """Note every instance of a rule that looks at clues, and give whether there is one."""
    clue, first = next_active(finder.deduction.known, 0), 0
    while clue != NO_CELL:
        first = finder.find(clue, first) + 1
        if first == NOT_FOUND + 1:
            clue = next_active(finder.deduction.known, clue + 1)
    return int(finder.deduction.count > 0)


_SEARCHES = {
    Looks.AT_CHANGED_CLUES: _search,
    Looks.AT_EVERY_CLUE: _search_every_clue,
    Looks.AT_POSITION: _search_position,
}
