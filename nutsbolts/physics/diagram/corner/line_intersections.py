"""Corners where lines meet."""

import math
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.diagram.line.tracing import likelihood
from nutsbolts.physics.scene import Element

_MOST_LINES = 60
_LEAST_SINE = 0.17
_SHORT_OF_CORNER = 6
_APART = 6
_MOST = 60


def line_intersections(figure: Figure, line: Sequence[Element]) -> dict[Element, float]:
    """Where two lines cross or meet. A corner is as likely as the shorter of its lines."""
    lines = Segments(each.points for each in straight(line, most=_MOST_LINES))
    along, sines = lines.crossings()
    slack = _SHORT_OF_CORNER / np.maximum(sines, _LEAST_SINE)
    reached = (along >= -slack) & (along <= lines.lengths[:, None] + slack)
    found: dict[Element, float] = {}
    # Lines are longest first, so pairs come in the order of their shorter line.
    for shorter, longer in np.argwhere(np.tril(reached & reached.T & (sines >= _LEAST_SINE))).tolist():
        at = lines.at(shorter, along[shorter, longer])
        if len(found) < _MOST and all(math.dist(at, corner.points[0]) > _APART for corner in found):
            found[Element("corner", (at,))] = likelihood(float(lines.lengths[shorter]))
    return found
