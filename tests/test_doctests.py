"""The examples in docstrings, run under the names that users import."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(["nutsbolts", *path.relative_to(ROOT).with_suffix("").parts])
    .replace("nutsbolts.nutsbolts", "nutsbolts")
    .removesuffix(".__init__")
    for folder in ("nutsbolts", "flows", "tasks", "datasets", "solver")
    for path in (ROOT / folder).rglob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
}


@pytest.mark.parametrize("name", sorted(MODULES))
def test_examples(name):
    results = doctest.testmod(
        import_module(name), optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    assert results.attempted and not results.failed
