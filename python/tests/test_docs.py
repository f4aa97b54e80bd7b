"""Each page's Python blocks run in order, and then the calls in its tables."""

import re
from pathlib import Path

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
CALL = re.compile(r"`(restrap\.\w+\([^`]*)`")


@pytest.mark.parametrize("name", ["README.md", "docs/python.md", "docs/migrating.md"])
def test_examples_run(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / name).read_text()
    examples = BLOCK.findall(page)
    examples += CALL.findall("\n".join(re.findall(r"^\|.*", page, re.MULTILINE)))
    assert examples
    names = {}
    for example in examples:
        exec(compile(example, f"{name}: {example.splitlines()[-1]}", "exec"), names)
    pyplot.close("all")
