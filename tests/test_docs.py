"""The docs' examples, run in order in a scratch folder.

`python` blocks are executed. Lines of `sh` blocks that call minebatch must succeed. A `console` block must also
print what it shows, but for lines with a speed. `shell` blocks are too long to run, or need other machines.
"""

import io
import re
import shutil
import sys

import pytest
from samples import ROOT

from minebatch.cli.main import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def run_line(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    shutil.copytree(ROOT / "results", tmp_path / "results", ignore=shutil.ignore_patterns("summary.*", ".*"))

    def run(line):
        out = ""
        for command in re.sub(r"\s+#.*", "", line).split(" | "):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(out.encode())))
            status, out, message = cli(command.split(maxsplit=1)[1])
            assert status == 0, (line, message)
        return out

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_lead_somewhere(page, run_line):
    text, scope = page.read_text("utf-8"), {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(compile(block, page.name, "exec"), scope)
        elif language == "sh":
            for line in re.findall(r"^(?:minebatch|scripts/run) .*", block, re.MULTILINE):
                run_line(line)
        elif language == "console":
            command, *shown = block.splitlines()
            printed = run_line(command.removeprefix("$ ")).splitlines()
            assert [line for line in shown if "/s" not in line] == [line for line in printed if "/s" not in line]
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_help_run(command, run_line):
    for line in COMMANDS[command].EXAMPLES.splitlines()[1:]:
        assert run_line(line.strip()) or "--out" in line
