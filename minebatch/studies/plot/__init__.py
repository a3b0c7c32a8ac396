"""Drawing a table, and finding where its curves cross a level."""

import re
from argparse import BooleanOptionalAction
from dataclasses import KW_ONLY, MISSING
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebatch.display.table_text import rows_text
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.player.rules.sets import Rules
from minebatch.settings.options import Exporting, Number, Options, Several, Start, Writing, keyword_only, option, taking
from minebatch.settings.ranges import listed
from minebatch.settings.values import PICTURE_ENDINGS, number, output_path, whole
from minebatch.store.table import Frame, Table
from minebatch.studies import Shown, all_tables, command, note
from minebatch.studies.plot.thresholds import Thresholds
from minebatch.wording import named

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PRINT_DPI, _MOST_INCHES = 200, 40


class Filters(Options, kw_only=True):
    """Each keeps only the rows that have one of its values."""

    size: Several[str] | None = option(None, "WxH", "rows of these sizes")
    mines: Several[int] | None = option(None, "N", "rows with so many mines")
    density: Several[float] | None = option(None, "D", "rows that are labelled with these densities")
    rules: Several[str | Rules] | None = option(None, "RUNG", "rows played with these rules; or all, or local")
    first_click: Several[str] | None = option(None, "RULE", "rows with these rules for the first click")
    start: Several[Start] | None = option(None, "ROW,COL", "rows with these first cells; or center, corner or all")
    guess: Several[str] | None = option(None, "NAME", "rows with these ways to guess")
    seed: Several[int] | None = option(None, "S", "rows of these seeds")
    budget: Several[int] | None = option(None, "STEPS", "rows with these limits on counting")
    topology: Several[str] | None = option(None, "NAME", "rows with these topologies")
    placement: Several[str] | None = option(None, "NAME", "rows with fixed mines, or independent ones")
    use_total: bool | None = option(None, help="rows played with the total, or without", action=BooleanOptionalAction)


class TableSource(Filters):
    table: "Frame | PathName" = option(MISSING, "FILE", "a table", positional=True, fits=r".*\.(parquet|pq|csv|jsonl)")


class PlotOptions(Writing, TableSource):
    out: PathName | None = option(None, "FILE", "a .png, .svg or .pdf file (default: the table's name, as .png)")
    _: KW_ONLY
    x: str | None = option(None, "SETTING", "density, mines, size, rules, another of the settings, or a column")
    y: str = option("win_rate", "COLUMN", "win_rate (default), opened_share, flagged_share or another number")
    log: bool | None = option(None, help="a logarithmic y axis, or a linear one", action=BooleanOptionalAction)
    title: str | None = option(None, "TEXT", "a heading; '' leaves out the usual title too")
    caption: str | None = option(None, "TEXT", "in place of the usual caption; '' leaves it out")
    xlabel: str | None = option(None, "TEXT", "in place of the x axis's label")
    ylabel: str | None = option(None, "TEXT", "in place of the y axis's label")
    figsize: str | tuple[float, float] | None = option(None, "WxH", "in inches, such as 3.4x2.6 for a journal's column")
    dpi: Number | None = option(None, "N", f"dots to the inch (default: {_PRINT_DPI})")
    ax: Any = keyword_only(None)


@taking(PlotOptions)
def plot(asked: PlotOptions) -> "Figure":
    """Draw a table, given as a DataFrame or a file, and return the matplotlib figure.

    Sweeps become curves with 95% bands, categories become points with error bars, and runs over all start cells become
    heat maps. Rows that differ only in their seed are pooled. Each kind of table shows its own result, unless `y`
    names another numeric column. Matplotlib's own settings for size, fonts, lines and resolution are heeded.

    `out` is a .png, .svg or .pdf file to write. `x` is density, mines, size, rules, guess, first_click, start,
    topology, placement, use_total or any column; by default, whichever setting varies. The keywords that are named
    after settings each take a value or a list, and keep only the rows that match.

    For print, `title=""` and `caption=""` leave those out, `xlabel` and `ylabel` rename the axes, `figsize` is in
    inches, and `log` chooses the y axis's scale. `ax` is your own Axes to draw in, or one for each panel; it gets no
    caption unless you give one. A file that is not one of our own pictures is replaced only with `force`.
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
    note(f"drew {asked.out}", asked.quiet)


def _draw(asked: PlotOptions) -> "Figure":
    from minebatch.display.picture_file import save_figure
    from minebatch.display.plots.canvas import Canvas
    from minebatch.display.plots.charts import column_chart, find_charts, own_column
    from minebatch.display.plots.drawing import preferred
    from minebatch.display.plots.figure import draw_charts
    from minebatch.store.points import longest_runs, pooled_points

    path = output_path(asked.out, named.out, PICTURE_ENDINGS, asked.force)
    dpi = preferred("savefig.dpi", _PRINT_DPI) if asked.dpi is None else whole(asked.dpi, named.dpi, 10, 1200)
    (table, rows), x, y = _chosen_rows(asked), asked.x, None if asked.y == "win_rate" else asked.y
    texts = [None if text is None else str(text) for text in (asked.title, asked.caption, asked.xlabel, asked.ylabel)]
    canvas = Canvas(asked.ax, None if asked.figsize is None else _inches(asked.figsize), asked.log, *texts)
    if not table.measure:
        table.figure(longest_runs(rows, table), x, y, canvas)
    else:
        if (y := y or table.measure) == table.measure and canvas.ylabel is None:
            canvas.ylabel = table.measure_name(rows)
        points = pooled_points(rows, table, y, column := own_column(rows, x))
        x = x or (table.along if table.along and rows[table.along].nunique() > 1 else None)
        draw_charts([column_chart(points, rows[column])] if column else find_charts(points, x), table, y, canvas)
    figure = canvas.finish()
    if path:
        save_figure(figure, path, dpi)
    return figure


def _chosen_rows(asked: TableSource) -> tuple[Table, Frame]:
    from minebatch.display.plots.selection import select_rows
    from minebatch.store.points import read_rows

    table, rows = read_rows(asked.table, all_tables())
    return table, table.trusted(select_rows(rows, asked.values_of(Filters)))


def _inches(given: Any) -> tuple[float, float]:
    parts = re.split("[xX×*]", given) if isinstance(given, str) else listed(given)
    sides = [float(number(side, named.figsize)) for side in parts]
    if len(sides) != 2 or not 1 <= min(sides) <= max(sides) <= _MOST_INCHES:
        raise InputError(f"cannot use {named(figsize=given)}; give a width and a height of 1 to {_MOST_INCHES} inches")
    return sides[0], sides[1]


class ThresholdOptions(Exporting, TableSource):
    level: Number = option(0.5, "VALUE", "the value that a curve crosses (default: 0.5)")
    y: str = option("win_rate", "COLUMN", "win_rate (default), opened_share, flagged_share or another number")


@taking(ThresholdOptions)
def threshold(asked: ThresholdOptions) -> Frame:
    """Give a row for each curve of `y` against density: the `density` at which it crosses `level`, else NaN.

    `table` is what `plot` takes. A curve is the rows that differ only in their mines, with seeds pooled. It runs
    straight between its points, at the boards' real density; for estimates, straight on a log axis.

    `ci_low` and `ci_high` are where the edges of its 95% band cross the level, once the band is widened by as much as
    the curve may bend between two points. That holds however the points are correlated. Where the curve falls too
    steeply for its bend to be known, the interval takes in both points. An end is NaN if the band does not clear the
    level within the sweep, if the curve has only two points, or if `y` has no intervals.

    The filters are those of `plot`, which draws the result against the number of cells. `out` is as for `clicks`.
    """
    from minebatch.studies.plot.crossing import crossings

    export, (kind, rows) = asked.exporter(), _chosen_rows(asked)
    if "mines" not in kind.columns or not kind.measure:
        raise InputError(f"{kind.noun} has no curves of rates; give a summary table")
    export(table := crossings(rows, kind, float(number(asked.level, named.level)), asked.y))
    return table


@command("threshold", ThresholdOptions)
def _threshold(asked: ThresholdOptions) -> Shown:
    """Find the density at which each curve of a stored table crosses a level.

    A curve is the rows that differ only in their mines. A dash is a crossing or an end that the sweep does not reach.
    The flags for the settings of a run keep only the rows that have one of the values given.

    examples:
      minebatch threshold results/published/density.parquet --rules exact
      minebatch threshold results/published/density.parquet --level 0.1 --out thresholds.parquet
    """
    table = threshold(**vars(asked))
    return Shown(lambda: table, lambda: rows_text(Thresholds(), table.to_dict("records")))  # type: ignore[arg-type]
