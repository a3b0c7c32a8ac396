"""Writing a position, and reading it back."""

import numpy as np
import pytest
from format_samples import VIEW, parse

import minebatch as mb

pytestmark = pytest.mark.filterwarnings("error")


def test_any_position_reads_back_from_its_text():
    rng = np.random.default_rng(0)
    for _ in range(1000):
        view = rng.choice(rng.integers(-2, 9, 3), rng.integers(1, 7, 2)).astype(np.int8)
        total = int(rng.integers(view.size + 1)) if rng.random() < 0.5 else None
        found = parse(str(mb.Position(view, total)), "position")
        assert (found.view.tolist(), found.mines) == (view.tolist(), total)


def test_a_position_is_written_as_a_mine_file(tmp_path, capsys):
    position, path = mb.Position(np.array(VIEW), 3), tmp_path / "a.mine"
    mb.write(position, path)
    mb.write(position)
    assert path.read_text() == capsys.readouterr().out == "5x3x3\n0001H\n0123H\n01HHH\n"
    with pytest.raises(ValueError, match="exists already"):
        mb.write(position, path)
    with pytest.warns(UserWarning, match="no mine total"):
        mb.write(mb.Position(position.view), path, force=True)
    assert mb.read(path).mines is None


@pytest.mark.parametrize(
    ("view", "total", "name", "message"),
    [([[9]], 1, "a.mine", "holds 9"), ([[-1]], 2, "a.mine", "mine total"), ([[-1]], 1, "a.parquet", "written as text")],
)
def test_a_position_that_could_not_be_read_back_is_refused(tmp_path, view, total, name, message):
    with pytest.raises(ValueError, match=message):
        mb.write(mb.Position(np.array(view), total), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("row", "kind"), [("1H", "position"), ("1*", "layout")])
def test_a_second_board_under_a_mine_header_is_not_dropped(row, kind):
    with pytest.raises(ValueError, match="line 4 begins a second board"):
        parse(f"2x1x1\n{row}\n\n2x1x1\n{row}\n", kind)


def test_a_total_right_below_the_grid_counts_where_it_could_be_no_row():
    assert parse("1HHHH\nHHHHH\nHHHHH\n9").mines == 9
    with pytest.raises(ValueError, match="could be a short row"):
        parse("1HHHH\nHHHHH\nHHHHH\n3")
