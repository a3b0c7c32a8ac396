"""Reusing kernels' working memory between calls, since a small call costs less than setting it up."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

Made = TypeVar("Made")


@lru_cache(maxsize=6)
def _idle(make: Any, *settings: Hashable) -> list[Any]:
    return []


def drop_pooled() -> None:
    """Forget every object that is idle or on loan. Call this when one of them has grown too large to keep."""
    _idle.cache_clear()


@contextmanager
def borrowed(make: Callable[..., Made], *settings: Hashable) -> Iterator[Made]:
    """Lend `make(*settings)`, or one made earlier that is not in use. An exception discards the object."""
    idle = _idle(make, *settings)
    try:
        made = idle.pop()
    except IndexError:
        made = make(*settings)
    yield made
    idle.append(made)
