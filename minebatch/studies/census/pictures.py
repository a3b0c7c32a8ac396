"""From the smallest proofs of hard rounds to pictures, of which those that differ by a turn or a mirror are one."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from minebatch.errors import InputError
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import Digit, Rows, cells_beside, digits_of, rows_of, turns_of
from minebatch.player.rules.standard import name_of_picture
from minebatch.settings.playing import Job
from minebatch.store.table import Key, Row
from minebatch.studies.tally import Sums
from minebatch.wording import harmless

if TYPE_CHECKING:
    from minebatch.player.solving.smallest_proofs import Proof


def picture_rows(job: Job, sums: Sums) -> list[Row]:
    """Give the results of each picture. Its `rule` is the one in whose rounds it was met most often."""
    met: dict[Rows, Counter[int]] = defaultdict(Counter)
    for key, times in sums.items():
        if key[0] == "picture":
            met[key[1]][key[2]] += times
    rows, names = [], job.settings.rules.names
    for picture, by_rule in sorted(met.items(), key=lambda item: (-item[1].total(), item[0])):
        if _is_a_pattern(picture, job.deal.geometry.wraps):
            place, count = min(by_rule, key=lambda place: (-by_rule[place], place)), by_rule.total()
            found = {"picture": "\n".join(picture), "name": name_of_picture(picture), "rule": names[place]}
            rows.append(found | {"per_board": count / sums["n"], "count": count, "clues": len(digits_of(picture))})
    return rows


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


def _is_a_pattern(picture: Rows, wraps: bool) -> bool:
    """A proof may be past the limits of a pattern, or go round a torus in a way that no flat picture shows."""
    try:
        return bool((Pattern if wraps else rows_of)("\n".join(picture)))
    except InputError:
        return False
