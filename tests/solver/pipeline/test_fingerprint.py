"""A fingerprint changes with the code that a function reaches, and with nothing else."""

import os
import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

from nutsbolts import Pipeline
from nutsbolts.solver.pipeline.fingerprint import Fingerprints, fingerprint

TOOLS = """
import re
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

import shelf

LIMIT = 3
WORDS = {"one", "two", "three"}
PATTERN = re.compile("[a-z]+")
TABLE = np.arange(2000)


@dataclass(frozen=True)
class Ruler:
    unit: float = 1.5

    @property
    def double(self):
        return self.unit * 2

    @staticmethod
    def measure(text):
        return len(text) + 10


@cache
def remembered(text):
    return text.lower()


def countdown(n, step=1):
    return n and countdown(n - step)


def above(bar):
    return lambda n: n > bar


def unrelated():
    return "idle"


RULER, large, rounded = Ruler(4.0), above(100), partial(round, ndigits=2)


def approximator(text):
    from lazy import late

    found = [remembered(word) for word in PATTERN.findall(text) if word in WORDS or word in {"a", "b"}]
    return found[:LIMIT], RULER.double, large(TABLE.sum()), rounded(countdown(2)), shelf.used(), late()
"""
SOURCES = {
    "tools": TOOLS,
    "shelf": "def used():\n    return 'near'\n\ndef unused():\n    return 'dusty'\n",
    "lazy": "def late():\n    return 'evening'\n\ndef never():\n    return 'asleep'\n",
}


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """The approximator's fingerprint, after one replacement in its sources."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def digest(old="", new=""):
        assert any(old in source for source in SOURCES.values())
        for name, source in SOURCES.items():
            (tmp_path / f"{name}.py").write_text(source.replace(old, new))
        invalidate_caches()
        try:
            return fingerprint(import_module("tools").approximator)
        finally:
            for name in SOURCES:
                sys.modules.pop(name, None)

    return digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("found[:LIMIT]", "found[LIMIT:]"),
        ("LIMIT = 3", "LIMIT = 4"),
        ('"three"', '"four"'),
        ("[a-z]+", "[a-y]+"),
        ("np.arange(2000)", "np.arange(2000) * (np.arange(2000) != 1000)"),
        ("self.unit * 2", "self.unit * 3"),
        ("+ 10", "+ 11"),
        ("Ruler(4.0)", "Ruler(5.0)"),
        ("text.lower()", "text.upper()"),
        ("step=1", "step=2"),
        ("above(100)", "above(101)"),
        ("ndigits=2", "ndigits=3"),
        ("near", "far"),
        ("evening", "night"),
    ],
)
def test_an_edit_to_anything_that_is_reached_changes_it(edited, old, new):
    assert edited(old, new) != edited()


@pytest.mark.parametrize(
    ("old", "new"),
    [("idle", "busy"), ("dusty", "clean"), ("asleep", "awake"), ("import re", "# A comment.\n\nimport re")],
)
def test_other_edits_leave_it_alone(edited, old, new):
    assert edited(old, new) == edited()


def test_it_is_the_same_in_another_process(edited, tmp_path):
    here = edited()
    script = f"import tools, {fingerprint.__module__} as f; print(f.fingerprint(tools.approximator))"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    there = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert there.strip() == here


def three_stages(load=str.strip, version="1", scope=None, plausible=0.0):
    pipeline = Pipeline(load)
    word = pipeline.stage("word", kind=len, plausible=plausible)
    word.proposer(lambda text: text.split(), name="split", version=version, scope=scope)
    pipeline.stage("letter").proposer(lambda text: list(text), name="each")
    pipeline.stage("pair", after=[word]).proposer(lambda _, word: [(w, w) for w in word], name="twice")
    found = Fingerprints.of(pipeline)
    return {**found.stages, **{name: digest for (_, name), digest in found.voters.items()}}


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ({}, set()),
        ({"version": "2"}, {"split"}),
        ({"scope": "noun"}, {"split"}),
        ({"plausible": 0.5}, {"word"}),
        ({"load": str.lower}, {"word", "letter", "pair", "split", "each", "twice"}),
    ],
)
def test_a_change_reaches_only_the_part_that_has_it(change, stale):
    before, after = three_stages(), three_stages(**change)
    assert {stage for stage in before if before[stage] != after[stage]} == stale
