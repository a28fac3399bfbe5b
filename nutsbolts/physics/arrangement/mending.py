"""Slips of the diagram parser that a scene alone gives away."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from nutsbolts.physics.arrangement.drawing import PARALLEL, Drawing, slanted
from nutsbolts.physics.arrangement.labels import is_in, read_quantity
from nutsbolts.physics.contact import edges
from nutsbolts.physics.geometry import heading, turn
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.meaning import MULTIPLE_OF_M
from nutsbolts.physics.scene import BODIES, Element, Literal, Scene

_OUT_OF_SCALE = 30
"""Degrees between an angle and its label, beyond which the label was misread."""


def mended(scene: Scene) -> Scene:
    """With its labels sorted into symbols and values, and with the slopes that the parser missed."""
    seats = list(_missed_slopes(Drawing(scene)))
    slopes = dict.fromkeys(seat.elements[1] for seat in seats)
    literals = (*map(_reread, scene.literals), *seats)
    return replace(scene, elements=(*scene.elements, *slopes), literals=literals)


def plausible(element: Element, label: Quantity) -> bool:
    """False for an angle that is drawn far from its label."""
    if element.kind != "angle" or not is_in(label, "rad"):
        return True
    drawn = turn(*(heading(element.points[1], end) for end in element.points[::2]))
    return abs(drawn - math.degrees(label.si)) < _OUT_OF_SCALE


def _reread(literal: Literal) -> Literal:
    """`6O°` is a value, and `2m` on a block is a symbol."""
    label = literal.arguments[-1]
    if literal.predicate not in ("symbol", "value") or not isinstance(label, str):
        return literal
    multiple = any(e.kind in BODIES - {"rod"} for e in literal.elements) and MULTIPLE_OF_M.fullmatch(label)
    measure = literal.predicate == "value" or (re.search(r"°| \w", label) and read_quantity(label))
    return Literal("value" if measure and not multiple else "symbol", literal.arguments)


def _missed_slopes(drawing: Drawing) -> Iterator[Literal]:
    """A tilted block on nothing lies on a slope, if its underside runs to the vertex of a marked angle."""
    for block in drawing.all("block"):
        if drawing.related("rests_on", block):
            continue
        faces = [Element("ground", edge) for edge in edges(block)]
        undersides = [face for face in faces if slanted(face) and face.center[1] > block.center[1]]
        for face in undersides:
            for vertex in (mark.points[1] for mark in drawing.all("angle")):
                slope = Element("ground", (vertex, max(face.points, key=lambda end: math.dist(end, vertex))))
                if slope.length > face.length and turn(slope.heading, face.heading, 180) <= PARALLEL / 2:
                    yield Literal("rests_on", (block, slope))
