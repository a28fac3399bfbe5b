"""Rules for what holds of one element: `body`, `direction`, `symbol` and `value`."""

import math

from nutsbolts.physics.diagram.literal.context import Context, Scores, per_context
from nutsbolts.physics.diagram.literal.statements import stated_by
from nutsbolts.physics.scene import BODIES, Element, Literal, direction

_END_ERROR = 2.0  # pixels across an arrow
_WOBBLES = {0: 0.6, -1: 0.15, 1: 0.15, -2: 0.05, 2: 0.05}


@per_context
def bodies(context: Context) -> Scores:
    return {Literal("body", (element,)): 1.0 for element in context.of(BODIES)}


@per_context
def directions(context: Context) -> Scores:
    """The word for each arrow's heading, and the next word too where a small error would give that."""
    scores: Scores = {}
    for arrow in context.of({"arrow"}):
        for errors, share in _WOBBLES.items():
            turned = math.radians(arrow.heading) + math.atan2(errors * _END_ERROR, arrow.length)
            word = direction(Element("arrow", ((0, 0), (math.cos(turned), -math.sin(turned)))))
            literal = Literal("direction", (arrow, word))
            scores[literal] = min(1.0, scores.get(literal, 0.0) + share)
    return scores


@per_context
def statements(context: Context) -> Scores:
    """Each `symbol` and `value` that a label states, as sure as the best such label."""
    return {
        literal: support
        for element in context.elements
        for label, support in sorted(context.labels[element].items(), key=lambda pair: pair[1])
        for literal in stated_by(label)
    }
