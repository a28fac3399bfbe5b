"""Arrays of boxes: a row of left, top, right and bottom for each."""

from collections.abc import Iterable
from typing import cast

import numpy as np

from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.geometry import Box


def stacked(boxes: Iterable[Box]) -> Array:
    return np.array(list(boxes)).reshape(-1, 4)


def sizes(boxes: Array) -> Array:
    """Widths and heights."""
    return boxes[:, 2:] - boxes[:, :2]


def box_sums(integral: Array, boxes: Array) -> Array:
    """The sum within each box, from an integral image. Boxes are cut to the picture."""
    height, width = integral.shape[:2]
    left, top, right, bottom = np.rint(boxes).astype(int).clip(0, [width - 1, height - 1] * 2).T
    return cast(
        Array, integral[bottom, right] - integral[top, right] - integral[bottom, left] + integral[top, left]
    )


def gaps(boxes: Array, others: Array) -> Array:
    """The distance from each box to each other."""
    return cast(Array, np.linalg.norm(_extents(boxes, others).clip(max=0), axis=2))


def overlaps(boxes: Array, others: Array) -> tuple[Array, Array, Array]:
    """The area that each two boxes share: over the first's, over the second's, and over their union."""
    shared = _extents(boxes, others).clip(0).prod(axis=2)
    first, second = (sizes(some).prod(axis=1).clip(1) for some in (boxes, others))
    return shared / first[:, None], shared / second, shared / (first[:, None] + second - shared)


def _extents(boxes: Array, others: Array) -> Array:
    """The width and height that each box shares with each other; negative where they lie apart."""
    near, far = np.maximum(boxes[:, None, :2], others[:, :2]), np.minimum(boxes[:, None, 2:], others[:, 2:])
    return far - near
