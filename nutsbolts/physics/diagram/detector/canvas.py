"""Bringing a picture to the size that the network reads."""

import math

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Pixels

AREA = 76_000
"""Pixels in the network's usual input."""

_MULTIPLE = 16
_LONGEST_ASPECT = 5.0
_INK_CONTRAST = 12


def canvas_shape(aspect: float, area: float) -> tuple[int, int]:
    """A height and width that the network accepts, near this width over height and this area."""
    aspect = min(max(aspect, 1 / _LONGEST_ASPECT), _LONGEST_ASPECT)
    height, width = (_MULTIPLE * round(math.sqrt(area * ratio) / _MULTIPLE) for ratio in (1 / aspect, aspect))
    return height, width


def paper_colour(image: Pixels) -> Pixels:
    """The colour of the lighter part of the border."""
    border = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    return np.asarray(border[np.argsort(border.sum(axis=1), kind="stable")[2 * len(border) // 3]])


def content_box(image: Pixels) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of all that differs from the paper."""
    paper = paper_colour(image).astype(float)
    blank = cv2.inRange(cv2.blur(image, (3, 3)), paper - _INK_CONTRAST, paper + _INK_CONTRAST)
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(blank))
    return (left, top, left + width, top + height) if width else (0, 0, image.shape[1], image.shape[0])


def resized(image: Pixels, width: float, height: float) -> Pixels:
    size = max(1, round(width)), max(1, round(height))
    method = cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)
