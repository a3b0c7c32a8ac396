"""The decorators."""

import pytest

from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.worklist import WorkList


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


def test_a_kernel_prints_also_from_an_inline_function(capsys):
    @inline
    def show(number):
        print("got", number, number > 2, (number, 0.5), 7)

    def shout(number):
        show(number)
        print()

    kernel(shout, "only")(3)
    assert capsys.readouterr().out == "got 3 True (3, 0.5) 7\n\n"


def test_what_a_kernel_cannot_print_is_refused():
    with pytest.raises(Exception, match="can print constant strings"):
        kernel(lambda work: print(work.ring))(WorkList(1))


def test_min_max_and_int_give_what_python_gives():
    def calls(a, b, fraction):
        return min(a, b), max(a, b), max(a, 0), max(a, b, 1), min(fraction, a), int(a), int(a < b), int(fraction)

    compiled = kernel(calls, "only")
    for values in (-3, 2, -1.7), (2**62, -(2**62), 2.9), (5, 5, 0.0):
        assert compiled(*values) == calls(*values)
