"""The Harris corner detector."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.line.edges import MARGIN, framed
from nutsbolts.physics.diagram.line.layers import Plane
from nutsbolts.physics.scene import Element

_WINDOW = 7
_APERTURE = 3
_SENSITIVITY = 0.04
_APART = 11
_WEAKEST = 0.015
_EVEN_ODDS = 0.5
_MOST = 30


def harris(figure: Figure) -> dict[Element, float]:
    """The strongest peaks of the corner response."""
    strength = cornerness(figure)
    peaks = (strength >= cv2.dilate(strength, np.ones((_APART, _APART), np.uint8))) & (strength > _WEAKEST)
    ys, xs = peaks.nonzero()
    found: dict[Element, float] = {}
    for i in np.argsort(-strength[ys, xs], kind="stable")[:_MOST]:
        peak = float(strength[ys[i], xs[i]])
        found[Element("corner", ((xs[i] - MARGIN, ys[i] - MARGIN),))] = peak / (peak + _EVEN_ODDS)
    return found


@per_figure
def cornerness(figure: Figure) -> Plane:
    """The fourth root of Harris's response, which grows as contrast does. It has the edge maps' margin."""
    response = cv2.cornerHarris(framed(figure), _WINDOW, _APERTURE, _SENSITIVITY)
    return np.sqrt(np.sqrt(np.maximum(response, 0, dtype=np.float32)))
