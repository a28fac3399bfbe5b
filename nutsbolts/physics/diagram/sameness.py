"""When two candidates are one thing, and how well a candidate matches a label."""

from nutsbolts.physics.contact import box_gap
from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL
from nutsbolts.physics.geometry import overlap
from nutsbolts.physics.matching import NEAR, VERTEX_NEAR, element_cost, spelling, text_cost
from nutsbolts.physics.scene import SYMMETRIC_FROM, Element, Label, Literal, Text

# Merging is stricter than scoring, which would not tell apart two ropes that hang side by side.
_MERGING_DIAGONAL = WORKING_DIAGONAL / 2
_MERGING_COST = 0.8
_MERGING_OVERLAP = 0.5
_FLAWED_MATCH = 0.3  # In the right place, but misread or of another kind.
_FARTHEST_MATCH = max(NEAR, VERTEX_NEAR) * WORKING_DIAGONAL


def same_element(a: Element, b: Element) -> bool:
    return element_cost(a, b, _MERGING_DIAGONAL) <= _MERGING_COST


def same_corner(a: Element, b: Element) -> bool:
    return element_cost(a, b, WORKING_DIAGONAL) <= _MERGING_COST


def same_text(a: Text, b: Text) -> bool:
    return overlap(a.box, b.box) >= _MERGING_OVERLAP and spelling(a.text) == spelling(b.text)


def element_match(gold: Element, found: Element) -> float:
    if box_gap(gold.box, found.box) > _FARTHEST_MATCH or element_cost(gold, found, WORKING_DIAGONAL) > 1:
        return 0.0
    return 1.0 if gold.kind == found.kind else _FLAWED_MATCH


def text_match(gold: Text, found: Text) -> float:
    if text_cost(gold, found) > 1:
        return 0.0
    return 1.0 if spelling(gold.text) == spelling(found.text) else _FLAWED_MATCH


def label_match(gold: Label, found: Label) -> bool:
    return bool(text_match(gold.text, found.text) and element_match(gold.element, found.element))


def literal_match(gold: Literal, found: Literal) -> bool:
    if gold.predicate != found.predicate or len(gold.arguments) != len(found.arguments):
        return False
    fixed = SYMMETRIC_FROM.get(gold.predicate, len(gold.arguments))
    swapped = (*found.arguments[:fixed], *reversed(found.arguments[fixed:]))
    return any(all(map(_argument_match, gold.arguments, order)) for order in {found.arguments, swapped})


def _argument_match(gold: Element | str, found: Element | str) -> bool:
    if isinstance(gold, Element) and isinstance(found, Element):
        return bool(element_match(gold, found))
    return isinstance(gold, str) and isinstance(found, str) and spelling(gold) == spelling(found)
