"""Whole diagrams. A layout draws on a sketch, and returns its problem's setting and question."""

from collections.abc import Callable

from nutsbolts.datasets.generator.dice import Dice
from nutsbolts.datasets.generator.layouts import beams, free_body, hanging, motion, people, pulleys, surfaces
from nutsbolts.datasets.generator.parts.clutter import furnish
from nutsbolts.datasets.generator.parts.measures import ink_dotted_lines
from nutsbolts.datasets.generator.plane import DOWN, along
from nutsbolts.datasets.generator.sketch import Note, Sketch, Spot
from nutsbolts.datasets.generator.styles import Style

Layout = Callable[[Sketch], tuple[str, str]]

LAYOUTS: dict[Layout, float] = {
    surfaces.on_floor: 5,
    surfaces.train: 4,
    surfaces.stack: 3,
    surfaces.against_wall: 1,
    surfaces.on_incline: 9,
    surfaces.resolved_weight: 1.5,
    surfaces.on_spring: 3,
    surfaces.sliding: 1,
    surfaces.loose_wedge: 1.5,
    pulleys.incline_and_plateau: 1,
    pulleys.table_and_weight: 5,
    pulleys.incline_and_weight: 4,
    pulleys.double_incline: 2,
    pulleys.atwood: 3.5,
    pulleys.nested_atwood: 1.5,
    pulleys.tackle: 2.5,
    hanging.knot: 5,
    hanging.pendulum: 4,
    hanging.chain: 3,
    hanging.drop_on_spring: 1,
    beams.lever: 5,
    beams.boom: 4,
    beams.strut: 1.5,
    beams.overhang: 1,
    beams.ladder: 2,
    beams.pivoted_rod: 5.5,
    beams.wheel: 3.5,
    beams.odd_body: 4,
    free_body.balanced: 8,
    free_body.concurrent: 8,
    free_body.vector_sum: 2,
    people.hauling: 2,
    people.pushing: 1,
    people.vehicle: 3,
    people.held: 1,
    people.tightrope: 1,
    motion.head_on: 3.5,
    motion.glancing: 1,
    motion.projectile: 2,
    motion.track: 3.5,
    motion.circling: 1.5,
}
"""Each layout, and how often it is drawn."""

_TWO_PANELS = 0.13
_MIRRORED = 0.4
_GUTTER = 4.5  # ems
_LEGEND_WIDTH = 8  # ems


def compose(dice: Dice, style: Style) -> tuple[Sketch, str]:
    """A figure of one or two panels, and its word problem."""
    sketch, text = _panel(dice, style, dice.weighted(LAYOUTS))
    if not dice.chance(_TWO_PANELS):
        return sketch, text
    other, other_text = _panel(dice, style, dice.pick(free_body.balanced, dice.weighted(LAYOUTS)))
    if dice.chance(0.7):
        for panel, letter in ((sketch, "(a)"), (other, "(b)")):
            low, high = panel.extent()
            panel.notes.append(
                Note(letter, [Spot(complex(along(low, high, 0.5).real, low.imag - 1.6 * style.em), DOWN)])
            )
    (low, high), (other_low, other_high) = sketch.extent(), other.extent()
    if (high - low).real > 1.8 * (high - low).imag:
        shift = complex(low.real - other_low.real, low.imag - other_high.imag - (_GUTTER + 1) * style.em)
    else:
        gutter = (_GUTTER + _LEGEND_WIDTH * bool(sketch.legend)) * style.em
        shift = complex(high.real + gutter, low.imag) - other_low
    other.move(lambda z: z + shift)
    sketch.absorb(other)
    return sketch, f"(a) {text} (b) {other_text}"


def _panel(dice: Dice, style: Style, layout: Layout) -> tuple[Sketch, str]:
    sketch = Sketch(dice, style)
    setting, question = layout(sketch)
    ink_dotted_lines(sketch)
    has_axes = any(part.kind == "axis" for part in sketch.parts)
    if dice.chance(_MIRRORED / 4 if has_axes else _MIRRORED):
        sketch.move(lambda z: -z.conjugate())
    furnish(sketch)
    return sketch, " ".join([setting, *dict.fromkeys(sketch.givens), question])
