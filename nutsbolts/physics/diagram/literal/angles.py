"""The rule for `between`: what lies along each side of an angle."""

import math
from itertools import permutations, product

from nutsbolts.physics.contact import Segment, closeness, edges
from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.diagram.literal.statements import canonical
from nutsbolts.physics.geometry import Point, heading, project, segment_distance, turn
from nutsbolts.physics.rivalry import chances
from nutsbolts.physics.scene import Element

_REFERENCES = {"wedge": 0.75, "dotted_line": 0.55, "axis": 0.55, "ground": 0.6, "dimension": 0.3}
_WEIGHTS = {"arrow": 1.0, "rope": 0.8, "rod": 0.85, "spring": 0.85, **_REFERENCES}
_LEVELS = {"horizontal": 0, "vertical": 90}
_FARTHEST = 150
_ALIGNED = 11  # degrees
_LEVEL = 7
_LEVEL_REFERENCE = 6
_OFF_LINE = 22
_SHORT_OF = 60
_BEHIND = 0.3
_NO_SIDE = 0.15
_OVER_LEVEL = 0.45  # the claim at which an element is as likely the side as `horizontal` or `vertical`


@per_context
def betweens(context: Context) -> Scores:
    scores: Scores = {}
    for angle in context.of({"angle"}):
        first, vertex, second = angle.points
        near = context.near(angle, _WEIGHTS, _FARTHEST)
        rays = permutations([(vertex, first), (vertex, second)])
        for (one, chance), (other, other_chance) in product(
            *(_sides(context, near, *r).items() for r in rays)
        ):
            if one != other:
                literal = canonical("between", angle, one, other)
                scores[literal] = max(scores.get(literal, 0.0), chance * other_chance)
    return scores


def _sides(context: Context, near: list[Element], ray: Segment, other: Segment) -> dict[Element | str, float]:
    """The chance that each element, or a level or upright reference, is the side along one ray."""
    claims = {element: _claim(element, ray, other) for element in near}
    drawn = context.likeliest({element: 1 - closeness(c, _OVER_LEVEL) for element, c in claims.items()})
    sides: dict[Element | str, float] = {
        word: closeness(turn(heading(*ray), degrees, period=180), _LEVEL) * (1 - drawn)
        for word, degrees in _LEVELS.items()
    }
    unclaimed = 1 - sum(sides.values())
    for element, chance in chances(claims, context.support).items():
        sides[element] = chance * (1 - closeness(claims[element], _NO_SIDE)) * unclaimed
    return sides


def _claim(element: Element, ray: Segment, other: Segment) -> float:
    """How well an edge of an element lies along a ray, and not along the angle's other one."""
    best = 0.0
    for edge in edges(element):
        claim, rival = _lies_along(edge, *ray), _lies_along(edge, *other)
        if rival > claim:
            claim *= claim / rival
        if element.kind in _REFERENCES:
            claim *= 1 - closeness(turn(heading(*edge), 0, period=90), _LEVEL_REFERENCE)
        best = max(best, claim)
    return _WEIGHTS[element.kind] * best


def _lies_along(line: Segment, vertex: Point, end: Point) -> float:
    aligned = closeness(turn(heading(*line), heading(vertex, end), period=180), _ALIGNED)
    through = closeness(abs(project(vertex, *line)[1]), _OFF_LINE)
    ahead = max(project(point, vertex, end)[0] for point in line) / (math.dist(vertex, end) or 1.0)
    reaches = closeness(min(segment_distance(point, *line) for point in (vertex, end)), _SHORT_OF)
    return aligned * through * reaches * (_BEHIND + (1 - _BEHIND) * min(1.0, max(0.0, 2 * ahead)))
