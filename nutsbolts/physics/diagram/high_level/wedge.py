"""Wedge: three lines of which each two share an end, or a slope that is filled or carries a body."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import (
    Scored,
    belongs_to,
    closeness,
    gap_between,
    likely_bodies,
    strongest,
)
from nutsbolts.physics.diagram.high_level.sides import both_sides
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.geometry import Point, sides, turn
from nutsbolts.physics.scene import Element

_SHORTEST_SLOPE = 130
_EVEN_ODDS_LENGTH = 220
_MOST_SLOPES = 12
_SLOPE_DEGREES = 4, 75
_ALONG = 8
_APEX_NEAR = 25
_CONTACT = 10
_OUTLINED_ODDS = 0.7
_FILLED_ODDS = 0.6
_FILL_STEP = 5
_SHALLOW = 0.5
_LOADED_ODDS = 0.45
_MOST = 4


def wedge(figure: Figure, line: Sequence[Element], object: Sequence[Element]) -> dict[Element, float]:
    """Triangles on a level base, under one slope or two."""
    drawn = Segments(each.points for each in straight(line))
    bodies = likely_bodies(object)
    slopes = [
        each
        for each in straight(line, _SHORTEST_SLOPE)
        if _SLOPE_DEGREES[0] <= turn(each.heading, 0, 180) <= _SLOPE_DEGREES[1]
        and not belongs_to(each, bodies)
    ]
    found: list[Scored] = []
    for triangle, faces in _triangles(slopes[:_MOST_SLOPES]):
        outlined = math.prod(
            max(0.0, float(drawn.shared(*side, _ALONG).max())) / (math.dist(*side) or 1)
            for side in sides(triangle)
        )
        filled = min(_filled_below(figure, face) for face in faces)
        gaps = (gap_between(body, *face.points) for body in bodies if body.kind != "rod" for face in faces)
        loaded = closeness(min(gaps, default=math.inf), _CONTACT)
        doubt = (1 - _OUTLINED_ODDS * outlined) * (1 - _FILLED_ODDS * filled) * (1 - _LOADED_ODDS * loaded)
        size = 1 - closeness(sum(face.length for face in faces), _EVEN_ODDS_LENGTH)
        found.append((Element("wedge", triangle), (1 - doubt) * size))
    return strongest(found, _MOST)


def _triangles(slopes: Sequence[Element]) -> Iterator[tuple[tuple[Point, ...], tuple[Element, ...]]]:
    """Each triangle, with the slopes that make it."""
    ends = {slope: sorted(slope.points, key=lambda point: point[1]) for slope in slopes}
    for slope, (top, foot) in ends.items():
        yield (foot, top, (top[0], foot[1])), (slope,)
    for faces in combinations(slopes, 2):
        (top, foot), (other_top, other_foot) = (ends[face] for face in faces)
        if math.dist(top, other_top) <= _APEX_NEAR and (foot[0] - top[0]) * (other_foot[0] - top[0]) < 0:
            yield (foot, top, other_foot), faces


def _filled_below(figure: Figure, slope: Element) -> float:
    above, below = both_sides(figure, *sorted(slope.points))
    return max(
        0.0,
        (below.filled - above.filled) * (1 if below.far_shade > above.far_shade + _FILL_STEP else _SHALLOW),
        below.hatched - above.hatched,
    )
