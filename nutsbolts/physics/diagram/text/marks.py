"""Marks: connected pieces of ink small enough to be letters, or parts of letters."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure, Pixels, per_figure
from nutsbolts.physics.geometry import Box, box_area, shared_area

Boxes = NDArray[np.float64]
"""A row of left, top, right and bottom for each box."""

_STROKE = np.ones((15, 15), np.uint8)  # wider than any letter's stroke
_NEIGHBOURHOOD = np.ones((7, 7), np.uint8)
_FAINTEST = 45
_TALLEST = 90
_WIDEST = 160
_LEAST_AREA = 3
_MOST = 500
_DARK_GROUND = 165
_GROUND_WINDOW = 31
_PART = 0.9  # a box with this share of its area in a larger one is a part of it
_INSIDE = 0.3  # the share of a mark's box that must lie in a box for it to belong there


@dataclass(frozen=True)
class Marks:
    """`ink` includes the large pieces too. In `pieces`, the pixels of `boxes[i]` have the value `ids[i]`."""

    ink: Pixels
    pieces: NDArray[np.int32]
    ids: NDArray[np.intp]
    boxes: Boxes

    def within(self, box: Box) -> NDArray[np.intp]:
        """The indices of the marks that belong to a box."""
        low, high = np.maximum(self.boxes[:, :2], box[:2]), np.minimum(self.boxes[:, 2:], box[2:])
        areas = (self.boxes[:, 2:] - self.boxes[:, :2]).prod(1)
        return np.flatnonzero((high - low).clip(0).prod(1) >= _INSIDE * areas)

    def pixels(self, indices: NDArray[np.intp]) -> NDArray[np.float32]:
        """The x and y of every pixel of some marks."""
        left, top, right, bottom = map(int, enclosing(self.boxes[indices]))
        ys, xs = np.nonzero(np.isin(self.pieces[top:bottom, left:right], self.ids[indices]))
        return np.column_stack([xs + left + 0.5, ys + top + 0.5]).astype(np.float32)


def enclosing(boxes: Boxes) -> Box:
    (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
    return left, top, right, bottom


def is_part(part: Box, whole: Box) -> bool:
    return box_area(part) < _PART * box_area(whole) and shared_area(part, whole) >= _PART * box_area(part)


@per_figure
def dark_marks(figure: Figure) -> Marks:
    """Ink darker than what surrounds it."""
    return _marks(cv2.morphologyEx(figure.gray, cv2.MORPH_BLACKHAT, _STROKE))


@per_figure
def black_marks(figure: Figure) -> Marks:
    """Ink that is dark in every colour, which parts a black letter from the red arrow that it touches."""
    red, green, blue = cv2.split(figure.rgb)
    return _marks(cv2.morphologyEx(cv2.max(red, cv2.max(green, blue)), cv2.MORPH_BLACKHAT, _STROKE))


@per_figure
def light_marks(figure: Figure) -> Marks:
    """Light ink on a dark ground."""
    ground = cv2.medianBlur(figure.gray, _GROUND_WINDOW)
    return _marks(cv2.subtract(figure.gray, ground) * (ground < _DARK_GROUND))


def _marks(contrast: cv2.typing.MatLike) -> Marks:
    ink = ((contrast > _FAINTEST) & (contrast > cv2.dilate(contrast, _NEIGHBOURHOOD) * 0.4)).view(np.uint8)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink)
    left, top, width, height, area = np.asarray(stats).T
    ids = np.flatnonzero((height <= _TALLEST) & (width <= _WIDEST) & (area >= _LEAST_AREA))
    ids = ids[ids > 0]
    ids = ids[np.argsort(-area[ids], kind="stable")[:_MOST]]
    boxes = np.column_stack([left, top, left + width, top + height])[ids].astype(np.float64)
    return Marks(ink, cast(NDArray[np.int32], pieces), ids, boxes)
