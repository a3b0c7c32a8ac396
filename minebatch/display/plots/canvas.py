"""What a plot is drawn on, a figure of ours or the user's axes, and the words around its panels."""

import io
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from minebatch.display.plots.drawing import PLAIN, font_size, preferred, printable
from minebatch.errors import InputError
from minebatch.wording import counted, named

_LETTERS_PER_INCH = 12  # at the usual font size
_NARROW = 5  # inches, below which a legend beside the panel would leave it no room
_CAPTION_INK = "#555555"


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only after pyplot has set up its backend. This one shows itself."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@dataclass
class Canvas:
    """The fields are the keywords of `plot`. None leaves a choice to us, and an empty text leaves that text out."""

    ax: Any = None
    figsize: tuple[float, float] | None = None
    log: bool | None = None
    title: str | None = None
    caption: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None

    def begin(self, width: float, height: float, panels: int) -> None:
        """The size, in inches, is the one that would suit the panels."""
        self.panels: list[Axes] = []
        self._given = [] if self.ax is None else np.ravel(self.ax).tolist()
        if self.ax is None:
            size = self.figsize or preferred("figure.figsize", (width, height + 0.35 * bool(self.title)))
            self.figure: Any = NotebookFigure(size, layout=ConstrainedLayoutEngine(h_pad=0.06, w_pad=0.08))
        elif len(self._given) == panels and all(isinstance(axes, Axes) for axes in self._given):
            self.figure = self._given[0].figure.figure  # which is the whole one, also for a subfigure
        else:
            cure = "give a matplotlib Axes for each, or narrow the rows by a setting"
            raise InputError(f"{named.ax} does not fit these rows, which take {counted(panels, 'panel')}; {cure}")

    @property
    def is_narrow(self) -> bool:
        return bool(self._given) or self.figure.get_figwidth() < _NARROW

    def parts(self, heights: list[float]) -> list[Any]:
        """Give bands of the figure, one above the other, that each have a title and a caption of their own."""
        if self._given:
            return [None] * len(heights)
        grid = self.figure.add_gridspec(len(heights), 1, height_ratios=heights)
        return [self.figure.add_subfigure(grid[place]) for place in range(len(heights))]

    def panel(self, part: Any, down: int, across: int, place: int, sharey: Axes | None = None) -> Axes:
        if self._given:
            self.panels.append(self._given[len(self.panels)])
            if sharey and not self.panels[-1].get_shared_y_axes().joined(self.panels[-1], sharey):
                self.panels[-1].sharey(sharey)
        else:
            self.panels.append(part.add_subplot(down, across, place + 1, sharey=sharey))
        return self.panels[-1]

    def describe(self, part: Any, title: str, caption: str) -> None:
        """Give a part our own title and caption, unless the user has chosen otherwise."""
        if self._given and title and self.title is None:
            last = self.panels[-1]
            set_title(last, f"{title}\n{last.get_title()}".strip(), 10, _letters(_inches(last)))
        elif not self._given:
            if title and self.title != "":
                set_title(part, title, 11, _letters(self.figure.get_figwidth()))
            if caption and self.caption is None:
                self._set_caption(part, caption)

    def finish(self) -> Figure:
        for axes in self.panels:
            for axis, label in ((axes.xaxis, self.xlabel), (axes.yaxis, self.ylabel)):
                if label is not None and axis.get_label_text():
                    axis.set_label_text(printable(label), **PLAIN)
        if self.title and self._given:
            set_title(self.panels[0], self.title, 10, _letters(_inches(self.panels[0])))
        elif self.title:
            set_title(self.figure, self.title, 13, _letters(self.figure.get_figwidth() / 1.3))
        if self.caption:
            self._set_caption(self.panels[-1] if self._given else self.figure, self.caption)
        return self.figure

    def _set_caption(self, part: Any, text: str) -> None:
        """The text is wrapped here, since matplotlib would take a $ in a user's name for the start of a formula."""
        width = _inches(part) if self._given else self.figure.get_figwidth()
        text = textwrap.fill(printable(text), int(1.3 * _letters(width)))
        style = {"fontsize": font_size("figure.labelsize", 8), "color": _CAPTION_INK, **PLAIN}
        if self._given:
            below = {"xycoords": ("axes fraction", part.xaxis.label), "textcoords": "offset points"}
            part.annotate(text, (0.5, 0), (0, -4), ha="center", va="top", **below, **style)
        else:
            part.supxlabel(text, **style)


def _inches(axes: Axes) -> float:
    return axes.bbox.width / axes.figure.dpi


def _letters(width: float) -> int:
    return max(10, int(width * _LETTERS_PER_INCH * 10 / font_size("font.size", 10)))


def set_title(part: Figure | SubFigure | Axes, text: str, size: float, letters: int = 1000, **style: Any) -> None:
    draw = part.set_title if isinstance(part, Axes) else part.suptitle
    setting = "figure.titlesize" if isinstance(part, Figure) else "axes.titlesize"
    lines = [textwrap.fill(line, letters) for line in printable(text).split("\n")]
    draw("\n".join(lines), fontsize=font_size(setting, size), **PLAIN, **style)


def add_legend(axes: Axes, entries: list[Any], labels: Iterable[str], size: float, **style: Any) -> None:
    blanks = [""] * len(entries)  # The labels are set afterwards, since `legend` drops any that begins with _.
    legend = axes.legend(entries, blanks, frameon=False, fontsize=font_size("legend.fontsize", size), **style)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=printable(label), **PLAIN)


def add_grid(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#E3E3E3", linewidth=0.6)
    axes.set_axisbelow(True)
