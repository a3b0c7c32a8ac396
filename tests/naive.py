"""Slow, plain twins of everything that the kernels do fast. They share no code with them."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

RUNGS = ["zero", "saturation", "subtraction", "overlap", "exact"]


def around(shape, cell, reach=1, wraps=False):
    cells = set(product(range(cell[0] - reach, cell[0] + reach + 1), range(cell[1] - reach, cell[1] + reach + 1)))
    on_board = {(row % shape[0], col % shape[1]) for row, col in cells}
    return (on_board if wraps else on_board & cells) - {cell}


def cells_of(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def clue(layout, cell, wraps=False):
    return sum(int(layout[near]) for near in around(layout.shape, cell, 1, wraps))


def view_of(layout, opened, wraps=False):
    view = np.full(layout.shape, -1, np.int8)
    for cell in opened:
        view[cell] = clue(layout, cell, wraps)
    return view


def local_deductions(view, safe, mines, rung, wraps=False):
    """One round of the rules, as docs/rules.md states them."""
    level = RUNGS.index(rung)
    undecided = cells_of(view < 0) - safe - mines
    unknown = {p: around(view.shape, p, 1, wraps) & undecided for p in cells_of(view >= 0)}
    left = {p: view[p] - len(around(view.shape, p, 1, wraps) & mines) for p in unknown if unknown[p]}
    new_safe, new_mines = set(), set()
    for p in left:
        if view[p] == 0 or (level >= 1 and left[p] == 0):
            new_safe |= unknown[p]
        if level >= 1 and left[p] == len(unknown[p]):
            new_mines |= unknown[p]
        for q in around(view.shape, p, 2, wraps) & left.keys() if level >= 2 else ():
            a, b, d = unknown[p] - unknown[q], unknown[q] - unknown[p], left[q] - left[p]
            if not a and d == 0:
                new_safe |= b
            if (not a or level >= 3) and d == len(b):
                new_safe |= a
                new_mines |= b
    return new_safe, new_mines


def layouts_fitting(view, total=None, wraps=False):
    hidden = sorted(cells_of(view < 0))
    clues = [(around(view.shape, cell, 1, wraps), view[cell]) for cell in cells_of(view >= 0)]
    counts = range(len(hidden) + 1) if total is None else [total]
    every = (frozenset(mines) for count in counts for mines in combinations(hidden, count))
    return [mines for mines in every if all(len(near & mines) == number for near, number in clues)]


def decided_by(view, layouts):
    return cells_of(view < 0) - set().union(*layouts), set(frozenset.intersection(*layouts))


def chances(view, layouts, density=Fraction(1, 2)):
    """Each cell's chance of a mine, where a layout weighs as if its mines were independent with this density."""
    hidden, density = cells_of(view < 0), Fraction(density)
    weights = {mines: density ** len(mines) * (1 - density) ** len(hidden - mines) for mines in layouts}
    found, total = np.full(view.shape, np.nan), sum(weights.values())
    for cell in hidden:
        found[cell] = sum(weight for mines, weight in weights.items() if cell in mines) / total
    return found


def play(layout, start, rung, wraps=False, use_total=True):
    """The view at the end, with the proved mines as -2."""
    safe, mines = set() if layout[start] else {start}, set()
    while True:
        view = view_of(layout, safe, wraps)
        if rung == "exact" and safe:
            new_safe, new_mines = decided_by(view, layouts_fitting(view, layout.sum() if use_total else None, wraps))
        else:
            new_safe, new_mines = local_deductions(view, safe, mines, rung, wraps)
        if new_safe <= safe and new_mines <= mines:
            break
        safe, mines = safe | new_safe, mines | new_mines
    for cell in mines:
        view[cell] = -2
    return view


def clicks(layout, wraps=False):
    """3BV and openings, by clicking."""
    safe = cells_of(~layout)
    zeros = {cell for cell in safe if clue(layout, cell, wraps) == 0}
    opened, openings = set(), 0
    for zero in zeros:
        openings += zero not in opened
        stack = [zero]
        while stack:
            if (cell := stack.pop()) not in opened:
                opened.add(cell)
                stack += around(layout.shape, cell, 1, wraps) if cell in zeros else ()
    return openings + len(safe - opened), openings


def perfect_play(view, total, wraps=False):
    """The chance of winning after each first move, by trying every way to play."""
    hidden = cells_of(view < 0)

    def after(layouts, cell):
        parts = defaultdict(list)
        for mines in layouts:
            if cell not in mines:
                parts[len(mines & around(view.shape, cell, 1, wraps))].append(mines)
        return list(map(frozenset, parts.values()))

    @cache
    def wins(layouts):
        moves = [parts for cell in hidden if (parts := after(layouts, cell)) != [layouts]]
        return 1 if len(layouts) == 1 else max(sum(map(wins, parts)) for parts in moves)

    layouts = frozenset(layouts_fitting(view, total, wraps))
    return {cell: Fraction(sum(map(wins, after(layouts, cell))), len(layouts)) for cell in hidden}
