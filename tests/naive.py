"""Slow, plain twins of everything that the kernels do fast. They share no code with them."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, product

import numpy as np

RUNGS = ["zero", "saturation", "subtraction", "overlap", "exact"]


def around(shape, cell, reach=1, wraps=False):
    """Here and below, `wraps` may instead be a graph: the set of each cell's neighbours, with no entry for a hole."""
    if isinstance(wraps, dict):
        return wraps[cell] if reach == 1 else set().union(*(wraps[near] for near in wraps[cell])) - {cell}
    return set(_around_on_grid(tuple(shape), cell, reach, wraps))


@lru_cache(maxsize=2**14)
def _around_on_grid(shape, cell, reach, wraps):
    cells = set(product(range(cell[0] - reach, cell[0] + reach + 1), range(cell[1] - reach, cell[1] + reach + 1)))
    on_board = {(row % shape[0], col % shape[1]) for row, col in cells}
    return (on_board if wraps else on_board & cells) - {cell}


def cells_of(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def unopened(view):
    return cells_of((view < 0) & (view != -3))


def real_cells(shape, wraps):
    return set(wraps if isinstance(wraps, dict) else np.ndindex(shape))


def clue(layout, cell, wraps=False):
    return sum(int(layout[near]) for near in around(layout.shape, cell, 1, wraps))


def view_of(layout, opened, wraps=False):
    view = np.full(layout.shape, -3, np.int8)
    view[*zip(*real_cells(layout.shape, wraps), strict=True)] = -1
    for cell in opened:
        view[cell] = clue(layout, cell, wraps)
    return view


def local_deductions(view, safe, mines, rung, wraps=False):
    """One round of the rules, as docs/rules.md states them."""
    level = RUNGS.index(rung)
    undecided = unopened(view) - safe - mines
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
    hidden = sorted(unopened(view))
    clues = [(around(view.shape, cell, 1, wraps), view[cell]) for cell in cells_of(view >= 0)]
    counts = range(len(hidden) + 1) if total is None else [total]
    every = (frozenset(mines) for count in counts for mines in combinations(hidden, count))
    return [mines for mines in every if all(len(near & mines) == number for near, number in clues)]


def decided_by(view, layouts):
    return unopened(view) - set().union(*layouts), set(frozenset.intersection(*layouts))


def chances(view, layouts, density=Fraction(1, 2)):
    """Each cell's chance of a mine, where a layout weighs as if its mines were independent with this density."""
    hidden, density = unopened(view), Fraction(density)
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


def agreed(needs):
    """The cells that are the same in every way to give each set its number of mines, or None if there is no way."""
    ways = [{}]
    for cells, mines in needs:
        fillings = [{cell: int(cell in some) for cell in cells} for some in combinations(cells, mines)]
        ways = [
            way | more
            for way in ways
            for more in fillings
            if all(way.get(cell, more[cell]) == more[cell] for cell in more)
        ]
    return {cell: kind for cell, kind in ways[0].items() if all(way[cell] == kind for way in ways)} if ways else None


def _digits(marks):
    digits = [cell for cell in np.ndindex(marks.shape) if marks[cell].isdigit()]
    return {cell: {near for near in around(marks.shape, cell) if marks[near] == "?"} for cell in digits}


@cache
def picture_proofs(picture):
    marks = np.array([list(row) for row in picture.split()])
    return agreed([(cells, int(marks[cell])) for cell, cells in _digits(marks).items()])


def pattern_deductions(view, mines, picture, wraps):
    """Each cell that the picture proves, at any place and in any turn, with whether it is a mine."""
    upright, found = np.array([list(row) for row in picture.split()]), {}

    def at(row, col):
        cell = row % view.shape[0], col % view.shape[1]
        return cell if wraps or cell == (row, col) else None

    for marks in [np.rot90(side, turns) for side in (upright, upright.T) for turns in range(4)]:
        digits, proofs = _digits(marks), picture_proofs("\n".join(map("".join, marks)))
        for clue in cells_of(view >= 0):
            top, left = np.subtract(clue, min(digits)).tolist()
            for (row, col), own in digits.items():
                others = set(product(range(row - 1, row + 2), range(col - 1, col + 2))) - own - {(row, col)}
                cell, beside = at(top + row, left + col), [at(top + down, left + across) for down, across in others]
                if not cell or view[cell] < 0 or any(near and view[near] < 0 and near not in mines for near in beside):
                    break
                if view[cell] - sum(near in mines for near in beside) != int(marks[row, col]):
                    break
            else:
                found |= {at(top + row, left + col): kind for (row, col), kind in proofs.items()}
    return found


def deductions(rule, view, mines, total, wraps):
    """Every instance of one rule at once: a name, or a picture. Gives the new cells, each with whether it is a mine."""
    undecided = unopened(view) - mines
    unknown = {p: cells for p in cells_of(view >= 0) if (cells := around(view.shape, p, 1, wraps) & undecided)}
    needs = {p: (cells, view[p] - len(around(view.shape, p, 1, wraps) & mines)) for p, cells in unknown.items()}
    found = {}
    if rule in RUNGS[:4]:
        safe, more = local_deductions(view, set(), mines, rule, wraps)
        found = dict.fromkeys(safe, 0) | dict.fromkeys(more, 1)
    elif rule == "exact":
        safe, more = decided_by(view, layouts_fitting(view, total, wraps))
        found = dict.fromkeys(safe, 0) | dict.fromkeys(more, 1)
    elif rule == "total":
        found = dict.fromkeys(undecided, int(total > len(mines))) if total - len(mines) in (0, len(undecided)) else {}
    elif rule == "triple":
        for p in unknown:
            for group in combinations([p, *(q for q in unknown if unknown[q] & unknown[p])], 2):
                found |= agreed([needs[clue] for clue in {p, *group}])
    else:
        found = pattern_deductions(view, mines, rule, wraps)
    return {cell: kind for cell, kind in found.items() if cell in undecided}


def rounds(layout, start, rung, added=(), wraps=False):
    """The view at the fixpoint, and each rule's rounds, safe cells and mines until the game is won or stuck."""
    rules = [*RUNGS[: RUNGS.index(rung) + 1], *added]
    safe, mines, counts = {start}, set(), np.zeros((len(rules), 3), int)
    while True:
        view = view_of(layout, safe, wraps)
        for place, rule in enumerate(rules):
            if found := deductions(rule, view, mines, layout.sum(), wraps):
                if len(safe) < (view != -3).sum() - layout.sum():
                    counts[place] += 1, len(found) - sum(found.values()), sum(found.values())
                safe |= {cell for cell, kind in found.items() if not kind}
                mines |= {cell for cell, kind in found.items() if kind}
                break
        else:
            for cell in mines:
                view[cell] = -2
            return view, counts


def clicks(layout, wraps=False):
    """3BV and openings, by clicking."""
    safe = cells_of(~layout) & real_cells(layout.shape, wraps)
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
    hidden = unopened(view)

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
