"""The pixels along a segment or a circle, laid out flat."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from nutsbolts.physics.diagram.line.layers import Mask, Plane
from nutsbolts.physics.geometry import Point, unit


def strip(plane: Plane, start: Point, end: Point, reach: int, before: int = 0, after: int = 0) -> Plane:
    """Column `before` lies on `start` and row `reach` on the segment; later rows lie to its right.

    All that is outside the figure is 0.
    """
    ux, uy = _direction(start, end)
    x, y = shifted(start, end, -before, -reach)
    size = before + round(math.dist(start, end)) + after + 1, 2 * reach + 1
    frame = np.array([[ux, -uy, x], [uy, ux, y]])
    return cast(Plane, cv2.warpAffine(plane, frame, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))


def ring(plane: Plane, center: Point, radius: float, reach: int, columns: int) -> Plane:
    """Row `reach` lies on the circle and later rows outside it. Columns run clockwise from the right."""
    return fan(
        plane, center, radius + np.arange(-reach, reach + 1), np.arange(columns) * (math.tau / columns)
    )


def fan(plane: Plane, center: Point, radii: ArrayLike, angles: ArrayLike) -> Plane:
    """A row for each radius, and a column for each angle, in radians clockwise from the right."""
    out, around = np.asarray(radii, np.float32)[:, None], np.asarray(angles, np.float32)
    xs, ys = out * np.cos(around) + np.float32(center[0]), out * np.sin(around) + np.float32(center[1])
    return cast(Plane, cv2.remap(plane, xs, ys, cv2.INTER_LINEAR))


def shifted(start: Point, end: Point, along: float, right: float = 0.0) -> Point:
    """The point that lies so far along a line from `start`, and so far to its right.

    >>> shifted((0, 0), (10, 0), 3, 2)
    (3.0, 2.0)
    """
    ux, uy = _direction(start, end)
    return start[0] + along * ux - right * uy, start[1] + along * uy + right * ux


def runs(present: Mask) -> list[tuple[int, int]]:
    """Where each unbroken run of true values starts and stops.

    >>> runs(np.array([True, True, False, True]))
    [(0, 2), (3, 4)]
    """
    padded = np.zeros(len(present) + 2, bool)
    padded[1:-1] = present
    changes = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def typical(band: Plane) -> Plane:
    """The median column."""
    middle = band.shape[1] // 2
    return np.sort(band, axis=1)[:, middle]


def _direction(start: Point, end: Point) -> Point:
    return unit(start, end) if start != end else (1.0, 0.0)
