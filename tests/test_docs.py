"""Every example in the README and the docs runs, and prints what the page says."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# Blocks marked `python` are recipes. They need PyTorch, Dask and spaCy, so tests/recipes runs them.
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A command, with its continuation lines or here-document, and then its output.
COMMAND = re.compile(r"^\$ ([^\n]*<<'?(\w+)'?[^\n]*\n.*?^\2$|(?:[^\n]*\\\n)*[^\n]*)\n(.*?)(?=^\$ |\Z)", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)")


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, _, shown in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        printed = done.stdout.rstrip("\n")
        assert doctest.OutputChecker().check_output(shown.rstrip("\n"), printed, doctest.ELLIPSIS), (
            f"$ {command}\n{printed}"
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            run_console(block)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for name, anchor in LINK.findall(prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)$", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_only_the_page_that_the_recipe_tests_read_has_recipes():
    assert [page.name for page in PAGES if "```python" in page.read_text(encoding="utf-8")] == ["pipelines.md"]


def test_docstrings():
    from spaneval import api

    failed, attempted = doctest.testmod(api)
    assert attempted
    assert not failed
