"""Ropes, springs and pulleys."""

import math

from nutsbolts.datasets.generator.paints import darker, glow, lighter
from nutsbolts.datasets.generator.parts.bodies import hanging
from nutsbolts.datasets.generator.parts.strokes import disc, head
from nutsbolts.datasets.generator.parts.vectors import arrow, force, motion
from nutsbolts.datasets.generator.plane import (
    DOWN,
    RIGHT,
    UP,
    along,
    arc,
    bearing,
    capsule,
    circle,
    polar,
    unit,
)
from nutsbolts.datasets.generator.quantities import around, beside, label
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Trace

_HOOK = 13


def rope(sketch: Sketch, start: complex, end: complex, *tied: Part, named: float = 0.15) -> Part:
    """One straight run, attached to the parts `tied`. It may start on a body, and then may have a hook."""
    dice, style = sketch.dice, sketch.style
    way = unit(end - start)
    if style.hooks and tied and tied[0].kind == "block" and abs(end - start) > 3 * _HOOK:
        start = _hook(sketch, start, way)
    _strand(sketch, start, end)
    part = sketch.add(Part("rope", [start, end]))
    for other in tied:
        sketch.fact("attached", part, other)
    length = abs(end - start)
    if dice.chance(named):
        role = dice.pick("tension", "tension", "length", "name")
        label(sketch, part, role, beside(sketch, start, end, 2, 0.5, 0.35, 0.65)).vector = False
    elif (
        named
        and length > 60
        and tied
        and tied[0].kind in ("block", "ball", "point")
        and dice.chance(0.12 if style.vectors else 0.22)
    ):
        tip = start + way * min(length * 0.55, 70)
        if style.vectors or dice.chance(0.3):
            arrow(sketch, start, tip, "tension", tied[0])
        else:
            _head_on_rope(sketch, start, tip, tied[0])
    return part


def spring(sketch: Sketch, start: complex, end: complex, *tied: Part) -> Part:
    dice, style = sketch.dice, sketch.style
    way, length = unit(end - start), abs(end - start)
    lead = length * dice.between(0.02, 0.18)
    first, span = start + way * lead, length - 2 * lead
    half = dice.between(6, 15) * dice.pick(1, 1, 1, 1.6)
    turns = max(4, round(span / dice.between(7, 18) / max(1, half / 14)))
    if dice.chance(0.35):
        teeth = [complex(span * (i + 0.5) / (2 * turns), half * (-1) ** i) for i in range(2 * turns)]
        path = [0j, *teeth, complex(span)]
    else:
        loop, steps = half * dice.pick(0, 0.3, 0.45, 0.6), 14 * turns + 7
        phases = [polar(360 * i / 14) for i in range(steps + 1)]
        path = [
            complex((span - 2 * loop) * i / steps + loop * (1 - z.real), half * z.imag)
            for i, z in enumerate(phases)
        ]
    coil = [first + way * z for z in path]
    width = min(max(style.line, dice.between(1, 2.4)), 2.6)
    colour = style.ink if style.outlined else darker(style.metal, 0.5)
    wire = style.finish != "flat" and span / turns > 11 and dice.chance(0.5)
    sketch.stroke(coil, Layer.LINK, colour, width + 1.8 * wire, Trace.NOTHING)
    if wire:
        sketch.stroke(coil, Layer.LINK, lighter(style.metal, 0.5), width * 0.7, Trace.NOTHING)
    for ends in ([start, coil[0]], [coil[-1], end]):
        sketch.stroke(ends, Layer.LINK, colour, width)
    part = sketch.add(Part("spring", [start, end]))
    for other in tied:
        sketch.fact("attached", part, other)
    if dice.chance(0.6):
        label(sketch, part, "stiffness", beside(sketch, start, end, half + 1, 0.5, 0.3, 0.7))
    return part


def pulley(sketch: Sketch, centre: complex, radius: float, mount: complex | None = None) -> Part:
    """A wheel, on a bracket that stands at `mount` if that is given."""
    dice, style = sketch.dice, sketch.style
    colour = style.metal
    shaded = style.finish not in ("flat", "patterned")
    texture = (
        glow(centre, radius, lighter(colour, 0.6), darker(colour, 0.2), lighter(colour, 0.3))
        if shaded
        else None
    )
    sketch.shape(circle(centre, radius), Layer.BODY, colour, texture, Trace.ARCS)
    if dice.chance(0.5):
        ring = circle(centre, radius * dice.between(0.6, 0.85))
        sketch.stroke(ring, Layer.BODY, sketch.outline(colour), min(style.line, 1.5), Trace.ARCS)
    if dice.chance(0.08):
        for degrees in range(15, 180, 60):
            spoke = radius * polar(degrees)
            sketch.stroke([centre - spoke, centre + spoke], Layer.BODY, sketch.outline(colour))
    if mount is not None:
        _bracket(sketch, centre, mount, radius)
    if dice.chance(0.85):
        disc(sketch, centre, max(2, radius * dice.between(0.07, 0.16)), sketch.outline(colour), Layer.FITTING)
    part = sketch.add(Part("pulley", [centre], radius))
    if dice.chance(0.1):
        label(sketch, part, dice.pick("name", "mass"), around(sketch, part))
    return part


def wrap(sketch: Sketch, wheel: Part, start: complex, end: complex) -> None:
    """The rope on a wheel, clockwise from one point of contact to the other."""
    first = bearing(start - wheel.centre)
    sweep = (first - bearing(end - wheel.centre)) % 360
    style = sketch.style
    width = style.rope_width + (2 if style.rope != "plain" else 0)
    sketch.stroke(
        arc(wheel.centre, wheel.radius, first, -sweep), Layer.LINK, style.rope_colour, width, Trace.NOTHING
    )


def hang(
    sketch: Sketch, holder: Part, at: complex, drop: float, size: float = 1, side: complex = RIGHT
) -> Part:
    """A body on a rope below `at`, with room for an arrow on its side `side`."""
    body = hanging(sketch, at + drop * DOWN, size)
    rope(sketch, at + drop * DOWN, at, body, holder)
    if sketch.dice.chance(0.13):
        force(sketch, body, DOWN, "weight")
    if sketch.dice.chance(0.13):
        motion(sketch, body, sketch.dice.pick(UP, DOWN), side, "acceleration")
    return body


def _strand(sketch: Sketch, start: complex, end: complex) -> None:
    style = sketch.style
    if style.rope == "plain":
        sketch.stroke([start, end], Layer.LINK, style.rope_colour, style.rope_width)
        return
    width, edge = style.rope_width + 2.6, darker(style.rope_colour, 0.5)
    sketch.stroke([start, end], Layer.LINK, edge, width)
    sketch.stroke([start, end], Layer.LINK, lighter(style.rope_colour, 0.45), width - 1.8, Trace.NOTHING)
    if style.rope == "twisted":
        twist, count = (
            unit(end - start) * polar(40) * width * 0.7,
            math.ceil(abs(end - start) / (width * 1.2)),
        )
        for i in range(1, count):
            middle = along(start, end, i / count)
            sketch.stroke([middle - twist, middle + twist], Layer.LINK, edge, 1.1, Trace.NOTHING)


def _head_on_rope(sketch: Sketch, start: complex, tip: complex, body: Part) -> None:
    """A tension shown by an arrowhead alone, with the rope for its stem."""
    style = sketch.style
    head(sketch, tip, unit(tip - start), style.head_length, style.ink, style.line, Layer.VECTOR)
    part = sketch.add(Part("arrow", [start, tip]))
    label(sketch, part, "tension", beside(sketch, start, tip, 5, 0.9, 0.6))
    sketch.fact("force", part)
    sketch.fact("acts_on", part, body)


def _hook(sketch: Sketch, at: complex, way: complex) -> complex:
    """An eye on a body and a hook through it. Returns where the rope begins."""
    colour, heading = darker(sketch.style.metal, 0.45), bearing(way)
    sketch.stroke(arc(at, 6, heading - 90, 180), Layer.LINK, colour, 1.8, Trace.NOTHING)
    sketch.stroke(arc(at + way * (_HOOK - 4), 4, heading, 250), Layer.LINK, colour, 1.6, Trace.NOTHING)
    return at + way * _HOOK


def _bracket(sketch: Sketch, centre: complex, mount: complex, radius: float) -> None:
    dice, style = sketch.dice, sketch.style
    across = 1j * unit(mount - centre) * radius * dice.between(0.3, 0.55)
    layer = dice.pick(Layer.FITTING, Layer.FITTING, Layer.LINK)
    match dice.pick("strap", "strap", "plate", "line" if style.outlined else "strap"):
        case "strap":
            width = max(5, radius * dice.between(0.25, 0.5))
            sketch.shape(
                capsule(centre, mount, width, width * dice.between(1, 1.5)), layer, lighter(style.metal, 0.2)
            )
        case "plate":
            sketch.shape([centre, mount + across, mount - across], layer, style.metal)
        case _:
            sketch.stroke([centre, mount], layer, width=style.line * dice.between(1.2, 2.4))
