"""From a curved piece of an edge to the whole arc or circle."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.edges import Chain
from nutsbolts.physics.diagram.line.layers import shade
from nutsbolts.physics.diagram.line.section import REACH, section
from nutsbolts.physics.diagram.line.strips import ring
from nutsbolts.physics.diagram.line.tracing import stretches
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element

_RADII = 9, 450
_SMALLEST_SWEEP = math.radians(14)
_LONGEST_SWEEP = math.radians(190)
_WHOLE_CIRCLE = math.radians(345)
_SHORTEST = 26
_ROUGHEST = 0.8
_SMALLEST_BULGE = 1.2
_MOST_TRACED = 50
_MOST_ARCS = 20
_NEAR = 2.0
_SAME_STROKE = 6.0
_PASSES = 2
_PATH_STEPS = 16


@dataclass(frozen=True)
class Arc:
    """Part of a circle. It runs clockwise from `start`, through `sweep`; both are in radians."""

    center: Point
    radius: float
    start: float
    sweep: float

    @property
    def length(self) -> float:
        return self.radius * self.sweep

    def at(self, share: float) -> Point:
        angle = self.start + share * self.sweep
        return self.center[0] + self.radius * math.cos(angle), self.center[1] + self.radius * math.sin(angle)

    def elements(self) -> list[Element]:
        """Itself, or its two halves if it is much over a semicircle. A whole circle's are upper and lower."""
        arc = replace(self, start=0, sweep=math.tau) if self.sweep > _WHOLE_CIRCLE else self
        cuts = (0, 0.5, 1) if arc.sweep > _LONGEST_SWEEP else (0, 1)
        return [Element("arc", (arc.at(a), arc.at((a + b) / 2), arc.at(b))) for a, b in pairwise(cuts)]

    def passes(self, point: Point, within: float) -> bool:
        angle = math.atan2(point[1] - self.center[1], point[0] - self.center[0])
        slack = within / self.radius
        on_circle = abs(math.dist(point, self.center) - self.radius) <= within
        return on_circle and (angle - self.start + slack) % math.tau <= self.sweep + 2 * slack


def fit_circle(points: NDArray[np.float64]) -> tuple[Point, float, float]:
    """The centre, radius and root mean square residual of Kåsa's algebraic fit."""
    places = points[:, 0] + 1j * points[:, 1]
    mean = complex(places.sum()) / len(places)
    places -= mean
    squares = (places * places.conj()).real
    spread, skew, pull = float(squares.sum()), complex(places @ places), complex(squares @ places)
    center = (pull * spread - skew * pull.conjugate()) / (spread**2 - abs(skew) ** 2 + 1e-6)
    radius = math.sqrt(spread / len(places) + abs(center) ** 2)
    errors = abs(places - center) - radius
    return ((mean + center).real, (mean + center).imag), radius, math.sqrt(errors @ errors / len(errors))


def arc_through(points: NDArray[np.float64]) -> Arc:
    """The arc that best fits some points, which are in order along it."""
    center, radius, _ = fit_circle(points)
    angles = np.arctan2(points[:, 1] - center[1], points[:, 0] - center[0])
    steps = (np.diff(angles) + math.pi) % math.tau - math.pi
    sweep = float(steps.sum())
    return Arc(center, radius, float(angles[0 if sweep > 0 else -1]), min(abs(sweep), math.tau))


def path_of(line: Element) -> list[Point]:
    """The ends of a line, or evenly spaced points along an arc."""
    if line.kind == "line":
        return list(line.points)
    arc = arc_through(np.array(line.points))
    return [arc.at(step / _PATH_STEPS) for step in range(_PATH_STEPS + 1)]


def traced_arcs(figure: Figure, pieces: Iterable[Chain]) -> list[Arc]:
    """The distinct arcs that these pieces belong to, longest first."""
    arcs: list[Arc] = []
    for piece in sorted(pieces, key=len, reverse=True)[:_MOST_TRACED]:
        rough = arc_through(piece.astype(np.float64))
        known = any(all(arc.passes(rough.at(share), _SAME_STROKE) for share in (0, 0.5, 1)) for arc in arcs)
        if not known and (arc := _traced(figure, rough)) and arc.length >= _SHORTEST:
            arcs.append(arc)
    return sorted(arcs, key=lambda arc: -arc.length)[:_MOST_ARCS]


def _is_curved(arc: Arc) -> bool:
    bulge = arc.radius * (1 - math.cos(arc.sweep / 2))
    return _RADII[0] <= arc.radius <= _RADII[1] and arc.sweep >= _SMALLEST_SWEEP and bulge >= _SMALLEST_BULGE


def _traced(figure: Figure, arc: Arc) -> Arc | None:
    for _ in range(_PASSES):
        if not _is_curved(arc) or (longer := _followed(figure, arc)) is None:
            return None
        arc = longer
    return arc if _is_curved(arc) else None


def _followed(figure: Figure, arc: Arc) -> Arc | None:
    """Centre an arc on its stroke, follow it both ways round its circle, and fit it again."""
    columns = round(math.tau * arc.radius)
    step = math.tau / columns
    own = (round(arc.start / step) + np.arange(round(arc.sweep / step))) % columns
    cut = section(ring(shade(figure), arc.center, arc.radius, REACH, columns)[:, own], _NEAR)
    if cut is None:
        return None
    radius = arc.radius + cut.offset
    # Twice round, so that no stretch is cut where the columns begin.
    band = np.tile(ring(shade(figure), arc.center, radius, cut.flank + 1, columns), 2)
    visible, inked = cut.seen_in(band)
    middle = int(own[len(own) // 2])
    found = [(a, b) for a, b in stretches(visible, inked) if a <= middle < b or a <= middle + columns < b]
    if not found:
        return None
    first, last = max(found, key=lambda run: run[1] - run[0])
    last = min(last, first + columns)
    along, across = cut.centres(band[:, first:last], visible[first:last])
    if len(along) < (last - first) / 3 + 3:
        return None
    angles, radii = (first + along) * step, radius + across
    center, radius, residual = fit_circle(np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1))
    if residual > _ROUGHEST or math.hypot(*center) > radius:
        return None
    start, end = (
        math.atan2(arc.radius * math.sin(i * step) - center[1], arc.radius * math.cos(i * step) - center[0])
        for i in (first, last - 1)
    )
    moved = arc.center[0] + center[0], arc.center[1] + center[1]
    return Arc(moved, radius, start, (end - start) % math.tau)
