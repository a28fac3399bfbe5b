"""Plane geometry in pixels: x runs right, y runs down."""

import math
from collections.abc import Iterable, Sequence

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def box_center(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def box_corners(box: Box) -> tuple[Point, ...]:
    return (box[0], box[1]), (box[2], box[1]), (box[2], box[3]), (box[0], box[3])


def box_area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def shared_area(a: Box, b: Box) -> float:
    width = min(a[2], b[2]) - max(a[0], b[0])
    height = min(a[3], b[3]) - max(a[1], b[1])
    return width * height if width > 0 and height > 0 else 0.0


def overlap(a: Box, b: Box) -> float:
    """Intersection over union.

    >>> overlap((0, 0, 2, 1), (1, 0, 4, 1))
    0.25
    """
    shared = shared_area(a, b)
    return shared / (box_area(a) + box_area(b) - shared) if shared else 0.0


def unit(start: Point, end: Point) -> Point:
    """The unit vector from `start` to `end`; zero where they coincide."""
    length = math.dist(start, end) or 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def heading(start: Point, end: Point) -> float:
    """Degrees anticlockwise from right, as the page is seen, in [0, 360).

    >>> heading((0, 0), (0, -5))
    90.0
    """
    return math.degrees(math.atan2(start[1] - end[1], end[0] - start[0])) % 360


def turn(a: float, b: float, period: float = 360) -> float:
    """Degrees between two headings. A period of 180 ignores which way a line runs."""
    return abs((a - b + period / 2) % period - period / 2)


def project(point: Point, start: Point, end: Point) -> tuple[float, float]:
    """How far `point` lies along a line from `start`, and how far to its right, as the page is seen."""
    ux, uy = unit(start, end)
    dx, dy = point[0] - start[0], point[1] - start[1]
    return dx * ux + dy * uy, dy * ux - dx * uy


def nearest_on_segment(point: Point, start: Point, end: Point) -> Point:
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1.0)
    share = min(1.0, max(0.0, share))
    return start[0] + share * dx, start[1] + share * dy


def segment_distance(point: Point, start: Point, end: Point) -> float:
    return math.dist(point, nearest_on_segment(point, start, end))


def sides(polygon: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(polygon, [*polygon[1:], polygon[0]], strict=True))


def encloses(polygon: Sequence[Point], point: Point) -> bool:
    x, y = point
    crossings = sum(
        (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        for (x0, y0), (x1, y1) in sides(polygon)
    )
    return crossings % 2 == 1
