"""Unpacking many boards a few at a time, so that a writer's memory does not grow with their number."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards

_CELLS = 1 << 21


def batches(boards: Boards) -> Iterator[tuple[Boards, NDArray[np.bool_]]]:
    step = max(1, _CELLS // boards.size.cells)
    for first in range(0, len(boards), step):
        batch = boards[first : first + step]
        yield batch, np.asarray(batch)


def framed(head: bytes, bodies: NDArray[np.uint8], tail: bytes = b"") -> bytes:
    """Each board's characters, `[board, ...]`, between the same head and tail."""
    ends = [np.broadcast_to(np.frombuffer(end, np.uint8), (len(bodies), len(end))) for end in (head, tail)]
    return np.concatenate([ends[0], bodies.reshape(len(bodies), -1), ends[1]], axis=1).tobytes()
