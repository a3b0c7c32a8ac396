"""The clue engine, joined to a layout that answers it with clues. It has the same methods as the vector engine."""

import numpy as np

from minebatch.board.layout import word_of
from minebatch.board.position import FLAGGED, HIDDEN
from minebatch.game.states import GameStates, write_view
from minebatch.kernel.basics import Int8s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.monitor import Monitor, lap
from minebatch.kernel.worklist import pop, waiting
from minebatch.player.deducing import Clues, accept, decide, find_next, learn_clue, restart
from minebatch.player.knowledge import Knowledge
from minebatch.player.rules.rule import BaseRule
from minebatch.player.stages import OPENING, clues_stage


class ClueEngine(Struct):
    clues: Clues
    monitor: Monitor
    answers: Int8s  # by cell: the clue that it shows when it is opened, or FLAGGED for a mine
    opened: int
    stages: Int64s  # by rule, in a profile

    def __init__(self, known: Knowledge, rules: dict[int, BaseRule], monitor: Monitor) -> None:
        """The keys of `rules` are the rules' places in the whole list that is played."""
        self.clues, self.monitor = Clues(known, [*rules.values()]), monitor
        self.answers = np.empty(known.cells, np.int8)
        self.stages = np.array([*map(clues_stage, rules)], np.int64)

    @kernel
    def resume(self, games: GameStates, board: int, is_settled: bool, total: int) -> None:
        layouts = games.layouts
        write_view(games, board, self.answers, 0, True)
        restart(self.clues, total)
        self.opened = 0
        if games.at_start[board] and not is_settled:
            self.decide(layouts.start_row[board], layouts.start_col[board], False)
            return
        known = self.clues.known
        write_view(games, board, known.seen, 0, False)
        for cell in short_range(0, known.cells):
            known.undecided -= (known.seen[cell] >= 0) | (known.seen[cell] == FLAGGED)
            known.mines_left -= known.seen[cell] == FLAGGED
            if known.seen[cell] >= 0:
                learn_clue(self.clues, cell, known.seen[cell])
                self.opened += 1

    @kernel
    def pause(self, games: GameStates, board: int) -> None:
        layouts = games.layouts
        for row in range(layouts.height):
            for col in range(layouts.width):
                decided = self.clues.known.seen[row * layouts.width + col] != HIDDEN
                games.hidden[word_of(layouts, board, row, col)] &= ~(decided << (col & 31))

    @inline
    def decide(self, row: int, col: int, is_mine: bool) -> None:
        decide(self.clues, row * self.clues.known.width + col, is_mine)

    @inline
    def count_flagged(self) -> int:
        return self.clues.known.mines - self.clues.known.mines_left

    @kernel
    def settle(self) -> None:
        """Open the safe cells after each deduction, since a new clue may let a cheaper rule go on."""
        clues = self.clues
        while True:
            cells = waiting(clues.to_open)
            for _ in range(cells):
                cell = pop(clues.to_open)
                learn_clue(clues, cell, self.answers[cell])
            self.opened += cells
            lap(self.monitor, OPENING, cells)
            if not find_next(clues, len(self.stages)):
                return
            accept(clues)
            lap(self.monitor, self.stages[clues.rule], 1)
