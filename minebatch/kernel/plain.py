"""Running kernels as plain Python, under NUMBA_DISABLE_JIT=1, so that a debugger and a coverage tool can follow them.

A kernel is written for int64 arithmetic. The classes here give Python the same arithmetic where it would differ.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

import numpy as np
from numba.core import config

from minebatch.errors import InputError

PLAIN = bool(config.DISABLE_JIT)
_ON_VECTORS = ("minebatch.board.", "minebatch.game.")  # these are written in LLVM's vectors, which Python lacks


def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give the function itself, or one that refuses in a line if it cannot run as Python."""

    @wraps(function)
    def refuse(*_: Any) -> NoReturn:
        raise InputError("dealing and playing cannot run as plain Python, as `solve` can; unset NUMBA_DISABLE_JIT")

    return refuse if function.__module__.startswith(_ON_VECTORS) else function


def in_python(form: Callable[..., Any]) -> Callable[[Any], Any]:
    """Decorate an intrinsic with the function that stands for it in plain Python."""
    return lambda compiled: form if PLAIN else compiled


def unsigned(word: int) -> int:
    return int(word) % 2**64


def signed(word: int) -> int:
    word = unsigned(word)
    return word if word < 2**63 else _Negative(word - 2**64)


def _wrapping(operation: Callable[[int, int], int]) -> tuple[Any, Any]:
    """Give the two methods of an operator: for a word on its left, and for one on its right."""
    return (
        lambda word, other: signed(operation(int(word), int(other))),
        lambda word, other: signed(operation(int(other), int(word))),
    )


class _Negative(int):
    """An int64 with bit 63 set. Clearing that bit must clear the sign, which in Python's ints goes on for ever."""

    __and__, __rand__ = _wrapping(operator.and_)
    __or__, __ror__ = _wrapping(operator.or_)
    __xor__, __rxor__ = _wrapping(operator.xor)
    __lshift__, __rlshift__ = _wrapping(operator.lshift)


class PlainBuffer(np.ndarray):
    """An array in a `Struct`. Its integers are read as Python's, since sums of numpy's int8s would wrap."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | np.integer) and self.dtype.kind in "iu":
            item = self.item(int(index))
            return item if item >= 0 else _Negative(item)
        return np.asarray(self)[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            super().__setitem__(index, value)
        except OverflowError:  # A kernel's store drops the bits that do not fit.
            super().__setitem__(index, np.int64(signed(value)).astype(self.dtype))

    def reshape(self, *shape: Any, **options: Any) -> Any:
        """Give an ordinary array, since grids are handed to users."""
        return np.asarray(self).reshape(*shape, **options)
