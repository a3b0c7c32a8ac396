"""The kernels under other compiler settings, and compiling ahead of need."""

import json
import math
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from samples import ROOT, run_python

from minebatch.kernel import wide
from minebatch.kernel.vectors import VECTOR_BITS
from minebatch.studies.compile import processes
from minebatch.studies.compile.first_uses import FIRST_USES

EDGE_RUNS = """
import json, warnings, minebatch as mb, samples
from minebatch.studies.compile.first_uses import FIRST_USES
warnings.simplefilter("ignore")
for use in FIRST_USES:
    use()
found = mb.simulate(["1x1", "30x16", "33x17", "3x70", "90x45"], density=[0, 0.17], first_click=["safe", "xp"],
                    rules="local", n=200)["opened_sum"].tolist()
found += mb.play(mb.deal("65x30", 200, 20))["bbbv"].tolist()
for settings in [{}, {"engine": "clue"}, {"budget": 100}]:
    table = mb.simulate(["1x2", "2x1", "4x4", "9x9", "40x20"], density=[0.15, 0.3], first_click="any", n=40,
                        guess=["random", "best"], **settings)
    found += table["opened_sum"].tolist()
found += [int(mb.solve(*samples.lattice(side), budget=50_000).safe.sum()) for side in (1, 7, 41)]
"""
PROOF_OF_CHECKS = """
from minebatch.kernel.worklist import WorkList, push
try:
    push(WorkList(3), 3)
except IndexError:
    print(json.dumps(found))
"""


@pytest.mark.filterwarnings("ignore")
def test_no_kernel_leaves_its_buffers_and_a_generic_cpu_gives_the_same_results():
    """One build serves both, and optimising it would only take time."""
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_OPT": "0"}
    usual = {}
    exec(EDGE_RUNS, usual)
    assert json.loads(run_python(EDGE_RUNS + PROOF_OF_CHECKS, ROOT / "tests", **settings)) == usual["found"]


LANE_RUNS = """
import json, minebatch as mb
from minebatch.kernel.vectors import VECTOR_BITS
found = [
    mb.play(mb.deal(size, density=0.17, n=3000), rules="subtraction").drop(columns="grade").sum().tolist()
    for size in ("30x16", "9x9", "3x20")
]
"""


@pytest.mark.skipif(VECTOR_BITS < 512, reason="the other tests run the only width that this CPU has")
def test_vectors_of_256_bits_give_the_same_games():
    exec(LANE_RUNS, usual := {})
    narrow = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+bmi,+bmi2,+popcnt"}
    assert json.loads(run_python(LANE_RUNS + "print(json.dumps([VECTOR_BITS, found]))", **narrow)) == [
        256,
        usual["found"],
    ]


def test_compile_leaves_no_kernel_out():
    """A kernel that this names is dead, or needs a line in studies/compile/first_uses.py."""
    code = """
from minebatch.studies.compile.first_uses import FIRST_USES
from minebatch.kernel.compiler import loader
for use in FIRST_USES:
    use()
print(*loader.loaded)
"""
    kernels = {
        (*path.relative_to(ROOT).with_suffix("").parts, name)
        for path in ROOT.glob("minebatch/**/*.py")
        for name in re.findall(r"@kernel\s+def (\w+)", path.read_text("utf-8"))
    }
    symbols = [symbol.split(".") for symbol in run_python(code).split()]
    compiled = {(*parts[:end], parts[-2]) for parts in symbols for end in range(len(parts))}  # less any class's name
    assert kernels and kernels - compiled == set()


def test_compile_says_where_the_cache_is_or_why_it_failed(cli, monkeypatch):
    monkeypatch.setattr(processes, "FIRST_USES", FIRST_USES[:1])
    status, out, message = cli("compile --quiet")
    assert (status, message) == (0, "") and list(Path(out.removeprefix("the cache is in ").strip()).glob("*.nbc"))
    monkeypatch.setattr(processes, "read_part", lambda *_: False)
    failing = [sys.executable, "-c", "raise SystemExit(1)"]
    monkeypatch.setattr(processes, "_start", lambda _: subprocess.Popen(failing, stderr=subprocess.PIPE))
    assert cli("compile") == (1, "", "minebatch: a compiling process ended with status 1\n")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2**180)), max_size=30))
def test_wide_numbers_equal_whole_ones(steps):
    number, other, whole, other_whole = wide.ONE, wide.ONE, 1, 1
    for adding, factor in steps:
        other, other_whole = wide.scaled(other, float(factor + 1)), other_whole * (factor + 1)
        number, whole = (
            (wide.add(number, other), whole + other_whole)
            if adding
            else (wide.multiply(number, other), whole * other_whole)
        )
    assert Fraction(number.real) * 2 ** (512 * int(number.imag)) / whole == pytest.approx(1, rel=1e-12)
    assert wide.logarithm(number) == pytest.approx(math.log(whole), abs=1e-9)
    assert 0 < wide.plain_product(wide.divide(wide.ONE, number), wide.ONE) <= 1
