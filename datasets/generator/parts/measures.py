"""Dotted lines, angles, dimensions and axes."""

from nutsbolts.datasets.generator.parts.strokes import dashes, head, pointer, thin_head
from nutsbolts.datasets.generator.plane import RIGHT, along, arc, bearing, dot, polar, smoothed, unit
from nutsbolts.datasets.generator.quantities import beside, label
from nutsbolts.datasets.generator.sketch import Layer, Note, Part, Sketch, Spot, Trace

_METRES_PER_UNIT = 0.02
_ROOMY = 130  # radius in ems times degrees, from which a label may fit inside an arc
_LEVEL = 1e-6


def dotted(sketch: Sketch, start: complex, end: complex) -> Part:
    """A dotted line, or more of one that it continues. `ink_dotted_lines` draws them."""
    way, length = unit(end - start), abs(end - start)
    for part in sketch.parts:
        if part.kind == "dotted_line":
            low, high = sorted(((point - start) / way for point in part.points), key=lambda z: z.real)
            if abs(low.imag) + abs(high.imag) < 1 and low.real <= length + 1 and high.real >= -1:
                part.points = [start + way * min(low.real, 0), start + way * max(high.real, length)]
                return part
    return sketch.add(Part("dotted_line", [start, end]))


def ink_dotted_lines(sketch: Sketch) -> None:
    for part in sketch.parts:
        if part.kind == "dotted_line":
            dashes(sketch, part.points)


def side_name(way: complex, part: Part) -> Part | str:
    """What an angle calls a side that is only a reference."""
    return "horizontal" if abs(way.imag) < _LEVEL else "vertical" if abs(way.real) < _LEVEL else part


def angle(
    sketch: Sketch,
    vertex: complex,
    first: tuple[complex, Part | str],
    second: tuple[complex, Part | str],
    room: float = 80,
    clear: float = 0,
) -> Part:
    """The angle between two sides, each a direction and what lies along it, at least `room` long.

    Its arc keeps further than `clear` from the vertex.
    """
    dice, em = sketch.dice, sketch.style.em
    start, sweep = bearing(first[0]), bearing(second[0] / first[0])
    radius = max(clear + 10, min(room * 0.85, dice.between(22, 52) * max(1, 35 / abs(sweep))))
    curve = arc(vertex, radius, start, sweep)
    manner = dice.weighted({"arc": 76, "arrow": 8, "arrows": 6, "double": 2, "bare": 8 * (abs(sweep) < 65)})
    if manner in ("arrow", "arrows") and abs(curve[0] - curve[-1]) > 2.4 * thin_head(sketch):
        pointer(sketch, curve)
        if manner == "arrows":
            way = unit(curve[0] - curve[2])
            head(sketch, curve[0], way, thin_head(sketch), sketch.style.ink, sketch.style.line, Layer.MEASURE)
    elif manner != "bare":
        for offset in (0, -4) if manner == "double" else (0,):
            width = min(sketch.style.line, 2)
            sketch.stroke(arc(vertex, radius + offset, start, sweep), Layer.MEASURE, None, width, Trace.ARCS)
    part = sketch.add(Part("angle", [curve[0], vertex, curve[-1]]))
    sketch.fact("between", part, first[1], second[1])
    middle = polar(start + sweep / 2)
    spots = [Spot(vertex + (radius + step * em) * middle, middle) for step in (-0.1, 0.4, 1)]
    if radius * abs(sweep) > _ROOMY * em and dice.chance(0.3):
        spots.insert(0, Spot(vertex + radius * middle, -middle))
    spots += [Spot(vertex + (radius + em) * polar(start + sweep * share)) for share in (0.3, 0.7)]
    if manner != "bare":
        outward = 1j if sweep > 0 else -1j
        spots += [Spot(curve[0], -outward * unit(first[0])), Spot(curve[-1], outward * unit(second[0]))]
    spots += [Spot(vertex + (radius + step * em) * middle, middle) for step in (1.8, 2.6)]
    if manner == "bare" or dice.chance(0.97):
        label(sketch, part, "angle", spots, abs(sweep))
    return part


def angle_from(
    sketch: Sketch, vertex: complex, reference: complex, way: complex, part: Part, clear: float = 0
) -> Part:
    """The angle that a part makes with a dotted line drawn for the purpose."""
    length = sketch.dice.between(55, 105) + clear / 2
    line = dotted(
        sketch, vertex - reference * sketch.dice.pick(0, 0, 0, length * 0.6), vertex + reference * length
    )
    return angle(sketch, vertex, (reference, side_name(reference, line)), (way, part), length, clear)


def dimension(sketch: Sketch, start: complex, end: complex, offset: float = 0, role: str = "length") -> Part:
    """The distance between two points, marked `offset` to the left of the way from one to the other."""
    dice, style = sketch.dice, sketch.style
    way = unit(end - start)
    out = 1j * way * (1 if offset >= 0 else -1)
    a, b = start + out * abs(offset), end + out * abs(offset)
    manner = dice.weighted({"arrows": 84, "ticks": 9, "brace": 7})
    width = min(style.line, 2.2)
    if manner == "brace":
        _brace(sketch, a, b, out, width)
    else:
        ends = [a, b]
        if manner == "arrows":
            length = min(thin_head(sketch), abs(b - a) / 3)
            tips = ((a, -way), (b, way))
            ends = [head(sketch, tip, to, length, style.ink, width, Layer.MEASURE) for tip, to in tips]
        sketch.stroke(ends, Layer.MEASURE, width=width)
        _extensions(sketch, [(start, a), (end, b)], out, needed=manner == "ticks")
    part = sketch.add(Part("dimension", [a, b]))
    middle = along(a, b, 0.5)
    spots = [Spot(middle + out * 7 * (manner == "brace"), out), *beside(sketch, a, b, 1, 0.5, 0.35, 0.65)]
    note = label(sketch, part, role, spots, abs(b - a) * _METRES_PER_UNIT)
    needs = style.em * (abs(way.real) * 0.6 * len(note.text) + abs(way.imag)) + 3.5 * thin_head(sketch)
    wide = abs(way.imag) * 0.3 * style.em * len(note.text) > max(abs(offset), 25)
    if manner != "brace" and needs < abs(b - a) and not wide and dice.chance(0.6):
        note.spots, note.clears = [Spot(middle)], True
    elif abs(way.imag) > _LEVEL and len(note.text) > 2 and dice.chance(0.2):
        note.baseline = way
    return part


def radius(sketch: Sketch, centre: complex, length: float) -> Part:
    rim = centre + length * polar(sketch.dice.pick(45, 135, -45, -135) + sketch.dice.between(-25, 25))
    pointer(sketch, [centre, rim])
    part = sketch.add(Part("dimension", [centre, rim]))
    label(sketch, part, "radius", [*beside(sketch, centre, rim, 0, 0.5, 0.3), Spot(rim, unit(rim - centre))])
    return part


def axis(sketch: Sketch, start: complex, tip: complex, name: str, *, headed: bool = True) -> Part:
    if headed:
        pointer(sketch, [start, tip])
    else:
        sketch.stroke([start, tip], Layer.MEASURE)
    part, way = sketch.add(Part("axis", [start, tip])), unit(tip - start)
    if abs(tip - start) > 150 and sketch.dice.chance(0.1):
        for i in range(1, 8):
            at = along(start, tip, i / 8)
            sketch.stroke([at - 4j * way, at + 4j * way], Layer.MEASURE)
    spots = sketch.dice.shuffled([Spot(tip, way), *beside(sketch, start, tip - 5 * way, 3, 1)])
    sketch.notes.append(Note(name, spots, part, [("symbol", name)]))
    return part


def axes(
    sketch: Sketch, origin: complex, size: complex, right: complex = RIGHT, behind: float = 0
) -> tuple[Part, Part]:
    """x and y, reaching the two parts of `size` from the origin, and the share `behind` of that back."""
    dice = sketch.dice
    names = dice.weighted({("x", "y"): 80, ("+x", "+y"): 10, ("X", "Y"): 7, ("x", "z"): 3})
    headed = dice.chance(0.85)
    x, y = (
        axis(sketch, origin - reach * behind, origin + reach, name, headed=headed)
        for reach, name in zip((right * size.real, 1j * right * size.imag), names, strict=True)
    )
    if dice.chance(0.15):
        sketch.notes.append(
            Note(dice.pick("O", "0"), [Spot(origin, right * polar(d)) for d in (225, 135, 315)])
        )
    return x, y


def _extensions(sketch: Sketch, ends: list[tuple[complex, complex]], out: complex, *, needed: bool) -> None:
    """The short lines across a dimension's ends, which may reach back to what is measured."""
    manner = sketch.dice.weighted({"tick": 50, "long": 25, "dashed": 10, "none": 0 if needed else 15})
    tick = sketch.dice.between(5, 9)
    for measured, end in ends:
        far = dot(end - measured, out) > 24
        if manner == "dashed" and far:
            dotted(sketch, measured, end + out * tick)
        elif manner != "none":
            foot = measured + 4 * out if manner == "long" and far else end - out * tick
            sketch.stroke([foot, end + out * tick], Layer.MEASURE, width=min(sketch.style.line, 1.6))


def _brace(sketch: Sketch, start: complex, end: complex, out: complex, width: float) -> None:
    middle = along(start, end, 0.5)
    for tip in (start, end):
        step = unit(middle - tip) * min(12, abs(middle - tip) / 3)
        half = [tip - 7 * out, tip, tip + step, middle - step, middle, middle + 7 * out]
        sketch.stroke(smoothed(half, closed=False), Layer.MEASURE, None, width, Trace.ARCS)
