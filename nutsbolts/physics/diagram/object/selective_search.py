"""Selective search (Uijlings et al.): superpixels merged in order of likeness, under several measures."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.object.maps import (
    MIN_SIDE,
    SEGMENT_BLUR,
    SEGMENT_SCALE,
    THUMBNAIL_SCALE,
    thumbnail,
)
from nutsbolts.physics.diagram.object.objectness import window_objectness
from nutsbolts.physics.diagram.object.shapes import best_boxes
from nutsbolts.physics.scene import Element


def selective_search(figure: Figure) -> dict[Element, float]:
    """OpenCV returns the boxes in a random order, so objectness ranks them."""
    if min(figure.width, figure.height) < MIN_SIDE:
        return {}
    search = cv2.ximgproc.segmentation.createSelectiveSearchSegmentation()
    search.setBaseImage(cv2.cvtColor(thumbnail(figure), cv2.COLOR_RGB2BGR))
    search.switchToSelectiveSearchFast(SEGMENT_SCALE, SEGMENT_SCALE, SEGMENT_BLUR)
    boxes = np.unique(np.reshape(search.process(), (-1, 4)), axis=0) / THUMBNAIL_SCALE
    boxes[:, 2:] += boxes[:, :2]
    return best_boxes(figure, boxes, window_objectness(figure, boxes))
