"""Collisions, projectiles and curved tracks."""

from nutsbolts.datasets.generator.paints import darker
from nutsbolts.datasets.generator.parts.bodies import ball, block, name, point, resting
from nutsbolts.datasets.generator.parts.clipart import clip_art
from nutsbolts.datasets.generator.parts.clutter import turning_arrow
from nutsbolts.datasets.generator.parts.measures import angle, angle_from, axes, dimension, dotted, radius
from nutsbolts.datasets.generator.parts.strokes import dashes
from nutsbolts.datasets.generator.parts.supports import floor, mound, table
from nutsbolts.datasets.generator.parts.vectors import arrow, force, motion
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, arc, circle, polar, smoothed, unit
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch, Trace


def head_on(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    gap = dice.between(200, 280)
    surface = floor(sketch, -85, gap + 100) if dice.chance(0.65) else None
    shape = dice.pick("ball", "ball", "ball", "rocket", "boat", "person")
    for x, way in ((0, RIGHT), (gap, dice.pick(LEFT, LEFT, RIGHT))):
        if surface:
            body = resting(sketch, surface, x, variety=3.5)
        elif shape == "ball":
            body = name(sketch, ball(sketch, x, dice.between(14, 42)))
        else:
            body = name(sketch, clip_art(sketch, shape, x, dice.between(90, 130)), 0.5)
        if x == 0 or dice.chance(0.75):
            motion(sketch, body, way, role=dice.weighted({"velocity": 8, "momentum": 1}))
    return "Two bodies are about to collide.", "Find their common velocity if they stick together."


def glancing(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size = dice.between(11, 24)
    first = name(sketch, ball(sketch, -dice.between(150, 200), size))
    motion(sketch, first, RIGHT, role="velocity")
    dotted(sketch, -60, dice.between(130, 190))
    for side in (1, -1):
        way = polar(side * dice.pick(25, 30, 37, 45, 53, 60))
        body = name(sketch, ball(sketch, way * dice.between(105, 140), size * dice.between(0.9, 1.3)), 0.6)
        path = dotted(sketch, 0, body.edge(-way))
        arrow(sketch, body.edge(way), body.edge(way) + way * dice.between(45, 75), "velocity", body)
        angle(sketch, 0, (RIGHT, "horizontal"), (way, path))
    return "A ball strikes another a glancing blow.", "Find the speed of each afterwards."


def projectile(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    height = dice.between(90, 190) * dice.chance(0.55)
    way = polar(dice.pick(30, 37, 45, 53, 60) * (not height or dice.chance(0.5)))
    reach, size = dice.between(230, 340), dice.between(6, 13)
    rise = reach * way.imag / way.real
    path = [
        complex(reach * t, size + rise * t - (rise + height) * t * t) for t in (i / 30 for i in range(31))
    ]
    if height:
        ledge = table(sketch, -dice.between(70, 130), 0, height)
    if height or dice.chance(0.6):
        floor(sketch, -130 if height else -35, reach + 40, -height)
    else:
        axes(sketch, 0, complex(reach + 45, rise / 4 + 80))
    if dice.chance(0.7):
        dashes(sketch, path)
    else:
        sketch.stroke(
            path, Layer.LINK, dice.pick(sketch.style.ink, darker(sketch.style.art[0], 0.3)), None, Trace.ARCS
        )
    body = ball(sketch, path[0], size)
    if height:
        sketch.fact("rests_on", body, ledge)
    launch = arrow(sketch, body.edge(way), path[0] + way * dice.between(70, 110), "velocity", body)
    if way != RIGHT:
        angle_from(sketch, path[0], RIGHT, way, launch)
    if dice.chance(0.6):
        dimension(sketch, height * DOWN, reach + height * DOWN, -dice.between(32, 48))
    if height and dice.chance(0.7):
        dimension(sketch, height * DOWN, 0, -dice.between(22, 40), "height")
    elif not height and dice.chance(0.5):
        dimension(sketch, reach / 2, path[15], role="height")
    return "A ball is launched as shown.", "How long is it in the air?"


def track(sketch: Sketch) -> tuple[str, str]:
    dice, style = sketch.dice, sketch.style
    height, run, flat = dice.between(130, 230), dice.between(130, 220), dice.between(150, 240)
    path = smoothed(
        [complex(-run, height), complex(-run * 0.75, height * dice.between(0.2, 0.6)), -run * 0.4, 0],
        closed=False,
    )
    colour, width = (
        dice.pick(style.ink, darker(style.art[-1], 0.2), style.rope_colour),
        dice.between(style.line, 4),
    )
    if filled := dice.chance(0.4):
        mound(sketch, [*path, 14 * DOWN, -run + 14 * DOWN], Trace.ARCS)
        level = floor(sketch, 0, flat)
    else:
        sketch.stroke(path, Layer.SUPPORT, colour, width, Trace.ARCS)
        sketch.stroke([0, flat], Layer.SUPPORT, colour, width)
        level = sketch.add(Part("ground", [0, flat]))
    up = 1j * unit(path[8] - path[6])
    size = dice.between(24, 38)
    name(
        sketch,
        block(sketch, path[7], size, size, up)
        if dice.chance(0.6)
        else ball(sketch, path[7] + up * size / 2, size / 2),
        0.6,
    )
    if not filled and dice.chance(0.55):
        loop = dice.between(50, 75)
        centre = complex(flat * 0.4, loop)
        sketch.stroke(circle(centre, loop), Layer.SUPPORT, colour, width, Trace.ARCS)
        radius(sketch, centre, loop)
        if dice.chance(0.6):
            point(sketch, centre + loop * UP, named=1)
    elif dice.chance(0.5):
        motion(sketch, resting(sketch, level, flat * 0.5, size=0.6), RIGHT, role="velocity")
    else:
        first, last = (point(sketch, x, named=1) for x in (10, flat * 0.85))
        dimension(sketch, first.centre, last.centre, -42)
    if dice.chance(0.8):
        dimension(sketch, -run, complex(-run, path[7].imag), dice.between(22, 40), "height")
    return "A body slides from rest down a smooth track.", "Find its speed at the bottom."


def circling(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size, heading = dice.between(95, 150), dice.pick(0, 90, 30, 50, 140, -40)
    way = polar(heading)
    path = circle(0, size) if dice.chance(0.7) else arc(0, size, heading - 80, 160)
    if dice.chance(0.5):
        dashes(sketch, path, Layer.SUPPORT)
    else:
        sketch.stroke(path, Layer.SUPPORT, trace=Trace.ARCS)
    point(sketch, 0)
    body = name(sketch, ball(sketch, size * way, dice.between(8, 17)), 0.6)
    arrow(sketch, body.edge(1j * way), body.centre + 1j * way * dice.between(65, 105), "velocity", body)
    if dice.chance(0.5):
        arrow(sketch, body.edge(-way), way * size * 0.4, dice.pick("acceleration", "applied"), body)
    else:
        dotted(sketch, 0, body.edge(-way))
    if heading not in (90, -40) and dice.chance(0.3):
        force(sketch, body, DOWN, "weight")
    if len(path) > 30 and dice.chance(0.6):
        radius(sketch, 0, size)
    if dice.chance(0.3):
        turning_arrow(sketch, 0, size + 18, heading - 50)
    return "A body moves in a circle.", "Find its centripetal acceleration."
