"""A pass's time and work, stage by stage and board by board."""

from typing import NamedTuple

import numpy as np

from minebatch.display.table_text import text_table
from minebatch.game.results import Played
from minebatch.player.rules.rule import stages_with
from minebatch.player.rules.sets import Rules
from minebatch.player.stages import SORTING, STAGES

_SLOWEST = 5


class StageFigures(NamedTuple):
    stage: str
    share: float  # of the CPU time
    ns_per_board: float
    work: int
    unit: str
    work_per_board: float
    function: str
    rule: str


class Profile:
    def __init__(self, rules: Rules, are_given: bool = False) -> None:
        self._stages = stages_with(rules.members)
        self._added = rules.names[rules.level + 1 :]
        self.boards, self._are_given = 0, are_given
        self.stage_seconds, self.stage_work = np.zeros(len(self._stages)), np.zeros(len(self._stages), np.int64)
        self.slowest: list[tuple[int, int]] = []  # the work and the index of the boards that took the most

    def add(self, boards: range, played: Played) -> None:
        assert played.timings
        stage_seconds, stage_work, board_work = played.timings
        self.boards += len(boards)
        self.stage_seconds += stage_seconds
        self.stage_work += stage_work
        places = np.argsort(-board_work, kind="stable")[:_SLOWEST]
        found = self.slowest + [(int(board_work[at]), boards[at]) for at in places]
        self.slowest = sorted(found, key=lambda each: (-each[0], each[1]))[:_SLOWEST]

    def stages(self) -> list[StageFigures]:
        """Give the figures of the stages that took part. Those of the rules come after the lanes' upkeep."""
        times = np.maximum(self.stage_seconds, 0)
        total, figures = times.sum() or 1.0, (times.tolist(), self.stage_work.tolist())
        lines = [
            StageFigures(name, seconds / total, 1e9 * seconds / self.boards, work, unit, work / self.boards, *where)
            for (name, unit, *where), seconds, work in zip(self._stages, *figures, strict=True)
        ]
        in_order = [*lines[: SORTING + 1], *lines[len(STAGES) :], *lines[SORTING + 1 : len(STAGES)]]
        # An addition that never came into play still gets a line.
        busy = [line for line in in_order if line.work or line.share]
        idle = set(self._added) - {line.rule for line in busy}
        return [line for line in in_order if line in busy or (line.rule in idle and line.unit == "deductions")]

    def __str__(self) -> str:
        lines = [
            {"stage": stage.stage, "time": f"{stage.share:.1%}", "CPU ns a board": f"{stage.ns_per_board:,.0f}"}
            | {"work": f"{stage.work:,}", "unit": stage.unit, "work a board": f"{stage.work_per_board:,.2f}"}
            | {"function": stage.function}
            for stage in self.stages()
        ]
        slowest = ", ".join(f"{board} ({work:,})" for work, board in self.slowest)
        stages = text_table(lines, {"stage", "unit", "function"})
        where = "by their places among those given" if self._are_given else "to replay with play --board"
        return f"{stages}\n\nslowest boards (by their work), {where}: {slowest}"
