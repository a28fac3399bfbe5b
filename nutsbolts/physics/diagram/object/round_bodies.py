"""Balls, by the Hough transform for circles."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, resample
from nutsbolts.physics.diagram.object.outline import side_support
from nutsbolts.physics.diagram.object.shapes import best_bodies
from nutsbolts.physics.scene import Element

_SCALE = 0.6
_MIN_RADIUS = 11
_CANNY_THRESHOLD = 120
_PERFECTNESS = 0.75
_MAX_CIRCLES = 40
_SUPPORT = (0.5, 0.95), (0, 0.6)  # a perfect circle may still be a pulley or a wheel


def round_bodies(figure: Figure) -> dict[Element, float]:
    """Finds a ball even where shading, arrows or a rope break up its region."""
    circles = cv2.HoughCircles(
        resample(figure.gray, _SCALE),
        cv2.HOUGH_GRADIENT_ALT,
        dp=1,
        minDist=_MIN_RADIUS * _SCALE,
        param1=_CANNY_THRESHOLD,
        param2=_PERFECTNESS,
        minRadius=round(_MIN_RADIUS * _SCALE),
    )
    if circles is None:
        return {}
    balls = [Element("ball", ((x, y),), r) for x, y, r in circles.reshape(-1, 3)[:_MAX_CIRCLES] / _SCALE]
    return best_bodies(
        (ball, float(np.interp(side_support(figure, ball).mean(), *_SUPPORT))) for ball in balls
    )
