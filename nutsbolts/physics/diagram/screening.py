"""Telling at a glance that an image holds no diagram."""

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure

_SMALLEST_SIDE = 24  # pixels of the original
_LEAST_CONTRAST = 16  # levels of any channel
_WINDOW = 9
_EVEN = 6
_LEAST_PLAIN = 0.25


def why_no_diagram(figure: Figure) -> str | None:
    """The reason, or None if the image is worth parsing."""
    if min(figure.original.shape[:2]) < _SMALLEST_SIDE:
        return f"the image is under {_SMALLEST_SIDE} pixels on a side"
    if np.ptp(figure.rgb, axis=(0, 1)).max() < _LEAST_CONTRAST:
        return "the image is blank"
    if plain_share(figure) < _LEAST_PLAIN:
        return "the image has almost no plain background, as a photograph has none"
    return None


def plain_share(figure: Figure) -> float:
    """The share of the figure that is even in tone, once the grain of a scan is smoothed away."""
    smooth = cv2.medianBlur(figure.gray, 5)
    span = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((_WINDOW, _WINDOW), np.uint8))
    return float((span <= _EVEN).mean())
