"""`docs/api.md` is the promise. Lines may be added to it, and none that was released may change."""

import inspect
import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pytest

PAGE = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
LISTINGS = dict(re.findall(r"^## `(\S+)`.*?```text\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
ENTRY = re.compile(r"([\w.]+)(\((?:[^()]|\([^()]*\))*\))?")
POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def entries(module):
    """Each name, with a member of it or none, and any parameters."""
    for name, parameters in ENTRY.findall(LISTINGS[module]):
        if not name.startswith("."):
            owner = name
        yield owner, name[1:] if name.startswith(".") else "", parameters


def check_parameters(function, listed):
    """Those listed are as promised, and any others are optional and come after them."""
    promised = inspect.signature(eval(f"(lambda {listed[1:-1]}: None)", {"Any": Any})).parameters
    actual = {name: p for name, p in inspect.signature(function).parameters.items() if name != "self"}
    for name, parameter in promised.items():
        assert (actual[name].kind, actual[name].default) == (parameter.kind, parameter.default), name
    order, real = ([name for name, p in own.items() if p.kind in POSITIONAL] for own in (promised, actual))
    assert real[: len(order)] == order
    assert all(p.default is not p.empty for name, p in actual.items() if name not in promised)


@pytest.mark.parametrize("module", [name for name in LISTINGS if name != "nutsbolts.flows"])
def test_a_module_exports_exactly_what_is_listed(module):
    assert sorted(import_module(module).__all__) == sorted({owner for owner, _, _ in entries(module)})


def has_member(owner, member):
    """As a method, property or field, or as an attribute that its constructor sets."""
    return hasattr(owner, member) or any(
        re.search(rf"self\.{member}\b.* = |^    {member}: ", inspect.getsource(each), re.MULTILINE)
        for each in owner.__mro__
        if each.__module__.startswith("nutsbolts")
    )


@pytest.mark.parametrize("module", LISTINGS)
def test_what_is_listed_exists_with_its_parameters(module):
    for owner, member, parameters in entries(module):
        found = resolve_name(f"{module}.{owner}")
        assert not member or has_member(found, member), (owner, member)
        if parameters:
            check_parameters(getattr(found, member) if member else found, parameters)


def test_the_manual_and_the_examples_import_only_what_is_public():
    root = Path(__file__).parents[1]
    public = {f"{module}.{owner}" for module in LISTINGS for owner, _, _ in entries(module)}
    used = {
        (f"{module}.{name.strip()}", page.name)
        for page in (root / "README.md", *root.glob("docs/**/*.md"), *root.glob("examples/**/*.py"))
        for module, names in re.findall(r"^from (nutsbolts\S*) import (.+)", page.read_text("utf-8"), re.M)
        for name in names.split(",")
    }
    assert used and [each for each in used if each[0] not in public] == []
