"""Corners where lines meet."""

import math

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.segments import Segments
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

_MOST_LINES = 45
_LEAST_SINE = 0.17
_SHORT_OF_CORNER = 6
_APART = 6
_MOST = 45


def line_intersections(figure: Figure, line: Candidates[Element]) -> dict[Element, float]:
    """Where two lines cross or meet. A corner is as likely as the weaker of its lines."""
    best = [each for each in line if each.kind == "line"][:_MOST_LINES]
    lines = Segments(each.points for each in best)
    along, sines = lines.crossings()
    slack = _SHORT_OF_CORNER / np.maximum(sines, _LEAST_SINE)
    reached = (along >= -slack) & (along <= lines.lengths[:, None] + slack)
    found: dict[Element, float] = {}
    # The best supported lines are first, so pairs come in the order of their weaker line.
    for weaker, stronger in np.argwhere(np.tril(reached & reached.T & (sines >= _LEAST_SINE))).tolist():
        at = lines.at(weaker, along[weaker, stronger])
        if len(found) < _MOST and all(math.dist(at, corner.points[0]) > _APART for corner in found):
            found[Element("corner", (at,))] = line.support(best[weaker])
    return found
