"""Rules for what an arrow stands for, and for the element that it belongs to."""

import math

from nutsbolts.physics.contact import along, closeness, distance, nearest_on_outline
from nutsbolts.physics.diagram.literal.attachments import attachments
from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.geometry import project, turn
from nutsbolts.physics.meaning import VECTORS, vector_types
from nutsbolts.physics.rivalry import chances
from nutsbolts.physics.scene import BODIES, MOTIONS, Element, Literal

Shares = dict[Element, dict[str, float]]

_TARGETS = BODIES | {"pulley", "point", "wedge"}
_FARTHEST = 320
_TOUCH = 14
_ROD_HALF_WIDTH = 6
_DOT_RADIUS = 6

# The chance that an arrow is a force, where no label tells.
_FORCE_AMONG_FORCES = 0.75
_FORCE_ON_A_BODY = 0.55
_FORCE_AFLOAT = 0.25

_FORCE_REACH = 30
_MOTION_REACH = 90
_IN_LINE = 10  # degrees
_THROUGH_ROPE = 0.6
_AT_TIP = 0.75
_ACROSS = 0.6  # pixels added to a gap per pixel that the element lies off the arrow's line
_FORCE_TAKERS = {"pulley": 0.7, "wedge": 0.0, "object": 0.9}
_MOVERS = {"pulley": 0.15, "wedge": 0.15, "point": 0.5, "rod": 0.7}
_NO_TARGET = 0.05


@per_context
def types(context: Context) -> Scores:
    """An arrow's type comes from its label; else it is a force as far as it is drawn like one."""
    return {
        Literal(vector, (arrow,)): share
        for arrow, shares in _type_shares(context).items()
        for vector, share in shares.items()
    }


@per_context
def forces_on(context: Context) -> Scores:
    """A force acts on what it starts from, or else on what it points at or lies by."""
    scores: Scores = {}
    for arrow, shares in _type_shares(context).items():
        pulled = _pulled_by(context, arrow)
        claims = {
            target: max(_force_claim(arrow, target) * room, pulled.get(target, 0.0))
            for target, room in _targets(context, arrow).items()
        }
        scores |= _belonging(context, "acts_on", arrow, claims, shares["force"])
    return scores


@per_context
def motions_of(context: Context) -> Scores:
    """A velocity, acceleration, displacement or momentum is that of the nearest thing that can move."""
    scores: Scores = {}
    for arrow, shares in _type_shares(context).items():
        if motion := min(1.0, sum(shares.get(name, 0.0) for name in MOTIONS)):
            claims = {e: _motion_claim(arrow, e) * room for e, room in _targets(context, arrow).items()}
            scores |= _belonging(context, "motion_of", arrow, claims, motion)
    return scores


def end_gaps(stroke: Element, target: Element) -> tuple[float, float]:
    """From the first and last points of a stroke to the drawn edge of an element."""
    margin = {"rod": _ROD_HALF_WIDTH, "point": _DOT_RADIUS}.get(target.kind, 0)
    first, last = (max(0.0, distance(target, stroke.points[end]) - margin) for end in (0, -1))
    return first, last


@per_context
def stated_types(context: Context) -> Shares:
    """For each arrow, the chance that its labels give it each type."""
    found: Shares = {}
    for arrow in context.of({"arrow"}):
        shares: dict[str, float] = {}
        for label, support in context.labels[arrow].items():
            for vector, weight in vector_types(label.text.text).items():
                shares[vector] = max(shares.get(vector, 0.0), support * weight)
        total = max(1.0, sum(shares.values()))
        found[arrow] = {vector: shares[vector] / total for vector in VECTORS if vector in shares}
    return found


@per_context
def _type_shares(context: Context) -> Shares:
    stated = stated_types(context)
    found = {}
    for arrow, shares in stated.items():
        targets = context.near(arrow, _TARGETS - {"wedge"}, 2 * _TOUCH)
        on_body = context.likeliest({e: closeness(min(end_gaps(arrow, e)), _TOUCH) for e in targets})
        among_forces = context.likeliest(
            {
                other: stated[other].get("force", 0.0)
                * closeness(math.dist(arrow.points[0], other.points[0]), 2 * _TOUCH)
                for other in context.near(arrow, {"arrow"}, 2 * _TOUCH)
            }
        )
        drawn = max(_FORCE_AFLOAT, _FORCE_ON_A_BODY * on_body, _FORCE_AMONG_FORCES * among_forces)
        untold = max(0.0, 1 - sum(shares.values()))
        found[arrow] = shares | {"force": shares.get("force", 0.0) + untold * drawn}
    return found


@per_context
def _free_points(context: Context) -> dict[Element, float]:
    """The chance that each point stands by itself, and is not a dot on a body or pulley."""
    return {
        point: 1
        - context.likeliest(
            {
                body: closeness(end_gaps(point, body)[0], _DOT_RADIUS)
                for body in context.near(point, BODIES | {"pulley"}, _TOUCH)
            }
        )
        for point in context.of({"point"})
    }


def _targets(context: Context, arrow: Element) -> dict[Element, float]:
    return {e: _free_points(context).get(e, 1.0) for e in context.near(arrow, _TARGETS, _FARTHEST)}


def _pulled_by(context: Context, arrow: Element) -> dict[Element, float]:
    """Claims for the bodies behind an arrow that are tied to the rope that it runs along."""
    tail, tip = arrow.points
    claims: dict[Element, float] = {}
    for rope in context.near(arrow, {"rope"}, 2 * _TOUCH):
        in_line = closeness(turn(rope.heading, arrow.heading, period=180), _IN_LINE)
        pull = _THROUGH_ROPE * in_line * closeness(distance(rope, tail), _TOUCH) * context.support(rope)
        for body in context.of(BODIES):
            if project(body.center, tail, tip)[0] < 0:
                tied = attachments(context).get(Literal("attached", (rope, body)), 0.0)
                claims[body] = max(claims.get(body, 0.0), pull * tied)
    return claims


def _force_claim(arrow: Element, target: Element) -> float:
    ends = arrow.points[0], arrow.points[1]
    claims = []
    for end, gap, weight in zip(ends, end_gaps(arrow, target), (1.0, _AT_TIP), strict=True):
        across = abs(project(nearest_on_outline(target, end), *ends)[1])
        claims.append(weight / (1 + ((gap + _ACROSS * min(gap, across)) / _FORCE_REACH) ** 2))
    return max(claims) * _FORCE_TAKERS.get(target.kind, 1.0)


def _motion_claim(arrow: Element, target: Element) -> float:
    tail, tip = end_gaps(arrow, target)
    gap = min(tail, distance(target, along((arrow.points[0], arrow.points[1]), 0.5)), tip + _TOUCH)
    return _MOVERS.get(target.kind, 1.0) / (1 + (gap / _MOTION_REACH) ** 2)


def _belonging(
    context: Context, predicate: str, arrow: Element, claims: dict[Element, float], typed: float
) -> Scores:
    return {
        Literal(predicate, (arrow, target)): typed * chance * (1 - closeness(claims[target], _NO_TARGET))
        for target, chance in chances(claims, context.support).items()
    }
