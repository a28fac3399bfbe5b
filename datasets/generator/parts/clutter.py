"""What stands round a diagram: legends, captions, leaders, scenery, and marks that have no kind."""

from nutsbolts.datasets.generator.paints import gradient, lighter, speckle
from nutsbolts.datasets.generator.parts.measures import axes
from nutsbolts.datasets.generator.parts.strokes import pointer
from nutsbolts.datasets.generator.plane import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    along,
    arc,
    ellipse,
    polar,
    rectangle,
    smoothed,
    unit,
)
from nutsbolts.datasets.generator.quantities import beside
from nutsbolts.datasets.generator.sketch import Layer, Note, Part, Sketch, Spot, Trace
from nutsbolts.datasets.generator.wording import random_caption, random_label

_NAMES = {
    "block": ("Block", "Crate", "Box", "Block 1", "Load"),
    "ball": ("Ball", "Disk", "Sphere", "Bob"),
    "rod": ("Rod", "Beam", "Plank", "Ladder"),
    "pulley": ("Pulley", "Light pulley"),
    "rope": ("Rope", "String", "Cable", "Cord"),
    "spring": ("Spring",),
    "point": ("Pivot", "Axis", "Peg"),
    "ground": ("Rough", "Smooth", "Frictionless", "Rough surface"),
}


def furnish(sketch: Sketch) -> None:
    """Set out the legend, and add some clutter, to a finished diagram."""
    dice, em = sketch.dice, sketch.style.em
    if dice.chance(0.12):
        _leader(sketch)
    if dice.chance(0.1):
        _roughness(sketch)
    if dice.chance(0.08):
        _scenery(sketch)
    low, high = sketch.extent()
    if dice.chance(0.09) and all(part.kind != "axis" for part in sketch.parts):
        size = dice.between(32, 60)
        axes(sketch, complex(low.real - size - 25, dice.between(low.imag, high.imag - size)), size * (1 + 1j))
    if sketch.legend:
        top = complex(high.real + 2 * em, dice.between(along(low, high, 0.4).imag, high.imag))
        for row, note in enumerate(sketch.legend):
            note.spots = [Spot(top + DOWN * row * em * 1.5, RIGHT)]
        sketch.notes += sketch.legend
    if dice.chance(0.16):
        words = dice.pick(random_caption, random_caption, random_label)(dice.rng)
        middle = along(low, high, 0.5).real
        spots = [
            Spot(complex(middle, low.imag - em / 2), DOWN),
            Spot(complex(middle, high.imag + em / 2), UP),
        ]
        sketch.notes.append(Note(words, dice.shuffled(spots), size=dice.between(0.85, 1.15)))


def turning_arrow(sketch: Sketch, centre: complex, radius: float, heading: float) -> None:
    """A curved arrow round a centre, in the direction `heading` from it."""
    dice = sketch.dice
    sweep = dice.sign() * min(dice.between(45, 130) / radius * 57, 270)
    pointer(sketch, arc(centre, radius, heading - sweep / 2, sweep), weight=dice.between(1, 1.8))
    if dice.chance(0.5):
        way = polar(heading)
        spots = [Spot(centre + radius * way * polar(d), way * polar(d)) for d in (0, 25, -25)]
        sketch.notes.append(Note(dice.pick("ω", "ω", "α", "τ", "ω_0"), spots))


def right_angle(sketch: Sketch, vertex: complex, first: complex, second: complex) -> None:
    a, b = (way * sketch.style.em * 0.6 for way in (first, second))
    sketch.stroke([vertex + a, vertex + a + b, vertex + b], Layer.MEASURE, width=min(sketch.style.line, 1.5))


def _leader(sketch: Sketch) -> None:
    """Name a part from a distance, by a line that is no vector."""
    dice = sketch.dice
    named = {note.part for note in sketch.notes}
    parts: list[Part] = [part for part in sketch.parts if part.kind in _NAMES and part not in named]
    if not parts:
        return
    part = dice.pick(*parts)
    outward = part.centre - along(*sketch.extent(), 0.5)
    way = unit(
        complex(1 if outward.real > 0 else -1, dice.between(0.3, 1.2) * (1 if outward.imag > 0 else -1))
    )
    near = along(part.points[0], part.points[1], 0.8) if part.kind in ("ground", "rope") else part.edge(way)
    far = near + way * dice.between(30, 60)
    bend = 1j * way * dice.between(8, 18)
    wavy = smoothed([far, along(far, near, 0.35) + bend, along(far, near, 0.5) - bend, near], closed=False)
    if dice.chance(0.6):
        pointer(sketch, dice.pick([far, near], wavy))
    else:
        sketch.stroke([far, near], Layer.MEASURE, width=min(sketch.style.line, 1.3))
    words = dice.pick(*_NAMES[part.kind])
    spots = [Spot(far, RIGHT if way.real > 0 else LEFT), Spot(far, UP if way.imag > 0 else DOWN)]
    sketch.notes.append(Note(words, spots, part, [("symbol", words)]))


def _roughness(sketch: Sketch) -> None:
    """A coefficient of friction, written by a surface that carries something."""
    dice = sketch.dice
    carriers = [
        on for predicate, (*_, on) in sketch.facts if predicate == "rests_on" and isinstance(on, Part)
    ]
    if surfaces := [part for part in carriers if part.kind in ("ground", "wedge")]:
        surface, symbol = dice.pick(*surfaces), dice.pick("μ", "μ", "μ_k", "μ_s")
        words = dice.pick(symbol, f"{symbol} = 0.{dice.whole(1, 8)}")
        spots = beside(sketch, surface.points[0], surface.points[1], 2, 0.85, 0.2, 0.5)
        sketch.notes.append(Note(words, spots, surface, [("symbol", symbol)]))


def _scenery(sketch: Sketch) -> None:
    dice, style = sketch.dice, sketch.style
    low, high = sketch.extent()
    size, colour = high - low, lighter(dice.pick(*style.art), dice.between(0.6, 0.85))
    backdrop = rectangle(low + size.real / 2 + 12 * DOWN, size.real + 24, size.imag + 24)
    match dice.pick("sky", "stone", "frame", "bushes"):
        case "sky":
            sky = gradient(high.imag * UP, low.imag * UP, colour, style.paper)
            sketch.patch(backdrop, Layer.SCENERY, colour, sky, Trace.LINES)
        case "stone":
            stone = speckle(dice, dice.between(4, 12), lighter(colour, 0.5), colour)
            sketch.patch(backdrop, Layer.SCENERY, colour, stone, Trace.LINES)
        case "frame":
            sketch.stroke([*backdrop, backdrop[0]], Layer.SCENERY)
        case _:
            for _ in range(dice.whole(1, 4)):
                at = low + complex(size.real * dice.between(0, 1), size.imag * dice.between(0.2, 1))
                puffs = [at + (z - at) * dice.between(0.7, 1.2) for z in ellipse(at, 90, 50)[:-1:3]]
                sketch.patch(smoothed(puffs), Layer.SCENERY, colour, trace=Trace.ARCS)
