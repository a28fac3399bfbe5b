"""Bodies on floors and inclines, and against walls. Each layout returns its word problem."""

from nutsbolts.datasets.generator.parts.bodies import block, ghost, name, resting
from nutsbolts.datasets.generator.parts.clutter import right_angle
from nutsbolts.datasets.generator.parts.links import rope, spring
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, axes, axis, dimension, dotted
from nutsbolts.datasets.generator.parts.supports import floor, ground, table, wall, wedge
from nutsbolts.datasets.generator.parts.vectors import adorn, applied, arrow, contact_forces, force, motion
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, along, dot, polar
from nutsbolts.datasets.generator.quantities import label
from nutsbolts.datasets.generator.sketch import Part, Sketch, Spot

SLOPES = (15, 20, 25, 30, 30, 30, 35, 37, 37, 40, 45, 45, 53, 60)


def on_floor(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    half = dice.between(120, 210)
    surface = (
        table(sketch, -half, half, dice.between(70, 140)) if dice.chance(0.15) else floor(sketch, -half, half)
    )
    body = resting(sketch, surface, dice.between(-50, 30), size=dice.between(1, 1.6), variety=1.8)
    applied(sketch, body, RIGHT)
    adorn(sketch, body, LEFT)
    if dice.chance(0.15):
        dimension(sketch, body.centre.real, half - 10, -dice.between(38, 55))
    elif dice.chance(0.1):
        axis(sketch, -half + 50 * DOWN, half + 50 * DOWN, "x")
    return "A body on a level surface is acted on as shown.", "Find its acceleration."


def train(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    count, touching = dice.pick(2, 2, 3), dice.chance(0.4)
    surface = floor(sketch, -70, count * (90 if touching else 150) + 40)
    bodies: list[Part] = []
    x = 0.0
    for _ in range(count):
        width, height = dice.between(50, 90), dice.between(45, 90)
        body = name(sketch, block(sketch, x + width / 2, width, height), 0.95)
        sketch.fact("rests_on", body, surface)
        if bodies and touching:
            sketch.fact("touches", bodies[-1], body)
        elif bodies:
            start, end = bodies[-1].points[1] + 24 * UP, x + 24 * UP
            (spring if dice.chance(0.2) else rope)(sketch, start, end, bodies[-1], body)
        bodies.append(body)
        x += width + (0 if touching else dice.between(50, 85))
    if touching:
        contact = bodies[0].edge(LEFT)
        arrow(sketch, contact - dice.between(55, 100), contact, "applied", bodies[0], pushing=True)
    if not touching or dice.chance(0.3):
        applied(sketch, bodies[-1], RIGHT)
    if dice.chance(0.25):
        motion(sketch, dice.pick(*bodies), RIGHT, role="acceleration")
    how = "in contact" if touching else "joined together"
    return f"Blocks {how} move along a level floor.", "Find the force between them."


def stack(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    left = -dice.between(140, 190)
    below = floor(sketch, left, dice.between(130, 190))
    width, level = dice.between(110, 190), 0.0
    bodies = []
    for _ in range(dice.pick(2, 2, 2, 3)):
        height = dice.between(38, 72)
        body = name(sketch, block(sketch, dice.between(-8, 8) + level * UP, width, height), 0.95)
        sketch.fact("rests_on", body, below)
        bodies.append(below := body)
        width, level = width * dice.between(0.5, 0.8), level + height
    pulled, held = dice.shuffled(bodies)[:2]
    if dice.chance(0.85):
        force(sketch, pulled, RIGHT, "applied")
    if dice.chance(0.4):
        side = wall(sketch, left, 0, level + 40)
        rope(sketch, held.edge(LEFT), complex(left, held.centre.imag), held, side)
    return "Blocks are stacked on a level floor.", "Find the friction between them."


def against_wall(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    side = wall(sketch, 0, -dice.between(100, 150), dice.between(100, 150))
    width, height = dice.between(50, 100), dice.between(60, 110)
    body = name(sketch, block(sketch, complex(width / 2, -height / 2), width, height))
    sketch.fact("touches", body, side)
    way, contact = polar(dice.pick(0, 0, -30, -45, 35)), body.edge(RIGHT)
    push = arrow(sketch, contact + way * dice.between(70, 130), contact, "applied", body, pushing=True)
    if way != RIGHT:
        angle_from(sketch, contact, RIGHT, way, push)
    if dice.chance(0.3):
        force(sketch, body, DOWN, "weight")
    return "A block is pressed against a wall.", "Find the least friction that holds it."


def slope(
    sketch: Sketch, degrees: float, length: float, plinth: float = 0, *, solid: bool = False
) -> tuple[Part, complex]:
    """An incline that rises to the right from the origin, with its angle marked, and its top."""
    dice, way = sketch.dice, polar(degrees)
    top = length * way
    base = [top.real + plinth * DOWN, plinth * DOWN] if plinth else [complex(top.real)]
    incline = wedge(sketch, [0j, top, *base], bare=not (plinth or solid) and dice.chance(0.2))
    if plinth:
        angle_from(sketch, 0, RIGHT, way, incline)
    elif dice.chance(0.08):
        angle_from(sketch, top, LEFT, -way, incline)
    elif dice.chance(0.93):
        angle(sketch, 0, (RIGHT, "horizontal"), (way, incline), 110)
    if not plinth and dice.chance(0.1):
        right_angle(sketch, top.real, LEFT, UP)
    return incline, top


def on_incline(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(*SLOPES)
    way, up = polar(degrees), polar(degrees + 90)
    plinth = dice.between(25, 70) * dice.chance(0.08)
    incline, top = slope(sketch, degrees, dice.between(320, 430), plinth)
    if not plinth and dice.chance(0.35):
        floor(sketch, -dice.between(15, 110), top.real + dice.between(10, 60))
    body = resting(sketch, incline, along(0, top, dice.between(0.5, 0.65)), up, dice.between(0.9, 1.3))
    match company := dice.weighted({"free": 60, "tied": 22, "pair": 8, "level push": 10}):
        case "free":
            adorn(sketch, body, way * dice.sign(), up, 1.35)
        case "tied":
            post, start = ground(sketch, top, top + up * 90), body.edge(way)
            dice.pick(rope, spring)(sketch, start, start + way * dot(top - start, way), body, post)
        case "pair":
            other = resting(sketch, incline, along(0, top, 0.2), up, 0.8, variety=0)
            start = other.edge(way)
            rope(sketch, start, start + way * dot(body.edge(-way) - start, way), other, body)
            adorn(sketch, body, way, up)
        case _:
            contact = body.edge(LEFT)
            arrow(sketch, contact - dice.between(65, 110), contact, "applied", body, pushing=True)
    if dice.chance(0.15):
        dimension(sketch, top.real, top, -dice.between(18, 40), "height")
    elif company != "pair" and dice.chance(0.16):
        dimension(sketch, 0, way * dot(body.edge(-way), way), dice.between(25, 50))
    elif dice.chance(0.12):
        axes(sketch, up * dice.between(70, 100) + way * 20, 45 + 45j, way)
    return "A body is on an incline.", "Find the normal force on it."


def resolved_weight(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(25, 30, 35, 37, 40)
    way, up = polar(degrees), polar(degrees + 90)
    incline, top = slope(sketch, degrees, dice.between(380, 450))
    body = resting(sketch, incline, along(0, top, 0.66), up, variety=0.5)
    centre, pull = body.centre, DOWN * dice.between(110, 140)
    weight = arrow(sketch, centre, centre + pull, "weight", body)
    dashed = dice.chance(0.5)
    lines = {"weight across": up, "weight along": way}
    parts = [
        arrow(sketch, centre, centre + line * dot(pull, line), role, body, dashed=dashed)
        for role, line in lines.items()
    ]
    if dice.chance(0.6):
        for part in parts:
            dotted(sketch, part.points[1], centre + pull)
    if dice.chance(0.7):
        angle(sketch, centre, (DOWN, weight), (-up, parts[0]), 100, abs(body.edge(DOWN) - centre))
    force(sketch, body, up, "normal", central=True)
    return "The weight of a body on an incline is resolved.", "Find each component."


def on_spring(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    right = dice.between(320, 420)
    surface, side = floor(sketch, 0, right), wall(sketch, 0, 0, dice.between(70, 130))
    body = resting(sketch, surface, dice.between(160, 230), variety=0.3)
    level, near = body.centre.imag * UP, body.edge(LEFT)
    if dice.chance(0.75):
        spring(sketch, level, near, side, body)
    else:
        spring(sketch, level, along(level, near, 0.7), side)
    if dice.chance(0.25):
        spring(sketch, body.edge(RIGHT), right + level, body, wall(sketch, right, 0, 100, -1))
    elif dice.chance(0.2):
        contact_forces(sketch, body)
    else:
        adorn(sketch, body, RIGHT, eagerness=0.7)
    if dice.chance(0.35):
        dimension(sketch, near.real - dice.between(50, 90), near.real, -dice.between(35, 55))
    return "A body on a level floor meets a spring.", "Find the energy stored in the spring."


def sliding(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    distance = dice.between(150, 260)
    surface = floor(sketch, -dice.between(60, 110), distance + 70)
    body = resting(sketch, surface, 0, size=0.9, variety=0)
    sketch.fact("rests_on", ghost(sketch, body, distance), surface)
    dimension(sketch, 0, distance, -dice.between(30, 48))
    if dice.chance(0.6):
        motion(sketch, body, RIGHT, role="velocity")
    else:
        applied(sketch, body, RIGHT)
    return "A block slides along a level floor.", "Find the work done on it."


def loose_wedge(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(30, 37, 45, 45)
    incline, top = slope(sketch, degrees, dice.between(230, 300), solid=True)
    floor(sketch, -dice.between(25, 70), top.real + dice.between(40, 110))
    resting(sketch, incline, top * dice.between(0.5, 0.7), polar(degrees + 90), variety=0.2)
    if dice.chance(0.8):
        label(sketch, incline, "mass", [Spot(complex(top.real * 0.76, top.imag * 0.3))])
    side = complex(top.real, top.imag * 0.45)
    if dice.chance(0.4):
        arrow(sketch, side + dice.between(60, 95), side, "applied", pushing=True)
    elif dice.chance(0.6):
        arrow(sketch, side + 12, side + dice.between(60, 85), "acceleration")
    return "A body lies on a wedge that is free to slide.", "Find the acceleration of the wedge."
