"""The observed predicates of `rules.psl`. Each folds a rule's geometry into one atom."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from nutsbolts.physics.contact import edges
from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL
from nutsbolts.physics.diagram.label.placement import suggests
from nutsbolts.physics.diagram.literal.statements import stated_by, type_stated_by
from nutsbolts.physics.geometry import box_area, overlap, shared_area
from nutsbolts.physics.matching import element_cost, segment_cost
from nutsbolts.physics.scene import RELATIONS, SEGMENTS, Element, Label, Literal, Text
from nutsbolts.solver.pipeline.blueprint import Blueprint

A = TypeVar("A", Element, Text)
B = TypeVar("B", Element, Text)
Pairs = list[tuple[Any, Any]]

_ON_STROKE = 10.0  # pixels
_LABEL_REACH = 60.0
_STROKE_DIAGONAL = WORKING_DIAGONAL / 3  # Two readings of one stroke lie closer than the scorer asks.
_MOSTLY = 0.7
_TEXT_SHARED = 0.4
_BODY_OVERLAP = 0.35
_FAINTEST_SUGGESTION = 0.3
_DRAWN_OVER = ({"arrow", "rope"}, {"arrow", "rod"}, {"arrow", "ground"})


def add_relations(pipeline: Blueprint) -> None:
    def relate(name: str, first: str, second: str, function: Callable[[Any, Any], Any]) -> None:
        pipeline.relation(first, second, name=name, batch=True)(function)

    relate("meets", "corner", "line", _nearby(_ends_at, _ON_STROKE))
    relate("lettering", "text", "line", _nearby(_mostly_within, 0))
    relate("side", "object", "line", _nearby(_follows, _ON_STROKE))
    relate("stem", "high_level", "line", _nearby(_follows, _ON_STROKE))
    relate("vertex", "high_level", "corner", _nearby(_turns_at, _ON_STROKE))
    relate("glyph", "high_level", "text", _nearby(lambda element, text: _mostly_within(text, element), 0))
    relate("suggested", "high_level", "text", _nearby(_suggested, _LABEL_REACH))
    relate("suggested_body", "object", "text", _nearby(_suggested, _LABEL_REACH))

    relate("rival_lines", "line", "line", _nearby(_duplicates, _ON_STROKE))
    relate("rival_texts", "text", "text", _nearby(_share_ink, 0))
    relate("rival_bodies", "object", "object", _nearby(lambda a, b: overlap(a.box, b.box) > _BODY_OVERLAP, 0))
    relate("nested", "object", "object", _nearby(_mostly_within, 0))
    relate("rival_elements", "high_level", "high_level", _nearby(_duplicates, _ON_STROKE))
    relate("confused", "high_level", "high_level", _nearby(_one_shape, _ON_STROKE))
    relate("confused_body", "high_level", "object", _nearby(_one_shape, _ON_STROKE))

    relate("reads", "label", "text", _built_on(lambda label: [label.text]))
    relate("names", "label", "high_level", _built_on(lambda label: [label.element]))
    relate("names_body", "label", "object", _built_on(lambda label: [label.element]))
    relate("about", "literal", "high_level", _built_on(lambda literal: literal.elements))
    relate("about_body", "literal", "object", _built_on(lambda literal: literal.elements))
    relate("joins", "literal", "high_level", _built_on(_joined))
    relate("joins_body", "literal", "object", _built_on(_joined))
    relate("stated", "literal", "label", _implied_by(stated_by))
    relate("typed", "literal", "label", _implied_by(lambda label: [type_stated_by(label)]))


def _nearby(
    holds: Callable[[A, B], float], reach: float
) -> Callable[[Sequence[A], Sequence[B]], dict[Any, float]]:
    """A relation that is tried only on pairs whose boxes come within `reach`."""

    def relation(first: Sequence[A], second: Sequence[B]) -> dict[Any, float]:
        return {(a, b): degree for a, b in _near_pairs(first, second, reach) if (degree := holds(a, b))}

    return relation


def _near_pairs(first: Sequence[A], second: Sequence[B], reach: float) -> Iterator[tuple[A, B]]:
    a, b = (np.array([thing.box for thing in things]).reshape(-1, 4) for things in (first, second))
    gaps = np.maximum(a[:, None, :2] - b[None, :, 2:], b[None, :, :2] - a[:, None, 2:]).max(axis=2)
    return (
        (first[i], second[j]) for i, j in np.argwhere(gaps <= reach).tolist() if first[i] is not second[j]
    )


def _built_on(parts: Callable[[Any], Sequence[object]]) -> Callable[[Sequence[Any], Sequence[Any]], Pairs]:
    return lambda wholes, earlier: [
        (whole, part) for whole in wholes for part in parts(whole) if part in earlier
    ]


def _implied_by(
    implies: Callable[[Label], Sequence[Literal | None]],
) -> Callable[[Sequence[Any], Sequence[Any]], Pairs]:
    return lambda literals, labels: [
        (said, label) for label in labels for said in implies(label) if said in literals
    ]


def _joined(literal: Literal) -> tuple[Element, ...]:
    return literal.elements if literal.predicate in RELATIONS else ()


def _ends_at(corner: Element, line: Element) -> bool:
    return min(math.dist(corner.points[0], end) for end in (line.points[0], line.points[-1])) <= _ON_STROKE


def _turns_at(element: Element, corner: Element) -> bool:
    vertices = {"wedge": element.points, "angle": element.points[1:2]}.get(element.kind, ())
    return any(math.dist(vertex, corner.points[0]) <= _ON_STROKE for vertex in vertices)


def _follows(element: Element, line: Element) -> bool:
    """Whether a line is an element's stem, or a side of it."""
    if line.kind != "line" or element.kind in ("angle", "object"):
        return False
    return any(segment_cost(edge, line.points, _STROKE_DIAGONAL) <= 1 for edge in edges(element))


def _mostly_within(outer: Element | Text, inner: Element) -> bool:
    left, top, right, bottom = inner.box
    padded = left - 1, top - 1, right + 1, bottom + 1
    return shared_area(outer.box, padded) >= _MOSTLY * box_area(padded)


def _suggested(element: Element, text: Text) -> float:
    degree = suggests(text, element)
    return degree if degree >= _FAINTEST_SUGGESTION else 0.0


def _share_ink(a: Text, b: Text) -> bool:
    return shared_area(a.box, b.box) > _TEXT_SHARED * min(box_area(a.box), box_area(b.box))


def _duplicates(a: Element, b: Element) -> bool:
    diagonal = _STROKE_DIAGONAL if a.kind in SEGMENTS else WORKING_DIAGONAL
    return a.kind == b.kind and min(element_cost(a, b, diagonal), element_cost(b, a, diagonal)) <= 1


def _one_shape(a: Element, b: Element) -> bool:
    """Whether two elements differ in kind or in direction, but not in place."""
    if {a.kind, b.kind} in _DRAWN_OVER or _duplicates(a, b):
        return False
    if {a.kind, b.kind} <= SEGMENTS:
        return segment_cost(a.points, b.points, _STROKE_DIAGONAL) <= 1
    return a.kind != b.kind and "angle" not in (a.kind, b.kind) and overlap(a.box, b.box) > _MOSTLY
