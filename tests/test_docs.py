"""The docs' examples, run in order in a scratch folder.

`python` blocks are executed. Lines of `sh` blocks that call minebatch must succeed. A `console` block must also
print what it shows, but for lines with a speed. `shell` blocks are too long to run, or need other machines.

The tutorial's cells must give the numbers that it shows, but for a cell tagged `timed`. To store new outputs, run
`jupyter execute --inplace docs/tutorial.ipynb` on an idle machine.
"""

import ast
import io
import json
import os
import re
import shutil
import sys

import pandas as pd
import pytest
from samples import ROOT

from minebatch.flags import Parser
from minebatch.studies import COMMANDS, import_all

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.ipynb"
import_all()


@pytest.fixture
def run_line(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    shutil.copytree(ROOT / "results/published", tmp_path / "results/published")

    def run(line):
        out = ""
        for command in re.sub(r"\s+#.*", "", line).split(" | "):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(out.encode())))
            status, out, message = cli(command.split(maxsplit=1)[1])
            assert status == 0, (line, message)
        return out

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs(page, run_line):
    text, scope = page.read_text("utf-8"), {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(compile(block, page.name, "exec"), scope)
        elif language == "sh":
            for line in re.findall(r"^(?:minebatch|scripts/run) .*", block, re.MULTILINE):
                run_line(line)
        elif language == "console":
            command, *shown = block.splitlines()
            printed = run_line(command.removeprefix("$ ")).replace(os.sep, "/").splitlines()
            assert [line for line in shown if "/s" not in line] == [line for line in printed if "/s" not in line]


def tutorial_cells(kind):
    return [cell for cell in json.loads(TUTORIAL.read_text("utf-8"))["cells"] if cell["cell_type"] == kind]


def prose_of(page):
    if page == TUTORIAL:
        return "\n".join("".join(cell["source"]) for cell in tutorial_cells("markdown"))
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, TUTORIAL], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), (name, anchor)


def test_the_readme_leads_to_every_page():
    assert [page.name for page in [*PAGES[2:], TUTORIAL] if f"(docs/{page.name}" not in prose_of(PAGES[0])] == []


def numbers_in(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def test_the_tutorial_gives_the_numbers_that_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    for cell in tutorial_cells("code"):
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(statements, []), TUTORIAL.name, "exec"), scope)
        value = eval(compile(ast.Expression(last.value), TUTORIAL.name, "eval"), scope)
        (output,) = cell["outputs"]  # A second one would be a warning, with a path of the writer's machine.
        if "image/png" in output["data"]:
            assert value._repr_png_().startswith(b"\x89PNG")
        elif "timed" not in cell["metadata"].get("tags", []):
            text = value.to_string() if isinstance(value, pd.DataFrame) else repr(value)
            assert numbers_in(text) == numbers_in("".join(output["data"]["text/plain"])), cell["source"]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_help_run(command, run_line):
    for line in Parser(command).epilog.splitlines()[1:]:
        assert run_line(line.strip()) or "--out" in line
