"""Telling apart sets of rules that share a name, after a picture is redrawn or a function's version is raised."""

import json
from collections import defaultdict
from collections.abc import Iterable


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
        listed = json.loads(definition or "[]")
        return [
            f"{each['name']} {each['picture'] if 'picture' in each else 'v' + str(each['version'])}"
            for each in listed
            if len(each) > 1
        ]
    except (ValueError, TypeError, LookupError):  # The user has edited the column, and it still tells rows apart.
        return [definition]
