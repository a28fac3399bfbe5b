"""Bodies that hang from ropes and springs."""

from nutsbolts.datasets.generator.parts.bodies import ball, block, hanging, name, point, rod
from nutsbolts.datasets.generator.parts.clutter import turning_arrow
from nutsbolts.datasets.generator.parts.links import hang, rope, spring
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, dimension, dotted
from nutsbolts.datasets.generator.parts.strokes import dashes
from nutsbolts.datasets.generator.parts.supports import ceiling, floor, wall
from nutsbolts.datasets.generator.parts.vectors import arrow, force, motion
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, arc, dot, ellipse, polar
from nutsbolts.datasets.generator.sketch import Sketch


def knot(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    height, walled = dice.between(90, 170), dice.chance(0.35)
    ways = polar(dice.pick(30, 37, 41, 45, 53, 60, 63)), polar(180 - dice.pick(30, 37, 45, 53, 60))
    ends = [way * height / way.imag for way in ways]
    if walled:
        ways = ways[0], polar(dice.pick(180, 180, 160, 205))
        ends[1] = ways[1] * dice.between(110, 170)
    roof = ceiling(sketch, ends[1].real - 25 * (not walled), ends[0].real + 25, height)
    holders = roof, wall(sketch, ends[1].real, -110, height) if walled else roof
    if direct := dice.chance(0.2):
        joint = hanging(sketch, 0, 1.15, variety=0.5)
    else:
        joint = point(sketch, 0, named=0.25, drawn=dice.chance(0.6))
        hang(sketch, joint, 0, dice.between(45, 100), 1.15)
    springs, manner = direct and dice.chance(0.35), dice.pick("top", "top", "level", "upright", "none")
    if manner == "upright":
        dotted(sketch, 0, UP * height * dice.pick(0.75, 1))
    for way, end, holder in zip(ways, ends, holders, strict=True):
        link = (
            spring(sketch, 0, end, joint, holder)
            if springs
            else rope(sketch, 0, end, joint, holder, named=0.45)
        )
        level = RIGHT if way.real > 0 else LEFT
        if abs(way.imag) < 0.1:
            continue
        if manner == "top" and holder is roof:
            angle(sketch, end, (-level, "horizontal"), (-way, link))
        elif manner == "level":
            angle_from(sketch, 0, level, way, link)
        elif manner == "upright" and holder is roof:
            angle(sketch, 0, (UP, "vertical"), (way, link))
    return "A body hangs at rest from two supports.", "Find the tension in each."


def pendulum(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees, length, size = (
        dice.pick(15, 20, 25, 30, 30, 37, 45, 60),
        dice.between(190, 290),
        dice.between(10, 26),
    )
    way = polar(degrees - 90)
    rigid = dice.chance(0.2)
    holders = [ceiling(sketch, -dice.between(45, 130), dice.between(45, 130))] if dice.chance(0.75) else []
    if not holders or dice.chance(0.2):
        holders.append(point(sketch, 0))
    bob = name(sketch, ball(sketch, way * length, size), 0.7)
    if rigid:
        link = rod(sketch, 0, bob.edge(-way), dice.between(5, 9))
        for other in (bob, *holders):
            sketch.fact("attached", link, other)
    else:
        link = rope(sketch, bob.edge(-way), 0, bob, *holders, named=0.5)
    dotted(sketch, 0, DOWN * length * dice.pick(way.imag * -1, 0.6, 1.05))
    angle(sketch, 0, (DOWN, "vertical"), (way, link), 120)
    match dice.pick("swing", "cone", "forces", "forces", "pulled", "length", "plain"):
        case "swing":
            dashes(sketch, arc(0, length, -90 - degrees * dice.pick(0, 1), degrees * dice.pick(1, 2)))
            if dice.chance(0.5):
                ball(sketch, DOWN * length, size)
            motion(sketch, bob, -1j * way, way, "velocity")
        case "cone":
            middle = bob.centre.imag * UP
            dashes(sketch, ellipse(middle, 2 * bob.centre.real, bob.centre.real * 0.5))
            dotted(sketch, middle, bob.edge(LEFT))
        case "forces":
            pull = DOWN * dice.between(80, 115)
            arrow(sketch, bob.centre, bob.centre + pull, "weight", bob)
            for role, line in (("weight across", way), ("weight along", 1j * way))[
                : dice.pick(0, 2) * (degrees > 20)
            ]:
                arrow(
                    sketch,
                    bob.centre,
                    bob.centre + line * dot(pull, line),
                    role,
                    bob,
                    dashed=dice.chance(0.5),
                )
        case "pulled":
            force(sketch, bob, RIGHT, "applied")
        case "length":
            dimension(sketch, 0, bob.centre, size + dice.between(8, 22))
        case _:
            turning_arrow(sketch, 0, length + size + 15, degrees - 100)
    return "A pendulum is held aside from the vertical.", "Find its speed at the lowest point."


def chain(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    columns = dice.pick(1, 1, 2, 3)
    roof = ceiling(sketch, -70, 125 * columns - 55)
    for column in range(columns):
        holder, at = roof, complex(125 * column)
        for _ in range(dice.pick(1, 2, 2, 3) if columns == 1 else 1):
            top = at + DOWN * dice.between(65, 150)
            body = hanging(sketch, top, variety=0.3)
            (spring if dice.chance(0.55) else rope)(sketch, top, at, body, holder)
            holder, at = body, body.edge(DOWN)
        if dice.chance(0.3):
            force(sketch, holder, DOWN, dice.pick("weight", "applied"))
    if dice.chance(0.4):
        dimension(sketch, at.real, holder.edge(UP), dice.between(45, 65), "height")
    elif dice.chance(0.3):
        motion(sketch, holder, dice.pick(UP, DOWN), RIGHT, "acceleration")
    return "Bodies hang at rest from a ceiling.", "Find the force in each support."


def drop_on_spring(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    base, top = floor(sketch, -110, 110), UP * dice.between(80, 140)
    plate = block(sketch, top, dice.between(55, 90), dice.pick(9, 12, 50))
    spring(sketch, 0, top, base, plate)
    foot = plate.edge(UP) + UP * dice.between(70, 130)
    body = name(sketch, block(sketch, foot, 55, 42) if dice.chance(0.5) else ball(sketch, foot + 20j, 20))
    dimension(sketch, plate.edge(UP), foot, -dice.between(55, 80), "height")
    if dice.chance(0.4):
        motion(sketch, body, DOWN, LEFT, "velocity")
    return "A body falls on to a spring.", "How far is the spring compressed?"
