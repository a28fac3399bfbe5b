"""From a finished sketch to a picture and its true scene."""

import math

import cv2

from nutsbolts.datasets.generator.lettering import Typeface
from nutsbolts.datasets.generator.painting import paint
from nutsbolts.datasets.generator.paints import Pixels
from nutsbolts.datasets.generator.plane import extent, polar
from nutsbolts.datasets.generator.sketch import Part, Sketch
from nutsbolts.datasets.generator.tracing import trace
from nutsbolts.datasets.generator.typesetting import Setting, print_on, typeset
from nutsbolts.physics.scene import BODIES, Element, Label, Literal, Scene, Text, direction

_USUAL_DIAGONAL = 460  # pixels, before labels and margins
_DIAGONAL_SPREAD = 0.3
_DIAGONALS = (270, 1000)
_SMALLEST_EM = 10.5  # pixels
_BLANKED = 0.2  # ems round a note that interrupts a line


def choose_scale(sketch: Sketch) -> float:
    """Pixels per sketch unit."""
    low, high = sketch.extent()
    diagonal = _USUAL_DIAGONAL * math.exp(sketch.dice.rng.normal(0, _DIAGONAL_SPREAD))
    diagonal = min(max(diagonal, _DIAGONALS[0]), _DIAGONALS[1])
    return max(diagonal / abs(high - low), _SMALLEST_EM / sketch.style.em)


def render(sketch: Sketch, typeface: Typeface, scale: float) -> tuple[Pixels, Scene]:
    """Leaves the sketch in the picture's pixels."""
    style, em = sketch.style, sketch.style.em * scale
    sketch.marks.sort(key=lambda mark: mark.layer)
    turn = scale * polar(style.skew)
    sketch.move(lambda z: (z * turn).conjugate())
    low, high = sketch.extent()
    rim = (1 + 1j) * (1 + max(mark.width for mark in sketch.marks) / 2)
    sketch.move(lambda z: z - low + rim)
    size = high - low + 2 * rim
    picture = paint(sketch.marks, math.ceil(size.real), math.ceil(size.imag), style.paper)

    settings = typeset(sketch.notes, picture, typeface, em)
    picture = _framed(picture, sketch, settings, round(style.margin * em))
    for setting in settings:
        if setting.note.clears:
            left, top, right, bottom = (max(0, round(side)) for side in setting.box(_BLANKED * em))
            picture[top:bottom, left:right] = style.paper
    lines, corners = trace(sketch.marks, picture)
    for setting in settings:
        print_on(picture, setting, style)

    elements = {part: _element(part) for part in sketch.parts}
    texts = [Text(setting.note.text, setting.box()) for setting in settings]
    named = zip(texts, (setting.note.part for setting in settings), strict=True)
    return picture, Scene(
        size=(picture.shape[1], picture.shape[0]),
        elements=tuple(elements.values()),
        texts=tuple(texts),
        labels=tuple(Label(text, elements[part]) for text, part in named if part),
        literals=_literals(sketch, elements),
        lines=lines,
        corners=corners,
    )


def _framed(picture: Pixels, sketch: Sketch, settings: list[Setting], margin: int) -> Pixels:
    """Widen the picture to hold its notes and a margin, and move them and the sketch to suit."""
    height, width = picture.shape[:2]
    boxes = [(0, 0, width, height), *(setting.box(1) for setting in settings)]
    low, high = extent(complex(*corner) for box in boxes for corner in (box[:2], box[2:]))
    left, top = margin - int(low.real), margin - int(low.imag)
    right, bottom = margin + int(high.real) - width, margin + int(high.imag) - height
    shift = complex(left, top)
    sketch.move(lambda z: z + shift)
    for setting in settings:
        setting.corner += shift
    framed = cv2.copyMakeBorder(
        picture, top, bottom, left, right, cv2.BORDER_CONSTANT, value=sketch.style.paper
    )
    return framed.astype(picture.dtype, copy=False)


def _element(part: Part) -> Element:
    points = extent(part.points) if part.kind == "object" else part.points
    radius = part.radius if part.kind in ("ball", "pulley") else 0.0
    name = part.name if part.kind == "object" else ""
    return Element(part.kind, tuple((point.real, point.imag) for point in points), radius, name)


def _literals(sketch: Sketch, elements: dict[Part, Element]) -> tuple[Literal, ...]:
    literals = [Literal("body", (e,)) for e in elements.values() if e.kind in BODIES]
    literals += [Literal("direction", (e, direction(e))) for e in elements.values() if e.kind == "arrow"]
    for predicate, arguments in sketch.facts:
        literals.append(
            Literal(predicate, tuple(a if isinstance(a, str) else elements[a] for a in arguments))
        )
    for note in sketch.notes:
        if note.part:
            literals += [Literal(predicate, (elements[note.part], words)) for predicate, words in note.says]
    return tuple(dict.fromkeys(literals))
