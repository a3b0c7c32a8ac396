"""One finished game: in a line, as a table, as a diagram, and as a page."""

import warnings
from dataclasses import replace

import numpy as np

from minebatch.board.geometry import Cell, clues_of
from minebatch.board.position import FLAGGED, HIDDEN, Position
from minebatch.display.board_page import Page, name_board, require_page_size, title_of
from minebatch.display.diagram import FATAL, Diagram
from minebatch.display.picture_file import save_diagram
from minebatch.errors import InputError
from minebatch.formats.ruled import ruled_table
from minebatch.game.explanations import explain_games, unopened_task
from minebatch.game.results import Wanted
from minebatch.kernel.basics import Int8s
from minebatch.player.rules.sets import EXACT, LADDER
from minebatch.player.solving.solution import Solution, solve_task
from minebatch.player.steps import Step
from minebatch.player.strategies import name_and_version
from minebatch.player.words import name_cells
from minebatch.settings.options import Showing
from minebatch.studies.given import GivenGames, Outcomes
from minebatch.wording import named

_QUICKLY_COUNTED_CELLS = 2**14


class GameEnd:
    """The end of a game, made from the outcomes of a single board."""

    WANTED = Wanted.RECORDS | Wanted.END_VIEWS | Wanted.GUESS_LOG

    def __init__(self, games: GivenGames, outcomes: Outcomes) -> None:
        self.games, self.view, self.layout = games, outcomes.end_views[0], np.asarray(games.boards)[0]
        self.won, self.opened, self.guesses = (int(outcomes.records[name][0]) for name in ("won", "opened", "guesses"))
        self.over_budget = bool(outcomes.records["over_budget"][0])
        self.start: Cell = tuple(games.boards.starts[0].tolist())
        moves = [self.start, *(divmod(cell, games.boards.width) for cell in outcomes.guess_log["cell"].tolist())]
        self.fatal = moves[-1] if self.layout[moves[-1]] else None
        self.ending = "won" if self.won else "lost" if self.fatal else "stuck"
        if self.won:  # the player can see that all the cells left are mines
            self.view = np.where(self.view == HIDDEN, FLAGGED, self.view)

    def __str__(self) -> str:
        games, mines = self.games, int(self.games.boards.mines[0])
        guesses = f" and {self.guesses} guess{'es' * (self.guesses != 1)}" if self.guesses else ""
        fatal = f"; the fatal cell was {name_cells([self.fatal])}, counted from 0" if self.fatal else ""
        safe = games.boards.geometry.real_cells - mines
        way_on = self._way_on() if self.ending == "stuck" else ""
        return (
            f"{self.ending} from {self.start[0]},{self.start[1]} with rules {games.rules}{guesses}: {self.opened:,} of "
            f"{safe:,} safe cells open, {mines} mines, seed {games.seed}{fatal}{way_on}"
        )

    def _way_on(self) -> str:
        """Name the weakest rung that gets further in a stuck game."""
        games = self.games
        for rung in LADDER[games.settings.rules.level + 1 :]:
            if rung == EXACT and self.layout.size > _QUICKLY_COUNTED_CELLS:
                return "; --rules exact may go on"
            higher = replace(games, settings=replace(games.settings, rule_sets=(rung,)))
            with warnings.catch_warnings(action="ignore"):
                record = higher.play(Wanted.RECORDS).records
            if record["opened"][0] > self.opened:
                return f"; --rules {rung} would {'win' if record['won'][0] else 'go on'}"
            if record["over_budget"][0]:
                return "; --rules exact may go on, with a larger --budget"
        return "" if self.over_budget else "; no rung would go on without a --guess"

    def text(self, steps: list[Step]) -> str:
        """Give the end as a table. The steps above it are comments, so that `solve` still reads it."""
        lines = ["Cells are (row,col), counted from 0."] * bool(steps)
        for number, step in enumerate(steps, 1):
            lines += [f"{number}. {step}", *[f"   {step.why}"] * bool(step.why)]
        geometry, first_label = self.games.boards.geometry, 0 if steps else 1
        lines += ["topology: torus"] * geometry.wraps
        if geometry.is_grid:
            table = ruled_table(np.array([*"012345678XH"])[self.view], first_label)
        else:
            table = f"{Position(self.view, None, geometry.topology)}\n"
        return "".join(f"# {line}\n" for line in lines) + table

    def diagram(self) -> Diagram:
        """Draw the end. A game that is over shows all its mines. One that is stuck gives none away."""
        mines = self.view == FLAGGED if self.ending == "stuck" else self.layout
        diagram = Diagram.of(self.view, mines=mines, topology=self.games.boards.topology)
        if self.fatal:
            diagram.marks[self.fatal], diagram.outlines[self.fatal] = FATAL, "fatal cell"
        return diagram

    def page(self, title: str, steps: list[Step]) -> Page:
        games, end = self.games, self.diagram()
        task, strategy = unopened_task(games.boards, games.settings), name_and_version(games.settings.guess)[0]

        def solve(view: Int8s) -> Solution:
            counted = replace(task, views=view[None], rules=EXACT, trust_flags=True)
            return solve_task(counted, False, replace(games.workers, threads=1, quiet=True), False)

        subtitle = f"{name_board(task)} · rules {games.rules}" + f" · guess {strategy}" * (strategy != "none")
        page = Page(title, subtitle, task.geometry, Diagram.of(task.views[0]).marks)
        page.add_frame("The beginning", ["Nothing is open yet."], page.board, {})
        page.add_steps(steps, clues_of(self.layout, games.boards.topology), solve)
        lines = [f"{self.opened:,} of {int((~self.layout).sum()):,} safe cells are open. Guesses: {self.guesses:,}."]
        lines += [f"The fatal cell was {name_cells([self.fatal])}."] if self.fatal else []
        if self.ending == "stuck":
            cause = "Counting passed its budget" if self.over_budget else "The rules prove no other cell safe"
            guessing = "this game makes no guesses" if strategy == "none" else "the strategy gave up"
            lines.append(f"{cause}, and {guessing}{self._way_on()}.")
        page.add_frame(f"The game is {self.ending}", lines, end.marks, end.outlines)
        return page


def play_and_show(
    games: GivenGames, wanted: Wanted, asked: Showing, source: object
) -> tuple[Outcomes, list[list[Step]]]:
    """Play once, and write the picture and the page. Gives each game's steps too, where they were needed."""
    explain, (image_path, page_path) = asked.explain, asked.paths()
    if games.underway and (explain or image_path or page_path):
        raise InputError("explain, image and html follow a game from its first click, so they take boards, not Games")
    if image_path or page_path:
        if (count := len(games.given)) != 1:
            raise InputError(f"pictures and pages take one board, not {count:,}; choose one with {named.board}")
        wanted |= GameEnd.WANTED
    if page_path:
        require_page_size(games.boards.geometry)
    outcomes = games.play(wanted | Wanted.GUESS_LOG if explain else wanted)
    steps = explain_games(games.boards, games.settings, outcomes.guess_log) if explain or page_path else []
    if image_path:
        save_diagram(image_path, GameEnd(games, outcomes).diagram())
    if page_path:
        title = title_of(source, f"Board {games.boards.index[0]}, seed {games.seed}")
        GameEnd(games, outcomes).page(title, steps[0]).save(page_path)
    return outcomes, steps
