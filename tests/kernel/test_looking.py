"""Looking into kernels: with perf, as assembly, and as plain Python."""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path

import llvmlite.binding as llvm
import plain_runs
import pytest
from numba.core import config, types
from samples import ROOT, run_python

import minebatch as mb
from minebatch.kernel.compiler import cache
from minebatch.kernel.compiler.emit import compile_function, name_in
from minebatch.player.rules.rule import stages_with
from minebatch.player.rules.sets import OVERLAP
from minebatch.run.driver import Workers
from minebatch.studies.compile.processes import compile_all, read_part


@pytest.mark.skipif(sys.platform != "linux", reason="perf is Linux's")
def test_the_perf_map_names_each_kernel_that_comes_from_the_cache():
    mb.solve([[-1, 1]], 1)
    code = """
import json, os, minebatch as mb
from minebatch.kernel.compiler.loader import address_of, built, loaded
mb.solve([[-1, 1]], 1)
symbols = {address_of(code): code.symbol for code in loaded.values() if code.machine_code}
print(json.dumps([os.getpid(), built, symbols]))
"""
    pid, built, symbols = json.loads(run_python(code, NUMBA_ENABLE_PROFILING="1"))
    path = Path(f"/tmp/perf-{pid}.map")
    lines = sorted(
        (int(at, 16), int(size, 16), name) for at, size, name in map(str.split, path.read_text().splitlines())
    )
    path.unlink()
    assert {at: name for at, _, name in lines} == {int(at): name_in(symbol) for at, symbol in symbols.items()}
    assert all(0 < size <= after[0] - at for (at, size, _), after in pairwise(lines))
    assert "player.counting.prover.count_all" in [name for *_, name in lines] and not built


def test_code_that_is_compiled_under_profiling_is_the_usual_code(monkeypatch):
    """It goes into the cache under the usual name."""
    monkeypatch.setattr(config, "DEBUGINFO_DEFAULT", 1)
    code = compile_function(lambda a, b: min(a, b), (types.int16,) * 2, "minebatch.least.0", inline=False)
    functions = llvm.parse_bitcode(code.optimised).functions
    assert [one.name for one in functions if not one.is_declaration] == [code.symbol] and config.DEBUGINFO_DEFAULT


def test_every_function_that_profile_names_has_assembly_without_another_process(cli, monkeypatch):
    codes = [code for code in compile_all(Workers(2, quiet=True)) if code.optimised]
    names = [f".{name}[" for code in codes for name in (name_in(code.symbol), *code.inlined)]
    assert all(any(f".{stage.function}[" in name for name in names) for stage in stages_with(OVERLAP.members))
    monkeypatch.delattr("minebatch.studies.compile.processes._start")
    status, out, _ = cli("compile --assembly prover.count_all")
    assert status == 0 and out.startswith("# player.counting.prover.count_all\n") and re.search(r"\n\s+ret", out)
    headings = re.findall("^# player.*", mb.compile(assembly="Subtraction.sweeps[far][lanes]"), re.MULTILINE)
    assert headings == ["# player.rules.subtraction.Subtraction.sweeps[far][lanes]"]


def test_an_inline_function_is_shown_in_its_callers_and_other_names_are_refused(cli):
    heading = "# player.counting.groups.gather, into which player.counting.groups._number_clue is copied\n"
    assert mb.compile(assembly="_number_clue").startswith(heading)
    for name in "", "nothing", "roups.gather", "threads_of":
        status, out, message = cli(f"compile --assembly '{name}'")
        assert (status, out) == (2, "") and message.startswith("minebatch: no kernel is named")


def test_a_first_use_is_made_again_if_any_of_its_code_has_gone(monkeypatch):
    symbols, read_entry = [code.symbol for code in compile_all(Workers(2, quiet=True))], cache.read_entry
    assert read_part(0, {})
    monkeypatch.setattr(cache, "read_entry", lambda name: None if name == symbols[0] else read_entry(name))
    assert not read_part(0, {})


def test_plain_python_gives_the_compiled_answers():
    code = "import json, plain_runs\nprint(json.dumps(plain_runs.answers()))"
    setup = f"import sys\nsys.path.append({str(ROOT / 'tests/kernel')!r})\n"
    assert run_python(setup + code, ROOT / "tests", NUMBA_DISABLE_JIT="1").strip() == json.dumps(plain_runs.answers())
