"""Print the tables in docs/generating.md: walks beside exactly uniform boards, and the groups that no move joins."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from tabulate import tabulate

import minebatch as mb
from minebatch.board.geometry import Cell, Geometry

BOARDS, LENGTHS = 400, (1, 12, 36)
CASES = [("9x9", 35, True), ("30x16", 130, True), ("30x16", 170, False), ("30x16", 220, False)]  # and if sifting can
SPLIT = [  # width, height, mines, start, rules, and the grade and 3BV that are asked for, if any
    (8, 3, 7, (1, 0), "saturation", None),
    (6, 4, 13, (1, 0), "saturation", None),
    (5, 5, 16, (0, 2), "overlap", None),
    (6, 4, 8, (0, 0), "overlap", ("overlap", 2, 5)),
]


def measures(size: str, mines: int, **method: Any) -> list[str]:
    boards = mb.generate(size, mines, BOARDS, seed=0, **method)
    layouts = np.asarray(boards)
    on_walls = mines - layouts[:, 1:-1, 1:-1].sum(axis=(1, 2))
    pairs = (layouts[:, 1:] & layouts[:, :-1]).sum(axis=(1, 2)) + (layouts[..., 1:] & layouts[..., :-1]).sum(
        axis=(1, 2)
    )
    columns = mb.play(boards)["bbbv"].to_numpy(), on_walls, pairs
    return [f"{values.mean():.1f} ± {1.96 * values.std(ddof=1) / BOARDS**0.5:.1f}" for values in columns]


def largest_group(width: int, height: int, mines: int, start: Cell, rules: str, wanted: Any) -> float:
    """Play every layout, and give the share of those that qualify which moves of one mine join together."""
    zero = [row * width + col for row, col in [start, *Geometry(width, height).around(start)]]
    every = np.array(list(combinations(np.setdiff1d(range(width * height), zero).tolist(), mines)))
    layouts = np.zeros((len(every), width * height), bool)
    np.put_along_axis(layouts, every, True, axis=1)
    games = mb.play(layouts.reshape(-1, height, width), start=start, rules=rules)
    qualifies = (games["grade"] == wanted[0]) & games["bbbv"].between(*wanted[1:]) if wanted else games["won"]
    left = {frozenset(cells) for cells in every[qualifies.to_numpy()].tolist()}
    sharing = defaultdict(list)  # Two layouts are a move apart if they share all their mines but one.
    for layout in left:
        for mine in layout:
            sharing[layout - {mine}].append(layout)
    sizes = []
    while left:
        group = [left.pop()]
        for layout in group:
            near = {other for mine in layout for other in sharing[layout - {mine}]} & left
            left -= near
            group += near
        sizes.append(len(group))
    return max(sizes) / sum(sizes)


def main() -> None:
    rows = []
    for size, mines, can_sift in CASES:
        if can_sift:
            rows.append([f"{size}/{mines}", "rejection", *measures(size, mines)])
        for length in LENGTHS:
            rows.append(
                [f"{size}/{mines}", f"walk, {length}", *measures(size, mines, method="walk", walk_length=length)]
            )
    print(tabulate(rows, ["Board", "Method, length", "3BV", "Mines on the walls", "Pairs side by side"], "github"))
    groups = [[*case, f"{largest_group(*case):.0%}"] for case in SPLIT]
    print(tabulate(groups, ["Width", "Height", "Mines", "Start", "Rules", "Grade, 3BV", "Largest group"], "github"))


if __name__ == "__main__":
    main()
