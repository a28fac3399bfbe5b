"""Free-body diagrams and sums of vectors."""

from nutsbolts.datasets.generator.parts.bodies import ball, block, name, point
from nutsbolts.datasets.generator.parts.clutter import right_angle
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, axes, dotted, side_name
from nutsbolts.datasets.generator.parts.vectors import arrow
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, dot, polar, unit
from nutsbolts.datasets.generator.quantities import label
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Spot

_SLANTS = (20, 25, 30, 30, 35, 37, 40, 45, 45, 53, 60, 65)


def balanced(sketch: Sketch) -> tuple[str, str]:
    """Weight, a normal force or tension, and forces across them, perhaps on a slope."""
    dice = sketch.dice
    tilt = dice.pick(*_SLANTS[:8]) * dice.chance(0.35)
    right = polar(tilt)
    owner = _subject(sketch, right)
    forces = [(DOWN, "weight"), (1j * right, dice.pick("normal", "normal", "tension"))]
    forces += [(right, dice.pick("applied", "tension")), (-right, "friction")][: dice.pick(0, 1, 2, 2, 2)]
    central = dice.chance(0.4)
    weight, *_ = (_spoke(sketch, owner, way, role, central=central) for way, role in forces)
    if owner and dice.chance(0.25):
        way = dice.pick(DOWN, -right)
        tail = owner.edge(way) + 1j * way * (12 + 6 * dice.chance(0.5))
        arrow(sketch, tail, tail + way * dice.between(40, 75), "applied", owner, free_body=True)
    if dice.chance(0.25):
        axes(sketch, 0, complex(dice.between(150, 180), dice.between(155, 185)), right, dice.pick(0.5, 0.9))
    elif tilt and dice.chance(0.7):
        angle_from(sketch, 0, -1j * right, DOWN, weight, abs(owner.edge(DOWN)) if owner else 0)
    elif dice.chance(0.4):
        axes(sketch, -150 - 130j, dice.between(40, 65) * (1 + 1j), right)
    if dice.chance(0.2):
        tail = complex(dice.between(70, 110), dice.between(75, 100))
        arrow(sketch, tail, tail + dice.pick(right, 1j * right) * dice.between(45, 70), "acceleration", owner)
    return "The free-body diagram shows every force on a body.", "Find the net force."


def concurrent(sketch: Sketch) -> tuple[str, str]:
    """Forces at marked angles, with axes or dotted lines to measure from."""
    dice = sketch.dice
    owner = _subject(sketch, RIGHT)
    frame = dice.pick("through", "through", "corner", "dotted", "dotted", "cross")
    reach = dice.between(150, 185)
    if frame == "through":
        axes(sketch, 0, complex(reach, reach * dice.between(0.85, 1)), behind=dice.between(0.5, 1))
    elif frame == "corner":
        axes(sketch, -reach * (1.1 + 0.9j), reach * (2.2 + 1.7j))
    elif frame == "cross":
        for way in (RIGHT, UP):
            dotted(sketch, -way * reach * 0.8, way * reach * 0.8)
    clear = abs(owner.edge(polar(40))) if owner else 0
    quadrants = dice.shuffled([RIGHT, UP, LEFT, DOWN])
    slanted = dice.pick(1, 2, 2, 3)
    for i, start in enumerate(quadrants[:slanted]):
        way = start * polar(dice.pick(*_SLANTS))
        part = _spoke(sketch, owner, way, dice.pick("applied", "applied", "tension"), central=True, least=95)
        level, upright = sorted((start, 1j * start), key=lambda side: abs(side.imag))
        reference = level if dice.chance(0.72) else upright
        if frame in ("through", "cross"):
            angle(sketch, 0, (reference, side_name(reference, part)), (way, part), 90, clear)
        elif dice.chance(0.85):
            angle_from(sketch, 0, reference, way, part, clear)
        if slanted < 3 and i == 0 and dice.chance(0.25):
            _components(sketch, part, owner)
    for way in quadrants[slanted:][: dice.whole(slanted == 1, 2)]:
        _spoke(sketch, owner, way, "weight" if way == DOWN else "applied", central=True)
    return "Several forces act at one point.", "Find the size and direction of their sum."


def vector_sum(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    role = dice.pick("applied", "applied", "velocity", "displacement", "momentum")
    start, turn = dice.pick(0, 0, 15, 25), dice.pick(40, 50, 60, 75, 90, 90)
    first, second = polar(start) * dice.between(140, 240), polar(start + turn) * dice.between(100, 190)
    base = arrow(sketch, 0, first, role)
    if dice.chance(0.6):
        side = arrow(sketch, first, first + second, role)
        if turn == 90:
            right_angle(sketch, first, -unit(first), unit(second))
        elif dice.chance(0.6):
            angle_from(sketch, first, unit(first), unit(second), side)
    else:
        arrow(sketch, 0, second, role)
        for corner in (first, second):
            dotted(sketch, corner, first + second)
    total = arrow(sketch, 0, first + second, role, dashed=dice.chance(0.25))
    if dice.chance(0.7):
        angle(sketch, 0, (unit(first), base), (unit(first + second), total), 110)
    if dice.chance(0.4):
        size = complex(max(first.real, (first + second).real) + 50, (first + second).imag + 40)
        axes(sketch, 0, size, behind=dice.pick(0, 0.2))
    return "Two vectors are added.", "Find their resultant."


def _subject(sketch: Sketch, right: complex) -> Part | None:
    """What the forces act on, at the origin; None where they just meet."""
    dice = sketch.dice
    match dice.weighted({"point": 50, "disc": 22, "block": 18, "nothing": 10}):
        case "point":
            return point(sketch, 0, named=0.1)
        case "disc":
            body = ball(sketch, 0, sketch.style.em * dice.between(0.65, 1.2), Layer.DOT)
            if dice.chance(0.7):
                label(
                    sketch,
                    body,
                    dice.pick("mass", "name"),
                    [Spot(0), Spot(body.edge(polar(-135)), polar(-135))],
                )
            return body
        case "block":
            height = dice.between(36, 75)
            return name(
                sketch,
                block(sketch, -0.5j * right * height, height * dice.between(0.8, 1.5), height, 1j * right),
                0.6,
            )
    return None


def _spoke(
    sketch: Sketch, owner: Part | None, way: complex, role: str, *, central: bool, least: float = 55
) -> Part:
    edge = owner.edge(way) if owner and owner.kind != "point" else 0j
    tail = 0j if central and owner and owner.kind == "block" else edge
    tip = way * max(sketch.dice.between(least, 145), abs(edge) + 40)
    return arrow(sketch, tail, tip, role, owner, free_body=True)


def _components(sketch: Sketch, whole: Part, owner: Part | None) -> None:
    tip, dashed = whole.points[1], sketch.dice.chance(0.6)
    for role, line in (("x part", RIGHT), ("y part", UP)):
        foot = line * dot(tip, line)
        arrow(sketch, 0, foot, role, owner, dashed=dashed, free_body=True)
        if not dashed or sketch.dice.chance(0.5):
            dotted(sketch, foot, tip)
