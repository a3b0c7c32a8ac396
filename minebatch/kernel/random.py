"""Random numbers: Chris Doty-Humphrey's SFC64, as in `numpy.random.SFC64`, with a stream for each key.

A step is invertible and counts itself in the state's last word. Streams that start from different keys
therefore share no state for 2**64 steps, however near the keys are.
"""

from minebatch.kernel.bits import scramble, shift_right, wrapping_add
from minebatch.kernel.jit import inline

Stream = tuple[int, int, int, int]


@inline
def open_stream(seed: int, purpose: int, index: int) -> Stream:
    stream = (scramble(seed), scramble(purpose), scramble(index), 1)
    for _ in range(12):  # SFC64's own warm-up, after which every bit depends on the whole key
        stream = next_word(stream)[1]
    return stream


@inline
def next_word(stream: Stream) -> tuple[int, Stream]:
    a, b, c, steps = stream
    word = wrapping_add(wrapping_add(a, b), steps)
    rotated = c << 24 | shift_right(c, 40)
    return word, (b ^ shift_right(b, 11), wrapping_add(c, c << 3), wrapping_add(rotated, word), steps + 1)


@inline
def next_fraction(stream: Stream) -> tuple[float, Stream]:
    """Give a number that is uniform in [0, 1), and the stream after it."""
    word, stream = next_word(stream)
    return shift_right(word, 11) * 2.0**-53, stream
