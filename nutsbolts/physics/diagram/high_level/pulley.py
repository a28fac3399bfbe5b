"""Pulley: a circle with two lines tangent to it, each of which ends on it."""

import math
from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import (
    belongs_to,
    closeness,
    likely_bodies,
    strongest,
    without_chords,
)
from nutsbolts.physics.diagram.line.polynomial_merging import curves
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.scene import Element

_LARGEST_RADIUS = 200
_EVEN_ODDS_RADIUS = 16
_EVEN_ODDS_SWEEP = math.radians(170)
_BALL_ODDS = 0.5
_SHORTEST_ROPE = 35
_TANGENT_NEAR = 5
_TANGENT_SHARE = 0.2
_ODDS_BY_ROPES = 0.0, 0.3, 0.9
_SAME_ROPE = 0.7
_MOST = 6


def pulley(figure: Figure, line: Sequence[Element], object: Sequence[Element]) -> dict[Element, float]:
    """Circles and round bodies, by how many ropes leave them."""
    bodies = likely_bodies(object)
    free = (each for each in straight(line, _SHORTEST_ROPE) if not belongs_to(each, bodies))
    ropes = Segments(each.points for each in without_chords(figure, free))
    wheels = [
        (Element("pulley", (arc.center,), arc.radius), 1 - closeness(arc.sweep, _EVEN_ODDS_SWEEP))
        for arc in curves(figure)
    ]
    wheels += [(Element("pulley", body.points, body.radius), _BALL_ODDS) for body in bodies if body.radius]
    found = [
        (
            wheel,
            odds
            * (1 - closeness(wheel.radius, _EVEN_ODDS_RADIUS))
            * _ODDS_BY_ROPES[min(2, tangents(wheel, ropes))],
        )
        for wheel, odds in wheels
        if wheel.radius <= _LARGEST_RADIUS
    ]
    return strongest(found, _MOST)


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
