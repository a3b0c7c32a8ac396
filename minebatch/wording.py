"""Putting messages in their reader's terms: an option is `first_click` in Python, and `--first-click` in a command."""

import difflib
import re
from collections.abc import Collection, Iterable
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # with those that reverse a line


def flag_of(keyword: str, value: Any = True) -> str:
    """Give a keyword's flag. The one that sets it to False begins with no, so `use_total=False` is `--no-total`."""
    return ("--no-" if value is False else "--") + keyword.removeprefix("use_").replace("_", "-")


class _Names:
    """`named.first_click` names an option in a message, and `named(method="walk")` names it with a value."""

    as_flags = False  # It is set while a command runs.

    def __getattr__(self, keyword: str) -> str:
        return flag_of(keyword) if self.as_flags else keyword

    def __call__(self, **given: Any) -> str:
        ((keyword, value),) = given.items()
        if not self.as_flags:
            return f"{keyword}={value!r}"
        typed = ",".join(map(str, value)) if isinstance(value, tuple) else value
        return flag_of(keyword, value) if isinstance(value, bool) else f"{flag_of(keyword)} {typed}"


named = _Names()


def harmless(text: str) -> str:
    """Give a user's text with its control characters written out, so that a terminal shows them and obeys none."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def likely_meant(word: object, names: Iterable[str]) -> str:
    """Give words to follow a misspelt name in a message, if one of the names is close to it."""
    close = difflib.get_close_matches(str(word).strip().lower()[:100], list(names), 1, 0.7)
    return f" (did you mean {close[0]}?)" if close else ""


def unknown(what: str, word: object, names: Collection[str]) -> str:
    return f"unknown {what} {word!r}{likely_meant(word, names)}; choose from {', '.join(names)}"


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def percent(chance: float) -> str:
    return f"{100 * chance:.4g}%"
