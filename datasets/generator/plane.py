"""Points as complex numbers, so that multiplying turns them. While a figure is sketched, y runs up."""

import cmath
import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

RIGHT, UP, LEFT, DOWN = 1 + 0j, 1j, -1 + 0j, -1j
_ARC_STEP = 8  # degrees


def polar(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def bearing(direction: complex) -> float:
    return math.degrees(cmath.phase(direction))


def unit(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def dot(a: complex, b: complex) -> float:
    return (a * b.conjugate()).real


def along(start: complex, end: complex, share: float) -> complex:
    return start + (end - start) * share


def extent(points: Iterable[complex]) -> tuple[complex, complex]:
    """The least and greatest corners of the box round some points."""
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def convex_hull(points: Sequence[complex]) -> list[complex]:
    corners = cv2.convexHull(np.array([(point.real, point.imag) for point in points], np.float32))
    return [complex(x, y) for x, y in corners.reshape(-1, 2)]


def arc(centre: complex, radius: float, start: float, sweep: float) -> list[complex]:
    steps = max(4, round(abs(sweep) / _ARC_STEP))
    return [centre + radius * polar(start + sweep * i / steps) for i in range(steps + 1)]


def circle(centre: complex, radius: float) -> list[complex]:
    return arc(centre, radius, 0, 360)


def ellipse(centre: complex, width: float, height: float) -> list[complex]:
    return [centre + complex(z.real * width, z.imag * height) for z in circle(0, 0.5)]


def rectangle(foot: complex, width: float, height: float, up: complex = UP) -> list[complex]:
    """The corners, anticlockwise, of a rectangle that stands with the middle of its base on `foot`."""
    half = -1j * up * width / 2
    return [foot - half, foot + half, foot + half + up * height, foot - half + up * height]


def bar(start: complex, end: complex, width: float) -> list[complex]:
    return rectangle(start, width, abs(end - start), unit(end - start))


def capsule(start: complex, end: complex, start_width: float, end_width: float) -> list[complex]:
    """A bar with round ends, which may taper."""
    heading = bearing(end - start)
    return arc(start, start_width / 2, heading + 90, 180) + arc(end, end_width / 2, heading - 90, 180)


def edges(polygon: Sequence[complex]) -> list[tuple[complex, complex]]:
    return list(zip(polygon, [*polygon[1:], polygon[0]], strict=True))


def smoothed(points: Sequence[complex], *, closed: bool = True) -> list[complex]:
    """Chaikin's corner cutting, three times over."""
    for _ in range(3):
        pairs = edges(points) if closed else edges(points)[:-1]
        cut = [along(a, b, share) for a, b in pairs for share in (0.25, 0.75)]
        points = cut if closed else [points[0], *cut, points[-1]]
    return list(points)


def rounded(polygon: Sequence[complex], radius: float) -> list[complex]:
    """A polygon with its corners eased."""
    points = []
    for i, (corner, after) in enumerate(edges(polygon)):
        before = polygon[i - 1]
        a, b = corner + radius * unit(before - corner), corner + radius * unit(after - corner)
        points += [along(along(a, corner, t), along(corner, b, t), t) for t in (0, 0.25, 0.5, 0.75, 1)]
    return points


def way_out(polygon: Sequence[complex], start: complex, direction: complex) -> complex:
    """Where a ray from inside a polygon last crosses its outline.

    >>> way_out([-1 - 1j, 2 - 1j, 2 + 1j, -1 + 1j], 0, RIGHT)
    (2+0j)
    """
    reach = 0.0
    for a, b in edges([(point - start) / direction for point in polygon]):
        if (a.imag > 0) != (b.imag > 0):
            reach = max(reach, along(a, b, a.imag / (a.imag - b.imag)).real)
    return start + reach * direction


def tangent(centre: complex, radius: float, outside: complex, side: int) -> complex:
    """Where a line from `outside` touches a circle: anticlockwise of the nearest point if `side` is 1."""
    return centre + radius * unit(outside - centre) * cmath.rect(
        1, side * math.acos(radius / abs(outside - centre))
    )
