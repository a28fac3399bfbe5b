"""The Hough transform."""

import math

import cv2

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.edges import MARGIN, canny, longest
from nutsbolts.physics.diagram.line.tracing import SHORTEST_LINE, Follow, traced
from nutsbolts.physics.scene import Element

_ANGLE_STEP = math.radians(1)
_FEWEST_VOTES = 12
_LONGEST_GAP = 2


def hough(figure: Figure) -> dict[Element, float]:
    """Lines for which many edge pixels vote, by the progressive probabilistic transform."""
    found = cv2.HoughLinesP(
        canny(figure), 1, _ANGLE_STEP, _FEWEST_VOTES, minLineLength=SHORTEST_LINE, maxLineGap=_LONGEST_GAP
    )
    ends = [] if found is None else (found.reshape(-1, 4) - MARGIN).tolist()
    return traced(figure, longest([((x0, y0), (x1, y1)) for x0, y0, x1, y1 in ends]), Follow.STROKE)
