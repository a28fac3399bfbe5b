"""Which of a figure's things move, and which of those move together."""

from collections.abc import Collection

from nutsbolts.physics.arrangement.drawing import PARALLEL, UP, Drawing
from nutsbolts.physics.arrangement.rigging import End, groups, ropes
from nutsbolts.physics.geometry import turn
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.scene import BODIES, Element

_LEVER_FORCES = 3
"""Any body with this many upright forces, and labelled lengths between them, is a lever."""


def joined(
    drawing: Drawing, ends: list[End], named: Collection[Element], seeds: Collection[Element]
) -> list[Element]:
    """The one group of moving things that holds any of `seeds`. Raises Unsolved."""
    things = dict.fromkeys([*drawing.all(*BODIES, "point"), *(end.holder for end in ends if end.holder)])
    moving = [
        thing for thing in things if thing in named and thing.kind in BODIES or _moves(drawing, ends, thing)
    ]
    links = [[end.holder for end in rope if end.holder in moving or end.rim] for rope in ropes(ends)]
    for body in moving:
        others = [e for how in ("rests_on", "touches", "attached") for e in drawing.related(how, body)]
        links.append([body, *(other for other in others if other in moving)])
    found = [group for group in groups(links) if group & {*seeds} & {*moving}]
    if len(found) != 1:
        raise Unsolved("it is not clear which of the figure's bodies the question is about")
    return [thing for thing in moving if thing in found[0]]


def lever_axis(drawing: Drawing, body: Element) -> Element | None:
    """The line along which a body's lever arms lie; None for one that can be taken as a point."""
    if body.kind == "rod":
        return body
    upright = [arrow for arrow in drawing.forces(body) if turn(arrow.heading, UP, 180) <= PARALLEL]
    if len(upright) < _LEVER_FORCES or len(drawing.lengths(0)) < _LEVER_FORCES - 1:
        return None
    return Element("line", tuple((x, body.center[1]) for x in body.box[::2]))


def seat_heading(drawing: Drawing, body: Element) -> float | None:
    """The heading, rightwards or upwards, of the surface that a body slides on."""
    walls = [each for each in drawing.related("touches", body) if each.kind == "ground"]
    if surface := drawing.seat(body) or next(iter(walls), None):
        return UP - (UP - drawing.heading(surface)) % 180
    return 0.0 if drawing.related("rests_on", body) else None


def _moves(drawing: Drawing, ends: list[End], thing: Element) -> bool:
    """False for anchors, bracketed pulleys and scenery: tables and helpers of which nothing is said."""
    held = [end for end in ends if end.holder == thing]
    if thing.kind == "pulley":
        anchored = [end.run for end in ends if end.holder and end.holder.kind in ("ground", "wedge")]
        return any(not end.rim and end.run not in anchored for end in held)
    if thing.kind == "point":
        return len(held) + len(drawing.forces(thing)) > 1
    if drawing.quantity(thing, "kg", "N") or drawing.forces(thing):
        return thing.kind in BODIES
    carries = any(thing in drawing.related("rests_on", other) for other in drawing.all(*BODIES))
    scenery = carries and not held and not drawing.symbol(thing)
    return thing.kind == "rod" or (thing.kind in ("block", "ball") and not scenery)
