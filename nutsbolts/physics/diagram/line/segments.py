"""Many segments at once. A point is a complex number here, x + iy."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element

Numbers = NDArray[np.float64]
Places = NDArray[np.complex128]

_SHORTEST = 1e-6
_PARALLEL_SINE = 0.12


class Segments:
    """Arrays of ends, lengths and unit directions, with the geometry that rules ask of them."""

    def __init__(self, segments: Iterable[Sequence[Point]]) -> None:
        pairs = [(complex(*points[0]), complex(*points[-1])) for points in segments]
        self.ends: Places = np.array(pairs, complex).reshape(-1, 2)
        spans = self.ends[:, 1] - self.ends[:, 0]
        self.lengths: Numbers = np.maximum(abs(spans), _SHORTEST)
        self.directions: Places = np.exp(1j * np.angle(spans))

    def __len__(self) -> int:
        return len(self.ends)

    def distances(self, point: Point) -> Numbers:
        seen = (complex(*point) - self.ends[:, 0]) / self.directions
        return np.hypot(np.maximum(np.maximum(-seen.real, seen.real - self.lengths), 0), seen.imag)

    def end_distances(self, point: Point) -> Numbers:
        """From a point to the nearer end of each."""
        apart = abs(self.ends - complex(*point))
        return np.minimum(apart[:, 0], apart[:, 1])

    def seen_from(self, start: Point, end: Point) -> Places:
        """Both ends of each, in the frame of a line: along it from `start`, and to its right."""
        span = complex(*end) - complex(*start)
        return (self.ends - complex(*start)) * (abs(span) / span if span else 1)

    def shared(self, start: Point, end: Point, within: float) -> Numbers:
        """How much of a segment each runs along, at most `within` aside; negative for a gap between."""
        first, second = self.seen_from(start, end).T
        low = np.maximum(np.minimum(first.real, second.real), 0)
        high = np.minimum(np.maximum(first.real, second.real), abs(complex(*end) - complex(*start)))
        slope = (second - first) / self.lengths
        parallel = abs(slope.imag) <= _PARALLEL_SINE
        aside = first.imag + ((low + high) / 2 - first.real) * slope.imag * np.sign(slope.real)
        return np.where(parallel & (abs(aside) <= within), high - low, -np.inf)

    def crossings(self) -> tuple[Numbers, Numbers]:
        """For each pair: how far along the first their lines cross, and the sine of their angle."""
        sines = (self.directions[:, None].conj() * self.directions).imag
        offsets = ((self.ends[:, 0] - self.ends[:, :1]).conj() * self.directions).imag
        return offsets / np.where(abs(sines) < _SHORTEST, _SHORTEST, sines), abs(sines)

    def at(self, index: int, along: float) -> Point:
        return point_of(self.ends[index, 0] + along * self.directions[index])


def point_of(place: complex) -> Point:
    return float(place.real), float(place.imag)


def straight(lines: Iterable[Element], shortest: float = 0.0, most: int | None = None) -> list[Element]:
    """The straight ones among some lines and arcs, longest first."""
    kept = (line for line in lines if line.kind == "line" and line.length >= shortest)
    return sorted(kept, key=lambda line: (-line.length, line.points))[:most]
