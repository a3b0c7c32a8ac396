"""Sifting a run's boards for puzzles, and turning those into rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

import minebatch
from minebatch.board.boards import Boards, joined
from minebatch.board.dealer import deal_boards
from minebatch.board.position import FLAGGED, HIDDEN, Position
from minebatch.formats.batches import batches
from minebatch.formats.json_lines import geometry_fields
from minebatch.game.results import Wanted
from minebatch.kernel.basics import Int64s
from minebatch.kernel.halt import Halt, new_halt
from minebatch.machine import require_memory
from minebatch.player.counting import COUNTED
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.ladder import NEEDS
from minebatch.player.rules.sets import EXACT, LADDER
from minebatch.player.solving.solver import Puzzles, solve_positions
from minebatch.player.solving.task import Task
from minebatch.settings.playing import Playing
from minebatch.settings.values import MAX_BOARDS, choice, whole
from minebatch.store.export import export_parts
from minebatch.studies.chunks import Chunk, play_boards, play_chunks
from minebatch.studies.generate.sieve import Deadline, Sieve, tries_of
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.studies.puzzles import PuzzlesOptions

_CELLS, _VIEW, _CHANCES = (pa.list_(pa.list_(kind)) for kind in (pa.int64(), pa.int8(), pa.float64()))
_COLUMNS = {"board": pa.int64(), "mines": pa.int64(), "needs": pa.string(), "view": _VIEW, "text": pa.string()}
_COLUMNS |= {"safe": _CELLS, "proved_mines": _CELLS, "probability": _CHANCES}
_HINTS = {"hint": pa.string(), "hint_steps": pa.int64(), "hint_clues": pa.int64(), "uses_total": pa.bool_()}
_PART_CELLS = 2**18  # in a part of the table, whose cells are Python's objects


@dataclass
class PuzzleSieve(Sieve):
    """The first rules of its settings are the rung below. The second, unless a guess is needed, must get further."""

    can_walk = False

    def settings_to_change(self) -> str:
        return f"the mines or {named.needs}"

    def sift(self, span: range, halt: Halt, given: Boards | None = None) -> tuple[Boards, Int64s]:
        (played,) = play_chunks([Chunk(self.deal, self.settings, span, 0, Wanted.RECORDS)], halt)
        below, above = played.records[0], played.records[-1]
        goes_on = ~below["won"] if below is above else above["opened"] > below["opened"]
        is_puzzle = goes_on & (below["opened"] > 0) & ~below["over_budget"] & (halt[0] == 0)
        boards = deal_boards(self.deal, np.flatnonzero(is_puzzle) + span.start)
        counted = [self.solved(some, halt)[1].outcomes == COUNTED for some, _ in batches(boards)]
        is_counted = np.concatenate([np.empty(0, np.bool_), *counted])
        is_in_doubt = above["over_budget"] & ~is_puzzle
        return boards[is_counted], np.append(boards.index[~is_counted], np.flatnonzero(is_in_doubt) + span.start)

    def solved(self, boards: Boards, halt: Halt) -> tuple[Task, Puzzles]:
        """Give the positions in which the rung below is stuck, and their answers."""
        below = replace(self.settings, rule_sets=self.settings.rule_sets[:1])
        views = play_boards(boards, below, Wanted.END_VIEWS, halt).end_views
        assert views is not None
        views[(views == FLAGGED) | (halt[0] != 0)] = HIDDEN
        totals = boards.mines if self.deal.is_fixed else np.full(len(boards), NO_TOTAL)
        task = Task(views, totals, EXACT, False, below.budget, boards.topology, boards.mine_chance)
        with task.solver() as solver:
            solve_positions(solver.stopping_at(halt), answers := task.puzzles(), 0, len(boards))
        return task, answers


def puzzles_table(asked: "PuzzlesOptions", as_lists: bool) -> pd.DataFrame:
    deadline, deal, needs = Deadline(asked.timeout), asked.deal(), choice(asked.needs, named.needs, NEEDS)
    settings = Playing(budget=asked.budget).logic_for(deal, "exact")
    settings = replace(settings, rule_sets=tuple(LADDER[NEEDS.index(needs) :][:2]))
    sieve = PuzzleSieve(deal, settings, 0, None, tries_of(asked.tries, deal, settings))
    n, workers = whole(asked.n, named.n, 1, MAX_BOARDS), asked.workers()
    found, step = sieve.batches(n, workers, deadline), _PART_CELLS // deal.geometry.cells + 1
    short: list[pd.DataFrame] = []
    # Without these, `solve` would take the views in a file of JSON lines for squares.
    topology = {} if deal.geometry.topology == "square" else geometry_fields(deal.geometry)

    def parts() -> Iterator[pd.DataFrame]:
        for boards in _regrouped(found, step):
            part = _rows(sieve, boards, needs, asked.explain, as_lists or asked.out is not None)
            short.append(part[["board", "mines", "needs"]].astype({"needs": "category"}))
            yield part.assign(**topology)

    if asked.out is None:
        each = 2000 + (60 if as_lists else 20) * deal.geometry.cells
        require_memory(n * each, f"{n:,} puzzles without {named.out}")
        return pd.concat(parts(), ignore_index=True)
    columns = _COLUMNS | (_HINTS if asked.explain else {}) | {name: pa.scalar(topology[name]).type for name in topology}
    export_parts(parts(), asked.export_path(), pa.schema(columns))
    return pd.concat(short, ignore_index=True).astype({"needs": str})


def _regrouped(batches: Iterator[Boards], step: int) -> Iterator[Boards]:
    """Give `step` boards at a time, so that a file's parts do not depend on how the threads found them."""
    waiting: list[Boards] = []
    for batch in batches:
        waiting = [every := joined([*waiting, batch])]
        while len(every) >= step:
            yield every[:step]
            waiting = [every := every[step:]]
    yield from filter(len, waiting)


def _rows(sieve: PuzzleSieve, boards: Boards, needs: str, explain: bool, as_lists: bool) -> pd.DataFrame:
    task, answers = sieve.solved(boards, new_halt())
    safe, mines, chances = (cells.reshape(task.views.shape) for cells in (answers.safe, answers.mines, answers.chances))
    totals = [total if sieve.deal.is_fixed else None for total in boards.mines.tolist()]
    positions = [Position(view, total, boards.topology) for view, total in zip(task.views, totals, strict=True)]
    columns: dict[str, Any] = {"board": boards.index}
    columns |= {"mines": pd.array(totals, "int64" if sieve.deal.is_fixed else "Int64"), "needs": needs}
    columns |= {"view": task.views.tolist() if as_lists else list(task.views), "text": list(map(str, positions))}
    columns |= {"safe": _cells_of(safe), "proved_mines": _cells_of(mines)}
    columns["probability"] = np.where(np.isnan(chances), None, chances).tolist() if as_lists else list(chances)  # type: ignore[call-overload]
    if explain:
        hints = minebatch.hint(positions, density=boards.mine_chance, budget=task.budget, threads=1, quiet=True)
        columns["hint"], columns["hint_steps"] = ["\n".join(map(str, steps)) for steps in hints], list(map(len, hints))
        columns["hint_clues"] = [max((len(step.clues) for step in steps), default=0) for steps in hints]
        columns["uses_total"] = [any(step.uses_total for step in steps) for steps in hints]
    return pd.DataFrame(columns)


def _cells_of(marked: Any) -> list[list[list[int]]]:
    places = np.argwhere(marked)
    ends, cells = np.searchsorted(places[:, 0], np.arange(len(marked) + 1)).tolist(), places[:, 1:].tolist()
    return [cells[first:end] for first, end in pairwise(ends)]
