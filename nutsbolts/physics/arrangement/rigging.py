"""What each rope and spring is tied to, and which runs are one rope."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.contact import distance
from nutsbolts.physics.geometry import Point, project
from nutsbolts.physics.scene import BODIES, Element

_AXLE = 0.5
"""A run whose line passes within this share of a pulley's radius from its centre is tied to its axle."""


@dataclass(frozen=True)
class End:
    """One end of a run. `holder` is None where it is loose; `rim` is ±1 on a pulley's rim, by the side."""

    run: Element
    index: int
    holder: Element | None
    rim: int = 0

    @property
    def point(self) -> Point:
        return self.run.points[self.index]


def rope_ends(drawing: Drawing) -> list[End]:
    """Both ends of every run. Loose ends that meet are held by a knot."""
    runs = drawing.all("rope", "spring")
    ends = [_end(drawing, run, index) for run in runs for index in (0, 1)]
    loose = [end for end in ends if end.holder is None]
    for end in loose:
        meeting = [other for other in loose if math.dist(other.point, end.point) < drawing.reach]
        if len({other.run for other in meeting}) > 1:
            ends[ends.index(end)] = End(end.run, end.index, Element("point", (meeting[0].point,)))
    return ends


def ropes(ends: list[End], heavy: Collection[Element] = ()) -> list[list[End]]:
    """The ends of each rope's runs. A rope goes on round every pulley that is not `heavy`."""
    links = [(end.run, end.holder if end.rim and end.holder not in heavy else None) for end in ends]
    return [[end for end in ends if end.run in group] for group in groups(links)]


def groups(links: Iterable[Iterable[Element | None]]) -> list[set[Element]]:
    """The sets of elements that are linked, directly or not."""
    found: list[set[Element]] = []
    for link in links:
        new = set(filter(None, link))
        found = [*(g for g in found if not g & new), new.union(*(g for g in found if g & new))]
    return [group for group in found if group]


def _end(drawing: Drawing, run: Element, index: int) -> End:
    here, there = run.points[index], run.points[1 - index]
    held = [e for e in drawing.related("attached", run) if distance(e, here) < distance(e, there)]
    if not held or all(each.kind == "point" for each in held):
        held += [e for e in drawing.all("rod", "pulley", "ground") if distance(e, here) < drawing.reach / 2]
    holder = min(
        held,
        key=lambda e: (e.kind not in BODIES | {"pulley"}, e.kind == "point", distance(e, here)),
        default=None,
    )
    if holder is None or holder.kind != "pulley":
        return End(run, index, holder)
    offset = project(holder.center, here, there)[1]
    return End(
        run, index, holder, 0 if abs(offset) < _AXLE * holder.radius else int(math.copysign(1, offset))
    )
