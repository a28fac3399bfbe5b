"""Edge boxes (Zitnick and Dollár): boxes that hold whole contours, and cut few."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, resample
from nutsbolts.physics.diagram.object.maps import MIN_SIDE, Array
from nutsbolts.physics.diagram.object.shapes import best_boxes
from nutsbolts.physics.scene import Element

_SCALE = 0.4
_CANNY = 30, 60
_FULL_STRENGTH = 200
_TEXTURE = 0.25  # with edges this dense, every box scores and the search takes seconds
_MAX_BOXES = 60
_STEP_OVERLAP = 0.6
_MIN_SCORE = 0.05
_BELIEF = (0.2, 1.6), (0.05, 0.4)


def edge_boxes(figure: Figure) -> dict[Element, float]:
    if min(figure.width, figure.height) < MIN_SIDE:
        return {}
    strength, orientation = _thin_edges(figure)
    if (strength > 0).mean() > _TEXTURE:
        return {}
    finder = cv2.ximgproc.createEdgeBoxes(
        alpha=_STEP_OVERLAP, maxBoxes=_MAX_BOXES, minBoxArea=(MIN_SIDE * _SCALE) ** 2, minScore=_MIN_SCORE
    )
    found, scores = finder.getBoundingBoxes(strength, orientation)
    if not len(found):
        return {}
    boxes = (np.reshape(found, (-1, 4)) - (1, 1, 0, 0)) / _SCALE  # OpenCV counts from 1 here
    boxes[:, 2:] += boxes[:, :2]
    return best_boxes(figure, boxes, np.interp(np.ravel(scores), *_BELIEF))


def _thin_edges(figure: Figure) -> tuple[Array, Array]:
    """The strength of the gradient on Canny's edges, and its orientation in [0, pi)."""
    dx, dy = cv2.spatialGradient(resample(figure.gray, _SCALE))
    strength, angle = cv2.cartToPolar(dx.astype(np.float32), dy.astype(np.float32))
    strength = np.minimum(strength / _FULL_STRENGTH, 1) * (cv2.Canny(dx, dy, *_CANNY) > 0)
    return strength.astype(np.float32), (angle % np.pi).astype(np.float32)
