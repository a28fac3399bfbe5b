"""Ropes over wheels."""

from nutsbolts.datasets.generator.layouts.surfaces import SLOPES, slope
from nutsbolts.datasets.generator.parts.bodies import resting
from nutsbolts.datasets.generator.parts.clutter import turning_arrow
from nutsbolts.datasets.generator.parts.links import hang, pulley, rope, spring, wrap
from nutsbolts.datasets.generator.parts.measures import angle, dimension, radius
from nutsbolts.datasets.generator.parts.supports import ceiling, floor, mound, table, wedge
from nutsbolts.datasets.generator.parts.vectors import adorn, arrow
from nutsbolts.datasets.generator.plane import DOWN, LEFT, RIGHT, UP, along, dot, polar, tangent, unit
from nutsbolts.datasets.generator.sketch import Layer, Part, Sketch


def table_and_weight(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    width = dice.between(230, 330)
    top = table(sketch, -width, 0, dice.between(110, 210))
    body = resting(sketch, top, -width * dice.between(0.5, 0.65), variety=0.5)
    _over_the_edge(sketch, body, 0, RIGHT)
    if dice.chance(0.15):
        size = dice.between(18, 26)
        wheel = pulley(sketch, complex(-width - 25, body.centre.imag - size), size, -width + 5 * DOWN)
        rope(sketch, body.edge(LEFT), wheel.edge(UP), body, wheel)
        hang(sketch, wheel, wheel.edge(LEFT), dice.between(70, 130), 0.85, LEFT)
    else:
        adorn(sketch, body, LEFT, eagerness=0.5)
    return "A body on a table is tied over a pulley to one that hangs.", "Find the tension."


def incline_and_weight(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(*SLOPES[2:])
    way, up = polar(degrees), polar(degrees + 90)
    incline, top = slope(sketch, degrees, dice.between(290, 390), dice.between(50, 110) * dice.chance(0.2))
    body = resting(sketch, incline, along(0, top, dice.between(0.4, 0.6)), up, variety=0.4)
    _over_the_edge(sketch, body, top, way)
    adorn(sketch, body, -way, up, 0.4)
    return "A body on an incline is tied over a pulley to one that hangs.", "Find the acceleration."


def double_incline(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    ways = polar(dice.pick(25, 30, 37, 40, 45)), polar(180 - dice.pick(30, 37, 45, 53, 60))
    height, size = dice.between(160, 210), dice.between(15, 24)
    top = height * UP
    feet = [top - way * height / way.imag for way in ways]
    incline = wedge(sketch, [feet[0], top, feet[1]])
    if dice.chance(0.3):
        floor(sketch, feet[0].real - 25, feet[1].real + 25)
    wheel = pulley(sketch, top + UP * (size + dice.between(-4, 8)), size, top + 6 * DOWN)
    contacts = []
    for foot, way, side in zip(feet, ways, (-1, 1), strict=True):
        up = -side * 1j * way
        body = resting(sketch, incline, along(foot, top, dice.between(0.4, 0.55)), up, 0.9, 0.3)
        contacts.append(tangent(wheel.centre, size, body.edge(way), side))
        rope(sketch, body.edge(way), contacts[-1], body, wheel)
        if dice.chance(0.85):
            angle(sketch, foot, (-side * RIGHT, "horizontal"), (way, incline))
    wrap(sketch, wheel, *contacts)
    return "Two bodies on a double incline are tied over a pulley.", "Which way do they move?"


def incline_and_plateau(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    degrees = dice.pick(25, 30, 37, 45)
    way, up = polar(degrees), polar(degrees + 90)
    top, width = way * dice.between(230, 290), dice.between(160, 230)
    mound(sketch, [0j, top, top + width, complex(top.real + width)])
    incline = sketch.add(Part("wedge", [0j, top, complex(top.real)]))
    plateau = sketch.add(Part("ground", [top, top + width]))
    angle(sketch, 0, (RIGHT, "horizontal"), (way, incline))
    size = dice.between(12, 18)
    wheel = pulley(sketch, top + unit(up + UP) * size * 0.8, size, top + 5 * DOWN)
    for surface, foot, ahead, side in ((incline, top * 0.45, way, -1), (plateau, top + width * 0.6, LEFT, 1)):
        body = resting(sketch, surface, foot, -side * 1j * ahead, 0.85, 0.2)
        rope(sketch, body.edge(ahead), tangent(wheel.centre, size, body.edge(ahead), side), body, wheel)
        adorn(sketch, body, -ahead, -side * 1j * ahead, 0.35)
    return "A body on a slope is tied over a pulley to one on the level.", "Find the tension."


def atwood(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size = dice.between(30, 55)
    wheel = _from_ceiling(sketch, _roof(sketch, -size * 2, size * 2), 0, dice.between(25, 70), size)
    drops = dice.shuffled([dice.between(70, 130), dice.between(150, 220)])
    hang(sketch, wheel, wheel.edge(LEFT), drops[0], 0.85, LEFT)
    if dice.chance(0.25):
        _pull(sketch, wheel, polar(dice.pick(-90, -90, -60, -40, 0)), drops[1] * 0.7)
    else:
        wrap(sketch, wheel, wheel.edge(LEFT), wheel.edge(RIGHT))
        lower = hang(sketch, wheel, wheel.edge(RIGHT), drops[1], 0.85)
        if dice.chance(0.15):
            hang(sketch, lower, lower.edge(DOWN), dice.between(35, 60), 0.8)
        elif dice.chance(0.2):
            level = min(lower.edge(DOWN).imag, wheel.centre.imag - drops[0] - 70) - 55
            floor(sketch, -size - 60, size + 90, level)
            dimension(sketch, complex(size, level), lower.edge(DOWN), -45, "height")
    if dice.chance(0.12):
        radius(sketch, wheel.centre, size)
    elif dice.chance(0.1):
        turning_arrow(sketch, wheel.centre, size + 14, 35)
    return "A rope runs over a fixed pulley.", "Find the tension in it."


def nested_atwood(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size = dice.between(36, 48)
    upper = _from_ceiling(sketch, _roof(sketch, -90, 90), 0, dice.between(20, 50), size)
    wrap(sketch, upper, upper.edge(LEFT), upper.edge(RIGHT))
    hang(sketch, upper, upper.edge(LEFT), dice.between(60, 110), 0.7, LEFT)
    lower = pulley(sketch, upper.edge(RIGHT) + DOWN * dice.between(95, 140), size * dice.between(0.65, 0.85))
    _to_axle(sketch, lower, upper.edge(RIGHT), upper)
    wrap(sketch, lower, lower.edge(LEFT), lower.edge(RIGHT))
    for side in (LEFT, RIGHT):
        hang(sketch, lower, lower.edge(side), dice.between(70, 140), 0.65, side)
    return "One pulley hangs from a rope over another.", "Find the acceleration of each body."


def tackle(sketch: Sketch) -> tuple[str, str]:
    dice = sketch.dice
    size, gap = dice.between(22, 34), dice.between(20, 50)
    doubled = dice.chance(0.35)
    roof = ceiling(sketch, -size * (4 if doubled else 2.5), size * 4.5)
    moving = pulley(sketch, DOWN * dice.between(160, 220), size)
    fixed = _from_ceiling(sketch, roof, 2 * size, gap, size)
    rope(sketch, moving.edge(RIGHT), fixed.edge(LEFT), moving, fixed)
    wrap(sketch, moving, moving.edge(RIGHT), moving.edge(LEFT))
    if doubled:
        other = _from_ceiling(sketch, roof, -2 * size, gap, size)
        rope(sketch, moving.edge(LEFT), other.edge(RIGHT), moving, other)
        hang(sketch, other, other.edge(LEFT), dice.between(80, 160), 0.8, LEFT)
    else:
        rope(sketch, moving.edge(LEFT), -size, moving, roof)
    _across_face(sketch, moving, DOWN)
    hang(sketch, moving, moving.centre, size + dice.between(30, 60))
    if dice.chance(0.5):
        _pull(sketch, fixed, polar(dice.pick(-90, -70, -50)), dice.between(70, 130))
    else:
        wrap(sketch, fixed, fixed.edge(LEFT), fixed.edge(RIGHT))
        hang(sketch, fixed, fixed.edge(RIGHT), dice.between(70, 170), 0.8)
    return "A load hangs from a movable pulley.", "What force holds it at rest?"


def _over_the_edge(sketch: Sketch, body: Part, corner: complex, way: complex) -> None:
    """A rope from a body, along its surface, over a wheel at the corner, and down to a weight."""
    dice, start, up = sketch.dice, body.edge(way), 1j * way
    size = dice.between(15, 27)
    centre = corner + up * (dot(start - corner, up) - size)
    centre += way * (dice.between(36, 46) - size - (centre - corner).real) / way.real
    wheel = pulley(sketch, centre, size, corner - 7 * unit(way + up))
    rope(sketch, start, wheel.edge(up), body, wheel)
    wrap(sketch, wheel, wheel.edge(up), wheel.edge(RIGHT))
    hang(sketch, wheel, wheel.edge(RIGHT), dice.between(75, 130), 0.88)


def _roof(sketch: Sketch, left: float, right: float) -> Part | None:
    return ceiling(sketch, left, right) if sketch.dice.chance(0.85) else None


def _from_ceiling(sketch: Sketch, roof: Part | None, x: float, gap: float, size: float) -> Part:
    centre = complex(x, -gap - size)
    if roof is None:
        return pulley(sketch, centre, size)
    if sketch.dice.chance(0.65):
        return pulley(sketch, centre, size, x)
    wheel = pulley(sketch, centre, size)
    if gap > 50 and sketch.dice.chance(0.4):
        spring(sketch, x, wheel.edge(UP), roof, wheel)
    else:
        _to_axle(sketch, wheel, x, roof)
    return wheel


def _to_axle(sketch: Sketch, wheel: Part, start: complex, holder: Part) -> None:
    """A rope that comes down to a wheel's axle."""
    rope(sketch, start, wheel.centre, holder, wheel, named=0)
    _across_face(sketch, wheel, UP)


def _across_face(sketch: Sketch, wheel: Part, way: complex) -> None:
    """The stretch of a rope between a wheel's axle and its rim."""
    style = sketch.style
    sketch.stroke([wheel.edge(way), wheel.centre], Layer.FITTING, style.rope_colour, style.rope_width)


def _pull(sketch: Sketch, wheel: Part, way: complex, length: float) -> None:
    """The free end of a rope that comes up a wheel's left side, and the force on it."""
    start = wheel.edge(1j * way)
    wrap(sketch, wheel, wheel.edge(LEFT), start)
    end = start + way * length
    rope(sketch, start, end, wheel, named=0)
    arrow(sketch, end, end + way * sketch.dice.between(40, 70), "applied")
