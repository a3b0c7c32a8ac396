"""The runs that people use as labels: 0 1 2, 1 2 3, A B C, col1 col2 col3."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, islice, product
from string import ascii_uppercase

from minebatch.formats.text import undecorated

_FIRST = re.compile(r"([^\W\d]*[ _]?)(0*[01])([.:)]?)")


def counts_up(labels: Sequence[str]) -> bool:
    return bool(labels) and counted(labels) == len(labels)


def counted(labels: Sequence[str]) -> int:
    """How many of the labels, from the first on, keep to such a run."""
    run = _run(undecorated(labels[0]), len(labels))
    if tuple(labels) == run:
        return len(run)
    return next((at for at, label in enumerate(run) if undecorated(labels[at]) != label), len(run))


@lru_cache(maxsize=32)
def _run(first: str, length: int) -> tuple[str, ...]:
    if first == "A":  # on from Z as a spreadsheet does
        names = ("".join(name) for letters in count(1) for name in product(ascii_uppercase, repeat=letters))
        return tuple(islice(names, length))
    if found := _FIRST.fullmatch(first[:40]):
        stem, digits, end = found.groups()
        return tuple(f"{stem}{int(digits) + step:0{len(digits)}}{end}" for step in range(length))
    return ()
