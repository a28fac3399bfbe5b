"""What the grouping rules share: nearness, contact with bodies, and choosing among rivals."""

import math
from collections.abc import Iterable, Sequence

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.line.polynomial_merging import curves
from nutsbolts.physics.geometry import Box, Point, box_corners, encloses, segment_distance, sides
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import Element
from nutsbolts.solver.pipeline.candidates import Candidates

Scored = tuple[Element, float]

_WEAKEST = 0.08
_DUPLICATE_COST = 0.8
_MOST_BODIES = 12
_ON_CURVE = 4.0
_OWN_SIDE = 12.0
_PLAUSIBLE = 0.25


def closeness(distance: float, even: float) -> float:
    """1 at no distance, one half at `even`, and soon 0 beyond.

    >>> closeness(0, 10), closeness(10, 10), closeness(math.inf, 10)
    (1.0, 0.5, 0.0)
    """
    return 1 / (1 + (distance / even) ** 4)


def strongest(scored: Iterable[Scored], most: int) -> dict[Element, float]:
    """The best of each group of duplicates, best first, without the very weak."""
    kept: dict[Element, float] = {}
    for element, score in sorted(scored, key=lambda pair: -pair[1]):
        if score < _WEAKEST or len(kept) == most:
            break
        if not any(element_cost(other, element, WORKING_DIAGONAL) <= _DUPLICATE_COST for other in kept):
            kept[element] = min(1.0, float(score))
    return kept


def without_chords(figure: Figure, lines: Iterable[Element]) -> list[Element]:
    """The lines that are not merely short stretches of some curve."""
    arcs = curves(figure)
    return [
        line
        for line in lines
        if not any(all(arc.passes(at, _ON_CURVE) for at in (line.center, *line.points)) for arc in arcs)
    ]


def belongs_to(line: Element, bodies: Iterable[Element]) -> bool:
    """Whether a line is a side of one of these bodies, or lies inside one."""
    return any(
        all(depth(end, body) > -_OWN_SIDE for end in line.points)
        for body in bodies
        if box_distance(line.center, body.box) < _OWN_SIDE
    )


def likely_bodies(bodies: Sequence[Element]) -> list[Element]:
    """The few that are worth building on."""
    if isinstance(bodies, Candidates):
        bodies = [body for body in bodies if bodies.support(body) >= _PLAUSIBLE]
    return list(bodies[:_MOST_BODIES])


def box_distance(point: Point, box: Box) -> float:
    """0 inside the box."""
    x, y = point
    return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))


def outline(element: Element) -> Sequence[Point]:
    return box_corners(element.box) if element.kind == "object" else element.points


def depth(point: Point, element: Element) -> float:
    """How far a point lies inside an element; negative outside."""
    corners = outline(element)
    if len(corners) == 1:
        return element.radius - math.dist(point, corners[0])
    distance = min(segment_distance(point, *side) for side in sides(corners))
    return distance if encloses(corners, point) else -distance


def gap_to(point: Point, elements: Iterable[Element]) -> float:
    """From a point to the nearest of some elements; 0 inside one."""
    return min((max(0.0, -depth(point, element)) for element in elements), default=math.inf)


def gap_between(body: Element, start: Point, end: Point) -> float:
    """From a segment to the nearest corner of a body, or to its rim."""
    return abs(min(segment_distance(corner, start, end) for corner in outline(body)) - body.radius)
