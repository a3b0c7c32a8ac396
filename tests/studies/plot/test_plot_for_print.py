"""A journal's figure, and the plot of thresholds."""

import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

import minebatch as mb


@pytest.fixture(scope="module")
def sweep():
    return mb.simulate(size=["6x6", "9x9", "16x16"], density="0.05:0.45:0.05", rules=["overlap", "exact"], n=500)


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")


def test_the_title_the_caption_and_the_labels_are_the_users_to_choose(sweep, tmp_path):
    assert "first click" in (usual := words(mb.plot(sweep, size="9x9"))) and "boards per point" in usual
    style = {"title": "", "caption": "", "xlabel": "ρ", "ylabel": "", "figsize": "3.4x2.5", "dpi": 300}
    bare = words(mb.plot(sweep, tmp_path / "a.png", size="9x9", **style))
    assert "ρ" in bare and not any(word in bare for word in ("first click", "boards per point", "Win rate", "density"))
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1020, 750)
        image.verify()  # which checks the checksums


def test_it_draws_in_the_users_axes_and_nowhere_else(sweep):
    left, right, other = (figure := Figure()).subplots(1, 3)
    assert mb.plot(sweep, size="9x9", ax=left, log=True) is figure is mb.plot(mb.census(n=10), ax=right)
    assert left.get_yscale() == "log" and len(left.lines) == 2 and right.lines and "first click" in left.get_title()
    assert figure.axes == [left, right, other] and not (other.lines or figure.texts)
    with pytest.raises(ValueError, match="3 panels"):
        mb.plot(sweep, ax=other)
    assert all(axes.lines for axes in mb.plot(sweep, ax=Figure().subplots(3)).axes)


def test_a_log_axis_leaves_out_zeros_and_says_so(sweep):
    zeros = (sweep[sweep["size"] == "16x16"]["wins"] == 0).sum()
    assert zeros and f"{zeros} points are 0" in words(mb.plot(sweep, size="16x16", log=True))
    with pytest.raises(ValueError, match="above zero"):
        mb.plot(mb.compare("zero", "overlap", n=100), log=True)


def test_thresholds_are_printed_stored_and_drawn_against_the_cells(sweep, cli):
    sweep.to_parquet("sweep.parquet")
    status, printed, _ = cli("threshold --rules exact sweep.parquet --level 0.4 -o t.parquet")
    table = mb.threshold(sweep[sweep["rules"] == "exact"], 0.4)
    assert status == 0 and all(f"{density:.4f}" in printed for density in table["density"])
    (line,) = (axes := mb.plot("t.parquet").axes[0]).lines
    assert line.get_xdata().tolist() == [36, 81, 256] and line.get_ydata().tolist() == table["density"].tolist()
    assert "0.4" in axes.get_ylabel() and "0 mines" not in words(axes.figure)
    assert len(mb.plot(pd.concat([table, mb.threshold(sweep, rules="exact")])).axes[0].lines) == 2


def test_the_numbers_of_narrow_panels_do_not_run_together():
    table = mb.simulate(size=["6x6", "7x7", "8x8"], density=[0.05, 0.15, 0.3], n=10)
    (figure := mb.plot(table, figsize="3.4X2.6")).draw_without_rendering()
    for axes in figure.axes:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert not any(map(Bbox.overlaps, boxes, boxes[1:]))
