"""The code that docs/pipelines.md shows, and the libraries that it needs."""

import os
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def needs(module):
    """Skip without the module, unless scripts/test-recipes is running, which must not pass by skipping."""
    if os.environ.get("REQUIRE_RECIPES"):
        return import_module(module)
    return pytest.importorskip(module, reason=f"needs {module}; scripts/test-recipes installs it and runs this")


def run_recipe(heading, **given):
    """Run a section's Python blocks with these names defined, and give all the names."""
    page = (ROOT / "docs" / "pipelines.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    names = {"__name__": "recipe", **given}
    for code in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(code, names)
    return names
