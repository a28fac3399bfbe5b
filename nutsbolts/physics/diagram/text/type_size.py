"""The font size that a text implies, which tells a lone w from a W."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.text.marks import dark_marks
from nutsbolts.physics.geometry import Box

_TALL = 0.71  # the height of a capital or a digit, in ems
_HEIGHTS = dict.fromkeys("acemnorsuvwxzαπστω", 0.52) | dict.fromkeys("()fjβφψ", 0.88)
_TWINS = re.compile(r"[csuvwxzCSUVWXZ](?![a-z])")
_LETTER = 0.55  # a mark shorter than this share of the tallest is an accent or a sign
_SPREAD = 0.1  # of the logarithm of font size within a figure
_ODD_SIZE = 0.02


def type_size(figure: Figure, box: Box, text: str) -> float | None:
    """In pixels, from the height of the first letter; None where that is not a mark of its own."""
    marks = dark_marks(figure)
    boxes = marks.boxes[marks.within(box)]
    if not len(boxes) or not text[:1].isalnum():
        return None
    heights = boxes[:, 3] - boxes[:, 1]
    first = np.where(heights >= _LETTER * heights.max(), boxes[:, 0], np.inf).argmin()
    return float(heights[first]) / _HEIGHTS.get(text[0], _TALL)


def has_twin(text: str) -> bool:
    """Whether it begins with a symbol whose capital differs from it only in size."""
    return bool(_TWINS.match(text))


def size_fit(size: float, others: Sequence[float]) -> float:
    """How well a font size agrees with those of a figure's other texts: above 0, and about 1 at best."""
    kernels = [math.exp(-((math.log(size / other) / _SPREAD) ** 2) / 2) for other in others]
    return _ODD_SIZE + sum(kernels) / max(1, len(kernels))
