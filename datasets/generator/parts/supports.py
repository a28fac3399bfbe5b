"""What is fixed: floors, walls, ceilings, inclines, tables, hinges and fulcrums."""

from collections.abc import Sequence

from nutsbolts.datasets.generator.paints import (
    Texture,
    bricks,
    darker,
    gradient,
    lighter,
    speckle,
    stripes,
    wood,
)
from nutsbolts.datasets.generator.parts.bodies import point
from nutsbolts.datasets.generator.plane import DOWN, UP, arc, bearing, extent, polar, rectangle, unit
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Trace


def ground(sketch: Sketch, start: complex, end: complex) -> Part:
    """A fixed surface, solid on the right of the way from `start` to `end`."""
    dice, style = sketch.dice, sketch.style
    inward = -1j * unit(end - start)
    depth = dice.between(9, 26)
    slab = [start, end, end + inward * depth, start + inward * depth]
    match style.ground:
        case "hatched":
            _hatch(sketch, start, end)
        case "faded":
            fade = gradient(start, start + inward * depth, darker(style.earth, 0.12), style.paper)
            sketch.patch(slab, Layer.SUPPORT, style.earth, fade)
        case "boxed":
            sketch.shape(slab, Layer.SUPPORT, style.earth)
        case "slab" | "striped" | "speckled" | "bricks":
            sketch.patch(slab, Layer.SUPPORT, style.earth, _earth(sketch, inward), Trace.LINES)
    if style.ground != "slab" or sum(style.earth) > 680 or dice.chance(0.7):
        sketch.stroke(
            [start, end], Layer.SUPPORT, sketch.outline(style.earth), style.line * dice.pick(1, 1, 1.5)
        )
    return sketch.add(Part("ground", [start, end]))


def floor(sketch: Sketch, left: float, right: float, level: float = 0) -> Part:
    return ground(sketch, complex(left, level), complex(right, level))


def ceiling(sketch: Sketch, left: float, right: float, level: float = 0) -> Part:
    return ground(sketch, complex(right, level), complex(left, level))


def wall(sketch: Sketch, x: float, bottom: float, top: float, facing: int = 1) -> Part:
    """`facing` is 1 for a wall whose open side is its right, and -1 for the other."""
    return ground(sketch, *[complex(x, top), complex(x, bottom)][::facing])


def mound(sketch: Sketch, outline: Sequence[complex], trace: Trace = Trace.LINES) -> None:
    """A fixed solid of any shape."""
    style, dice = sketch.style, sketch.dice
    low, high = extent(outline)
    texture = _earth(sketch, DOWN) if dice.chance(0.5) else None
    if style.ground == "faded" and dice.chance(0.5):
        texture = gradient(high.imag * UP, low.imag * UP, style.earth, lighter(style.earth, 0.7))
    if style.outlined or dice.chance(0.4):
        sketch.shape(outline, Layer.SUPPORT, style.earth, texture, trace)
    else:
        sketch.patch(outline, Layer.SUPPORT, style.earth, texture, trace)
        sketch.stroke(
            outline[:-1] if trace is Trace.LINES else outline[:-2],
            Layer.SUPPORT,
            sketch.outline(style.earth),
            None,
            trace,
        )


def wedge(sketch: Sketch, outline: Sequence[complex], *, bare: bool = False) -> Part:
    """An incline. Its outline runs clockwise from the slope's foot. A bare one is a slope and a base."""
    if bare:
        if sketch.style.ground == "hatched" and sketch.dice.chance(0.6):
            _hatch(sketch, outline[0] + 0.25 * (outline[1] - outline[0]), outline[1])
        sketch.stroke([outline[1], outline[0], outline[2]], Layer.SUPPORT)
    else:
        mound(sketch, outline)
    return sketch.add(Part("wedge", list(outline)))


def table(sketch: Sketch, left: float, right: float, height: float) -> Part:
    """A table, bench or ledge, with its top at level 0."""
    dice, style = sketch.dice, sketch.style
    manner = dice.pick("legs", "solid", "solid")
    if manner == "legs":
        colour = style.earth if style.outlined else darker(style.earth, dice.between(0.05, 0.35))
        thickness, leg, inset = dice.between(7, 18), dice.between(7, 16), dice.between(15, 40)
        for x in (left + inset, right - inset):
            sketch.shape(rectangle(x, leg, height, DOWN), Layer.SUPPORT, colour)
        if dice.chance(0.4):
            apron = rectangle((left + right) / 2, right - left - 2 * inset + leg, thickness * 2.4, DOWN)
            sketch.shape(apron, Layer.SUPPORT, colour)
        sketch.shape(rectangle((left + right) / 2, right - left, thickness, DOWN), Layer.SUPPORT, colour)
    elif style.ground in ("hatched", "bare"):
        sketch.stroke([left, right, right + height * DOWN], Layer.SUPPORT)
        if style.ground == "hatched":
            _hatch(sketch, left, right)
            _hatch(sketch, right, right + height * DOWN)
    else:
        mound(sketch, [left, right, right + height * DOWN, left + height * DOWN])
    return sketch.add(Part("ground", [left, right]))


def hinge(sketch: Sketch, foot: complex, out: complex) -> Part:
    """A pin that stands off a surface, on a plate."""
    size = sketch.dice.between(7, 13)
    pin = foot + out * size * sketch.dice.between(0.8, 1.4)
    spread = 1j * out * size * sketch.dice.between(1, 1.8)
    lug = [foot - spread, *arc(pin, size, bearing(out) - 80, 160), foot + spread]
    sketch.shape(lug, sketch.dice.pick(Layer.LINK, Layer.FITTING), sketch.style.metal, trace=Trace.ARCS)
    if sketch.dice.chance(0.5):
        sketch.shape(rectangle(foot, size * 5, 4, out), Layer.FITTING, sketch.style.metal)
    return point(sketch, pin, named=0.35)


def fulcrum(sketch: Sketch, tip: complex, height: float) -> Part:
    half = height * sketch.dice.between(0.2, 0.6)
    foot = tip + height * DOWN
    colour = sketch.dice.pick(sketch.style.metal, *sketch.style.fills[:2])
    sketch.shape([tip, foot + half, foot - half], Layer.LINK, colour)
    return point(sketch, tip, named=0.35, drawn=sketch.dice.chance(0.2))


def _earth(sketch: Sketch, inward: complex) -> Texture | None:
    dice, style = sketch.dice, sketch.style
    match style.ground:
        case "striped":
            return stripes(dice.between(5, 8) * polar(45 * dice.sign()), style.earth, style.ink)
        case "speckled":
            return speckle(dice, dice.between(1.2, 2.5), darker(style.earth, 0.08), darker(style.earth, 0.55))
        case "bricks":
            return bricks(dice.between(16, 24), style.earth, darker(style.earth, 0.55))
    return wood(dice, 1j * inward, style.earth) if style.ground == "slab" and dice.chance(0.15) else None


def _hatch(sketch: Sketch, start: complex, end: complex) -> None:
    dice, way = sketch.dice, unit(end - start)
    step = dice.between(4.5, 12)
    slant = way * polar(dice.pick(-45, -135, -135, -60, -120)) * dice.between(8, 18)
    width = min(sketch.style.line, dice.between(0.8, 1.5))
    for i in range(int(abs(end - start) / step) + 1):
        root = start + way * step * i
        sketch.stroke([root, root + slant], Layer.SUPPORT, None, width, Trace.NOTHING)
