"""Where parallel forces act on a thing of any shape, from the lengths that are written between them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from nutsbolts.physics.arrangement.drawing import PARALLEL, Drawing, cos
from nutsbolts.physics.arrangement.labels import is_in, read_quantity
from nutsbolts.physics.geometry import Point, box_center, turn
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.notation import read_notation
from nutsbolts.physics.scene import MOTIONS, Element, Text

_Pair = tuple[int, int]

_MOST = 5
_IN_PROPORTION = 1.2
"""How far the scales of two lengths may differ, where only their proportions tell what they measure."""
_OUT_OF_PROPORTION = 2.5
"""The same, for lengths on dimension lines. Beyond it, one was misread."""


@dataclass(frozen=True)
class Stations:
    """Places along the heading `way`, as drawn in pixels and as they truly are, in metres.

    `spans` has the two stations that each of the figure's lengths lies between.
    """

    way: float
    reach: float
    drawn: tuple[float, ...]
    true: tuple[float, ...]
    spans: Mapping[_Pair, Quantity]

    def at(self, point: Point, slack: float = 1) -> int | None:
        gaps = [abs(_along(point, self.way) - drawn) for drawn in self.drawn]
        return gaps.index(min(gaps)) if min(gaps) <= slack * self.reach else None

    @property
    def origin(self) -> int | None:
        """The station from which every length is measured."""
        return next((i for i in range(len(self.drawn)) if all(i in pair for pair in self.spans)), None)


def force_arrows(drawing: Drawing) -> list[Element]:
    return [a for a in drawing.all("arrow") if not any(drawing.holds(kind, a) for kind in MOTIONS)]


def find_stations(drawing: Drawing) -> Stations:
    """They are at the arrows and the ends of dimension lines. Raises Unsolved unless one layout fits."""
    arrows, lengths = force_arrows(drawing), _lengths(drawing)
    markers = {m.text: m.element for m in drawing.scene.labels if m.element.kind == "dimension"}
    markers = {text: marker for text, marker in markers.items() if text in lengths}
    ways = [*(m.heading for m in sorted(markers.values(), key=lambda m: -m.length))]
    ways += [arrow.heading + 90 for arrow in arrows]
    if not ways or any(turn(way, ways[0], 180) > PARALLEL for way in ways):
        raise Unsolved("the forces are not parallel, with their distances marked across them")
    way = (ways[0] + 90) % 180 - 90
    points = [*(arrow.center for arrow in arrows), *(end for m in markers.values() for end in m.points)]
    drawn = _gathered(sorted(_along(point, way) for point in points), drawing.reach)
    if not 2 <= len(lengths) == len(drawn) - 1 < _MOST:
        raise Unsolved("the figure does not give the distance between every two forces")

    def nearest(point: Point) -> int:
        return min(range(len(drawn)), key=lambda i: abs(drawn[i] - _along(point, way)))

    def pairs(text: Text) -> list[_Pair]:
        if text in markers:
            first, last = sorted(map(nearest, markers[text].points))
            return [(first, last)]
        every, place = [*combinations(range(len(drawn)), 2)], _along(box_center(text.box), way)
        return [(i, j) for i, j in every if drawn[i] < place < drawn[j]] or every

    slack = _OUT_OF_PROPORTION if len(markers) == len(lengths) else _IN_PROPORTION
    trials = (dict(zip(picks, lengths.values(), strict=True)) for picks in product(*map(pairs, lengths)))
    layouts = {true: spans for spans in trials for true in _layouts(drawn, spans, slack)}
    if len(layouts) != 1:
        raise Unsolved("it is not clear what each of the figure's lengths measures")
    return Stations(way, drawing.reach, drawn, *layouts.popitem())


def _lengths(drawing: Drawing) -> dict[Text, Quantity]:
    written = (
        (text, each.text) for text in drawing.scene.texts for each in read_notation(text.text).measures
    )
    read = ((text, read_quantity(measure)) for text, measure in written)
    return {text: amount for text, amount in read if amount and amount.value and is_in(amount, "m")}


def _along(point: Point, way: float) -> float:
    return point[0] * cos(way) - point[1] * cos(way - 90)


def _gathered(runs: Sequence[float], reach: float) -> tuple[float, ...]:
    groups: list[list[float]] = []
    for run in runs:
        if groups and run - groups[-1][0] <= reach:
            groups[-1].append(run)
        else:
            groups.append([run])
    return tuple(math.fsum(group) / len(group) for group in groups)


def _layouts(
    drawn: Sequence[float], spans: Mapping[_Pair, Quantity], slack: float
) -> Iterator[tuple[float, ...]]:
    """The true places, if the spans fix them all, in the order and about the proportions of the drawing."""
    true = {0: 0.0}
    for (i, j), length in [*spans.items()] * len(spans):
        if (i in true) != (j in true):
            true |= {j: true[i] + length.si} if i in true else {i: true[j] - length.si}
    scales = [(drawn[j] - drawn[i]) / length.si for (i, j), length in spans.items()]
    places = tuple(true[i] for i in sorted(true))
    if len(true) == len(drawn) and max(scales) <= slack * min(scales) and [*places] == sorted(places):
        yield places
