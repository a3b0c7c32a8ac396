"""A cell that is the same in every layout that fits is decided. solving/exact_steps.py finds the words for it."""

from minebatch.kernel.basics import Struct, inline, short_range
from minebatch.kernel.calls import DO_NOTHING, Routine, call
from minebatch.player.counting import COUNTED
from minebatch.player.counting.prover import count_all, prove
from minebatch.player.counting.shortcut import Shortcut, prove_by_trials
from minebatch.player.ladder import DEFAULT_BUDGET
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.rules.rule import BaseRule, Looks
from minebatch.player.view import GROUPS, TABLES, PlayerView


class Counting(Struct):
    deduction: Deduction
    player: PlayerView
    shortcut: Routine  # `prove_by_trials`, or nothing

    def __init__(self, deduction: Deduction, player: PlayerView) -> None:
        self.deduction, self.player = deduction, player
        # A budget counts the steps of the tables, which the shortcut avoids. So it would get round a small budget.
        is_open = player.reads != TABLES and player.prover.budget >= DEFAULT_BUDGET
        is_open &= player.known.degree == 8  # The trials take no more neighbours than that.
        shortcut = Shortcut(player.prover, player.reads == GROUPS) if is_open else None
        self.shortcut = Routine(prove_by_trials, shortcut) if shortcut else DO_NOTHING

    @inline
    def find(self, clue: int, first: int) -> int:
        deduction, prover = self.deduction, self.player.prover
        prover.steps = 0
        if deduction.must_be_all:
            self.player.complete = count_all(prover) == COUNTED
        else:
            self.player.complete = call(self.shortcut) != 0 or prove(prover) == COUNTED
        deduction.over_budget |= not self.player.complete
        deduction.counting_steps += prover.steps
        for place in short_range(0, prover.proof_count):
            note_cell(deduction, prover.proofs[place] >> 1, prover.proofs[place] & 1 != 0)
        return 0 if prover.proof_count else NOT_FOUND


class Exact(BaseRule):
    name, looks = "exact", Looks.AT_POSITION

    def finder(self, deduction: Deduction, player: PlayerView) -> Counting:
        return Counting(deduction, player)
