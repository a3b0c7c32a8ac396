"""Topologies: their neighbours, their checks, and what is refused on them."""

from itertools import product

import numpy as np
import pytest

import minebatch as mb

HOLES = np.isin(np.arange(35), [0, 16, 17, 34]).reshape(5, 7)
CUT = mb.Topology.of("hex", "7x5", HOLES)
RING = [[(cell - 1) % 12, (cell + 1) % 12] for cell in range(12)]


def corners(row, col):
    tip, base = (row, row + 1) if (row + col) % 2 == 0 else (row + 1, row)
    return {(tip, col), (base, col - 1), (base, col + 1)}


TOUCH = {
    "cylinder": lambda a, b: abs(a[0] - b[0]) <= 1 and (a[1] - b[1]) % 7 in (0, 1, 6),
    "hex": lambda a, b: (2 * (a[1] - b[1]) + a[0] % 2 - b[0] % 2) ** 2 + 3 * (a[0] - b[0]) ** 2 == 4,
    "triangle": lambda a, b: corners(*a) & corners(*b),
    "cross": lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1,
    "knight": lambda a, b: (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 == 5,
}


@pytest.mark.parametrize("name", TOUCH)
def test_each_tiling_follows_its_definition(name):
    cells = [cell for cell in product(range(5), range(7)) if not HOLES[cell]]
    expected = {7 * a[0] + a[1]: [7 * b[0] + b[1] for b in cells if a != b and TOUCH[name](a, b)] for a in cells}
    lists = mb.Topology.of(name, "7x5", HOLES).neighbours
    assert [near and sorted(near) for near in lists] == [expected.get(cell) for cell in range(35)]


def test_a_graph_is_given_back_and_equals_itself_in_any_order():
    ring = mb.Topology(RING, name="ring")
    assert ring.neighbours == ring.table.tolist() == RING
    assert ring == mb.Topology({cell: dict.fromkeys(near[::-1]) for cell, near in enumerate(RING)}, "12x1", "ring")
    assert ring != mb.Topology([[1], [0, 2], *RING[2:-1], [10]], name="ring")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([[1], []],), "cell 0 lists 1, which does not list 0"),
        (([[1], None],), "cell 0 lists 1, which is a hole"),
        (([[1], [0, 2]],), "cell 1 lists 2, which is out of range"),
        (([[0]],), "cell 0 lists itself"),
        (([[1, 1], [0]],), "cell 0 lists a neighbour twice"),
        (([[1.5], [0]],), "cell 0 needs a list"),
        (([range(1, 34), *[[0]] * 33],), "cell 0 has more than 32"),
        (({(0, 0): []},), r"cell \(0, 0\) is out of range"),
        ((RING, "5x2"), "5x2 has 10 cells, but there are 12"),
        (([], "2000x2000"), "the limit is 1,048,576"),
        (([None],), "at least one cell"),
        ((RING, None, "Hex"), "as a built-in one is"),
    ],
)
def test_a_bad_graph_gets_one_line(arguments, words):
    with pytest.raises(ValueError, match=words):
        mb.Topology(*arguments)


@pytest.mark.parametrize(("first_click", "mines"), [("zero", 5), ("zero", 24), ("xp", 30), ("any", 31)])
def test_the_dealer_leaves_holes_empty_and_treats_the_other_cells_alike(first_click, mines):
    boards = mb.deal(topology=CUT, mines=mines, first_click=first_click, n=4000)
    shares, (row, col) = np.asarray(boards).mean(axis=0), boards.start
    spared = {"zero": [7 * row + col, *CUT.neighbours[7 * row + col]], "xp": [7 * row + col], "any": []}[first_click]
    allowed = ~HOLES & ~np.isin(np.arange(35), spared).reshape(5, 7)
    assert boards.start == (1, 3) and (boards.mines == mines).all() and not shares[~allowed].any()
    assert np.allclose(shares[allowed], mines / allowed.sum(), atol=0.03)
    assert np.array_equal(boards.clues[0] == -3, HOLES)


def test_a_density_counts_only_the_cells_that_exist():
    table = mb.simulate(topology=CUT, density=0.5, start="all", n=1)
    assert (len(table), set(table["mines"])) == (31, {16})


@pytest.mark.parametrize("first_click", ["zero", "safe", "xp"])
def test_enumeration_equals_playing_every_layout(first_click):
    lone = mb.Topology([[], None, [3, 4], [2, 4, 5], [2, 3], [3], []])
    for start, mines in [((0, 0), 5), ((0, 3), 2)]:
        run = {"topology": lone, "mines": mines, "start": start, "first_click": first_click, "rules": "exact"}
        (row,) = mb.estimate(**run, ci=0.001, n=1000).itertuples()
        assert row.win_rate == pytest.approx(mb.simulate(**run, n=20_000)["win_rate"][0], abs=0.015)


BOARD = {"topology": CUT, "mines": 3}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: mb.simulate(**BOARD, guess="best"), "'best' works only on squares"),
        (lambda: mb.simulate(**BOARD, rules="zero+1-1"), "'1-1' works only on squares"),
        (lambda: mb.solve(np.full((5, 7), -1), rules="zero+1-1", topology="hex"), "'1-1' works only on squares"),
        (lambda: mb.solve(np.full((5, 7), -1), **BOARD, rollouts=9), "works only on squares"),
        (lambda: mb.solve(np.full((5, 7), -1), topology=CUT, open_edges="all"), "works only on squares"),
        (lambda: mb.patterns(**BOARD), "patterns works only on squares"),
        (lambda: mb.generate(**BOARD, method="walk"), "works only on squares"),
        (lambda: mb.optimum("7x5", **BOARD), "optimum works only on squares"),
        (lambda: mb.clicks(mb.deal(**BOARD)), "square boards only"),
        (lambda: mb.Games(mb.deal(**BOARD)).advice(), "'best' works only on squares"),
        (lambda: mb.write(mb.deal(**BOARD), format="tatham"), "tatham format works only on squares"),
        (lambda: mb.play("3x3:0,0,u008", topology="hex"), "holds a board of squares"),
        (lambda: mb.simulate("9x9", **BOARD), "is 7x5, not 9x9"),
        (lambda: mb.simulate(**BOARD, start=(2, 3)), "start 2,3 is a hole"),
        (lambda: mb.play(HOLES, topology=CUT), r"a mine at \(0,0\), which is a hole"),
        (lambda: mb.play(mb.deal(**BOARD, first_click="safe", n=50), guess=lambda turn: (0, 0)), "which is a hole"),
        (lambda: mb.solve(np.where(HOLES, -3, -1)), "topology with that hole"),
        (lambda: mb.solve(np.zeros((5, 7), int), topology=CUT), "but it is a hole"),
    ],
)
def test_what_needs_squares_or_a_cell_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("topology", [None, 6, [[1], [0]], np.array([[1], [0]])])
def test_boards_refuse_what_is_no_topology(topology):
    with pytest.raises(ValueError, match="topology must be a name or a Topology"):
        mb.Boards.from_layouts([[0, 1]], topology=topology)
