"""Draw a summary table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from minebatch.board.size import Cell
from minebatch.display.picture_file import require_picture_path, save_figure
from minebatch.files import PathName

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
    rules: str | Iterable[str] | None = None,
    first_click: str | Iterable[str] | None = None,
    start: str | Cell | Iterable[str | Cell] | None = None,
    guess: str | Iterable[str] | None = None,
    seed: int | Iterable[int] | None = None,
    budget: int | Iterable[int] | None = None,
) -> "Figure":
    """Draw a summary table, given as a DataFrame or a Parquet file, and return the matplotlib figure.

    Sweeps become curves with 95% bands, categories become points with error bars, and runs over all
    start cells become heat maps. Rows that differ only in their seed are pooled.

    `out` is a .png, .svg or .pdf file to write. `x` is density, mines, size, rules, guess, first_click
    or start; by default, whichever varies. `y` is a numeric column. The keywords from `size` on each
    take a value or a list, and keep only the rows that match.
    """
    # pandas and matplotlib take a second to load, which the other functions should not pay for.
    from minebatch.display.charts import find_charts
    from minebatch.display.panels import lay_out
    from minebatch.display.selection import select_rows
    from minebatch.display.summary_rows import pool_seeds, read_summary
    from minebatch.display.table_figure import table_figure

    path = None if out is None else require_picture_path(out)
    boards = {"size": size, "mines": mines, "density": density, "first_click": first_click, "start": start}
    players = {"rules": rules, "guess": guess, "budget": budget}
    rows = select_rows(read_summary(table), {**boards, **players, "seed": seed})
    figure = table_figure(lay_out(find_charts(pool_seeds(rows, y), x)), y, title)
    if path is not None:
        save_figure(figure, path, PRINT_DPI)
    return figure
