"""Picture files: which paths will do, and writing a figure to one. Importing this does not load matplotlib."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebatch.display.diagram import Diagram
from minebatch.files import saving

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# Without a date, the same data gives the same bytes, so a rebuilt picture is no change in version control.
METADATA: dict[str, dict[str, Any]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def save_figure(figure: "Figure", path: Path, dpi: int) -> None:
    from matplotlib import rc_context

    extension = path.suffix.lower()
    # savefig has no keyword for these two. Publishers refuse the default Type 3 fonts.
    with saving(path) as scratch, rc_context({"pdf.fonttype": 42, "svg.hashsalt": "minebatch"}):
        figure.savefig(scratch, format=extension[1:], dpi=dpi, metadata=METADATA[extension])


def save_diagram(path: Path, diagram: Diagram) -> None:
    from minebatch.display.board_picture import board_figure

    save_figure(figure := board_figure(diagram), path, int(figure.dpi))
