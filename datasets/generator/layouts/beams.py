"""Rigid bodies: levers, booms, ladders and wheels."""

from itertools import pairwise

from nutsbolts.datasets.generator.parts.bodies import ball, name, point, resting, rod
from nutsbolts.datasets.generator.parts.clipart import clip_art
from nutsbolts.datasets.generator.parts.clutter import turning_arrow
from nutsbolts.datasets.generator.parts.links import hang, rope
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, dimension, dotted, radius
from nutsbolts.datasets.generator.parts.supports import ceiling, floor, fulcrum, hinge, table, wall
from nutsbolts.datasets.generator.parts.vectors import arrow, force, motion
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, along, extent, polar, unit
from nutsbolts.datasets.generator.sketch import Layer, Sketch


def lever(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    length, half = dice.between(320, 440), dice.between(3, 9)
    beam = rod(sketch, 0, length, 2 * half, named=0.1)
    manner = dice.pick("seesaw", "seesaw", "trestles", "slung")
    props = (
        [dice.between(0.38, 0.62)]
        if manner == "seesaw"
        else [dice.between(0.02, 0.15), dice.between(0.8, 0.98)]
    )
    height = dice.between(35, 70)
    roof = ceiling(sketch, -20, length + 20, height + 90) if manner == "slung" else None
    for share in props:
        x = share * length
        if roof:
            rope(sketch, x + half * UP, x + (height + 90) * UP, beam, roof)
        else:
            sketch.fact("rests_on", beam, fulcrum(sketch, x + half * DOWN, height))
    grounded = not roof and dice.chance(0.6)
    if grounded:
        floor(sketch, 0, length, -half - height)
    loads = (
        [dice.between(0.03, 0.2), dice.between(0.78, 0.97)]
        if manner == "seesaw"
        else [dice.between(0.33, 0.62)]
    )
    load = dice.pick("body", "force", "body" if grounded else "hung")
    for share in loads:
        x = share * length
        if load == "body":
            resting(sketch, beam, x + half * UP, size=0.8, variety=2)
        elif load == "hung":
            hang(sketch, beam, x + half * DOWN, dice.between(30, 65), 0.8)
        elif dice.chance(0.5):
            arrow(sketch, x + UP * dice.between(55, 85), x + half * UP, "applied", beam, pushing=True)
        else:
            arrow(
                sketch,
                x,
                x + dice.pick(UP, DOWN, DOWN) * dice.between(50, 90),
                dice.pick("applied", "weight"),
                beam,
            )
    offset = (
        dice.between(25, 45)
        if load == "hung"
        else -dice.between(25, 40) - (0 if roof else height + 15 * grounded)
    )
    for a, b in pairwise(sorted(props + loads)):
        if dice.chance(0.8):
            dimension(sketch, a * length, b * length, offset)
    return "A level beam carries the loads shown.", "Find the force at each support."


def boom(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(0, 0, 0, 20, 30, 45, 55)
    way, length = polar(degrees), dice.between(200, 290)
    anchor = UP * (dice.between(110, 190) if degrees < 40 else length * way.imag + dice.pick(0, 40))
    side = wall(sketch, 0, -dice.between(50, 120), anchor.imag + dice.between(20, 45))
    pin = hinge(sketch, 0, RIGHT) if dice.chance(0.8) else None
    root = pin.centre if pin else 0j
    tip = root + way * length
    beam = rod(sketch, root, tip, dice.between(6, 14))
    for other in filter(None, (side, pin)):
        sketch.fact("attached", beam, other)
    tie = along(root, tip, dice.pick(1, 1, 1, 0.7))
    cable = rope(sketch, tie, anchor, beam, side, named=0.3)
    if dice.chance(0.85):
        hang(sketch, beam, along(root, tip, dice.pick(1, 1, 0.85, 0.6)), dice.between(30, 75), 1.1)
    else:
        arrow(sketch, beam.centre, beam.centre + 75 * DOWN, "weight", beam)
    if dice.chance(0.65):
        angle(sketch, tie, (-way, beam), (unit(anchor - tie), cable), 100)
    if degrees and dice.chance(0.7):
        angle_from(sketch, root, RIGHT, way, beam)
    elif dice.chance(0.4):
        dimension(sketch, root, along(root, tip, dice.pick(0.5, 0.7)), -dice.between(22, 35))
    return "A boom is hinged to a wall and held by a cable.", "Find the tension in the cable."


def strut(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    way, x = polar(dice.pick(40, 45, 53, 55, 60)), dice.between(70, 140)
    base, pin = floor(sketch, 0, x + 230), hinge(sketch, x, UP)
    tip = pin.centre + way * dice.between(220, 280)
    side = wall(sketch, 0, 0, tip.imag + 35)
    beam = rod(sketch, pin.centre, tip, dice.between(7, 14))
    for other in (base, pin):
        sketch.fact("attached", beam, other)
    rope(sketch, tip, UP * tip.imag * dice.pick(1, 1, 0.6), beam, side, named=0.3)
    hang(sketch, beam, tip, dice.between(45, 70))
    angle(sketch, pin.centre, (RIGHT, "horizontal"), (way, beam))
    return "A strut is hinged to the floor and tied to a wall.", "Find the force at the hinge."


def overhang(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    back, out, half = dice.between(160, 240), dice.between(90, 160), dice.between(4, 10)
    top = table(sketch, -back - dice.between(10, 50), 0, dice.between(60, 120))
    beam = rod(sketch, complex(-back, half), complex(out, half), 2 * half, named=0.1)
    sketch.fact("rests_on", beam, top)
    loaded = dice.chance(0.6)
    if loaded:
        resting(sketch, beam, complex(out - 35, 2 * half), size=0.7, variety=2)
    for a, b in pairwise((-back, 0, out)):
        dimension(sketch, a + 2 * half * UP, b + 2 * half * UP, 25 + 75 * loaded)
    return "A plank juts over an edge.", "When does it tip?"


def ladder(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    way, length, half = (
        polar(dice.pick(35, 45, 53, 60, 60, 65, 70)),
        dice.between(250, 330),
        dice.between(3, 9),
    )
    foot = half * way.real * UP
    top = foot + way * length
    x = top.real + half * way.imag
    base, side = (
        floor(sketch, -dice.between(35, 90), x),
        wall(sketch, x, 0, top.imag + dice.between(20, 60), -1),
    )
    beam = rod(sketch, foot, top, 2 * half)
    sketch.fact("rests_on", beam, base)
    sketch.fact("touches", beam, side)
    if dice.chance(0.8):
        angle(sketch, foot, (RIGHT, "horizontal"), (way, beam))
    if dice.chance(0.4):
        forces = (
            (foot, UP, "normal"),
            (top, LEFT, "normal"),
            (beam.centre, DOWN, "weight"),
            (foot, LEFT, "friction"),
        )
        for tail, to, role in forces[: dice.whole(3, 4)]:
            arrow(sketch, tail, tail + to * dice.between(50, 80), role, beam)
    elif dice.chance(0.35):
        sketch.fact("rests_on", clip_art(sketch, "person", beam.centre - 12, 90), beam)
    elif dice.chance(0.7):
        cuts = dice.pick((0, 1), (0, 0.45, 1))
        for a, b in pairwise(cuts):
            dimension(sketch, along(foot, top, a), along(foot, top, b), 34)
        if len(cuts) > 2:
            point(sketch, along(foot, top, cuts[1]), named=0.8)
    return "A ladder leans against a wall.", "Find the friction at its foot."


def pivoted_rod(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(0, 0, 0, 90, 25, 30, 45, 60, -30, -60)
    way, length = polar(degrees), dice.between(260, 380)
    tip = way * length
    beam = rod(sketch, 0, tip, dice.between(5, 13))
    share = dice.pick(0, 0, 0.35, 0.5)
    pivot = point(sketch, tip * share, named=0.7)
    sketch.fact("attached", beam, pivot)
    if dice.chance(0.45):
        for end in (tip, 0)[: 2 if share else 1]:
            sketch.fact(
                "attached", beam, name(sketch, ball(sketch, end, dice.between(10, 26), Layer.FITTING))
            )
    else:
        for tail in (tip, tip * 0.7 if not share else 0j)[: dice.whole(1, 2)]:
            turn = dice.pick(90, 90, 60, 40) * dice.sign()
            to = way * polar(turn)
            part = arrow(sketch, tail, tail + to * dice.between(60, 100), "applied", beam)
            if abs(turn) < 90 and tail == tip:
                angle_from(sketch, tail, way, to, part)
    if degrees % 90:
        angle_from(sketch, pivot.centre, RIGHT, way, beam)
    offset = dice.between(28, 45) * (1 if degrees >= 0 else -1)
    for a, b in pairwise(sorted({0, share, 1})):
        if dice.chance(0.7):
            dimension(sketch, tip * a, tip * b, offset)
    if dice.chance(0.3):
        turning_arrow(sketch, pivot.centre, dice.pick(24, abs(tip - pivot.centre) + 35), degrees - 20)
    return "A rod turns about a pivot.", "Find its angular acceleration."


def wheel(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size = dice.between(55, 110)
    body = name(sketch, ball(sketch, size * UP, size), 0.35)
    if dice.chance(0.55):
        sketch.fact("rests_on", body, floor(sketch, -size - 70, size + 110))
    if dice.chance(0.55):
        point(sketch, body.centre, named=0.35)
    if dice.chance(0.65):
        radius(sketch, body.centre, size)
    rim = body.edge(UP)
    match dice.pick("rope", "tangent", "axle", "rolling"):
        case "rope":
            end = rim + size + dice.between(20, 70)
            rope(sketch, rim, end, body, named=0)
            arrow(sketch, end, end + 60, "applied", body)
        case "tangent":
            for way in dice.shuffled([UP, LEFT, RIGHT, polar(135)])[: dice.whole(1, 3)]:
                arrow(
                    sketch, body.edge(way), body.edge(way) - 1j * way * dice.between(70, 120), "applied", body
                )
        case "axle":
            force(sketch, body, RIGHT, "applied", central=True)
        case _:
            motion(sketch, body, RIGHT)
    if dice.chance(0.4):
        turning_arrow(sketch, body.centre, size + 16, 140)
    return "A wheel is free to turn.", "Find its angular acceleration."


def odd_body(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    shape = dice.pick(
        "blob",
        "blob",
        "bent bar",
        "bent bar",
        "person",
        "boat",
        "rocket",
        "car",
        "truck",
        "animal",
        "machine",
    )
    body = clip_art(sketch, shape, 0, dice.between(170, 280))
    if shape == "blob":
        pivot = point(sketch, body.centre, named=0.9)
        if dice.chance(0.4):
            dotted(sketch, pivot.centre, body.edge(DOWN) + 30 * DOWN)
    for way in dice.shuffled([UP, DOWN, LEFT, RIGHT])[: dice.whole(1, 4)]:
        contact = max(
            body.points,
            key=lambda z: ((z - body.centre) / way).real - 0.3 * abs(((z - body.centre) / way).imag),
        )
        far = contact + way * polar(dice.pick(0, 0, 0, 30, -35)) * dice.between(50, 95)
        pushing = dice.chance(0.3)
        arrow(sketch, *((far, contact) if pushing else (contact, far)), "applied", body, pushing=pushing)
    if shape == "bent bar" or dice.chance(0.2):
        low, high = extent(body.points)
        for a, b in pairwise((0, dice.between(0.35, 0.65), 1)):
            dimension(sketch, low + a * (high - low).real, low + b * (high - low).real, -26)
    return f"Forces act on the {shape} shown.", "Find the net torque on it."
