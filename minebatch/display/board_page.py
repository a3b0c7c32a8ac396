"""A page to step through a game or an explanation: one HTML file that needs nothing else.

Every frame is worked out here, and stored as the cells that it changes. The scripts in page/ only show them.
"""

import base64
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from minebatch.board.geometry import Cell, Geometry, clues_of
from minebatch.board.position import FLAGGED, HIDDEN
from minebatch.display import diagram
from minebatch.display.diagram import LOOKS, OUTLINES, Diagram, Marks
from minebatch.display.solutions import diagram_of, move_remarks, solution_remarks
from minebatch.errors import InputError
from minebatch.files import saving
from minebatch.kernel.basics import Int8s
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.solving.solution import Solution, judge_move
from minebatch.player.solving.task import Task
from minebatch.player.steps import Step
from minebatch.player.words import name_cells
from minebatch.signature import BLANK, signed
from minebatch.wording import counted, named

MAX_PAGE_CELLS = 200 * 200
_SCRIPTS = ("frames", "board", "words", "controls")  # in the order in which they run
_TITLES = {
    "start": "The first click",
    "guess": "A guess",
    "zero": "A zero",
    "saturation": "One clue: saturation",
    "subtraction": "Two clues: subtraction",
    "overlap": "Two clues: overlap",
    "exact": "Counting: exact",
    "triple": "Three clues: triple",
    "total": "The mines left: total",
}
# Which of the page's buttons jumps to a step of each rule, if any does. Every other rule makes a "hard" step.
_JUMPS = {"guess": "guess", "start": None, "zero": None, "saturation": None}

Frame = dict[str, Any]  # as the scripts take it


def require_page_size(size: Geometry) -> None:
    size.require_grid(named.html, f"use {named.image}")
    if size.cells > MAX_PAGE_CELLS:
        raise InputError(f"{size} is too large for {named.html}; the limit is {MAX_PAGE_CELLS:,} cells, as in 200x200")


def title_of(source: object, otherwise: str) -> str:
    """Give the name of the file that a board came from, without its folder."""
    return Path(source).name if isinstance(source, str | os.PathLike) and source != "-" else otherwise


class Page:
    """A page's frames. They are numbered from 0, and the last one shows the end."""

    def __init__(self, title: str, subtitle: str, geometry: Geometry, first: Marks, unit: str = "Step") -> None:
        self.title, self.subtitle, self.geometry, self.unit = title, subtitle, geometry, unit
        self.board = first.copy()  # the position after the latest step, without that step's highlights
        self.shown: Marks = np.zeros_like(first)  # the latest frame
        self.flagged = np.zeros(first.shape, bool)  # by the player
        self.looks = list(LOOKS)
        self.frames: list[Frame] = []

    def add_frame(self, heading: str, lines: list[str], marks: Marks, outlines: dict[Cell, str], *steps: Step) -> Frame:
        """A frame shows one step, all the steps of a flood, or none. Each step keeps its number in `--explain`."""
        self.shown, before = marks.copy(), self.shown
        safe, mines = [cell for step in steps for cell in step.safe], [cell for step in steps for cell in step.mines]
        listed = [name_cells(safe) if len(steps) < 2 else counted(len(safe), "cell"), name_cells(mines)]
        found = zip((f"{LOOKS[diagram.SAFE].symbol} Safe", f"{LOOKS[diagram.MINE].symbol} Mines"), listed, strict=True)
        frame = {
            "heading": heading,
            "lines": lines,
            "found": [f"{kind}: {cells}" for kind, cells in found if cells],
            "steps": len(steps) or 1,  # the numbers that it takes; with 0 it shares that of the frame before
            "kind": _JUMPS.get(steps[0].rule, "hard") if steps else None,
            "changes": list(_runs(before.ravel(), marks.ravel())),
            "outlines": dict(zip(self.indices(outlines), outlines.values(), strict=True)),
            "decided": self.indices(safe + mines),
            "focus": self.indices(outlines),  # what to bring into view after the decided cells; the first matter most
            "flags": np.flatnonzero(self.flagged & (marks >= diagram.CHANCE)).tolist(),  # drawn beside their chances
        }
        self.frames.append(frame)
        return frame

    def indices(self, cells: Iterable[Sequence[int]]) -> list[int]:
        return [row * self.geometry.width + col for row, col in cells]

    def add_steps(self, steps: list[Step], clues: Int8s, solve: Callable[[Int8s], Solution] | None = None) -> None:
        """Add the frames. `clues` has the number of each cell that opens, and `solve` gives a guess's chances."""
        for is_zero, run in groupby(steps, lambda step: step.rule == "zero"):
            alike = list(run)
            if is_zero and len(alike) > 1:
                self._add_flood(alike, clues)
                continue
            for step in alike:
                if step.cell:
                    self._add_move(step, step.cell, clues, solve)
                else:
                    self._add_deduction(step)
                for cell in step.mines:
                    self.board[cell] = diagram.KNOWN_MINE
                for cell in step.safe or ([step.cell] if step.cell and not step.fatal else []):
                    self.board[cell] = clues[cell] if clues[cell] >= 0 else self.shown[cell]

    def _add_flood(self, steps: list[Step], clues: Int8s) -> None:
        """Add a flood fill. Its cells are drawn open, not as safe, since it uses the zeros among them as clues."""
        first_zeros = [clue for step in steps for clue in step.clues if self.board[clue] == 0]
        for cell in (cell for step in steps for cell in step.safe):
            self.board[cell] = clues[cell] if clues[cell] >= 0 else _proved_safe(self.board[cell])
        words = f"A zero has no mine around it, so all the neighbours of {len(steps):,} zeros are safe"
        lines = [f"{words}, beginning with the 0 at {name_cells(first_zeros[:1])}."]
        self.add_frame("A flood of zeros", lines, self.board, dict.fromkeys(first_zeros, "clue used"), *steps)

    def _add_deduction(self, step: Step) -> None:
        marks = self.board.copy()
        for cell in (cell for clue in step.clues for cell in self.geometry.around(clue)):
            marks[cell] = diagram.IN_PLAY if marks[cell] == diagram.UNDECIDED else marks[cell]
        for cell in step.safe:
            marks[cell] = _proved_safe(marks[cell])
        for cell in step.mines:
            marks[cell] = diagram.MINE
        title = _TITLES.get(step.rule) or f"{'The pattern' if step.pattern else 'Your rule'} {step.rule}"
        self.add_frame(title, _lines(step), marks, dict.fromkeys(step.clues, "clue used"), step)

    def _add_move(self, step: Step, cell: Cell, clues: Int8s, solve: Callable[[Int8s], Solution] | None) -> None:
        marks, lines, outlines = self.board.copy(), _lines(step), {cell: "fatal cell" if step.fatal else "opened"}
        if step.rule == "guess" and solve:
            is_open, is_flagged = marks < diagram.SAFE, marks == diagram.KNOWN_MINE
            view = np.select([is_open, is_flagged], [marks.view(np.int8), FLAGGED], HIDDEN)
            found = solve(view.astype(np.int8))
            marks = Diagram.of(found.view, found.safe, found.mines, found.probability).marks
            lines += [step.why] if step.why else []
            if found.complete and found.probability is not None and view[cell] < 0:
                safest = divmod(int(np.nanargmin(found.probability)), marks.shape[1])
                safest = found.guess.safest if found.guess else safest
                is_safer = found.probability[safest] < found.probability[cell] - 1e-9
                played = judge_move(found, cell)
                if step.why and played.rank > 1:
                    lines.append("That is the view of best, which searches less far than the advice below.")
                lines += move_remarks(found, played, "this move", safest if is_safer else None)
                if is_safer:
                    outlines[safest] = "safest cell"
        marks[cell] = diagram.FATAL if step.fatal else clues[cell]
        self.add_frame(_TITLES[step.rule], lines, marks, outlines, step)

    def html(self) -> str:
        data = {
            "title": self.title,
            "subtitle": self.subtitle,
            "unit": self.unit,
            "width": self.geometry.width,
            "height": self.geometry.height,
            "wraps": self.geometry.wraps,
            "looks": [look._asdict() | {"small": mark >= diagram.CHANCE} for mark, look in enumerate(self.looks)],
            "outlines": {meaning: outline._asdict() for meaning, outline in OUTLINES.items()},
            "frames": self.frames,
        }
        folder = files(__package__) / "page"
        script = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
        return Template((folder / "page.html").read_text("utf-8")).substitute(
            # Each < is escaped, so that a user's text cannot close the <script> element that holds the data.
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script=script,
            maker=BLANK,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def save(self, path: Path) -> None:
        with saving(path) as scratch:
            scratch.write_bytes(signed(self.html().encode()))


def name_board(task: Task) -> str:
    name = f"{task.geometry} {'torus' if task.geometry.wraps else 'board'}"
    if task.totals[0] != NO_TOTAL:
        return f"{name} with {counted(int(task.totals[0]), 'mine')}"
    return f"{name}, total unknown" + ("" if task.density is None else f", density {task.density:.4g}")


def solution_page(title: str, view: Int8s, found: Solution, steps: list[Step]) -> Page:
    """Make a solution's page. `view` is the position as it was given, before `reveal` opened any more of it."""
    task = found.task
    first = Diagram.of(view, mines=(view == FLAGGED) & task.trust_flags).marks
    name = f"{task.geometry} part, open at: {', '.join(found.open_edges)}" if found.open_edges else name_board(task)
    page = Page(title, name, task.geometry, first)
    page.add_frame("The beginning", ["The position as given."], first, {})
    page.add_steps(steps, found.view)
    end = diagram_of(found)
    page.flagged = end.flagged
    answer = page.add_frame("The answer", list(solution_remarks(found, on_page=True)), end.marks, end.outlines)
    safe = np.argwhere(np.isin(end.marks, [diagram.SAFE, diagram.WRONG_FLAG])).tolist()
    clues = np.argwhere((view >= 0) & (clues_of(view < 0, task.geometry.topology) > 0)).tolist()
    answer["focus"] = page.indices([*safe, *end.outlines] or clues)
    return page


def _proved_safe(mark: int) -> int:
    return diagram.WRONG_FLAG if mark in (diagram.UNPROVED_FLAG, diagram.WRONG_FLAG) else diagram.SAFE


def _lines(step: Step) -> list[str]:
    """Give a line for each sentence, and for each clue of a count."""
    return re.split(r"(?<=[.;]) ", f"{step.reason[0].upper()}{step.reason[1:]}.")


def _runs(before: Marks, after: Marks) -> Iterator[list[int]]:
    """Run-length encode the changes as [first, end, mark], since showing chances changes most cells at once."""
    changed = np.flatnonzero(before != after)
    for run in np.split(changed, 1 + np.flatnonzero((np.diff(changed) > 1) | (np.diff(after[changed]) != 0))):
        if len(run):
            yield [int(run[0]), int(run[-1]) + 1, int(after[run[0]])]
