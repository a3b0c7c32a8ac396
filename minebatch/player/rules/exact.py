"""A cell that is the same in every layout that fits is decided. solving/exact_steps.py finds the words for it."""

from minebatch.kernel.jit import inline
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.counting.components import COUNTED
from minebatch.player.counting.prover import prove
from minebatch.player.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.guessing.view import PlayerView
from minebatch.player.rules.rule import BaseRule, Looks


class Counting(Struct):
    deduction: Deduction
    player: PlayerView

    def __init__(self, deduction: Deduction, player: PlayerView) -> None:
        self.deduction, self.player = deduction, player

    @inline
    def find(self, clue: int, first: int) -> int:
        deduction, prover = self.deduction, self.player.prover
        prover.steps = 0
        self.player.complete = prove(prover) == COUNTED
        deduction.over_budget |= not self.player.complete
        deduction.counting_steps += prover.steps
        for place in short_range(0, prover.proof_count):
            note_cell(deduction, prover.proofs[place] >> 1, prover.proofs[place] & 1 != 0)
        return 0 if prover.proof_count else NOT_FOUND


class Rule(BaseRule):
    name, looks = "exact", Looks.AT_POSITION

    def finder(self, deduction: Deduction, player: PlayerView) -> Counting:
        return Counting(deduction, player)
