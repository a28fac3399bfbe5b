"""Arrows, and the usual ways of putting them on a body."""

from nutsbolts.datasets.generator.parts.measures import angle_from
from nutsbolts.datasets.generator.parts.strokes import dashes, disc, head
from nutsbolts.datasets.generator.plane import DOWN, UP, polar, unit
from nutsbolts.datasets.generator.quantities import ROLES, beside, label
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Spot

_NAMED = 0.94


def arrow(
    sketch: Sketch,
    tail: complex,
    tip: complex,
    role: str,
    owner: Part | None = None,
    *,
    dashed: bool = False,
    free_body: bool = False,
    pushing: bool = False,
    weight: float = 1.0,
) -> Part:
    """A vector of `owner`. Unlabelled, it has no type, unless it is in a free-body diagram."""
    dice, style, kind = sketch.dice, sketch.style, ROLES[role].vector
    colour, way = style.vectors.get(kind, style.ink), unit(tip - tail)
    width = style.stem * weight
    length = min(style.head_length * weight**0.6, abs(tip - tail) * 0.55)
    neck = head(sketch, tip, way, length, colour, width, Layer.VECTOR)
    if dashed:
        dashes(sketch, [tail, neck], Layer.VECTOR, colour, width * 0.8)
    else:
        sketch.stroke([tail, neck], Layer.VECTOR, colour, width)
    part = sketch.add(Part("arrow", [tail, tip]))
    named = dice.chance(_NAMED)
    if named:
        shares = dice.pick((0.8, 0.55, 1), (0.55, 0.8, 1), (0.95, 0.7, 0.5))
        spots = beside(sketch, *((tip, tail) if pushing else (tail, tip)), width / 2 + 2, *shares)
        spots.insert(dice.pick(0, 0, 2, 6, 6), Spot(tail, -way) if pushing else Spot(tip, way))
        note = label(sketch, part, role, spots)
        note.colour = colour if style.coloured_labels else None
        if len(note.text) > 4 and abs(way.real * way.imag) > 0.1 and dice.chance(0.15):
            note.baseline = way
    if named or free_body:
        sketch.fact(kind, part)
        if owner:
            sketch.fact("acts_on" if kind == "force" else "motion_of", part, owner)
    return part


def force(sketch: Sketch, body: Part, way: complex, role: str, *, central: bool = False) -> Part:
    """A force drawn outwards from a body's edge or centre."""
    edge = body.edge(way)
    return arrow(
        sketch, body.centre if central else edge, edge + way * sketch.dice.between(38, 90), role, body
    )


def applied(sketch: Sketch, body: Part, forward: complex, up: complex = UP) -> Part:
    """A push or pull on the side of a body that faces `forward`, perhaps at a marked angle."""
    dice = sketch.dice
    tilt = dice.pick(20, 25, 30, 30, 37, 40, 45, 53, 60) * dice.chance(0.45)
    way = forward * polar(tilt if (up / forward).imag > 0 else -tilt)
    contact = body.edge(dice.pick(forward, way))
    far = contact + way * dice.between(60, 125)
    if dice.chance(0.35):
        near = contact + way * dice.pick(0, 0, 5) * (not tilt)
        part = arrow(sketch, far, near, "applied", body, pushing=True)
    else:
        contact = (
            body.centre if dice.chance(0.15) and abs(unit(contact - body.centre) - way) < 0.01 else contact
        )
        part = arrow(sketch, contact, far, "applied", body)
    if tilt:
        angle_from(sketch, contact, forward, way, part)
    return part


def motion(sketch: Sketch, body: Part, way: complex, aside: complex = UP, role: str | None = None) -> Part:
    """A vector of a body's motion: ahead of it, or floating on the side `aside`."""
    dice = sketch.dice
    role = role or dice.weighted({"velocity": 5, "acceleration": 4, "displacement": 1.2, "momentum": 0.4})
    length = dice.between(40, 90)
    tail = body.edge(aside) + aside * dice.between(14, 30) - way * length * dice.between(0.2, 0.6)
    if role in ("velocity", "momentum") and dice.chance(0.5):
        tail = body.edge(way) + way * dice.pick(0, 0, 8)
    fat = sketch.style.head != "open" and dice.chance(0.1)
    return arrow(sketch, tail, tail + way * length, role, body, weight=dice.between(1.6, 2.8) if fat else 1)


def contact_forces(sketch: Sketch, body: Part, up: complex = UP) -> None:
    """The weight, normal force and friction on a body that lies on a surface."""
    dice = sketch.dice
    central = dice.chance(0.55)
    if central and dice.chance(0.5):
        disc(sketch, body.centre, 2 + sketch.style.stem * 0.6, sketch.style.ink)
        sketch.add(Part("point", [body.centre]))
    force(sketch, body, DOWN, "weight", central=central or up != UP)
    if dice.chance(0.85):
        force(sketch, body, up, "normal", central=central)
    if dice.chance(0.55):
        way = up * 1j * dice.sign()
        tail = body.edge(way) + (body.edge(-up) - body.centre) * dice.pick(0, 0.8)
        arrow(sketch, tail, tail + way * dice.between(35, 70), "friction", body)


def adorn(sketch: Sketch, body: Part, free: complex, up: complex = UP, eagerness: float = 1.0) -> None:
    """Any of the usual vectors, for a body on a surface with nothing on its side `free`."""
    dice = sketch.dice
    if dice.chance(0.55 * eagerness):
        applied(sketch, body, free, up)
    if dice.chance(0.25 * eagerness):
        contact_forces(sketch, body, up)
    elif dice.chance(0.35 * eagerness):
        motion(
            sketch,
            body,
            free * dice.sign(),
            up,
            dice.pick("acceleration", "acceleration", "displacement", None),
        )
