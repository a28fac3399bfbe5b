"""The rule for `attached`: what ropes, springs and rods end on."""

import math

from nutsbolts.physics.contact import closeness, distance, nearest_on_outline
from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.geometry import Point, project, turn
from nutsbolts.physics.meaning import meanings
from nutsbolts.physics.rivalry import chances
from nutsbolts.physics.scene import BODIES, Element, Literal

_ANCHORS = BODIES | {"pulley", "ground", "wedge", "point"}
_FARTHEST = 130
_REACH = 20
# The share of a gap that counts, straight ahead of a cord's end, where a fitting may span it.
_HOOK = 0.25
_EYELET = 0.55
_ROD_HALF_WIDTH = 6
_PREFERENCE = {"wedge": 0.6, "ground": 0.8, "object": 0.85, "rod": 0.9}
_NO_ANCHOR = 0.2
_PIN_REACH = 12
_BRACKET_REACH = 40
_SQUARE_ON = 20  # degrees
_LEANING = 0.25
_HELD = 0.7
_END_ON = {"ball": 0.85, "block": 0.6, "object": 0.5, "rod": 0.3, "pulley": 0.6}


@per_context
def attachments(context: Context) -> Scores:
    return _cord_attachments(context) | rod_attachments(context)


@per_context
def rod_attachments(context: Context) -> Scores:
    """A rod is attached to its pins, to the ground that holds a pin, and to the bodies on its ends."""
    scores = {}
    for rod in context.of({"rod"}):
        for other in context.near(rod, _ANCHORS, _FARTHEST):
            if other.kind == "point":
                score = _pinned(context, rod, other)
            elif other.kind in ("ground", "wedge"):
                score = max(_fixed(context, rod, end, other) for end in rod.points)
            else:
                gap = min(distance(rod, other.center), *(distance(other, end) for end in rod.points))
                score = _END_ON[other.kind] * closeness(gap, _PIN_REACH)
            scores[Literal("attached", (rod, other))] = score
    return scores


@per_context
def _cord_attachments(context: Context) -> Scores:
    scores: Scores = {}
    for cord in context.of({"rope", "spring"}):
        anchors = context.near(cord, _ANCHORS, _FARTHEST)
        for start, end in (cord.points, cord.points[::-1]):
            claims = {anchor: _end_claim(cord, start, end, anchor) for anchor in anchors}
            for anchor, chance in chances(claims, context.support).items():
                literal = Literal("attached", (cord, anchor))
                score = chance * (1 - closeness(claims[anchor], _NO_ANCHOR))
                scores[literal] = max(scores.get(literal, 0.0), score)
    return scores


def _end_claim(cord: Element, start: Point, end: Point, anchor: Element) -> float:
    """How well a cord, taken from `start` to `end`, ends on an anchor."""
    gap = distance(anchor, end)
    if gap > distance(anchor, start):
        return 0.0
    if gap:
        ahead, across = project(nearest_on_outline(anchor, end), end, start)
        fitting = _HOOK if cord.kind == "rope" and anchor.kind in BODIES else _EYELET
        gap = math.hypot(ahead * (fitting if ahead < 0 else 1), across)
    if anchor.kind == "rod":
        gap -= _ROD_HALF_WIDTH
    return _PREFERENCE.get(anchor.kind, 1.0) * closeness(gap, _REACH)


def _pinned(context: Context, rod: Element, point: Element) -> float:
    """A dot on a rod is a pin, unless it is labelled as the centre of mass."""
    labels = context.labels[point].items()
    centre = max((support for label, support in labels if "centre" in meanings(label.text.text)), default=0.0)
    return (1 - centre) * closeness(distance(rod, point.center), _PIN_REACH)


def _fixed(context: Context, rod: Element, end: Point, ground: Element) -> float:
    """Whether a rod's end is fixed to a surface, rather than leaning on it."""
    gap = distance(ground, end)
    pins = context.near(rod, {"point"}, _REACH)
    hinged = context.likeliest({pin: closeness(math.dist(pin.center, end), _REACH) for pin in pins})
    ropes = context.near(rod, {"rope"}, _REACH)
    held = context.likeliest(
        {rope: closeness(min(distance(rod, p) for p in rope.points), _REACH) for rope in ropes}
    )
    square = closeness(90 - turn(rod.heading, ground.heading, period=180), _SQUARE_ON)
    bare = max(_LEANING, _HELD * max(held, square)) * closeness(
        gap, _REACH + held * (_BRACKET_REACH - _REACH)
    )
    return max(hinged * closeness(gap, _BRACKET_REACH), bare)
