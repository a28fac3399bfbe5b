"""Dashes, arrowheads and dots, of which several kinds of part are made."""

from collections.abc import Sequence

from nutsbolts.datasets.generator.paints import Colour, lighter
from nutsbolts.datasets.generator.plane import along, circle, unit
from nutsbolts.datasets.generator.sketch import Layer, Sketch, Trace


def dashes(
    sketch: Sketch,
    path: Sequence[complex],
    layer: Layer = Layer.MEASURE,
    colour: Colour | None = None,
    width: float | None = None,
) -> None:
    """A dashed path, stretched a little so that it starts and ends on a dash."""
    width = width or sketch.style.line
    dash, gap = max(sketch.style.dash[0], width * 1.2), max(sketch.style.dash[1], width * 1.2)
    length = sum(abs(b - a) for a, b in zip(path, path[1:], strict=False))
    count = max(2, round((length + gap) / (dash + gap)))
    total = count * (dash + gap) - gap

    def at(travelled: float) -> complex:
        index = min(travelled / total * (len(path) - 1), len(path) - 1.000001)
        return along(path[int(index)], path[int(index) + 1], index % 1)

    for i in range(count):
        start = i * (dash + gap)
        sketch.stroke([at(start), at(start + dash)], layer, colour, width, Trace.NOTHING)


def head(
    sketch: Sketch, tip: complex, way: complex, length: float, colour: Colour, width: float, layer: Layer
) -> complex:
    """An arrowhead. Returns the point at which its stem should stop."""
    style = sketch.style
    back = tip - way * length
    barb = 1j * way * max(length * style.head_spread, width * 1.15)
    if style.head == "open":
        for side in (barb, -barb):
            sketch.stroke([along(tip, back + 1.25 * side, 0.85), tip], layer, colour, width, Trace.NOTHING)
        return tip
    notch = along(back, tip, 0.25) if style.head == "notched" else back
    outline = [tip, back + barb, notch, back - barb]
    if style.head == "outlined":
        sketch.patch(outline, Layer.DOT, lighter(colour, 0.55))
        sketch.stroke([*outline, tip], Layer.DOT, style.ink, min(style.line, 1.2), Trace.NOTHING)
    else:
        sketch.patch(outline, layer, colour)
    return along(back, tip, 0.35)


def pointer(
    sketch: Sketch, path: Sequence[complex], layer: Layer = Layer.MEASURE, weight: float = 1.0
) -> None:
    """A thin line or curve with an arrowhead at its end: an axis, a leader, a turning arrow."""
    style = sketch.style
    width = style.line * weight
    length = min(thin_head(sketch) * weight**0.5, max(abs(point - path[-1]) for point in path) * 0.6)
    stem = [point for point in path[1:-1] if abs(point - path[-1]) > length * 0.8]
    stem = [path[0], *stem]
    neck = head(sketch, path[-1], unit(path[-1] - stem[-1]), length, style.ink, width, layer)
    sketch.stroke([*stem, neck], layer, width=width, trace=Trace.LINES if len(path) == 2 else Trace.ARCS)


def thin_head(sketch: Sketch) -> float:
    """The length of the head on a thin line."""
    return min(sketch.style.head_length * 0.8, 7 + 3 * sketch.style.line)


def disc(sketch: Sketch, centre: complex, radius: float, colour: Colour, layer: Layer = Layer.DOT) -> None:
    sketch.patch(circle(centre, radius), layer, colour)
