"""Picture files: which paths will do, and writing a figure to one. Importing this does not load matplotlib."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebatch.display.diagram import Diagram
from minebatch.files import saving
from minebatch.signature import BLANK, signed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# Without a date, the same data gives the same bytes, so a rebuilt picture is no change in version control.
METADATA: dict[str, dict[str, Any]] = {
    ".png": {"Software": BLANK},
    ".svg": {"Creator": BLANK, "Date": None},
    ".pdf": {"Creator": BLANK, "CreationDate": None},
}


def save_figure(figure: "Figure", path: Path, dpi: int) -> None:
    from matplotlib import rc_context

    extension, picture = path.suffix.lower(), io.BytesIO()
    # savefig has no keyword for these two. Publishers refuse the default Type 3 fonts.
    with saving(path) as scratch, rc_context({"pdf.fonttype": 42, "svg.hashsalt": "minebatch"}):
        figure.savefig(picture, format=extension[1:], dpi=dpi, metadata=METADATA[extension])
        scratch.write_bytes(signed(picture.getvalue()))


def save_diagram(path: Path, diagram: Diagram) -> None:
    from minebatch.display.board_picture import board_figure

    save_figure(figure := board_figure(diagram), path, int(figure.dpi))
