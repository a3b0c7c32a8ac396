"""Non-negative numbers that neither overflow nor underflow, for counts of layouts.

A wide number is `mantissa * 2**(512 * exponent)`, carried in a complex128 as (real, imag). The exponent is so
coarse that nearly every sum meets two equal ones, and costs one well-predicted branch more than a plain sum.
Sums and products of positive numbers stay positive, so a count is zero only when nothing was counted.
"""

import math

import numpy as np
from numpy.typing import NDArray

from minebatch.kernel.jit import inline

Wide = complex
Wides = NDArray[np.complex128]

NOTHING, ONE = complex(0, 0), complex(1, 0)
TINY = 1e-300
PLAIN_BITS = 255  # a whole number of this size has the exponent 0
_STEP = 2.0**512
_LARGEST = 2.0**256


@inline
def add(left: Wide, right: Wide) -> Wide:
    if left.imag == right.imag:
        return complex(left.real + right.real, left.imag)
    if left.real == 0 or (right.real != 0 and right.imag > left.imag):
        left, right = right, left
    return complex(left.real + (right.real / _STEP if left.imag - right.imag == 1 else 0.0), left.imag)


@inline
def scaled(number: Wide, factor: float) -> Wide:
    """Multiply by a plain factor from 1 to 2**490, or by 0."""
    mantissa = number.real * factor
    if mantissa < _LARGEST:
        return complex(mantissa, number.imag)
    return complex(mantissa / _STEP, number.imag + 1)


@inline
def multiply(left: Wide, right: Wide) -> Wide:
    return _normal(left.real * right.real, left.imag + right.imag)


@inline
def divide(left: Wide, right: Wide) -> Wide:
    return _normal(left.real / right.real, left.imag - right.imag)


@inline
def _normal(mantissa: float, exponent: float) -> Wide:
    if mantissa >= _LARGEST:
        return complex(mantissa / _STEP, exponent + 1)
    if mantissa >= 1 / _LARGEST:
        return complex(mantissa, exponent)
    return complex(mantissa * _STEP, exponent - 1) if mantissa else NOTHING


@inline
def plain_product(left: Wide, right: Wide) -> float:
    """Give the product as a float. A positive product never rounds to 0, and one past float64 is infinite."""
    mantissa, exponent = left.real * right.real, left.imag + right.imag
    if exponent == 0 or mantissa == 0:
        return mantissa
    if exponent > 0:
        return mantissa * _STEP if exponent == 1 else math.inf
    return max(mantissa / _STEP, TINY) if exponent == -1 else TINY


@inline
def logarithm(number: Wide) -> float:
    return math.log(number.real) + number.imag * math.log(_STEP)
