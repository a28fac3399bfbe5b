"""What lies on each side of a segment: paper, a fill, or hatching."""

from dataclasses import dataclass

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.layers import Plane, shade
from nutsbolts.physics.diagram.line.strips import strip
from nutsbolts.physics.geometry import Point

_NEAR, _MIDDLE, _DEEP, _FAR = 6, 10, 15, 32
_PALEST_FILL = 10
_HATCH_STEP = 12
_HATCH_WINDOW = 32


@dataclass(frozen=True)
class Side:
    """`filled` and `hatched` are shares of the segment's length. The shades are medians, near and far."""

    filled: float
    hatched: float
    near_shade: float
    far_shade: float


def both_sides(figure: Figure, start: Point, end: Point) -> tuple[Side, Side]:
    """The left side and the right, as the page is seen."""
    band = strip(shade(figure), start, end, _FAR)
    return _side(band[_FAR::-1]), _side(band[_FAR:])


def _side(band: Plane) -> Side:
    length = band.shape[1]
    near, far = np.sort(band[[_MIDDLE, _FAR]], axis=1)[:, length // 2].tolist()
    filled = np.count_nonzero(np.minimum(band[_NEAR], band[_MIDDLE]) > _PALEST_FILL) / length
    # A twisted rope is striped too, but not as deep as most hatching.
    if hatched := _striped(band[_MIDDLE]):
        hatched = min(hatched, _striped(band[_NEAR])) * (1 + _striped(band[_DEEP])) / 2
    return Side(float(filled), hatched, near, far)


def _striped(row: Plane) -> float:
    """The share of a row that strokes cross at short intervals."""
    inked = row > row.sum() / len(row) + _HATCH_STEP
    onsets = (inked[1:] & ~inked[:-1]).nonzero()[0]
    spacings = onsets[1:] - onsets[:-1]
    return float(spacings[spacings <= _HATCH_WINDOW].sum() / len(row)) if len(onsets) > 3 else 0.0
