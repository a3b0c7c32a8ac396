"""Counting what each rule does, and the pictures that hard rounds rest on."""

import minebatch
from minebatch.files import PathName
from minebatch.player.ladder import require_cell_by_cell
from minebatch.settings.options import Number, option, taking
from minebatch.settings.playing import DEFAULT_BOARDS, LogicSweep
from minebatch.settings.values import MAX_BOARDS, PICTURE_ENDINGS, output_path, whole
from minebatch.store.table import Frame, Results, Table
from minebatch.studies import Shown, command
from minebatch.studies.census.counting import PictureCount, RoundCount, pictures_text
from minebatch.studies.census.tables import Census, Pictures
from minebatch.studies.own_boards import OwnBoards
from minebatch.studies.stored import run_tallies
from minebatch.wording import named


class CensusOptions(OwnBoards, LogicSweep):
    pass


@taking(CensusOptions)
def census(asked: CensusOptions) -> Frame:
    """Play `n` random boards round by round, and give a row for each combination of settings and each of its rules.

    The settings are those of `simulate`, without guessing. In a round, the first rule that decides anything is applied
    everywhere at once. `rounds_mean`, `safe_mean` and `mines_mean` are a `rule`'s rounds and cells on a board, and
    `boards_share` is the share of boards that needed it. Each has an `_error`, the half-width of its 95% interval.
    """
    return _run(asked, Census()).frame()


class PatternsOptions(CensusOptions, kw_only=True):
    top: Number | None = option(None, "N", "how many pictures to print (default: 10)")
    image: PathName | None = option(None, "FILE", "also draw the commonest as a sheet, in PNG, SVG or PDF")


@taking(PatternsOptions)
def patterns(asked: PatternsOptions) -> Frame:
    """Give a row for each picture that hard rounds rest on, the commonest first. The settings are those of `census`.

    A hard round is one of any rule after "saturation", and its pictures are the fewest clues that prove each of its
    cells. `picture` is text that `Pattern` takes, `per_board` how often it was met, `rule` the rule that mostly found
    it, and `name` its name if it is a built-in pattern. `top` keeps only the commonest, though all are
    stored. `image` is a file to draw the table in as a sheet, as `plot` does.
    """
    results, top = _pictures(asked)
    return results.frame() if asked.top is None else results.frame().head(top)


@command("census", CensusOptions, "results/census.parquet")
def _census(asked: CensusOptions) -> Results:
    """Count how often each rule is needed, and how many cells it decides.

    Games are played in rounds. In a round, the simplest rule that can decide anything is applied everywhere at once.
    It prints and stores each rule's mean rounds, safe cells and mines on a board.

    examples:
      minebatch census --preset expert --rules exact --n 10k
      minebatch census --size 16x16 --density 0.1:0.25:0.05 --rules saturation+1-1+1-2 --n 10k
    """
    return _run(asked, Census())


@command("patterns", PatternsOptions, "results/patterns.parquet")
def _patterns(asked: PatternsOptions) -> Shown:
    """Find the commonest patterns of clues in random games.

    Wherever one clue at a time is not enough, it draws the fewest clues that are, as a picture. A digit is an open cell
    with that many mines in the ? cells beside it, and . is open, a known mine or off the board.
    It stores all the pictures, and prints the commonest as a file of patterns, which --rules can add to a rung.

    examples:
      minebatch patterns --preset expert --rules overlap --n 2k --image sheet.png
    """
    results, top = _pictures(asked)
    count = f"{len(results.rows):,} pictures" + f", stored in {results.path}" * bool(results.rows and results.path)
    return Shown(results.exact_frame, lambda: pictures_text(results.rows, top), count)


def _pictures(asked: PatternsOptions) -> tuple[Results, int]:
    top = 10 if asked.top is None else whole(asked.top, named.top, 1, 10**9)
    path = output_path(asked.image, named.image, PICTURE_ENDINGS, asked.force)
    if (results := _run(asked, Pictures())).rows and path:
        minebatch.plot(results.frame(), path, force=asked.force)
    return results, top


def _run(asked: CensusOptions, table: Table) -> Results:
    (jobs, ways), has_pictures = asked.jobs("a census"), isinstance(table, Pictures)
    n = DEFAULT_BOARDS if asked.n is None else whole(asked.n, named.n, 1, MAX_BOARDS)
    for job in jobs if has_pictures else []:
        require_cell_by_cell(job.deal.geometry, "finding pictures")
    workers, file = asked.workers(ways), asked.open(table, ways)
    rows = run_tallies([(PictureCount if has_pictures else RoundCount)([job], n, None, file) for job in jobs], workers)
    return file.results(sorted(rows, key=lambda row: -row["per_board"]) if has_pictures else rows)
