"""The words that nearly every kernel is written in. Each is explained in the file that it comes from."""

from minebatch.kernel.buffer import Floats, Int8s, Int32s, Int64s, UInt8s, UInt32s, aligned_zeros
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import fill, short_range
from minebatch.kernel.struct import Struct
