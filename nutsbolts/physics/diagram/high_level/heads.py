"""Arrowheads, open or filled: two barbs of one length, at one angle to the stem."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.line.layers import Plane
from nutsbolts.physics.diagram.line.strips import shifted, strip
from nutsbolts.physics.geometry import Point

SURE_HEAD = 0.5
FAINTEST_HEAD = 0.1

_LENGTHS = 8, 11, 15, 20, 26, 34, 44
_DEGREES = 10, 14, 19, 25, 32, 42
_WIDEST = 26
_LEAST_FLARE = 2.0
_ON_BARB = 0.55, 0.7, 0.85, 1.0
_BESIDE_BARB = 0.3, 0.55, 0.8, 1.0
_CLEARANCE = 2.0
_SIZE_BONUS = 0.002
_REACH = 40
_BEFORE = 108
_TIPS = np.arange(-21, 46, 3)
_LONGEST_NECK = 16
_LONGEST_BREAK = 3
_CHANCE_FIT = 0.35
_FAINT, _FULL = 0.25, 0.6


@dataclass(frozen=True)
class Head:
    """How much an end looks like an arrowhead, from 0 to 1. Its tip lies `beyond` that end."""

    score: float = 0.0
    beyond: float = 0.0
    length: float = 0.0


def head_at(marks: Plane, start: Point, end: Point, width: float, level: float) -> Head:
    """The best head near the `end` of a stroke of this width and shade."""
    lengths, pixels = _templates(round(width))
    if not len(lengths):
        return Head()
    band = strip(marks, end, shifted(end, start, -1), _REACH, _BEFORE, int(_TIPS[-1]))
    ink = np.clip((band - _FAINT * level) / ((_FULL - _FAINT) * level), 0, 1)
    on, beside, behind = ink.take(pixels).sum(axis=0) / len(_ON_BARB)
    scores = (np.minimum(*on) * (1 - (beside[0] + beside[1]) / 2) * (1 - (behind[0] + behind[1]) / 2)) ** 2
    breaks = np.cumsum(ink[_REACH - 1 : _REACH + 2, _BEFORE:].max(axis=0) < 0.5)
    scores *= breaks[np.maximum(_TIPS - _LONGEST_BREAK, 0)] <= _LONGEST_BREAK
    scores *= lengths[:, None] + _LONGEST_NECK >= _TIPS
    scores *= lengths[:, None] < math.dist(start, end) + _TIPS
    preference = 1 + _SIZE_BONUS * (lengths[:, None] - np.maximum(_TIPS - lengths[:, None], 0))
    template, tip = np.unravel_index((scores * preference).argmax(), scores.shape)
    score = np.interp(scores[template, tip], (_CHANCE_FIT, 1), (0, 1))
    return Head(float(score), float(_TIPS[tip]), float(lengths[template]))


@cache
def _templates(width: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Each head's length, and the pixels that test it: on its barbs, beside them and behind them.

    The axes of those are: point, group of points, side of the stem, head, place of the tip.
    """
    shapes = [(length, length * math.tan(math.radians(angle))) for length in _LENGTHS for angle in _DEGREES]
    shapes = [(length, half) for length, half in shapes if width / 2 + _LEAST_FLARE <= half <= _WIDEST]
    clear = _CLEARANCE + width / 3
    points = [
        [
            [(share * length, share * half) for share in _ON_BARB],
            [(share * length, share * half + clear * math.hypot(1, half / length)) for share in _BESIDE_BARB],
            [
                (1.4 * length + 4, half),
                (1.4 * length + 4, 1.4 * half + 1),
                (1.8 * length + 6, half),
                (1.8 * length + 6, (half + width / 2 + _LEAST_FLARE) / 2),
            ],
        ]
        for length, half in shapes
    ]
    back, aside = np.rint(np.reshape(points, (-1, 3, len(_ON_BARB), 2))).astype(np.intp).T[:, :, :, None]
    rows, columns = _REACH + aside * np.array([[-1], [1]]), _BEFORE - back
    pixels = (rows * (_BEFORE + _TIPS[-1] + 2) + columns)[..., None] + _TIPS
    return np.array([length for length, _ in shapes], float), np.ascontiguousarray(pixels)
