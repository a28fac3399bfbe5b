"""Boundary detection and grouping."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.edges import MARGIN, boundary_pieces, framed, longest
from nutsbolts.physics.diagram.line.tracing import Follow, traced
from nutsbolts.physics.scene import Element

_PALEST_FILL = 14


def boundary_grouping(figure: Figure) -> dict[Element, float]:
    """Cut the boundaries of ink and of pale fills into straight pieces, and group the pieces of each line."""
    ink = np.pad(figure.ink, MARGIN)
    fills = cv2.compare(framed(figure), np.array([_PALEST_FILL], float), cv2.CMP_GT).astype(np.uint8)
    return traced(figure, longest(boundary_pieces(ink) + boundary_pieces(fills)), Follow.BOUNDARY)
