"""What a text suggests about the element beside it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nutsbolts.physics.geometry import Point, box_center
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.scene import Text
from nutsbolts.solver.pipeline.candidates import Candidates

_PATTERNS = {
    "axis": r"[+-]?[xyzXYZ]['′]?(\(.*\)|-?axis)?$",
    "angle": r".*°|\d?[θφαβγ]",
    "length": r".*\d(c|k|m)?m$|.*\d(ft|in\.?)$|[\d./]*Δ?[LlℓdDhHrRbsxy](/?\d|[if]|CM)?([-+=].*)?$",
    "vector": r"[-\d]?([FfTNwWvap]|[mM].?g|g$)[^=]{0,7}(=.*)?$|.*\d(k?N|lb|m/s2?|km/h)\)?$",
    "mass": r"\d?[mM].?(=.*)?$|.*\dk?g$",
    "stiffness": r"k.?(=.*)?$|.*N/m$",
    "name": r"[A-EOPQ]$|CM$|cg$|\d$",
    "words": r"[A-Za-z][a-z]{3,}",
}
MEANINGS = tuple(_PATTERNS)
_PLAUSIBLE = 0.25


@lru_cache(maxsize=4096)
def meanings(text: str) -> frozenset[str]:
    """All that a text might stand for.

    >>> sorted(meanings("θ = 30°")), sorted(meanings("x")), sorted(meanings("F_1"))
    (['angle'], ['axis', 'length'], ['vector'])
    """
    return frozenset(name for name, pattern in _PATTERNS.items() if re.match(pattern, spelling(text)))


def likely_texts(texts: Iterable[Text]) -> list[Text]:
    """Those that are worth heeding."""
    return [text for text in texts if not isinstance(texts, Candidates) or texts.support(text) >= _PLAUSIBLE]


def places_of(texts: Iterable[Text], meaning: str) -> list[Point]:
    """The centres of the texts that may have this meaning."""
    return [box_center(text.box) for text in likely_texts(texts) if meaning in meanings(text.text)]


def within_text(texts: Iterable[Text], *points: Point, margin: float = 3.0) -> bool:
    """Whether one text's box holds all these points."""
    return any(
        all(left - margin <= x <= right + margin and top - margin <= y <= bottom + margin for x, y in points)
        for left, top, right, bottom in (text.box for text in likely_texts(texts))
    )
