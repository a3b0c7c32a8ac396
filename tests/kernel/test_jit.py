"""The decorators."""

import pytest

from minebatch.kernel.jit import kernel


def test_closures_of_one_function_are_told_apart_by_their_variants():
    def adder(step):
        return lambda x: x + step

    assert [kernel(adder(step), f"by {step}")(10) for step in (1, 2)] == [11, 12]
    with pytest.raises(TypeError, match="closures"):
        kernel(adder(3))


def test_a_closure_is_named_after_the_kernels_that_it_holds():
    def twice(step):
        return kernel(lambda x: step(step(x)), "one variant")

    assert [twice(step)(10) for step in (kernel(lambda x: x + 1), kernel(lambda x: x + 2))] == [12, 14]
