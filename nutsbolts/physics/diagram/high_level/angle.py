"""Angle: two lines that meet, with an arc or an angle's label between them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import places_of, within_text
from nutsbolts.physics.diagram.high_level.dotted_line import dashed_rows
from nutsbolts.physics.diagram.high_level.grouping import closeness, strongest, without_chords
from nutsbolts.physics.diagram.line.layers import marks
from nutsbolts.physics.diagram.line.segments import Segments, point_of, straight
from nutsbolts.physics.diagram.line.strips import fan
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element, Text

_SHORTEST_RAY = 40
_MOST_RAYS = 40
_LEAST_SINE = 0.1
_SHORT_OF_VERTEX = 32
_RADII = 14, 300
_EVEN_ODDS_RADIUS = 260
_MOST_ARCS = 10
_SECTORS_PER_MARK = 4
_RUNNER_UP = 0.3
_WHOLE_ARC = 0.6
_LABEL_ODDS = 0.45
_ARC_ODDS = 0.35
_INK_LEVEL = 45
_ARC_SAMPLES = 12
_ARC_WOBBLE = 2
_ARC_CLEARANCE = 7
_MOST = 10


def angle(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """For each label and arc, the narrowest and nearest sectors that hold it."""
    rays = Segments(
        each.points
        for each in (*without_chords(figure, straight(line, _SHORTEST_RAY, _MOST_RAYS)), *dashed_rows(figure))
    )
    arcs = [each.points[1] for each in line if each.kind == "arc" and not within_text(text, *each.points)]
    found = []
    for places, labelled in ((places_of(text, "angle"), True), (arcs, False)):
        for place in places[:_MOST_ARCS]:
            sectors = {sector: arc_between(figure, sector)[0] ** 4 for sector in _sectors(rays, place)}
            for rank, sector in enumerate(sorted(sectors, key=lambda each: sectors[each] < _WHOLE_ARC)):
                arc = sectors[sector]
                odds = _LABEL_ODDS + (1 - _LABEL_ODDS) * arc if labelled else _ARC_ODDS * arc
                near = closeness(math.dist(place, sector.points[1]), _EVEN_ODDS_RADIUS)
                found.append((sector, odds * near * _RUNNER_UP**rank))
    return strongest(found, _MOST)


def arc_between(figure: Figure, sector: Element) -> tuple[float, float]:
    """The greatest share of an angle that a thin arc round its vertex spans, and that arc's radius."""
    first, vertex, second = (complex(*point) for point in sector.points)
    sweep = np.angle((second - vertex) * (first - vertex).conjugate())
    angles = np.angle(first - vertex) + sweep * np.linspace(0.15, 0.85, _ARC_SAMPLES)
    radii = np.arange(_RADII[0] - _ARC_CLEARANCE, _RADII[1] + _ARC_CLEARANCE)
    band = fan(marks(figure), sector.points[1], radii, angles)
    rows = len(band) - 2 * _ARC_CLEARANCE
    shifts = range(_ARC_CLEARANCE - _ARC_WOBBLE, _ARC_CLEARANCE + _ARC_WOBBLE + 1)
    on = np.maximum.reduce([band[shift : shift + rows] for shift in shifts])
    spanned = (on - np.maximum(band[:rows], band[-rows:]) > _INK_LEVEL).mean(axis=1)
    return float(spanned.max()), float(_RADII[0] + spanned.argmax())


def _sectors(rays: Segments, place: Point) -> Iterator[Element]:
    along, sines = rays.crossings()
    reached = (along >= -_SHORT_OF_VERTEX) & (along <= rays.lengths[:, None] + _SHORT_OF_VERTEX)
    i, j = np.triu(reached & reached.T & (sines >= _LEAST_SINE)).nonzero()
    vertices = rays.ends[i, 0] + along[i, j] * rays.directions[i]
    offsets = complex(*place) - vertices
    arms, drawn = [], np.ones(len(i), bool)
    for own, other in ((i, j), (j, i)):
        direction, across = rays.directions[own], rays.directions[other].conj()
        forward = (offsets * across).imag * (direction * across).imag > 0
        reach = np.where(forward, rays.lengths[own] - along[own, other], along[own, other])
        drawn &= reach >= np.maximum(_SHORTEST_RAY, abs(offsets) / 2)
        arms.append(np.where(forward, direction, -direction))
    costs = abs(offsets) * (1 + abs(np.angle(arms[0] / arms[1])))
    chosen: list[tuple[complex, complex]] = []
    for k in np.argsort(costs, kind="stable"):
        radius, vertex, middle = abs(offsets[k]), vertices[k], arms[0][k] + arms[1][k]
        if len(chosen) == _SECTORS_PER_MARK:
            return
        fresh = all(abs(vertex - at) > _RADII[0] or abs(middle - way) > _LEAST_SINE for at, way in chosen)
        if drawn[k] and radius >= _RADII[0] and fresh:
            chosen.append((vertex, middle))
            corners = vertex + radius * arms[0][k], vertex, vertex + radius * arms[1][k]
            yield Element("angle", tuple(map(point_of, corners)))
