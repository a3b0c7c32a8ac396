"""Drawing a value for each start cell."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import MaxNLocator


def draw_heat_map(axes: Axes, rows: pd.DataFrame) -> Colorbar:
    """Each map has its own scale: one shared between rungs would flatten the differences within a map."""
    height, width = int(rows["height"].iloc[0]), int(rows["width"].iloc[0])
    values = np.full((height, width), np.nan)
    values[rows["start_row"], rows["start_col"]] = rows["y"]
    image = axes.imshow(values, cmap="viridis", origin="upper", aspect="equal", interpolation="nearest")
    if rows["y"].nunique() == 1:  # matplotlib would centre the scale on the value, and show rates below 0%
        image.set_clim(0, max(1, rows["y"].max()))
    axes.set_facecolor("#DDDDDD")  # shows through where a cell has no row
    axes.grid(False)
    axes.set_xlabel("Start column", fontsize=10)
    axes.set_ylabel("Start row", fontsize=10)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    # An inset keeps to the height of the map itself, which is less than its panel's when cells are square.
    side, tall = max(width, height) / width, max(1, 0.4 * width / height)
    bar = axes.inset_axes((1 + 0.03 * side, (1 - tall) / 2, 0.04 * side, tall))
    bar.tick_params(labelsize=9)
    return axes.figure.colorbar(image, cax=bar)
