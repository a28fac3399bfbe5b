"""Objects: clip art, coloured and put in place."""

from nutsbolts.datasets.generator.paints import darker, gradient, lighter
from nutsbolts.datasets.generator.parts.drawings import DRAWINGS, THIRD
from nutsbolts.datasets.generator.plane import (
    UP,
    convex_hull,
    extent,
    way_out,
)
from nutsbolts.datasets.generator.sketch import Layer, Mark, Part, Sketch, Trace

_CURVED = 31  # points, above which an outline is a curve
_SKINS = ((243, 200, 165), (224, 172, 130), (150, 100, 70))


def clip_art(
    sketch: Sketch,
    name: str,
    at: complex,
    size: float,
    up: complex = UP,
    *,
    hung: bool = False,
    facing: int = 0,
) -> Part:
    """An object about `size` across, that stands on `at` or hangs from it. `facing` 1 is to the right."""
    dice, style = sketch.dice, sketch.style
    drawing = DRAWINGS[name](dice)
    low, high = extent(point for outline, _ in drawing for point in outline)
    anchor = complex((low + high).real / 2, low.imag)
    if hung:
        anchor = max((way_out(outline, anchor + 1e-3, UP) for outline, _ in drawing), key=lambda z: z.imag)
    turn, facing = size * 1.25 / abs(high - low) * up / UP, facing or dice.sign()

    def placed(point: complex) -> complex:
        return at + turn * complex(facing * (point - anchor).real, (point - anchor).imag)

    coloured = any(len(set(colour)) > 1 for colour in style.art)
    palette = [dice.pick(*style.art) for _ in range(3)]
    palette += [dice.pick(*_SKINS) if coloured else style.art[0], (55, 55, 55), lighter(palette[0], 0.8)]
    if dice.chance(0.12):
        palette = [darker(palette[0], 0.2 if coloured else 0.85)] * len(palette)
    points: list[complex] = []
    for outline, use in drawing:
        outline, colour = list(map(placed, outline)), palette[use]
        shaded = style.finish not in ("flat", "patterned") and use <= THIRD
        texture = (
            gradient(*extent(outline), darker(colour, 0.2), colour, lighter(colour, 0.35)) if shaded else None
        )
        trace = Trace.ARCS if len(outline) > _CURVED else Trace.LINES
        width = min(style.line * 0.8, 1.6)
        sketch.marks.append(Mark(outline, Layer.BODY, trace, sketch.outline(colour), width, colour, texture))
        points += outline
    return sketch.add(Part("object", points, name=name, hull=convex_hull(points)))
