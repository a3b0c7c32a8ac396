"""From the smallest proofs of hard rounds to pictures, of which those that differ by a turn or a mirror are one."""

from collections import Counter, defaultdict

from minebatch.errors import InputError
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import Digit, Rows, cells_beside, digits_of, rows_of, turns_of
from minebatch.player.rules.standard import name_of_picture
from minebatch.player.solving.smallest_proofs import Proof
from minebatch.settings.jobs import Job
from minebatch.store.keyed_file import Row
from minebatch.studies.census.taking import Census, settings_of


def picture_rows(job: Job, n: int, census: Census) -> list[Row]:
    """Give a row for each picture, the commonest first. Its `rule` is the one in whose rounds it was met most often."""
    met: dict[Rows, Counter[int]] = defaultdict(Counter)
    for (proof, place), times in census.pictures.items():
        met[_upright(proof)][place] += times
    rows, shared, names = [], settings_of(job, n, census), job.settings.rules.names
    for picture, by_rule in sorted(met.items(), key=lambda item: (-item[1].total(), item[0])):
        if _is_a_pattern(picture, job.deal.geometry.wraps):
            place, count = min(by_rule, key=lambda place: (-by_rule[place], place)), by_rule.total()
            found = {"picture": "\n".join(picture), "name": name_of_picture(picture), "rule": names[place]}
            rows.append(found | {"per_board": count / n, "count": count, "clues": len(digits_of(picture))} | shared)
    return rows


def _upright(proof: Proof) -> Rows:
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
