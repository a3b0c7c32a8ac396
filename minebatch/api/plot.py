"""Draw a summary table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from minebatch.board.geometry import Cell
from minebatch.display.picture_file import require_picture_path, save_figure
from minebatch.files import PathName
from minebatch.player.rules.sets import Rules

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

PRINT_DPI = 200


def plot(
    table: "pd.DataFrame | PathName",
    out: PathName | None = None,
    *,
    x: str | None = None,
    y: str = "win_rate",
    title: str | None = None,
    size: str | Iterable[str] | None = None,
    mines: int | Iterable[int] | None = None,
    density: float | Iterable[float] | None = None,
    rules: str | Rules | Iterable[str | Rules] | None = None,
    first_click: str | Iterable[str] | None = None,
    start: str | Cell | Iterable[str | Cell] | None = None,
    guess: str | Iterable[str] | None = None,
    seed: int | Iterable[int] | None = None,
    budget: int | Iterable[int] | None = None,
    topology: str | Iterable[str] | None = None,
    placement: str | Iterable[str] | None = None,
    use_total: bool | None = None,
) -> "Figure":
    """Draw a summary table, given as a DataFrame or a Parquet file, and return the matplotlib figure.

    Sweeps become curves with 95% bands, categories become points with error bars, and runs over all
    start cells become heat maps. Rows that differ only in their seed are pooled. A table of estimates
    gets a log axis, and one of comparisons shows their differences. A census shows each rule's `y`, by
    default its rounds, and a table of `patterns` becomes a sheet of the commonest. Matplotlib's own settings for the
    figure's size, fonts, lines and resolution are heeded.

    `out` is a .png, .svg or .pdf file to write. `x` is density, mines, size, rules, guess, first_click,
    start, topology, placement, use_total or any column; by default, whichever setting varies. `y` is a numeric
    column. The keywords from `size` on each take a value or a list, and keep only the rows that match.
    """
    filters = {name: value for name, value in locals().items() if name not in ("table", "out", "x", "y", "title")}
    # pandas and matplotlib take a second to load, which the other functions should not pay for.
    from minebatch.display.plots.census import census_figure, checked_census, is_census
    from minebatch.display.plots.charts import column_chart, find_charts, own_column
    from minebatch.display.plots.drawing import preferred
    from minebatch.display.plots.figure import table_figure
    from minebatch.display.plots.selection import select_rows
    from minebatch.store.points import is_comparison, pooled_points, read_frame, read_rows
    from minebatch.studies.rare.estimates_file import without_wrong_climbs

    path = None if out is None else require_picture_path(out)
    if is_census(frame := read_frame(table)):
        figure = census_figure(select_rows(checked_census(frame), filters), x, y, title)
    else:
        rows = without_wrong_climbs(select_rows(read_rows(table), filters))
        y = "difference" if y == "win_rate" and is_comparison(rows) else y
        points = pooled_points(rows, y, column := own_column(rows, x))
        figure = table_figure([column_chart(points, rows[column])] if column else find_charts(points, x), y, title)
    if path is not None:
        save_figure(figure, path, preferred("savefig.dpi", PRINT_DPI))
    return figure
