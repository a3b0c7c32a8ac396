"""Errors that a user can mend. Each is one line that names the cause."""

import inspect
import warnings

from minebatch.wording import harmless


class _OneLine(Exception):
    def __str__(self) -> str:
        return "\n".join(map(harmless, super().__str__().split("\n")))


class InputError(_OneLine, ValueError):
    """Bad input. The message names the cause and what would work."""


class RunError(_OneLine, RuntimeError):
    """A run failed for a reason outside its input, such as a full disk or a lost cluster."""


def warn(message: str) -> None:
    """Warn at the user's line that called into the package, however deep in it this is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("minebatch."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
