"""From the smallest proofs of hard rounds to pictures, of which those that differ by a turn or a mirror are one."""

from functools import lru_cache
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import Digit, Rows, cells_beside, rows_of, turns_of
from minebatch.store.table import Key, Row
from minebatch.wording import harmless

if TYPE_CHECKING:
    from minebatch.player.solving.smallest_proofs import Proof


def pictures_text(rows: list[Row]) -> str:
    """Give the pictures in the form of a file of patterns, each with a comment that says how common it is."""
    varying, blocks = [name for name in Key._fields if len({row[name] for row in rows}) > 1], []
    for place, row in enumerate(rows, 1):
        about = f"{row['per_board']:.3g} a board, by {row['rule']}"
        about += f", the built-in {row['name']}" if row["name"] else ""
        about += "".join(f", {name} {row[name]}" for name in varying)
        blocks.append(f"# {harmless(about)}\npicture {place}:\n{row['picture']}")
    return "\n\n".join(blocks)


@lru_cache(maxsize=2**16)
def upright(proof: "Proof") -> Rows:
    """Draw a proof in the turn that lies flattest, with its clues lowest and then its smallest digits first."""
    digits = [Digit((row, col), left, unknown) for row, col, left, unknown in proof]
    marks = {cell: "?" for digit in digits for cell in cells_beside(digit)}
    marks |= {digit.cell: str(digit.mines) for digit in digits}
    rows, cols = (range(min(line), max(line) + 1) for line in zip(*marks, strict=True))
    drawn = tuple("".join(marks.get((row, col), ".") for col in cols) for row in rows)
    order = str.maketrans("?.", "!~")  # In the order of text, these lie before and after the digits.
    return min(turns_of(drawn), key=lambda turn: (len(turn), "".join(turn).translate(order)))


@lru_cache(maxsize=2**16)
def is_a_pattern(picture: Rows, wraps: bool) -> bool:
    """A proof may be past the limits of a pattern, or go round a torus in a way that no flat picture shows."""
    try:
        return bool((Pattern if wraps else rows_of)("\n".join(picture)))
    except InputError:
        return False
