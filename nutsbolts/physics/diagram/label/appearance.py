"""The colour and slant of the ink of texts and strokes."""

import math

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.scene import Element, Text

Tint = NDArray[np.float64]
"""A colour less its grey: zero for black, white and all between."""

_SAMPLES = 24
_STROKE_SLACK = 3
_INK_SHARE = 0.7  # of the greatest contrast in a patch
_TINTED = 30
_MIN_ELONGATION = 3


def text_tint(figure: Figure, text: Text) -> Tint:
    return _ink_tint(_patch(figure, text).reshape(-1, 3))


def stroke_tint(figure: Figure, stroke: Element) -> Tint:
    """The tint of the darkest pixels along a segment."""
    spine = np.linspace(stroke.points[0], stroke.points[-1], _SAMPLES)
    shifts = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * _STROKE_SLACK
    xs, ys = np.rint(spine + shifts[:, None]).astype(int).T
    pixels = figure.rgb[ys.clip(0, figure.height - 1), xs.clip(0, figure.width - 1)].astype(float)
    colour = np.median(pixels[np.arange(_SAMPLES), pixels.sum(2).argmin(1)], axis=0)
    return np.asarray(colour - colour.mean())


def tint_match(a: Tint, b: Tint) -> float | None:
    """1 for one hue, 0 for hues a quarter turn or more apart; None unless both are coloured."""
    sizes = math.hypot(*a), math.hypot(*b)
    return min(1.0, max(0.0, float(a @ b)) / math.prod(sizes)) ** 4 if min(sizes) > _TINTED else None


def text_heading(figure: Figure, text: Text) -> float | None:
    """The first principal component of a text's ink, in degrees; None where the ink has no long axis."""
    patch = _patch(figure, text)
    if not patch.size:
        return None
    ys, xs = np.nonzero(_inked(patch.reshape(-1, 3)).reshape(patch.shape[:2]))
    if len(xs) < 2:
        return None
    spreads, axes = np.linalg.eigh(np.cov(xs, -ys))
    if spreads[1] <= _MIN_ELONGATION * spreads[0]:
        return None
    return math.degrees(math.atan2(axes[1, 1], axes[0, 1])) % 180


def _patch(figure: Figure, text: Text) -> NDArray[np.float64]:
    left, top, right, bottom = (max(0, round(side)) for side in text.box)
    return figure.rgb[top:bottom, left:right].astype(float)


def _inked(pixels: NDArray[np.float64]) -> NDArray[np.bool_]:
    brightness = pixels.sum(1)
    contrast = np.abs(brightness - np.median(brightness))
    return np.asarray(contrast > _INK_SHARE * contrast.max())


def _ink_tint(pixels: NDArray[np.float64]) -> Tint:
    ink = pixels[_inked(pixels)] if len(pixels) else pixels
    return np.asarray(ink.mean(0) - ink.mean()) if len(ink) else np.zeros(3)
