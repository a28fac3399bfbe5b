"""The rule for `between`: what lies along each side of an angle."""

import math
from itertools import product

from nutsbolts.physics.contact import Segment, closeness, edges
from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.diagram.literal.statements import canonical
from nutsbolts.physics.geometry import Point, heading, project, segment_distance, turn
from nutsbolts.physics.rivalry import chances
from nutsbolts.physics.scene import Element

_SIDES = {"arrow": 1.0, "rope": 0.75, "rod": 0.85, "spring": 0.85, "wedge": 0.75}
_REFERENCES = {"dotted_line": 0.55, "axis": 0.55, "ground": 0.6, "dimension": 0.3}
_LEVELS = {"horizontal": 0, "vertical": 90}
_FARTHEST = 150
_ALIGNED = 11  # degrees
_LEVEL = 7
_EXACTLY_LEVEL = 3
_OFF_LINE = 22
_SHORT_OF = 60
_BEHIND = 0.3
_NO_SIDE = 0.15


@per_context
def betweens(context: Context) -> Scores:
    scores: Scores = {}
    for angle in context.of({"angle"}):
        first, vertex, second = angle.points
        near = context.near(angle, _SIDES | _REFERENCES, _FARTHEST)
        rays = (_sides(context, near, vertex, end).items() for end in (first, second))
        for (one, chance), (other, other_chance) in product(*rays):
            if one != other:
                literal = canonical("between", angle, one, other)
                scores[literal] = max(scores.get(literal, 0.0), chance * other_chance)
    return scores


def _sides(context: Context, near: list[Element], vertex: Point, end: Point) -> dict[Element | str, float]:
    """The chance that each element, or a level or upright reference, is the side that runs to `end`."""
    claims = {}
    for element in near:
        weight = (_SIDES | _REFERENCES)[element.kind]
        lines = [e for e in edges(element) if element.kind in _SIDES.keys() - {"wedge"} or not _is_level(e)]
        claims[element] = weight * max((_lies_along(line, vertex, end) for line in lines), default=0.0)
    sure = {element: 1 - closeness(claim, _NO_SIDE) for element, claim in claims.items()}
    sides: dict[Element | str, float] = {}
    unclaimed = 1.0
    for word, degrees in _LEVELS.items():
        level = closeness(turn(heading(vertex, end), degrees, period=180), _LEVEL)
        drawn = context.likeliest(
            {e: 1 - closeness(claim, 2 * _NO_SIDE + 0.1) for e, claim in claims.items()}
        )
        sides[word] = level * (1 - drawn)
        unclaimed -= sides[word]
    for element, chance in chances(claims, context.support).items():
        sides[element] = chance * sure[element] * unclaimed
    return sides


def _is_level(line: Segment) -> bool:
    return turn(heading(*line), 0, period=90) < _EXACTLY_LEVEL


def _lies_along(line: Segment, vertex: Point, end: Point) -> float:
    aligned = closeness(turn(heading(*line), heading(vertex, end), period=180), _ALIGNED)
    through = closeness(abs(project(vertex, *line)[1]), _OFF_LINE)
    ahead = max(project(point, vertex, end)[0] for point in line) / (math.dist(vertex, end) or 1.0)
    reaches = closeness(min(segment_distance(point, *line) for point in (vertex, end)), _SHORT_OF)
    return aligned * through * reaches * (_BEHIND + (1 - _BEHIND) * min(1.0, max(0.0, 2 * ahead)))
