"""Made-up clip art. A drawing is a list of coloured outlines, back to front, that faces right."""

from collections.abc import Callable

from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.plane import (
    UP,
    bar,
    capsule,
    circle,
    ellipse,
    polar,
    rectangle,
    rounded,
    smoothed,
)

# The colours of a drawing, by their use.
MAIN, SECOND, THIRD, SKIN, DARK, PALE = range(6)
Drawing = list[tuple[list[complex], int]]


def _shaken(dice: Dice, points: list[complex], by: float) -> list[complex]:
    return [point + complex(dice.between(-by, by), dice.between(-by, by)) for point in points]


def _limb(root: complex, first: complex, second: complex, width: float, upper: int, lower: int) -> Drawing:
    joint = root + first
    return [
        (capsule(joint, joint + second, width * 0.75, width * 0.5), lower),
        (capsule(root, joint, width, width * 0.8), upper),
    ]


def _wheels(radius: float, *places: float) -> Drawing:
    rings = ((1, DARK), (0.6, PALE), (0.2, DARK))
    return [(circle(x + radius * UP, radius * share), use) for x in places for share, use in rings]


def _person(dice: Dice) -> Drawing:
    lean = dice.pick(0, 0, 10, 25, 50) + dice.between(-5, 5)
    spine, build = polar(90 - lean), dice.pick(0.35, 0.9, 1, 1.1, 1.25)
    legs: Drawing = []
    arms: list[Drawing] = []
    reach = dice.pick(-85, -85, -40, -10, 60)
    for side in (-1, 1):
        thigh = polar(-90 + side * dice.between(3, 28) - lean * 0.3)
        shin = thigh * polar(-dice.between(0, 15 + lean))
        ankle = 2.4 * (thigh + shin)
        legs += _limb(0, 2.4 * thigh, 2.4 * shin, 1.15 * build, SECOND, dice.pick(SECOND, SECOND, SKIN))
        legs.append((capsule(ankle, ankle + 0.7, 0.55, 0.35), DARK))
        upper = polar(reach + side * dice.between(5, 25))
        lower = upper * polar(dice.between(0, 60))
        hand = circle(2.8 * spine + 1.6 * (upper + lower), 0.3)
        arms.append([(hand, SKIN), *_limb(2.8 * spine, 1.6 * upper, 1.5 * lower, 0.75 * build, MAIN, SKIN)])
    trunk = [(capsule(0.3 * spine, 2.5 * spine, 1.45 * build, 1.7 * build), MAIN)]
    head = [
        (circle(4.2 * spine - 0.12, 0.68), dice.pick(DARK, THIRD)),
        (ellipse(4 * spine + 0.1, 1.05, 1.25), SKIN),
    ]
    return arms[0] + legs + trunk + head + arms[1]


def _car(dice: Dice) -> Drawing:
    roof, back = dice.between(3.1, 3.9), dice.between(-4.4, -2.4)
    shell = [
        -5 + 0.6j,
        5 + 0.6j,
        5 + 1.8j,
        2.6 + 2.2j,
        1.2 + roof * UP,
        back + 0.8 + roof * UP,
        back - 0.3 + 2.2j,
        -5 + 2j,
    ]
    low, high = 2.2j, (roof - 0.3) * UP
    windows = [
        [-0.5 + low, 2.1 + low, 1 + high, -0.5 + high],
        [back + 0.4 + low, -0.8 + low, -0.8 + high, back + 1.1 + high],
    ]
    details = [(window, PALE) for window in windows] + [(ellipse(4.6 + 1.6j, 0.7, 0.4), PALE)]
    return [
        (rounded(shell, 0.5)[::2], MAIN),
        (rectangle(0.5 + 0.8j, 2.3, 1.3), MAIN),
        *details,
        *_wheels(0.9, -3, 3.1),
    ]


def _truck(dice: Dice) -> Drawing:
    height = dice.pick(0.5, 2, 3.2, 3.8)
    cab = [2.2 + 0.9j, 5.5 + 0.9j, 5.5 + 2.3j, 4.6 + 2.6j, 4.1 + 4j, 2.2 + 4j]
    ribs = [(rectangle(x - 4.5 + 1.5j, 0.15, height), THIRD) for x in range(dice.pick(0, 7))]
    window = [2.6 + 2.7j, 4.2 + 2.7j, 3.9 + 3.7j, 2.6 + 3.7j]
    parts = [(bar(-5 + 1.2j, 4 + 1.2j, 0.6), DARK), (rectangle(-1.5 + 1.5j, 7, height), SECOND), (cab, MAIN)]
    return [*parts, *ribs, (window, PALE), *_wheels(0.85, *(4, -3.6, -1.7)[: dice.whole(2, 3)])]


def _animal(dice: Dice) -> Drawing:
    leg, girth = dice.between(0.6, 1.4), dice.between(1.8, 2.9)
    head = 2 + dice.between(1.3, 2.4) * polar(dice.between(15, 65))
    drawing: Drawing = [(capsule(-2.2 + 0.4j, -2.2 + 1.7 * polar(dice.between(120, 250)), 0.4, 0.2), SECOND)]
    for x in (-1.9, -1.3, 1.2, 1.8):
        thigh = (leg + 0.6) * polar(dice.between(-110, -70))
        drawing += _limb(x - 0.3j, thigh, leg * polar(dice.between(-105, -85)), 0.8, MAIN, MAIN)
    drawing += [(capsule(1.6, head, 1.6, 1), MAIN), (ellipse(0, 5.2, girth), MAIN)]
    drawing += [
        ([head - 0.4, head - 0.4 + 1.2j, head + 0.3], SECOND),
        (capsule(head, head + 1.1 - 0.5j, 1.2, 0.6), MAIN),
    ]
    return drawing


def _sled(dice: Dice) -> Drawing:
    runner = [(bar(-4, 3.5, 0.3), DARK), (bar(3.5, 4.6 + 1j, 0.3), DARK)]
    struts = [(rectangle(x, 0.3, 1), DARK) for x in (-2.8, 0, 2.5)]
    load = smoothed(_shaken(dice, [-3.4 + 0.8j, 2.6 + 0.8j, 2.4 + 3.4j, 4.2j, -3.2 + 3.4j], 0.6))
    return [*runner, *struts, (load, SECOND), (bar(-4 + 1.1j, 3.6 + 1.1j, 0.5), MAIN)]


def _boat(dice: Dice) -> Drawing:
    hull = _shaken(dice, [-4 + 0j, 3.4 + 0j, 5.2 + 1.7j, -4.7 + 1.4j], 0.2)
    if dice.chance(0.5):
        return [([1.9j, 3.6 + 1.9j, 8j], PALE), (bar(1j, 8.3j, 0.2), DARK), (hull, MAIN)]
    ports = [(circle(x + 2.2j, 0.3), DARK) for x in (-2, -0.7, 0.6)]
    return [
        (rectangle(-1 + 2j, 0.9, 2.2), SECOND),
        (rectangle(-0.7 + 1j, 4.4, 2), PALE),
        *ports,
        (hull, MAIN),
    ]


def _rocket(dice: Dice) -> Drawing:
    girth = dice.between(0.6, 1.1)
    fins = [([-2 + 0j, -4.6 + side * (girth + 1.2), -4 + 0j], SECOND) for side in (UP, -UP)]
    shell = smoothed([-4.4 - girth * UP, 2.5 - girth * UP, 6 + 0j, 2.5 + girth * UP, -4.4 + girth * UP])
    return [*fins, (shell, MAIN), (circle(2, 0.4), PALE), ([1 + 0j, -1.6 - 2.2j, -1.2 + 0j], THIRD)]


def _sign(dice: Dice) -> Drawing:
    width = dice.between(4, 7)
    emblem = smoothed(_shaken(dice, [2j + 1.5 * polar(d) for d in range(0, 360, 45)], 0.6))
    panel = dice.pick(ellipse(2j, width - 0.8, 3.2), rectangle(0.4j, width - 0.8, 3.2))
    return [(rectangle(0, width, 4), MAIN), (panel, PALE), (emblem, SECOND)]


def _lamp(dice: Dice) -> Drawing:
    visors = [([y * UP, 2 + (y + 0.7) * UP, -2 + (y + 0.7) * UP], DARK) for y in (0.5, 2.5, 4.5)]
    lights = [(circle((1 + 2 * use) * UP, 0.75), use) for use in (MAIN, SECOND, THIRD)]
    return [*visors[: dice.pick(0, 3)], (rounded(rectangle(0, 2.4, 6), 0.4), DARK), *lights]


def _bucket(dice: Dice) -> Drawing:
    base, top = dice.between(1, 1.7), dice.between(2, 4)
    handle = [(bar(side + top * UP, (top + 1.8) * UP, 0.12), DARK) for side in (-2, 2)]
    return [*handle, ([-base, base, 2 + top * UP, -2 + top * UP], MAIN), (ellipse(top * UP, 4, 0.8), SECOND)]


def _hand(dice: Dice) -> Drawing:
    sleeve = bar(-dice.between(4, 7) + dice.between(-1.5, 1.5) * UP, -2.2, 2.3)
    fingers = [
        (capsule(0.6 + y * UP, dice.between(1.8, 3) + y * UP, 0.65, 0.55), SKIN)
        for y in (-0.9, -0.3, 0.3, 0.9)
    ]
    palm = [(capsule(-2.5, 0.2, 1.6, 2.5), SKIN), *fingers, (capsule(0.6j, 1.2 + 1.7j, 0.8, 0.55), SKIN)]
    return [*palm, (sleeve, MAIN)]


def _machine(dice: Dice) -> Drawing:
    """A heap of odd shapes, which stands for everything that has no drawing of its own."""
    drawing: Drawing = []
    for i in range(dice.whole(5, 14)):
        size = 5 / (1 + 0.4 * i)
        at = complex(dice.between(-2, 2), dice.between(-1.2, 1.2)) * min(i, 1)
        corners = _shaken(dice, rectangle(at - 0.35j * size, size, 0.7 * size), size / 6)
        limb = capsule(at, at + size * polar(dice.between(0, 360)), size / 3, size / 5)
        drawing.append(
            (dice.pick(corners, smoothed(corners), limb, circle(at, size / 3)), dice.whole(MAIN, PALE))
        )
    return drawing


def _blob(dice: Dice) -> Drawing:
    stretch = dice.between(0.5, 1.7)
    points = [dice.between(0.5, 1.3) * polar(d) for d in range(0, 360, dice.pick(40, 45, 60))]
    return [(smoothed([complex(z.real * stretch, z.imag) for z in points]), MAIN)]


def _bent_bar(dice: Dice) -> Drawing:
    length, width, rise, drop = 10, dice.between(0.3, 0.7), dice.between(2, 5), dice.pick(0, 0, 2, 4)
    top = [length + width + rise * UP, length + rise * UP, length + width * UP, width * UP]
    return [([-drop * UP, width - drop * UP, width, length + width, *top], MAIN)]


DRAWINGS: dict[str, Callable[[Dice], Drawing]] = {
    "person": _person,
    "car": _car,
    "truck": _truck,
    "animal": _animal,
    "sled": _sled,
    "boat": _boat,
    "rocket": _rocket,
    "sign": _sign,
    "lamp": _lamp,
    "bucket": _bucket,
    "hand": _hand,
    "machine": _machine,
    "blob": _blob,
    "bent bar": _bent_bar,
}
