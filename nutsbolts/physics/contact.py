"""Distances to elements, and the faces by which one element meets another."""

import math
from dataclasses import dataclass
from functools import lru_cache

from nutsbolts.physics.geometry import (
    Box,
    Point,
    box_center,
    box_corners,
    encloses,
    nearest_on_segment,
    project,
    sides,
    unit,
)
from nutsbolts.physics.scene import ROUND, Element

Segment = tuple[Point, Point]

_POLYGONS = frozenset({"block", "wedge", "object"})


@dataclass(frozen=True)
class Contact:
    """How a body stands to one face of another element.

    `clearance` is the distance from the face to the body, below 0 where the body's outline crosses it.
    `depth` and `breadth` are the body's extents along `normal` and across it, and `overhang` is how far it
    lies past the face's ends. `foot` is the stretch of the face that lies under the body.
    """

    normal: Point
    clearance: float
    depth: float
    breadth: float
    overhang: float
    foot: Segment

    @property
    def tilt(self) -> float:
        """Degrees from level: 0 for a floor, 90 for a wall, 180 for a ceiling."""
        return math.degrees(math.atan2(abs(self.normal[0]), -self.normal[1]))


def closeness(gap: float, reach: float) -> float:
    """1 at no gap, a half at `reach`, and soon 0 beyond.

    >>> closeness(0, 10), closeness(10, 10), round(closeness(30, 10), 2)
    (1.0, 0.5, 0.04)
    """
    return 1 / (1 + (max(gap, 0.0) / reach) ** 3)


def corners(element: Element) -> tuple[Point, ...]:
    return box_corners(element.box) if element.kind == "object" else element.points


@lru_cache(maxsize=1024)
def edges(element: Element) -> tuple[Segment, ...]:
    """The straight parts of an element's outline; none for a round one."""
    points = corners(element)
    return tuple(sides(points) if element.kind in _POLYGONS else zip(points, points[1:], strict=False))


def contains(element: Element, point: Point) -> bool:
    if element.kind in ROUND:
        return math.dist(point, element.points[0]) < element.radius
    return element.kind in _POLYGONS and encloses(corners(element), point)


def nearest_on_outline(element: Element, point: Point) -> Point:
    if element.kind in ROUND:
        (x, y), (ux, uy) = element.points[0], unit(element.points[0], point)
        return x + element.radius * ux, y + element.radius * uy
    return min(
        (nearest_on_segment(point, *edge) for edge in edges(element)), key=lambda p: math.dist(p, point)
    )


def distance(element: Element, point: Point) -> float:
    """From a point to an element; 0 inside it."""
    return 0.0 if contains(element, point) else math.dist(point, nearest_on_outline(element, point))


def nearest_in_box(box: Box, point: Point) -> Point:
    return min(max(point[0], box[0]), box[2]), min(max(point[1], box[1]), box[3])


def box_distance(box: Box, point: Point) -> float:
    return math.dist(point, nearest_in_box(box, point))


def box_gap(a: Box, b: Box) -> float:
    return math.hypot(max(0.0, a[0] - b[2], b[0] - a[2]), max(0.0, a[1] - b[3], b[1] - a[3]))


def gap_to_box(element: Element, box: Box) -> float:
    """From an element to a small box, by projecting from each onto the other in turn."""
    if contains(element, box_center(box)):
        return 0.0
    near = nearest_in_box(box, nearest_on_outline(element, box_center(box)))
    return box_distance(box, nearest_on_outline(element, near))


def along(segment: Segment, share: float) -> Point:
    (x0, y0), (x1, y1) = segment
    return x0 + share * (x1 - x0), y0 + share * (y1 - y0)


def contacts(body: Element, other: Element) -> list[Contact]:
    """One contact for each face of `other` that looks towards the middle of `body`."""
    found = []
    for face in _faces(other, body):
        length = math.dist(*face)
        side = math.copysign(1, project(body.center, *face)[1])
        if not length or (other.kind in _POLYGONS and side * project(_centroid(other), *face)[1] > 0):
            continue
        runs, offsets = zip(*(project(point, *face) for point in corners(body)), strict=True)
        heights = [side * offset for offset in offsets]
        if body.kind == "rod":
            heights = _clipped(runs, heights, length)
        first, last = min(runs) - body.radius, max(runs) + body.radius
        ux, uy = unit(*face)
        found.append(
            Contact(
                normal=(-side * uy, side * ux),
                clearance=min(heights) - body.radius,
                depth=max(heights) - min(heights) + 2 * body.radius,
                breadth=last - first,
                overhang=max(first - length, -last),
                foot=(along(face, max(first / length, 0.0)), along(face, min(last / length, 1.0))),
            )
        )
    return found


def _centroid(polygon: Element) -> Point:
    xs, ys = zip(*corners(polygon), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _faces(element: Element, towards: Element) -> tuple[Segment, ...]:
    """A round element's one face is its tangent on the side of `towards`."""
    if element.kind not in ROUND:
        return edges(element)
    center = element.points[0]
    ux, uy = unit(center, nearest_on_outline(towards, center))
    x, y = center[0] + element.radius * ux, center[1] + element.radius * uy
    return (((x - uy, y + ux), (x + uy, y - ux)),)


def _clipped(runs: tuple[float, ...], heights: list[float], length: float) -> list[float]:
    """The heights of a rod's ends, once it is cut to the part that lies over a face."""
    slope = (heights[1] - heights[0]) / (runs[1] - runs[0] or 1.0)
    low, high = sorted(runs)
    cuts = (min(max(min(max(run, 0.0), length), low), high) for run in runs)
    return [heights[0] + slope * (cut - runs[0]) for cut in cuts]
