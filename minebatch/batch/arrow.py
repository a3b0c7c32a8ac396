"""Arrow arrays from plain values. `pyarrow.array` would import pandas, which takes longer than a short run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}


def arrow_array(values: Sequence[Any] | NDArray[Any], kind: type, valid: NDArray[np.bool_] | None = None) -> Any:
    if kind is str:
        texts = [text.encode() for text in values]
        buffers: list[Any] = [np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]
    elif kind is bool:
        buffers = [np.packbits(values, bitorder="little")]
    else:
        buffers = [np.ascontiguousarray(values, np.int64 if kind is int else np.float64)]
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(TYPES[kind], len(values), [validity, *map(pa.py_buffer, buffers)])
