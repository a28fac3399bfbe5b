"""The stroke that lies along a segment, solid or dashed, and the heads at its ends."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.high_level.heads import FAINTEST_HEAD, Head, head_at
from nutsbolts.physics.diagram.line.layers import Plane, marks
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element

_SLACK = 8
_SAMPLES = 16
_REACH = 14
_COST_OF_MOVING = 0.03
_INKED_QUANTILE = 0.7
_FAINTEST = 20.0
_TICK = 5

_AT_START, _AT_END = (shifts.ravel() for shifts in np.mgrid[-_SLACK : _SLACK + 1, -_SLACK : _SLACK + 1])
_ROWS = _SLACK + np.rint(np.linspace(_AT_START, _AT_END, _SAMPLES)).astype(int)
_DISCOUNT = 1 - _COST_OF_MOVING * (abs(_AT_START) + abs(_AT_END)) / 2


@dataclass(frozen=True, eq=False)
class Stem:
    """A segment moved sideways on to its stroke. `level` is that stroke's shade in the plane `marks`."""

    marks: Plane
    start: Point
    end: Point
    width: float
    level: float

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @cached_property
    def heads(self) -> tuple[Head, Head]:
        """At the start, and at the end."""
        ways = (self.end, self.start), (self.start, self.end)
        first, second = (head_at(self.marks, *way, self.width, self.level) for way in ways)
        return first, second

    @cached_property
    def ticks(self) -> tuple[float, float]:
        """How much of a cross stroke there is near the start, and near the end."""
        reach = round(self.width / 2) + _TICK
        band = strip(self.marks, self.start, self.end, reach, _SLACK, _SLACK) / self.level
        across = np.minimum(np.maximum(band[:reach].min(axis=0), band[-reach:].min(axis=0)), 1)
        return float(across[: 2 * _SLACK].max()), float(across[-2 * _SLACK :].max())

    def tips(self) -> tuple[Point, Point]:
        """The two ends, each moved to the tip of its head as far as it has one."""
        back, on = (head.beyond * (head.score >= FAINTEST_HEAD) for head in self.heads)
        return shifted(self.start, self.end, -back), shifted(self.start, self.end, self.length + on)


def stem_of(figure: Figure, segment: Element) -> Stem:
    known = _stems(figure)
    if segment.points not in known:
        known[segment.points] = _measured(marks(figure), segment.points[0], segment.points[-1])
    return known[segment.points]


@per_figure
def _stems(figure: Figure) -> dict[tuple[Point, ...], Stem]:
    return {}


def _measured(plane: Plane, start: Point, end: Point) -> Stem:
    length = math.dist(start, end)
    band = strip(plane, start, end, _SLACK)
    coarse = cv2.blur(cv2.resize(band, (_SAMPLES, len(band)), interpolation=cv2.INTER_AREA), (1, 3))
    best = (coarse[_ROWS, np.arange(_SAMPLES)[:, None]].sum(axis=0) * _DISCOUNT).argmax()
    start, end = (
        shifted(start, end, 0, float(_AT_START[best])),
        shifted(start, end, length, float(_AT_END[best])),
    )

    # A head can be half of a short arrow, so the width is read where the stroke is narrow.
    band = strip(plane, start, end, _REACH)
    core = band[_REACH - 1 : _REACH + 2].max(axis=0)
    level = max(_FAINTEST, float(np.sort(core)[int(_INKED_QUANTILE * len(core))]))
    inked = band[:, core >= min(level * _INKED_QUANTILE, core.max())]
    profile = np.sort(inked, axis=1)[:, inked.shape[1] // 3]
    top = float(profile[_REACH - 1 : _REACH + 2].max())
    across = [(a, b) for a, b in runs(profile > top / 2) if a <= _REACH + 1 and b >= _REACH]
    first, last = across[0] if across else (_REACH, _REACH + 1)
    weights = profile[first:last] + 1e-6
    offset = float(np.arange(first, last) @ weights / weights.sum()) - _REACH
    return Stem(
        plane, shifted(start, end, 0, offset), shifted(start, end, length, offset), last - first, level
    )
