"""Where a text has the words that `cues.txt` lists."""

import re
from pathlib import Path
from typing import NamedTuple

from nutsbolts.physics.language.predicates import MEASURES


class Cue(NamedTuple):
    """`name` is a measure, a state, a fact, or `fact:choice`."""

    name: str
    start: int
    end: int


def _patterns() -> dict[str, re.Pattern[str]]:
    lines = Path(__file__).with_name("cues.txt").read_text("utf-8").splitlines()
    listed = dict(line.split(" ", 1) for line in lines if line and not line.startswith("#"))
    named = {name: name.replace("_", " ") for name in MEASURES}
    return {
        name: re.compile(rf"\b(?:{pattern})", re.IGNORECASE) for name, pattern in (named | listed).items()
    }


_PATTERNS = _patterns()


def cues(plain: str) -> list[Cue]:
    """In the order of the text.

    >>> [cue.name for cue in cues("A smooth ramp")]
    ['frictionless', 'slope']
    """
    found = (Cue(name, *match.span()) for name, words in _PATTERNS.items() for match in words.finditer(plain))
    return sorted(found, key=lambda cue: cue.start)
