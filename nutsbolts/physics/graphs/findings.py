"""The measures that a graph's heights, slopes and areas are."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from nutsbolts.physics.graphs.graph import Graph
from nutsbolts.physics.graphs.limits import Limits
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.display import number, spelled
from nutsbolts.physics.mechanics.solution import Step, Unsolved

_T = TypeVar("_T")

# By the unit of the upright axis and, for slopes and areas, of the level one. A measure's fellows follow it.
_FORCE = "net_force", "applied_force", "impact_force"
_WORK = "net_work", "work", "kinetic_change", "spring_energy"
_HEIGHTS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("m",): ("position", "height"),
    ("m/s",): ("speed", "average_speed", "max_speed"),
    ("m/s^2",): ("acceleration", "max_acceleration"),
    ("N",): _FORCE,
    ("J",): ("potential_energy",),
    ("kg*m/s",): ("momentum",),
    ("rad/s",): ("angular_speed",),
}
_CHANGES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("m",): ("displacement",),
    ("m/s",): ("speed_change",),
    ("kg*m/s",): ("impulse",),
}
_SLOPES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("m", "s"): ("speed", "average_speed"),
    ("m/s", "s"): ("acceleration", "deceleration"),
    ("kg*m/s", "s"): _FORCE,
    ("N", "m"): ("spring_constant",),
    ("J", "m"): _FORCE,
    ("J", "s"): ("power",),
    ("rad", "s"): ("angular_speed",),
    ("rad/s", "s"): ("angular_acceleration", "angular_deceleration"),
}
_AREAS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("m/s", "s"): ("displacement",),
    ("m/s^2", "s"): ("speed_change",),
    ("N", "s"): ("impulse",),
    ("N", "m"): _WORK,
    ("W", "s"): ("work",),
    ("rad/s", "s"): ("turn_angle",),
}
_PATH = "distance", "total_distance"
_MEAN = re.compile(r"\b(?:average|mean)\b", re.IGNORECASE)
_MEAN_SPEED = re.compile(r"\b(?:average|mean) speed\b", re.IGNORECASE)
_PEAK = re.compile(r"\b(?:maximum|greatest|largest|highest|peak|top)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    """A value in SI units, the measures that it may be called, and how it was read."""

    measures: tuple[str, ...]
    value: float
    method: str

    @property
    def step(self) -> Step:
        measure = MEASURES[self.measures[0]]
        return Step(self.method, "", "", f"{measure.symbol} = {number(self.value)} {spelled(measure.unit)}")


def findings(graph: Graph, limits: Limits, words: str) -> Iterator[Finding]:
    """All that the graph says within the limits. `words` are the question's."""
    for read in (_height, _change, _slope, _area, _path):
        with suppress(Unsolved):
            yield read(graph, limits, words)


def time_to_cover(graph: Graph, distance: float) -> Finding:
    _named({("m/s", "s"): True}, graph)
    method = f"Where the area under the graph reaches {number(distance)} m"
    return Finding(("time",), graph.where_area_is(distance) - graph.start, method)


def _height(graph: Graph, limits: Limits, words: str) -> Finding:
    measures, start, end = _named(_HEIGHTS, graph), limits.start, limits.end
    if _MEAN.search(words):
        mean = graph.area(start, end, signed=not _MEAN_SPEED.search(words)) / (end - start)
        return Finding(measures, mean, f"The mean height of the graph {_over(graph, limits)}")
    if _PEAK.search(words):
        peak = max(graph.between(start, end)[1].tolist(), key=abs)
        return Finding(measures, peak, f"The greatest height of the graph {_over(graph, limits)}")
    if limits.instant is None:
        raise Unsolved("no instant is named")
    method = f"The height of the graph at {_place(graph, limits.instant)}"
    return Finding(measures, graph.value(limits.instant), method)


def _change(graph: Graph, limits: Limits, words: str) -> Finding:
    method = f"The rise of the graph {_over(graph, limits)}"
    return Finding(_named(_CHANGES, graph), graph.change(limits.start, limits.end), method)


def _slope(graph: Graph, limits: Limits, words: str) -> Finding:
    """A force is the fall of a potential energy."""
    measures, start, end = _named(_SLOPES, graph), limits.start, limits.end
    sign, name = (-1, "The downward slope") if _has_units(graph, "J", "m") else (1, "The slope")
    if limits.instant is not None and not _MEAN.search(words):
        slope = graph.slope(limits.instant)
        return Finding(measures, sign * slope, f"{name} of the graph at {_place(graph, limits.instant)}")
    if start >= end or _PEAK.search(words) or not (_MEAN.search(words) or graph.is_straight(start, end)):
        raise Unsolved("the slope is not the same everywhere")
    rise: Callable[[float, float], float] = graph.travel if _MEAN_SPEED.search(words) else graph.change
    method = f"{name} of the graph {_over(graph, limits)}"
    return Finding(measures, sign * rise(start, end) / (end - start), method)


def _area(graph: Graph, limits: Limits, words: str) -> Finding:
    method = f"The area under the graph {_over(graph, limits)}"
    return Finding(_named(_AREAS, graph), graph.area(limits.start, limits.end), method)


def _path(graph: Graph, limits: Limits, words: str) -> Finding:
    if _named({("m", "s"): True, ("m/s", "s"): False}, graph):
        method = f"The rises and falls of the graph {_over(graph, limits)}"
        return Finding(_PATH, graph.travel(limits.start, limits.end), method)
    method = f"The area between the graph and its axis {_over(graph, limits)}"
    return Finding(_PATH, graph.area(limits.start, limits.end, signed=False), method)


def _named(table: Mapping[tuple[str, ...], _T], graph: Graph) -> _T:
    for units, meaning in table.items():
        if _has_units(graph, *units):
            return meaning
    raise Unsolved("that has no meaning for these axes")


def _has_units(graph: Graph, *units: str) -> bool:
    own = graph.y_unit, graph.x_unit
    return all(dimension(one) == dimension(other) for one, other in zip(units, own, strict=False))


def _place(graph: Graph, at: float) -> str:
    return f"{at / size(graph.x_unit):.3g} {spelled(graph.x_unit)}"


def _over(graph: Graph, limits: Limits) -> str:
    return f"from {_place(graph, limits.start)} to {_place(graph, limits.end)}"
