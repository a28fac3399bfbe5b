"""What the other candidates, and the lines and bodies, say of a candidate."""

import math

import numpy as np

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL
from nutsbolts.physics.diagram.high_level.evidence import Features, at_ends
from nutsbolts.physics.diagram.high_level.grouping import (
    box_distance,
    closeness,
    depth,
    gap_between,
    likely_bodies,
    outline,
)
from nutsbolts.physics.diagram.high_level.pulley import tangents
from nutsbolts.physics.diagram.line.segments import Numbers, Segments, straight
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.geometry import Point, overlap, project, sides
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL, SEGMENTS, Element
from nutsbolts.solver.pipeline.candidates import Candidates

_KINDS = (*sorted(HIGH_LEVEL - {"angle"}), "body")
_TOUCHING = 14.0
_ALONG = 7.0
_RIVAL_COST = 1.5
_SQUARE_COSINE = 0.15
_FAR = 50.0
_SHORTEST_ROPE = 35


class Neighbours:
    """The outlines of all of a figure's candidates, each weighted by its support."""

    def __init__(
        self, candidates: Candidates[Element], line: Candidates[Element], bodies: Candidates[Element]
    ) -> None:
        self._candidates = candidates
        self._by_own_kind = {kind: [each for each in candidates if each.kind == kind] for kind in HIGH_LEVEL}
        self._round_bodies = {body: bodies.support(body) for body in bodies if body.radius}
        self._bodies = likely_bodies(bodies)
        lines = straight(line)
        self._lines = Segments(each.points for each in lines)
        self._ropes = Segments(each.points for each in straight(line, _SHORTEST_ROPE))
        self._line_support = np.array([line.support(each) for each in lines])
        parts = [
            (side, element, stage.support(element))
            for stage in (candidates, bodies)
            for element in stage
            if element.kind != "angle"
            for side in sides(outline(element))[: 1 if element.kind in SEGMENTS else None]
        ]
        self._sides = Segments(side for side, _, _ in parts)
        self._owners = np.array([hash(element) for _, element, _ in parts], np.int64)
        self._radii = np.array([element.radius for _, element, _ in parts])
        self._support = np.array([support for _, _, support in parts])
        kinds = ["body" if element.kind in BODIES else element.kind for _, element, _ in parts]
        self._of_kind = np.array(_KINDS)[:, None] == np.array(kinds, str)
        self._vertices = [
            (each.points[1], candidates.support(each)) for each in candidates if each.kind == "angle"
        ]

    def features(self, element: Element) -> Features:
        others = self._support * (self._owners != hash(element))
        features = self._rivals(element)
        match element.kind:
            case "angle":
                first, vertex, second = element.points
                rays = (self._along(vertex, end, others) for end in (first, second))
                return features | at_ends(element, *rays) | self._at(vertex, others)
            case "wedge":
                return features | self._wedge(element)
            case "pulley" | "point":
                return features | self._round(element, others)
        return features | self._segment(element, others)

    def _rivals(self, element: Element) -> Features:
        """The support of near duplicates, which compete for the same ink."""
        own = self._candidates.support(element)
        rivals = [
            self._candidates.support(other)
            for other in self._by_own_kind[element.kind]
            if other is not element
            if element_cost(element, other, WORKING_DIAGONAL) <= _RIVAL_COST
        ]
        return {
            "support": own,
            "duplicates": sum(rivals),
            "lead_over_duplicate": own - max(rivals, default=0.0),
        }

    def _segment(self, element: Element, others: Numbers) -> Features:
        start, end = element.points
        length = max(element.length, 1.0)
        shared = self._sides.shared(start, end, _ALONG).clip(0)
        alike = others * shared / (length + self._sides.lengths - shared)
        kin = others * self._of_kind[_KINDS.index(element.kind)]
        cosines = (self._sides.directions * complex(end[0] - start[0], start[1] - end[1])).real / length
        apart = others * (shared < np.minimum(length, self._sides.lengths) / 2)
        on_line = self._lines.shared(start, end, _ALONG).clip(0)
        square = kin * (abs(cosines) < _SQUARE_COSINE)
        gaps = [gap_between(body, start, end) for body in self._bodies]
        return {
            **self._by_kind("rival", alike),
            **self._along(start, end, others),
            **at_ends(element, self._at(start, apart), self._at(end, apart)),
            "lead_over_rival": self._candidates.support(element) - _most(alike),
            "reversed": _most(alike * (kin > 0) * (cosines < 0)),
            "part_of_kin": _most(kin * shared / length),
            "holds_kin": _most(kin * shared / self._sides.lengths),
            "square_to_kin": _most(square * _nearness(self._sides.distances(start))),
            "is_line": _most(self._line_support * on_line / (length + self._lines.lengths - on_line)),
            "body_depth": self._depth(shifted(start, end, length / 2)),
            "body_gap": min([_FAR, *gaps]),
            "bodies_above": sum(
                gap <= _TOUCHING and project(body.center, *sorted(element.points))[1] < 0
                for body, gap in zip(self._bodies, gaps, strict=True)
            ),
        }

    def _wedge(self, element: Element) -> Features:
        faces = sides(element.points)
        drawn = [_most(self._lines.shared(*face, _ALONG)) / (math.dist(*face) + 1) for face in faces]
        return {
            "along_line": sum(drawn) / len(drawn),
            "body_gap": min([_FAR, *(gap_between(body, *face) for body in self._bodies for face in faces)]),
            "at_vertex": max(self._at_vertex(corner) for corner in element.points),
        }

    def _round(self, element: Element, others: Numbers) -> Features:
        center = element.points[0]
        ends = abs(self._sides.end_distances(center) - element.radius)
        ending = self._of_kind @ (others * _nearness(ends))
        return {
            **self._at(center, others),
            **{f"ending_{kind}": count for kind, count in zip(_KINDS, ending.tolist(), strict=True)},
            "tangents": tangents(element, self._ropes),
            "rival_body": max(
                (s * overlap(b.box, element.box) for b, s in self._round_bodies.items()), default=0.0
            ),
        }

    def _along(self, start: Point, end: Point, others: Numbers) -> Features:
        """How much of a segment lies along a line, and along another candidate."""
        length = math.dist(start, end) + 1
        return {
            "along_line": _most(self._line_support * self._lines.shared(start, end, _ALONG).clip(0)) / length,
            "along_other": _most(others * self._sides.shared(start, end, _ALONG).clip(0)) / length,
        }

    def _at(self, point: Point, others: Numbers) -> Features:
        """What touches a point."""
        touching = others * _nearness(np.maximum(self._sides.distances(point) - self._radii, 0))
        return self._by_kind("at", touching) | {
            "at_vertex": self._at_vertex(point),
            "at_line_end": _most(self._line_support * _nearness(self._lines.end_distances(point))),
            "body_depth": self._depth(point),
        }

    def _at_vertex(self, point: Point) -> float:
        return max((s * closeness(math.dist(point, at), _TOUCHING) for at, s in self._vertices), default=0.0)

    def _depth(self, point: Point) -> float:
        return max([-_FAR, *(depth(point, b) for b in self._bodies if box_distance(point, b.box) < _FAR)])

    def _by_kind(self, name: str, values: Numbers) -> Features:
        greatest = (self._of_kind * values).max(axis=1, initial=0).tolist()
        return {f"{name}_{kind}": value for kind, value in zip(_KINDS, greatest, strict=True)}


def _nearness(distances: Numbers) -> Numbers:
    return 1 / (1 + (distances / _TOUCHING) ** 4)


def _most(values: Numbers) -> float:
    return float(values.max(initial=0))
