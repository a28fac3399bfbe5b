"""Where a text has the words that `cues.txt` lists."""

import re
from pathlib import Path
from typing import NamedTuple

from nutsbolts.physics.language.predicates import MEASURES

_LONGEST_TERM = 4  # words


class Cue(NamedTuple):
    """`name` is a measure, a state, a fact, or `fact:choice`.

    `grade` is "phrase" for several words, "inside" for part of another measure's phrase, and else "word".
    """

    name: str
    start: int
    end: int
    grade: str


def _patterns() -> dict[str, re.Pattern[str]]:
    lines = Path(__file__).with_name("cues.txt").read_text("utf-8").splitlines()
    words = {name: [name.replace("_", " ")] for name in MEASURES}
    for name, pattern in (line.split(" ", 1) for line in lines if line and not line.startswith("#")):
        words.setdefault(name, []).append(pattern)
    return {name: re.compile(rf"\b(?:{'|'.join(own)})", re.IGNORECASE) for name, own in words.items()}


_PATTERNS = _patterns()


def cues(plain: str) -> list[Cue]:
    """In the order of the text.

    >>> [(cue.name, cue.grade) for cue in cues("A smooth ramp")]
    [('frictionless', 'word'), ('slope', 'word')]
    """
    found = [(name, match) for name, words in _PATTERNS.items() for match in words.finditer(plain)]
    covered = {
        place
        for name, match in found
        if name in MEASURES and 0 < match[0].count(" ") < _LONGEST_TERM
        for place in range(*match.span())
    }

    def grade(match: re.Match[str]) -> str:
        return "phrase" if " " in match[0] else "inside" if match.start() in covered else "word"

    return sorted(
        (Cue(name, *match.span(), grade(match)) for name, match in found), key=lambda cue: cue.start
    )
