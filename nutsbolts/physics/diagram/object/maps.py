"""Pictures derived from a figure, which the object stage's approximators share."""

from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure, resample

Array = NDArray[Any]

THUMBNAIL_SCALE = 0.25
EDGE_STRENGTH = 40
"""The Sobel response of a faint but real edge: a step of about 16 grey levels."""
MIN_SIDE = 24
"""No body but a rod is narrower."""
SEGMENT_BLUR = 0.4
SEGMENT_SCALE = 150
_MIN_SEGMENT = 16
_BLUR_SIGMA = 0.8
_PAPER_TOLERANCE = 14
_PAPER_LIGHTNESS = 170
_PAPER_SHARE = 0.15
_PAPER_BIN = 8


@per_figure
def gradient(figure: Figure) -> tuple[Array, Array]:
    """Sobel's x and y derivatives, at each pixel from the colour channel that changes most."""
    channels = cv2.split(cv2.GaussianBlur(figure.rgb, (3, 3), _BLUR_SIGMA))
    dx, dy = cv2.spatialGradient(channels[0])
    for channel in channels[1:]:
        x, y = cv2.spatialGradient(channel)
        stronger = np.abs(x) + np.abs(y) > np.abs(dx) + np.abs(dy)
        np.copyto(dx, x, where=stronger)
        np.copyto(dy, y, where=stronger)
    return dx, dy


@per_figure
def edges(figure: Figure) -> Pixels:
    """255 on Canny's colour edges."""
    return cast(Pixels, cv2.Canny(*gradient(figure), EDGE_STRENGTH / 2, EDGE_STRENGTH, L2gradient=True))


@per_figure
def thumbnail(figure: Figure) -> Pixels:
    return resample(figure.rgb, THUMBNAIL_SCALE)


@per_figure
def paper(figure: Figure) -> Array:
    """The colour of the page: white if there is much of it, else the commonest light colour."""
    colours = thumbnail(figure).reshape(-1, 3)
    light = colours[colours.min(axis=1) > _PAPER_LIGHTNESS]
    if not len(light) or (colours.min(axis=1) > 255 - _PAPER_BIN).mean() > _PAPER_SHARE:
        return np.full(3, 255.0)
    codes = (light // _PAPER_BIN) @ np.array([1 << 16, 1 << 8, 1])
    values, counts = np.unique(codes, return_counts=True)
    return cast(Array, light[codes == values[counts.argmax()]].mean(axis=0))


@per_figure
def painted(figure: Figure) -> Pixels:
    """255 wherever the page does not show."""
    page = paper(figure)
    return cast(Pixels, 255 - cv2.inRange(figure.rgb, page - _PAPER_TOLERANCE, page + _PAPER_TOLERANCE))


@per_figure
def superpixels(figure: Figure) -> Array:
    """The thumbnail's pixels, numbered by Felzenszwalb and Huttenlocher's segmentation."""
    segmenter = cv2.ximgproc.segmentation.createGraphSegmentation(SEGMENT_BLUR, SEGMENT_SCALE, _MIN_SEGMENT)
    return segmenter.processImage(thumbnail(figure))


def values_at(picture: Array, points: Array) -> Array:
    """The pixels nearest to an array of (x, y) points."""
    x = np.rint(points[..., 0]).astype(np.intp).clip(0, picture.shape[1] - 1)
    y = np.rint(points[..., 1]).astype(np.intp).clip(0, picture.shape[0] - 1)
    return cast(Array, picture[y, x])
