"""What a kind of table is: its key, its columns and its rule for merging rows. table_file.py stores any kind."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from minebatch.player.ladder import RUNGS

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 4
Frame: TypeAlias = "pd.DataFrame"  # for the files that must not load pandas
Row = dict[str, Any]  # An unknown float is NaN, and any other unknown value is None.


class Key(NamedTuple):
    """All that decides a row's games. The defaults are the ordinary game, the only one that format 1 knew."""

    width: int
    height: int
    mines: int
    first_click: str
    start_row: int
    start_col: int
    rules: str
    guess: str
    guess_version: int
    budget: int  # 0 where it decides nothing: below `exact`, and with no rule of the user's own
    seed: int
    topology: str = "square"
    placement: str = "fixed"
    use_total: bool = True
    mine_chance: float = 0.0
    rules_definition: str = ""  # what the additions in `rules` are, as `Rules.definition` gives it
    topology_definition: str = ""  # the holes or the graph, as `Topology.definition` gives it


def typed(kind: type, names: str) -> dict[str, type]:
    return dict.fromkeys(names.split(), kind)


def real_cells(row: Any) -> int:
    """Give the cells of a row's board that are not holes. The two sides of a comparison have the same holes."""
    if not isinstance(definition := row.get("topology_definition"), str):
        definition = row.get("topology_definition_a")
    holes = _count_holes(definition) if isinstance(definition, str) else 0
    return max(int(row["width"] * row["height"]) - holes, 1)


@lru_cache(maxsize=16)
def _count_holes(definition: str) -> int:
    listed = re.search(r'"holes":\[([^\]]+)', definition)
    return listed[1].count(",") + 1 if listed else definition.count("null")


def topology_names(names: Iterable[str], definitions: Iterable[str | None]) -> list[str]:
    """Give each row's `topology`, followed by a short digest where one name stands for several graphs."""
    rows = list(zip(names, definitions, strict=True))
    graphs = Counter(name for name, _ in set(rows))
    return [f"{name} {digest_of(text)[:4]}" if text and graphs[name] > 1 else name for name, text in rows]


@lru_cache(maxsize=16)
def digest_of(definition: str) -> str:
    return hashlib.sha256(definition.encode()).hexdigest()


def are_given(rows: Any) -> Any:
    """Give whether a row, or each of a DataFrame's, is of the caller's own boards."""
    return rows["first_click"] == "given"


def mean_mines(row: Any) -> float:
    """Give the mean mines of the given boards that a row played. Its column `mines` counts the unplayed ones too."""
    return float(row["density"] * real_cells(row))


def placement_name(placement: str) -> str:
    return re.sub(r"^(given \w{4})\w{12}$", r"\1", placement)


def _actual_density(row: Row) -> float:
    return float(row["density"] if are_given(row) else row["mine_chance"] or row["mines"] / real_cells(row))


@lru_cache(maxsize=64)
def _numbered(rules: str) -> str:
    """Number the rules, so that they sort in the ladder's order. pandas could not sum a table with a categorical."""
    rung = rules.partition("+")[0]
    return f"{RUNGS.index(rung)} {rules}" if rung in RUNGS else str(rules)


KEY_COLUMNS: dict[str, type] = dict(Key.__annotations__)
KEY_DEFAULTS = Key._field_defaults
MODEL_DEFAULTS = {name: usual for name, usual in KEY_DEFAULTS.items() if "definition" not in name}  # since format 2
# Labels only say the key again.
LABELS: dict[str, Callable[[Row], Any]] = {
    "size": "{width}x{height}".format_map,
    "rung": lambda row: _numbered(row["rules"]),
    "actual_density": _actual_density,
    "boards_digest": lambda row: row["placement"].removeprefix("given ") if are_given(row) else None,
}
# Which minebatch wrote a row, and when. The time is text, since pandas could not sum a table that held times.
STAMP = typed(str, "minebatch_version written_at")
# Columns stand in the order of their declaration, with related ones together, but for `in_reading_order`.
_RELATED = """size width height mines density actual_density mine_chance placement topology topology_definition
first_click start_row start_col seed rules rung rules_definition guess guess_version budget use_total"""
_TYPES = KEY_COLUMNS | typed(str, "size rung") | typed(float, "density actual_density")
SETTING_COLUMNS = {name: _TYPES[name] for name in _RELATED.split()}
BOOKKEEPING = {"format_version": int} | STAMP | typed(str, "games_digest boards_digest")
COMMON_COLUMNS = SETTING_COLUMNS | BOOKKEEPING


class Table:
    """A study subclasses this to say what its rows are. Storing, checking, resuming and printing follow from that."""

    kind: str  # as its files say it
    noun: str  # in messages
    mark: str  # a column that tells this kind where nothing says it: in a DataFrame, or in a file from before 1.3
    key: Sequence[str] = Key._fields
    part = ""  # where a key has several rows, the column that tells them apart. They are replaced together
    columns: dict[str, type]
    # The columns that may be missing or null, as in earlier formats, and the value that each then has.
    optional: dict[str, Any] = KEY_DEFAULTS | dict.fromkeys([*STAMP, "games_digest"])

    # For plots:
    measure = "win_rate"  # the column that `ci_low` and `ci_high` are about, or "" for a table with its own `figure`
    interval = "95% intervals"
    counts: Sequence[str] = ()  # the columns that add up over seeds, which `pooled` takes
    drawn: Sequence[str] = ("win_rate", "ci_low", "ci_high")  # the other columns that a plot needs
    needs_log_axis = False
    along = ""  # the setting to draw it against, where that is not just whichever varies

    def key_of(self, row: Row) -> tuple[Any, ...]:
        return tuple([row[name] for name in self.key])

    def uncertainty(self, row: Row) -> float:
        """Give the rule for merging: of two rows with one key, the one with less of this is kept, or else the later."""
        return float(-row["n"])

    def counts_agree(self, rows: Any) -> Any:
        """Give whether a run could have given these `counts`, for one row or for each of a DataFrame's."""
        return True

    def is_possible(self, row: Row) -> bool:
        """Give whether a run could have given a stored row. It is known to have no negative whole number."""
        return bool(row.get("n") != 0 and self.counts_agree(row))

    def printed(self, row: Row) -> dict[str, str]:
        """Give the results that a command prints beside a row's settings, by their headings."""
        raise NotImplementedError

    def sides(self, rows: list[Row]) -> list[str]:
        """Name what each row sets against each other, in a table whose rows are not about a single player."""
        return []

    def pooled(self, *counts: int) -> tuple[float, float, float]:
        """Give the measure and its interval, from the `counts` of a row, or of several seeds together."""
        raise NotImplementedError

    def corrections(self, row: Row) -> Row:
        """Give today's values for what an earlier version got wrong in a row from before format 4."""
        return {}

    def trusted(self, rows: Any) -> Any:
        """Give a DataFrame of stored rows with their corrections, and without results that are known to be in doubt."""
        rows = rows.copy()
        for place, row in rows.to_dict("index").items():
            may_be_old = "games_digest" in row or row.get("format_version", 4) < 4
            if may_be_old and not isinstance(row.get("games_digest"), str):
                for name, value in self.corrections(row).items():
                    rows.at[place, name] = value
        return rows

    def measure_name(self, rows: Any) -> str | None:
        """Give an axis label for the measure of a DataFrame, where the column's name does not say enough."""
        return None

    def figure(self, rows: Any, x: str | None, y: str | None, canvas: Any) -> None:
        """Draw a DataFrame on a `Canvas`, where the table has no `measure`."""
        raise NotImplementedError


class Results(NamedTuple):
    """The rows that a run gives, and the file that holds them, if any."""

    table: Table
    rows: list[Row]
    path: Path | None
    as_arrow: Callable[[], Any]

    def frame(self) -> Frame:
        return self.as_arrow().to_pandas(use_threads=False)

    def exact_frame(self) -> Frame:
        """Give a frame to export, in which whole numbers stay whole where their column has gaps."""
        return self.as_arrow().to_pandas(use_threads=False, integer_object_nulls=True)


def in_reading_order(columns: Mapping[str, Any], first: Sequence[str] = ()) -> list[str]:
    """Give the columns' names with the settings that vary first, since pandas prints only a table's two ends."""
    is_by_density = "density" in columns and list(columns["density"]) != list(columns["actual_density"])
    load = "density actual_density mines" if is_by_density else "mines density actual_density"
    settings = ["size", "guess", "rules", "topology", "placement", "use_total", "first_click", load]
    leading: list[str] = []

    def count(names: list[str]) -> int:
        return len(set(zip(*(columns[name] for name in names), strict=True))) or 1

    for setting in [*settings, "start_row start_col", "seed", "budget", "guess_version", "rules_definition"]:
        sides = [name for name in (f"{setting}_a", f"{setting}_b") if name in columns]
        names = sides or [name for name in setting.split() if name in columns]
        # A setting that only follows from those before it, as a preset's mines do from its size, does not count.
        if (sides and list(columns[sides[0]]) != list(columns[sides[1]])) or count(leading + names) > count(leading):
            leading += names
    return list(dict.fromkeys([*first, *leading, *columns]))


def readable(table: Frame, *first: str) -> Frame:
    return table[in_reading_order({str(name): table[name] for name in table}, first)]


def distinct_names(names: Iterable[str], definitions: Iterable[str]) -> list[str]:
    """Give each row's `rules`, followed where that is ambiguous by the pictures or versions that set it apart."""
    rows, meanings = list(zip(names, definitions, strict=True)), defaultdict[str, dict[str, list[str]]](dict)
    for name, definition in set(rows):
        meanings[name][definition] = _details(definition)

    def label(name: str, definition: str) -> str:
        every = meanings[name]
        own = [detail for detail in every[definition] if not all(detail in other for other in every.values())]
        return f"{name} ({', '.join(own)})" if own else name

    labels = {row: label(*row) for row in set(rows)}
    return [labels[row] for row in rows]


def _details(definition: str) -> list[str]:
    try:
        listed = [each for each in json.loads(definition or "[]") if len(each) > 1]
        return [f"{each['name']} {each.get('picture') or 'v' + str(each['version'])}" for each in listed]
    except (ValueError, TypeError, LookupError, AttributeError):
        return [definition]  # The user has edited it, and it still tells rows apart.
