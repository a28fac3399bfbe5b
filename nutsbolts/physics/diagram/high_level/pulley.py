"""Pulley: a circle with two lines tangent to it, each of which ends on it."""

import math
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import likely_bodies, strongest
from nutsbolts.physics.diagram.line.polynomial_merging import curves
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.scene import Element

_RADII = 12, 200
_SMALLEST_SWEEP = math.radians(80)
_SURE_SWEEP = math.radians(200)
_SHORTEST_ROPE = 35
_TANGENT_NEAR = 5
_TANGENT_SHARE = 0.2
_ODDS_BY_ROPES = 0.0, 0.3, 0.9
_SAME_ROPE = 0.7
_MOST = 6


def pulley(figure: Figure, line: Sequence[Element], object: Sequence[Element]) -> dict[Element, float]:
    """Circles and round bodies, by how many ropes leave them."""
    ropes = Segments(each.points for each in straight(line, _SHORTEST_ROPE))
    wheels = [
        (Element("pulley", (arc.center,), arc.radius), min(1.0, arc.sweep / _SURE_SWEEP))
        for arc in curves(figure)
        if arc.sweep >= _SMALLEST_SWEEP
    ]
    wheels += [
        (Element("pulley", body.points, body.radius), 0.5) for body in likely_bodies(object) if body.radius
    ]
    return strongest(
        (
            (wheel, roundness * _ODDS_BY_ROPES[min(2, tangents(wheel, ropes))])
            for wheel, roundness in wheels
            if _RADII[0] <= wheel.radius <= _RADII[1]
        ),
        _MOST,
    )


def tangents(wheel: Element, lines: Segments) -> int:
    """At how many places a line leaves a wheel along a tangent."""
    seen = (complex(*wheel.points[0]) - lines.ends[:, 0]) / lines.directions
    touching = abs(abs(seen.imag) - wheel.radius) <= _TANGENT_NEAR + _TANGENT_SHARE * wheel.radius
    to_near_end, to_far_end = np.sort([abs(seen.real), abs(seen.real - lines.lengths)], axis=0)
    leaving = (
        touching
        & (to_near_end <= _SAME_ROPE * wheel.radius + _TANGENT_NEAR)
        & (to_far_end > wheel.radius + _TANGENT_NEAR)
    )
    places: list[complex] = []
    for place in (lines.ends[:, 0] + seen.real * lines.directions)[leaving].tolist():
        if all(abs(place - other) > _SAME_ROPE * wheel.radius for other in places):
            places.append(place)
    return len(places)
