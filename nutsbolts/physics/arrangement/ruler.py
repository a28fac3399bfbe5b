"""Distances along a lever."""

import math

from nutsbolts.physics.arrangement.drawing import PARALLEL, Drawing, cos
from nutsbolts.physics.arrangement.equations import Equation, Solved
from nutsbolts.physics.geometry import Point, project, turn
from nutsbolts.physics.scene import Element


def under(line: Element, point: Point) -> Point:
    """The place on a line that is straight above or below a point."""
    (x0, y0), (x1, y1) = line.points
    return point[0], y0 + (y1 - y0) * (point[0] - x0) / (x1 - x0 or math.inf)


class Ruler:
    """True distances along a line, from the lengths labelled beside it or, if it slants, under it."""

    def __init__(self, drawing: Drawing, line: Element) -> None:
        self._drawing, self._line = drawing, line
        self._stations: list[float] = []
        self._equations: list[Equation] = []
        start, middle, end = map(self._station, (line.points[0], line.center, line.points[1]))
        self._halving = Equation("the labelled lengths", {(middle,): 2}, {(start,): 1, (end,): 1})
        for marker, length in drawing.lengths(line.heading).items():
            self.mark(marker.points[0], marker.points[1], length)
        if run := turn(line.heading, 0, 90) > PARALLEL and abs(cos(drawing.heading(line))):
            for marker, length in drawing.lengths(0).items():
                self.mark(under(line, marker.points[0]), under(line, marker.points[1]), length / run)

    @property
    def blank(self) -> bool:
        return not self._equations

    def mark(self, a: Point, b: Point, length: float) -> None:
        a, b = sorted((a, b), key=lambda point: project(point, *self._line.points)[0])
        if (first := self._station(a)) != (second := self._station(b)):
            self._equations.append(
                Equation("the labelled lengths", {(second,): 1, (first,): -1}, {(): length})
            )

    def measure(self, origin: Point, point: Point) -> float | None:
        """Positive towards the line's last point. Its middle counts as labelled, where nothing else tells."""
        known, station = {self._station(origin): 0.0}, self._station(point)
        found = Solved(self._equations, known).value(station)
        if found is None and self._line.kind == "rod":
            return Solved([*self._equations, self._halving], known).value(station)
        return found

    def _station(self, point: Point) -> str:
        run = project(point, *self._line.points)[0]
        if all(abs(run - station) > self._drawing.reach for station in self._stations):
            self._stations.append(run)
        return str(min(self._stations, key=lambda station: abs(run - station)))
