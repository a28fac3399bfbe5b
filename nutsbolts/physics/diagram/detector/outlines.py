"""Every element and text as four points, the one form that the network reads and writes.

A segment is (start, start, end, end), an angle (ray, vertex, vertex, ray), and anything else its corners,
clockwise. A text is an element of kind `text`, with a box's two corners.
"""

import math

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.geometry import Point, box_corners, unit
from nutsbolts.physics.scene import ROUND, SEGMENTS, Element, Scene

Outline = NDArray[np.float32]

KINDS = (
    *("arrow", "axis", "dotted_line", "dimension", "ground", "rope", "spring", "rod"),
    *("pulley", "ball", "point", "object"),
    *("block", "wedge"),
    *("angle", "text"),
)
POLYGONS = ("block", "wedge")

# Lengths are in pixels of the network's input.
RAY = 32.0
_POINT_RADIUS = 10.0
_NEGLIGIBLE_CORNER = 0.06  # of a wedge's area


def things(scene: Scene) -> list[Element]:
    """All that the network should find in a scene."""
    texts = [Element("text", (text.box[:2], text.box[2:])) for text in scene.texts]
    return [element for element in scene.elements if element.kind in KINDS] + texts


def outline(element: Element) -> Outline:
    points = element.points
    if element.kind in SEGMENTS:
        points = points[0], points[0], points[1], points[1]
    elif element.kind == "angle":
        vertex = points[1]
        rays = [np.add(vertex, np.multiply(unit(vertex, end), RAY)) for end in points[::2]]
        return _clockwise(np.array([rays[0], vertex, vertex, rays[1]], np.float32))
    elif element.kind in POLYGONS:
        return _clockwise(np.array(_four_corners(list(points)), np.float32))
    elif element.kind == "point":
        points = box_corners(Element("point", points, _POINT_RADIUS).box)
    else:
        points = box_corners(element.box)
    return np.array(points, np.float32)


def element_of(kind: str, points: Outline) -> Element:
    """The inverse of `outline`."""
    corners = [(x, y) for x, y in points.tolist()]
    if kind in SEGMENTS:
        return Element(kind, (corners[0], corners[2]))
    if kind == "angle":
        return Element(kind, (corners[0], corners[1], corners[3]))
    if kind in ROUND:
        radius = 0.0 if kind == "point" else float(np.ptp(points, axis=0).mean()) / 2
        return Element(kind, (points.mean(axis=0),), radius)
    if kind == "wedge" and min(_corner_areas(corners)) < _NEGLIGIBLE_CORNER * abs(_area(corners)):
        corners = _without_least_corner(corners)
    if kind in POLYGONS:
        return Element(kind, tuple(corners))
    return Element(kind, (points.min(axis=0), points.max(axis=0)), name=kind if kind == "object" else "")


def _four_corners(corners: list[Point]) -> list[Point]:
    """A triangle's top corner counts twice."""
    while len(corners) > 4:
        corners = _without_least_corner(corners)
    if len(corners) == 3:
        top = min(range(3), key=lambda i: corners[i][1])
        corners.insert(top, corners[top])
    return corners


def _without_least_corner(corners: list[Point]) -> list[Point]:
    least = int(np.argmin(_corner_areas(corners)))
    return corners[:least] + corners[least + 1 :]


def _corner_areas(corners: list[Point]) -> list[float]:
    """The area that is lost with each corner."""
    return [
        abs(_area([corners[i - 1], corner, corners[i + 1 - len(corners)]]))
        for i, corner in enumerate(corners)
    ]


def _area(corners: list[Point]) -> float:
    """Positive where the corners run clockwise on the page."""
    return math.fsum(corners[i - 1][0] * y - x * corners[i - 1][1] for i, (x, y) in enumerate(corners)) / 2


def _clockwise(points: Outline) -> Outline:
    return points if _area(points.tolist()) >= 0 else points[::-1].copy()
