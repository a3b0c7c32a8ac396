"""Drawing a table, and finding where its curves cross a level."""

from argparse import BooleanOptionalAction
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from minebatch.display.picture_file import save_figure
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.player.rules.sets import Rules
from minebatch.settings.options import Number, Several, Start, option, taking
from minebatch.settings.values import PICTURE_ENDINGS, number, output_path
from minebatch.store.table import Frame
from minebatch.studies import all_tables, command, note
from minebatch.wording import named

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PRINT_DPI = 200


@dataclass(eq=False, kw_only=True)
class Filters:
    """Each keeps only the rows that have one of its values."""

    size: Several[str] | None = None
    mines: Several[int] | None = None
    density: Several[float] | None = None
    rules: Several[str | Rules] | None = None
    first_click: Several[str] | None = None
    start: Several[Start] | None = None
    guess: Several[str] | None = None
    seed: Several[int] | None = None
    budget: Several[int] | None = None
    topology: Several[str] | None = None
    placement: Several[str] | None = None
    use_total: bool | None = option(None, help="rows played with the total, or without", action=BooleanOptionalAction)


@dataclass(eq=False)
class PlotOptions(Filters):
    table: "Frame | PathName" = option(MISSING, "FILE", "a stored table", positional=True)
    out: PathName | None = option(None, "FILE", "a .png, .svg or .pdf file (default: the table's name, as .png)")
    _: KW_ONLY
    x: str | None = option(None, "SETTING", "density, mines, size, rules, another of the settings, or a column")
    y: str = option("win_rate", "COLUMN", "win_rate (default), opened_share, flagged_share or another number")
    title: str | None = option(None, "TEXT", "a heading for the picture")


@taking(PlotOptions)
def plot(asked: PlotOptions) -> "Figure":
    """Draw a table, given as a DataFrame or a Parquet file, and return the matplotlib figure.

    Sweeps become curves with 95% bands, categories become points with error bars, and runs over all start cells become
    heat maps. Rows that differ only in their seed are pooled. Each kind of table shows its own result, unless `y`
    names another numeric column. Matplotlib's own settings for size, fonts, lines and resolution are heeded.

    `out` is a .png, .svg or .pdf file to write. `x` is density, mines, size, rules, guess, first_click, start,
    topology, placement, use_total or any column; by default, whichever setting varies. The keywords that are named
    after settings each take a value or a list, and keep only the rows that match.
    """
    return _draw(asked)


@command("plot", PlotOptions)
def _plot(asked: PlotOptions) -> None:
    """Draw a stored table as a chart.

    It draws curves over the setting that varies, or a heat map where that is the start cell.
    The flags for the settings of a run keep only the rows that have one of the values given.

    examples:
      minebatch plot results/published/density.parquet --size 30x16 --out rates.png
      minebatch plot results/published/density.parquet --y opened_mean --rules exact --out opened.svg
    """
    asked.out = asked.out or (table := Path(str(asked.table))).parent / f"{table.stem}.png"
    _draw(asked)
    note(f"drew {asked.out}")


def _draw(asked: PlotOptions) -> "Figure":
    from minebatch.display.plots.charts import column_chart, find_charts, own_column
    from minebatch.display.plots.drawing import preferred
    from minebatch.display.plots.figure import charts_figure, set_title
    from minebatch.display.plots.selection import select_rows
    from minebatch.store.points import pooled_points, read_rows

    path = output_path(asked.out, named.out, *PICTURE_ENDINGS)
    (table, rows), x, y = read_rows(asked.table, all_tables()), asked.x, None if asked.y == "win_rate" else asked.y
    rows = table.trusted(select_rows(rows, {one.name: getattr(asked, one.name) for one in fields(Filters)}))
    if table.measure:
        points = pooled_points(rows, table, y := y or table.measure, column := own_column(rows, x))
        charts = [column_chart(points, rows[column])] if column else find_charts(points, x)
    figure = charts_figure(charts, table, str(y), bool(asked.title)) if table.measure else table.figure(rows, x, y)
    if asked.title:
        set_title(figure, str(asked.title), 13)
    if path:
        save_figure(figure, path, preferred("savefig.dpi", _PRINT_DPI))
    return figure


def threshold(table: "Frame | PathName", level: Number = 0.5, y: str = "win_rate") -> Frame:
    """Give a row for each curve of `y` against density: the `density` at which it crosses `level`, else NaN.

    `table` is what `plot` takes. A curve is the rows that differ only in their mines, with seeds pooled. It runs
    straight between its points, at the boards' real density; for estimates, straight on a log axis.

    `ci_low` and `ci_high` are where the edges of its 95% band cross the level, once the band is widened by as much as
    the curve may bend between two points. That holds however the points are correlated. Where the curve falls too
    steeply for its bend to be known, the interval takes in both points. An end is NaN if the band does not clear the
    level within the sweep, if the curve has only two points, or if `y` has no intervals.
    """
    from minebatch.store.points import read_rows
    from minebatch.studies.plot.crossing import crossings

    kind, rows = read_rows(table, all_tables())
    if not kind.measure:
        raise InputError(f"{kind.noun} has no curves of rates; give a summary table")
    return crossings(kind.trusted(rows), kind, float(number(level, "level")), y)
