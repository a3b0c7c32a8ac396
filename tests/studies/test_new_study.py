"""The study that docs/code.md shows how to add, added to a copy of the package as that page says."""

import re
import shutil
import subprocess

import pandas as pd
from samples import COMMAND, ROOT

import minebatch as mb


def test_a_folder_and_a_line_make_a_command_that_stores_resumes_and_gains_a_column(tmp_path):
    page = (ROOT / "docs/code.md").read_text("utf-8")
    package = shutil.copytree(ROOT / "minebatch", tmp_path / "minebatch", ignore=shutil.ignore_patterns("*.pyc"))
    (package / "studies/openings").mkdir()
    study, code = package / "studies/openings/__init__.py", re.search(r"```py\n(.*?)```", page, re.DOTALL)[1]
    with (package / "__init__.pyi").open("a") as names:
        print(re.search(r"Its line is `(.*)`", page)[1], file=names)

    def run(code, *words):
        study.write_text(code)
        return subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, text=True)

    assert "Count the openings" in run(code, "--help").stdout
    assert "--n must be" in run(code, "openings", "--n", "0").stderr
    assert run(code, "openings", "--mines", "90", "99", "--n", "40").returncode == 0
    code = code.replace('openings_mean")', 'openings_mean half")\n    optional = Table.optional | {"half": -1}')
    code = code.replace('"openings_mean": sums', '"half": sums["n"] / 2, "openings_mean": sums')
    printed = run(code, "openings", "--n", "100", "--resume").stdout
    table, mean = pd.read_parquet(tmp_path / "results/openings.parquet"), mb.play(mb.deal(n=100))["openings"].mean()
    assert table[["mines", "n", "half"]].to_numpy().tolist() == [[90, 40, -1], [99, 100, 50]]
    assert table["openings_mean"][1] == mean and f"{mean:.2f}" in printed
