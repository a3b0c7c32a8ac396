"""Choosing a move when the local rules are stuck. It never sees the layout.

The files that serve `best` share these words, beside those of docs/guessing.md.

    fresh cell    an undecided cell that touches no clue, and so lies in the interior
    room          the number of a cell's undecided neighbours
    shore         the fresh neighbours of a cell, or their number summed over a component
    live, dead    A live cell can show two different clues. A dead one can show only one, and so teaches nothing
    prospect      the rough chance that a cell's clue decides other cells
    promise       a first estimate of a cell's score, from its risk, its traps and its prospect
"""
