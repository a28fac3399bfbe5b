"""People, hands and vehicles: figures in which clip art is large, and the vectors lie over it."""

from nutsbolts.datasets.generator.layouts.surfaces import slope
from nutsbolts.datasets.generator.parts.bodies import block, name, point, resting
from nutsbolts.datasets.generator.parts.clipart import clip_art
from nutsbolts.datasets.generator.parts.links import hang, rope
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, dimension, dotted
from nutsbolts.datasets.generator.parts.supports import floor, wall
from nutsbolts.datasets.generator.parts.vectors import adorn, arrow, contact_forces, force, motion
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, extent, polar, unit
from nutsbolts.datasets.generator.sketch import Sketch


def hauling(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    surface = floor(sketch, -130, 290)
    mover = clip_art(
        sketch,
        dice.pick("person", "person", "person", "animal", "truck"),
        190,
        dice.between(130, 200),
        facing=1,
    )
    sketch.fact("rests_on", mover, surface)
    load = resting(sketch, surface, -30, size=1.15, variety=3)
    start = load.edge(RIGHT)
    way = unit(mover.centre - start)
    end = mover.edge(-way) + 10 * way
    cord = rope(sketch, start, end, load, mover, named=0)
    pull = arrow(sketch, start, start + (end - start) * 0.7, "applied", load) if dice.chance(0.7) else cord
    if way.imag > 0.25:
        angle_from(sketch, start, RIGHT, way, pull)
    if dice.chance(0.5):
        motion(sketch, load, RIGHT)
    return "A load is hauled along the ground.", "Find the work done on it."


def pushing(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    surface = floor(sketch, -100, 270)
    person = clip_art(sketch, "person", 0, dice.between(140, 200), facing=1)
    width, height = dice.between(80, 130), extent(person.points)[1].imag * dice.between(0.6, 0.9)
    reach = max(point.real for point in person.points if point.imag < height)
    crate = name(sketch, block(sketch, reach + width / 2, width, height), 0.5)
    for body in (person, crate):
        sketch.fact("rests_on", body, surface)
    sketch.fact("touches", person, crate)
    tail = crate.edge(LEFT) + UP * height * 0.3
    arrow(sketch, tail, tail + dice.between(60, 110), "applied", crate)
    if dice.chance(0.4):
        contact_forces(sketch, crate)
    return "A person pushes a crate.", "Find the friction on the crate."


def vehicle(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(0, 0, 10, 15, 20, 30)
    way, up = polar(degrees), polar(degrees + 90)
    surface = slope(sketch, degrees, 420)[0] if degrees else floor(sketch, 40, 420)
    shape = dice.pick("car", "car", "truck", "person", "sled", "machine")
    body = name(sketch, clip_art(sketch, shape, way * 250, dice.between(130, 230), up), 0.4)
    sketch.fact("rests_on", body, surface)
    adorn(sketch, body, way, up, 1.8)
    if not degrees and dice.chance(0.4):
        for end in extent(body.points):
            dimension(sketch, body.centre.real, end.real, 40 if end.real < body.centre.real else -40)
    return f"A {shape} moves as shown.", "Find the net force on it."


def held(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    hand = clip_art(sketch, "hand", 0, dice.between(90, 140))
    body = hang(sketch, hand, hand.edge(DOWN) + 10 * UP, dice.between(70, 140), 1.4)
    if dice.chance(0.5):
        force(sketch, hand, UP, "applied")
    if dice.chance(0.5):
        motion(sketch, body, UP, LEFT)
    return "A body is lifted by a cord.", "Find the tension in the cord."


def tightrope(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees, half = dice.pick(10, 12, 15, 20, 25), dice.between(160, 220)
    level = half * polar(degrees).imag / polar(degrees).real
    if dice.chance(0.5):
        load = clip_art(sketch, dice.pick("person", "animal"), 0, dice.between(70, 130))
    else:
        load = point(sketch, 0, named=0.2)
        hang(sketch, load, 0, dice.between(30, 70))
    dotted(sketch, complex(-half, level), complex(half, level))
    for side in (-1, 1):
        end = complex(side * half, level)
        run = rope(sketch, 0, end, load, wall(sketch, end.real, level - 70, level + 40, -side))
        if side == 1 or dice.chance(0.5):
            angle(sketch, end, (-side * RIGHT, "horizontal"), (-unit(end), run), 130)
    return "A load makes a wire sag.", "Find the tension in the wire."
