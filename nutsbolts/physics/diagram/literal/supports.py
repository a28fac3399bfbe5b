"""Rules for `rests_on` and `touches`: bodies in contact from below and from the side."""

import math

import numpy as np

from nutsbolts.physics.contact import Contact, closeness, contacts, nearest_on_outline
from nutsbolts.physics.diagram.literal.attachments import rod_attachments
from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.diagram.literal.statements import canonical
from nutsbolts.physics.scene import BODIES, Element, Literal

Pairs = dict[tuple[Element, Element], float]

_SURFACES = BODIES | {"ground", "wedge"}
_FARTHEST = 70
_REACH = 11
_ROD_HALF_WIDTH = 12
_SUNK = {"object": 0.35, "rod": 0.1, "block": 0.1, "ball": 0.1}  # shares of a body's depth
_WALL_TILT = 72  # degrees
_BODY_SIDE_TILT = 52
_CEILING_TILT = 130
_LOOSE_BOX = 0.75  # an object's box says little of where its outline is
_FOOTING = 0.4  # the share of an object's breadth that must be over its surface
_ROD_ON_ROD = 0.4  # rods that meet are more often jointed
_WEDGE_AS_WALL = 0.3  # a side that is touched is a ground of its own
_WHEEL_HEIGHT = 0.8  # of the depth of a cart's body
_ON_WHEELS = 0.85
_WHEEL_CONTRAST = 50
_STRIP = (5, 48)  # rows and columns sampled under a cart
_FULCRUM_DROP = 4


@per_context
def restings(context: Context) -> Scores:
    """A body rests on the face under it, unless it is fixed there or another body lies between."""
    below = _contacts(context)[0]
    scores = {}
    for (body, base), score in below.items():
        between = {
            other: min(carried, below.get((other, base), 0.0))
            for (upper, other), carried in below.items()
            if upper is body and other is not base
        }
        scores[Literal("rests_on", (body, base))] = score * (1 - context.likeliest(between))
    return scores | _on_fulcrums(context)


@per_context
def touchings(context: Context) -> Scores:
    scores: Scores = {}
    for pair, score in _contacts(context)[1].items():
        literal = canonical("touches", *pair)
        scores[literal] = max(scores.get(literal, 0.0), score)
    return scores


@per_context
def _contacts(context: Context) -> tuple[Pairs, Pairs]:
    """How well each body meets each other element from above, and from the side."""
    below: Pairs = {}
    beside: Pairs = {}
    fixed = rod_attachments(context)
    for body in context.of(BODIES):
        for other in context.near(body, _SURFACES, _FARTHEST):
            joints = (Literal("attached", pair) for pair in ((body, other), (other, body)))
            loose = 1 - max(fixed.get(joint, 0.0) for joint in joints)
            steepest = _BODY_SIDE_TILT if other.kind in BODIES else _WALL_TILT
            for contact in contacts(body, other):
                score = _meeting(body, other, contact)
                if contact.tilt < steepest:
                    score = max(score, _on_wheels(context, body, other, contact))
                    below[body, other] = max(below.get((body, other), 0.0), loose * score)
                elif contact.tilt < min(_CEILING_TILT, 180 - steepest):
                    score *= _WEDGE_AS_WALL if other.kind == "wedge" else 1.0
                    beside[body, other] = max(beside.get((body, other), 0.0), loose * score)
    return below, beside


def _meeting(body: Element, other: Element, contact: Contact) -> float:
    kinds = body.kind, other.kind
    if contact.clearance > 0:
        gap = contact.clearance - _ROD_HALF_WIDTH * kinds.count("rod")
    else:
        gap = -contact.clearance - max(_SUNK[body.kind], _SUNK.get(other.kind, 0.0)) * contact.depth
    overhang = contact.overhang + (0 if other.radius else _REACH / 2)
    if body.kind == "object" and other.kind not in BODIES:
        overhang += _FOOTING * contact.breadth
    doubt = _LOOSE_BOX if "object" in kinds and other.kind in BODIES else 1.0
    if kinds == ("rod", "rod"):
        doubt = _ROD_ON_ROD
    return doubt * closeness(overhang, _REACH / 2) * closeness(gap, _REACH)


def _on_wheels(context: Context, body: Element, base: Element, contact: Contact) -> float:
    """A cart's block leaves out its wheels: they show as ink at every height of the gap under it."""
    if (
        body.kind != "block"
        or contact.overhang > 0
        or not 0 < contact.clearance < _WHEEL_HEIGHT * contact.depth
    ):
        return 0.0
    heights = np.linspace(0.25, 0.75, _STRIP[0])[:, None, None] * contact.clearance
    strip = np.linspace(*contact.foot, _STRIP[1]) + heights * np.array(contact.normal)
    xs, ys = np.rint(strip).astype(int).transpose(2, 0, 1)
    rows = context.gray[ys.clip(0, context.gray.shape[0] - 1), xs.clip(0, context.gray.shape[1] - 1)]
    marked = np.abs(rows - np.median(rows)) > _WHEEL_CONTRAST
    halves = np.split(marked, 2, axis=1)
    return _ON_WHEELS * min(float(half.any(axis=1).mean()) for half in halves) ** 2


def _on_fulcrums(context: Context) -> Scores:
    """A fulcrum's tip lies just under a rod, and not on its middle line as a pin does."""
    scores = {}
    for body in context.of({"rod"}):
        for point in context.near(body, {"point"}, 2 * _REACH):
            edge = nearest_on_outline(body, point.center)
            gap = math.dist(edge, point.center)
            drop = point.center[1] - edge[1]
            at_end = closeness(min(math.dist(point.center, end) for end in body.points), 2 * _REACH)
            under = 1 - closeness(drop, _FULCRUM_DROP)
            scores[Literal("rests_on", (body, point))] = under * (1 - at_end) * closeness(gap, 2 * _REACH)
    return scores
