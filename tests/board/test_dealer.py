import hashlib
import math
from collections import Counter
from itertools import combinations

import naive
import numpy as np
import pytest
from hypothesis import given, strategies as st

import minebatch as mb
from minebatch.board.geometry import clues_of
from minebatch.kernel.bits import scramble
from minebatch.kernel.random import next_word, open_stream


def expected_shares(shape, mines, first_click, start):
    cells = sorted(naive.cells_of(np.ones(shape)))
    spared = {"zero": naive.around(shape, start) | {start}, "safe": {start}}.get(first_click, set())
    counts = Counter()
    for layout in map(set, combinations([cell for cell in cells if cell not in spared], mines)):
        if first_click == "xp" and start in layout:
            layout = layout - {start} | {next(cell for cell in cells if cell not in layout)}
        counts[frozenset(layout)] += 1
    return {layout: count / counts.total() for layout, count in counts.items()}


@pytest.mark.parametrize("first_click", ["zero", "safe", "any", "xp"])
@pytest.mark.parametrize(
    ("shape", "mines"),
    [((3, 4), 2), ((3, 4), 5), ((1, 14), 5), ((1, 14), 7)],  # sparse and dense; without scattering and with it
)
def test_every_layout_of_a_tiny_board_is_as_likely_as_it_should_be(first_click, shape, mines):
    n, start = 300_000, (0, 1)
    boards = np.asarray(mb.deal(f"{shape[1]}x{shape[0]}", mines, n, first_click=first_click, start=start))
    seen = Counter((boards.reshape(n, -1) @ (1 << np.arange(shape[0] * shape[1]))).tolist())
    expected = {
        sum(1 << row * shape[1] + col for row, col in layout): n * share
        for layout, share in expected_shares(shape, mines, first_click, start).items()
    }
    assert seen.keys() == expected.keys()
    chi_square = sum((seen[layout] - mean) ** 2 / mean for layout, mean in expected.items())
    assert chi_square < len(expected) + 5 * math.sqrt(2 * len(expected))


@pytest.mark.parametrize(
    ("first_click", "corner", "chance"), [("xp", (0, 0), 0.39565), ("xp", (15, 29), 0.49928), ("safe", (0, 0), 0.49846)]
)
def test_chance_of_a_zero_in_a_corner(first_click, corner, chance):
    boards = np.asarray(mb.deal(n=200_000, first_click=first_click, start=corner))
    block = boards[:, :2, :2] if corner == (0, 0) else boards[:, -2:, -2:]
    assert (~block.any(axis=(1, 2))).mean() == pytest.approx(chance, abs=0.0045)


@given(st.integers(1, 70), st.integers(1, 40), st.floats(0, 1), st.integers(0, 2**63 - 1))
def test_boards_have_their_mines_and_spare_the_start(width, height, density, seed):
    mines = int(density * max(width * height - 9, 0))
    boards = mb.deal(f"{width}x{height}", mines, 5, seed=seed)
    layouts = np.asarray(boards)
    assert (layouts.sum(axis=(1, 2)) == mines).all()
    assert not (layouts | clues_of(layouts))[:, height // 2, width // 2].any()
    assert np.array_equal(boards.packed, np.packbits(layouts, axis=-1, bitorder="little"))


def test_each_cell_of_a_wide_board_is_as_likely_as_the_next():
    shares = np.asarray(mb.deal("70x9", 130, 40_000, first_click="any")).mean(axis=0)
    assert np.abs(shares - 130 / 630).max() < 4.5 * math.sqrt(0.206 * 0.794 / 40_000)


@pytest.mark.parametrize(("topology", "spared"), [("square", 4), ("torus", 9)])
def test_a_first_zero_spares_the_neighbours_of_the_topology(topology, spared):
    ever = np.asarray(mb.deal("6x5", 15, 200, start="corner", topology=topology)).any(axis=0)
    assert naive.cells_of(~ever) == naive.around((5, 6), (0, 0), 1, topology == "torus") | {(0, 0)}
    assert (~ever).sum() == spared


@pytest.mark.parametrize("chance", [0.3, 0.5, 0.77])
def test_independent_mines_give_each_layout_its_chance(chance):
    n = 300_000
    layouts = np.asarray(mb.deal("3x3", density=chance, n=n, placement="independent", first_click="safe"))
    assert not layouts[:, 1, 1].any()
    seen = np.bincount(np.delete(layouts.reshape(n, 9), 4, axis=1) @ (1 << np.arange(8)), minlength=256)
    mines = np.bitwise_count(np.arange(256)).astype(int)
    expected = n * chance**mines * (1 - chance) ** (8 - mines)
    assert ((seen - expected) ** 2 / expected).sum() < 256 + 5 * math.sqrt(2 * 256)


@pytest.mark.parametrize("chance", [0, 1e-4, 0.2063, 1])
def test_the_number_of_independent_mines_is_binomial(chance):
    n, cells = 4000, 70 * 33
    boards = mb.deal("70x33", density=chance, n=n, placement="independent", first_click="any")
    counts, variance = np.asarray(boards).sum(axis=(1, 2)), cells * chance * (1 - chance)
    assert counts.mean() == pytest.approx(cells * chance, abs=4.5 * math.sqrt(variance / n))
    assert counts.var() == pytest.approx(variance, rel=0.2)


def test_a_board_depends_on_its_index_and_not_on_the_batch():
    whole, part = mb.deal(n=50, seed=3), mb.deal(n=10, seed=3, first=40)
    assert np.array_equal(whole[40:].packed, part.packed)
    assert part.index.tolist() == list(range(40, 50))
    assert not {bytes(board) for board in whole.packed} & {bytes(board) for board in mb.deal(n=50, seed=4).packed}


def test_the_generator_is_numpys_sfc64():
    twin = np.random.SFC64()
    state = np.array([scramble(5), scramble(6), scramble(7), 1]).astype(np.uint64)
    twin.state = twin.state | {"state": {"state": state}}
    stream = open_stream(5, 6, 7)
    for expected in twin.random_raw(32)[12:].astype(np.int64):
        word, stream = next_word(stream)
        assert word == expected


@pytest.mark.parametrize(
    ("settings", "digest"),
    [
        ({"preset": "expert"}, "6e38315900ccc926"),
        ({"preset": "beginner", "first_click": "safe", "start": "corner", "seed": 1}, "84eb83eb18f934bc"),
        ({"preset": "intermediate", "first_click": "any", "first": 10**12}, "5d87281b6e9dfc24"),
        ({"size": "33x17", "mines": 500, "first_click": "xp", "seed": 2**63 - 1}, "79f1248e63c85b84"),
        ({"size": "200x100", "mines": 3000}, "920a2d49dd66600b"),
        ({"size": "200x100", "mines": 30}, "e1e0137528416fee"),
        ({"preset": "expert", "topology": "torus", "start": "corner"}, "90778419ca8bb196"),
        ({"size": "30x16", "density": 0.2, "placement": "independent"}, "1e053b3267d89609"),
        (
            {"size": "70x9", "density": 0.75, "placement": "independent", "first_click": "xp", "seed": 5},
            "b701c89bc0339220",
        ),
    ],
)
def test_a_seed_deals_the_boards_that_it_always_has(settings, digest):
    assert hashlib.sha256(mb.deal(n=100, **settings).packed).hexdigest()[:16] == digest


def test_boards_take_slices_and_masks():
    boards = mb.deal(preset="beginner", n=6, start=(2, 3))
    chosen = boards[boards.index % 2 == 1]
    assert (len(chosen), chosen.start, chosen.index.tolist()) == (3, (2, 3), [1, 3, 5])
    assert np.array_equal(np.asarray(chosen), np.asarray(boards)[1::2])
    assert len(mb.play(boards[:0])) == 0


def test_a_batch_past_memory_is_refused():
    with pytest.raises(ValueError, match="GB of memory"):
        mb.deal(n=10**13)


@pytest.mark.parametrize("start", [(1, 3), (-1, 2), (2**40, 0), (1.5, 1), (1,)])
def test_boards_refuse_a_start_that_is_not_a_cell_of_theirs(start):
    with pytest.raises(ValueError, match="start"):
        mb.Boards.from_layouts(np.zeros((3, 3), bool), start)


DEALS = [("30x16", 99), ("30x16", 400), ("32x16", 250), ("9x9", 10), ("64x8", 60), ("3x1", 1), ("5x5", 0)]
DEALS += [("9x9", 35), ("16x16", 40), ("11x31", 120), ("1x200", 30)]  # These have several pairs of rows to a word.


@pytest.mark.parametrize(("size", "mines"), DEALS)
def test_boards_that_are_dealt_in_the_lanes_equal_those_dealt_alone(size, mines):
    settings = {"size": size, "mines": mines, "first_click": "safe", "seed": 3}
    alone = [np.asarray(mb.deal(**settings, first=index, n=1)) for index in range(64)]
    assert np.array_equal(np.asarray(mb.deal(**settings, n=64)), np.concatenate(alone))
