"""Blocks, balls, rods and points."""

from nutsbolts.datasets.generator.paints import (
    WHITE,
    Colour,
    Texture,
    darker,
    glow,
    gradient,
    grey,
    lighter,
    speckle,
    stripes,
    wood,
)
from nutsbolts.datasets.generator.parts.clipart import clip_art
from nutsbolts.datasets.generator.parts.strokes import dashes, disc
from nutsbolts.datasets.generator.plane import (
    RIGHT,
    UP,
    along,
    bar,
    capsule,
    circle,
    dot,
    edges,
    polar,
    rectangle,
    rounded,
    unit,
)
from nutsbolts.datasets.generator.quantities import around, beside, label
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Spot, Trace

_LETTER_WIDTH = 0.7  # ems, with a share of the space round a label
_SMALLEST_LABEL = 0.8  # ems


def name(sketch: Sketch, body: Part, chance: float = 0.85, up: complex = UP) -> Part:
    """Perhaps label a body with its mass or a name, inside it if there is room."""
    dice = sketch.dice
    if dice.chance(chance):
        spots = sorted(around(sketch, body, 1), key=lambda spot: dot(spot.away, up) < -0.1)
        if body.kind != "object" and dice.chance(0.85):
            shifted = [
                Spot(along(body.centre, body.edge(unit(way)), 0.48)) for way in (1j, -1, 1, -1 + 1j, 1 + 1j)
            ]
            spots = [Spot(body.centre), *shifted[: 5 * (abs(body.edge(UP) - body.centre) > 30)], *spots]
        note = label(sketch, body, "mass" if dice.chance(0.82) else "name", spots)
        room = 2 * abs(body.edge(RIGHT) - body.centre) / (_LETTER_WIDTH * len(note.text) * sketch.style.em)
        note.size = min(1, max(_SMALLEST_LABEL, room))
        if up != UP and dice.chance(0.25):
            note.baseline = -1j * up
    return body


def block(
    sketch: Sketch, foot: complex, width: float, height: float, up: complex = UP, taper: float = 0
) -> Part:
    """A block that stands on `foot`. With `taper` its top is narrower, like an iron weight's."""
    dice, style = sketch.dice, sketch.style
    corners = rectangle(foot, width, height, up)
    corners[2:] = along(corners[2], corners[3], taper), along(corners[3], corners[2], taper)
    colour, centre = dice.pick(*style.fills), foot + up * height / 2
    if style.finish == "solid" and not taper:
        depth = -1j * up * polar(40) * dice.between(8, 15)
        for (a, b), shade in zip(
            edges(corners)[1:3], (darker(colour, 0.2), lighter(colour, 0.3)), strict=True
        ):
            sketch.shape([a, b, b + depth, a + depth], Layer.BODY, shade)
    outline = rounded(corners, min(6, height / 3, width / 3)) if dice.chance(0.08) else corners
    across = dice.pick((corners[3], corners[1]), (corners[0], corners[1]), (corners[3], corners[0]))
    sketch.shape(outline, Layer.BODY, colour, _finish(sketch, colour, *across))
    inset = min(dice.between(3.5, 7), width / 4, height / 4)
    inner = [corner + unit(centre - corner) * inset * 1.4 for corner in corners]
    if style.finish == "bevelled":
        shades = darker(colour, 0.22), darker(colour, 0.12), lighter(colour, 0.45), lighter(colour, 0.25)
        for (a, b), (c, d), shade in zip(edges(corners), edges(inner), shades, strict=True):
            sketch.patch([a, b, d, c], Layer.BODY, shade)
        sketch.stroke(
            [*corners, corners[0]], Layer.BODY, sketch.outline(colour), style.line * 0.7, Trace.NOTHING
        )
    elif not taper and min(width, height) > 50 and dice.chance(0.07):
        for start, end in [(inner[0], inner[2]), (inner[1], inner[3])][: dice.whole(0, 2)] + edges(inner):
            sketch.shape(bar(start, end, inset * 1.3), Layer.BODY, lighter(colour, 0.2))
    return sketch.add(Part("block", corners, hull=corners))


def ghost(sketch: Sketch, body: Part, shift: complex) -> Part:
    """A dashed copy of a block, where it was or will be."""
    corners = [corner + shift for corner in body.points]
    for side in edges(corners):
        dashes(sketch, side, Layer.LINK)
    return sketch.add(Part("block", corners, hull=corners))


def cart(sketch: Sketch, foot: complex, width: float, height: float, up: complex = UP) -> Part:
    wheel = sketch.dice.between(6, 11)
    body = block(sketch, foot + up * wheel * sketch.dice.between(1, 2), width, height, up)
    layer, tyre = sketch.dice.pick(Layer.LINK, Layer.FITTING), sketch.dice.pick(grey(60), sketch.style.metal)
    for side in (-0.3j, 0.3j):
        hub = foot + up * (wheel + side * width)
        sketch.shape(circle(hub, wheel), layer, tyre, trace=Trace.ARCS)
        disc(sketch, hub, wheel * 0.45, grey(200) if tyre == grey(60) else sketch.style.ink, layer)
    return body


def ball(sketch: Sketch, centre: complex, radius: float, layer: Layer = Layer.BODY) -> Part:
    dice, style = sketch.dice, sketch.style
    colour = dice.pick(*style.fills, *style.art[:2])
    if style.fills == (WHITE,) and radius < 18 and dice.chance(0.35):
        colour = style.ink
    texture = _finish(sketch, colour, centre - radius, centre + radius)
    if style.finish not in ("flat", "patterned"):
        shine = centre + radius * 0.4 * polar(dice.between(60, 140))
        texture = glow(shine, radius * 1.4, lighter(colour, 0.8), colour, darker(colour, 0.3))
    sketch.shape(circle(centre, radius), layer, colour, texture, Trace.ARCS)
    if radius > 35 and dice.chance(0.25):
        ring = circle(centre, radius * dice.between(0.55, 0.88))
        sketch.shape(ring, layer, lighter(colour, 0.5), trace=Trace.ARCS)
    return sketch.add(Part("ball", [centre], radius))


def rod(sketch: Sketch, start: complex, end: complex, thickness: float, named: float = 0.25) -> Part:
    dice, style = sketch.dice, sketch.style
    colour, way = dice.pick(style.metal, darker(style.earth, 0.15), *style.fills[:7:2]), unit(end - start)
    half = 1j * way * thickness / 2
    outline = capsule(start, end, thickness, thickness) if dice.chance(0.2) else bar(start, end, thickness)
    if thickness > 13 and dice.chance(0.25):
        rungs = max(2, round(abs(end - start) / 22))
        for i in range(rungs):
            middle = along(start, end, (i + 0.5) / rungs)
            sketch.stroke([middle - half, middle + half], Layer.BODY, sketch.outline(colour), 2)
        for side in (half, -half):
            sketch.shape(bar(start + side, end + side, 3), Layer.BODY, colour)
    elif thickness < 8 and dice.chance(0.4):
        sketch.stroke(
            [start, end],
            Layer.BODY,
            sketch.outline(colour) if style.outlined else darker(colour, 0.2),
            thickness,
        )
    else:
        texture = (
            wood(dice, way, colour)
            if dice.chance(0.15)
            else _finish(sketch, colour, start + half, start - half)
        )
        sketch.shape(outline, Layer.BODY, colour, texture)
    part = sketch.add(Part("rod", [start, end], hull=outline))
    if dice.chance(named):
        label(
            sketch,
            part,
            dice.pick("mass", "length"),
            beside(sketch, start, end, thickness / 2, 0.5, 0.35, 0.65),
        )
    return part


def point(sketch: Sketch, at: complex, named: float = 0.5, *, drawn: bool = True) -> Part:
    dice, style = sketch.dice, sketch.style
    size = max(dice.between(2.8, 6), style.stem * 1.2, style.line * 1.7)
    if drawn and dice.chance(0.12):
        sketch.shape(circle(at, size), Layer.DOT, style.paper, trace=Trace.NOTHING)
    elif drawn:
        disc(sketch, at, size, style.art[0] if not style.outlined and dice.chance(0.2) else style.ink)
    part = sketch.add(Part("point", [at], size))
    if dice.chance(named):
        label(sketch, part, "point", around(sketch, part))
    return part


def resting(
    sketch: Sketch, support: Part, foot: complex, up: complex = UP, size: float = 1, variety: float = 1
) -> Part:
    """Any labelled body on a surface. `variety` scales the chance that it is no plain block."""
    dice = sketch.dice
    height = dice.between(40, 72) * size
    width = height * dice.between(0.9, 1.7)
    match dice.weighted({"block": 70, "cart": 8 * variety, "ball": 7 * variety, "object": 20 * variety}):
        case "block":
            body = block(sketch, foot, width, height, up)
        case "cart":
            body = cart(sketch, foot, width * 1.1, height * 0.8, up)
        case "ball":
            body = ball(sketch, foot + up * height * 0.6, height * 0.6)
        case _:
            body = clip_art(
                sketch,
                dice.pick("car", "car", "truck", "person", "person", "animal", "sled", "machine"),
                foot,
                height * 1.9,
                up,
            )
    sketch.fact("rests_on", body, support)
    return name(sketch, body, 0.4 if body.kind == "object" else 0.85, up)


def hanging(sketch: Sketch, top: complex, size: float = 1, variety: float = 1) -> Part:
    """Any labelled body whose top is at `top`."""
    dice = sketch.dice
    height = dice.between(38, 66) * size
    foot = top - UP * height
    match dice.weighted({"block": 62, "weight": 14, "ball": 12 * variety, "object": 14 * variety}):
        case "block":
            body = block(sketch, foot, height * dice.between(0.65, 1.25), height)
        case "weight":
            body = block(sketch, foot, height * dice.between(0.9, 1.4), height, taper=dice.between(0.1, 0.22))
        case "ball":
            body = ball(sketch, top - UP * height * 0.4, height * 0.4)
        case _:
            body = clip_art(
                sketch,
                dice.pick("sign", "sign", "lamp", "bucket", "person", "animal", "machine"),
                top,
                height * 1.5,
                hung=True,
            )
    return name(sketch, body, 0.35 if body.kind == "object" else 0.85)


def _finish(sketch: Sketch, colour: Colour, start: complex, end: complex) -> Texture | None:
    dice, style = sketch.dice, sketch.style
    if style.finish == "patterned" and dice.chance(0.6):
        lines = stripes(dice.between(4, 7) * polar(45), colour, style.ink)
        return dice.pick(lines, speckle(dice, 1.3, colour, grey(110)))
    if style.finish in ("flat", "patterned"):
        return None
    if style.finish == "shaded" and dice.chance(0.5):
        return gradient(start, end, darker(colour, 0.15), lighter(colour, 0.65), colour, darker(colour, 0.25))
    return gradient(start, end, lighter(colour, 0.35), colour)
