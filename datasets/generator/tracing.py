"""The true lines, arcs and corners of a picture: the parts of its marks that can be seen."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.datasets.generator.painting import pairs
from nutsbolts.datasets.generator.paints import Pixels
from nutsbolts.datasets.generator.plane import edges, unit
from nutsbolts.datasets.generator.sketch import Mark, Trace
from nutsbolts.physics.scene import Element

Path = NDArray[np.complex128]
Segment = tuple[complex, complex]

# Shares of the diagonal.
SHORTEST = 0.02
_SHORTEST_ARC = 0.035
_BRIDGED = 0.012
_SAME_LINE = 0.004
_MEETING = 0.008

_STEP = 2  # pixels between samples
_CONTRAST = 14
_LEAST_TURN = 20  # degrees, at a corner
_MOST_SWEEP = 190  # degrees, in one arc


def trace(marks: Sequence[Mark], picture: Pixels) -> tuple[tuple[Element, ...], tuple[Element, ...]]:
    """Lines and arcs, then corners. `marks` are in painting order, and `picture` has no text yet."""
    diagonal = math.hypot(*picture.shape[:2])
    cover = _cover(marks, picture)
    segments: list[Segment] = []
    arcs: list[Element] = []
    for depth, mark in enumerate(marks):
        for path in _paths(mark, SHORTEST * diagonal):
            seen = _seen(path, mark.width, picture) & (_at(cover, path) <= depth)
            for run in _runs(path, seen, _BRIDGED * diagonal):
                if mark.trace is Trace.ARCS:
                    arcs += _arcs(run, _SHORTEST_ARC * diagonal)
                elif abs(run[-1] - run[0]) >= SHORTEST * diagonal:
                    segments.append((complex(run[0]), complex(run[-1])))
    segments = _merged(segments, _SAME_LINE * diagonal)
    lines = [_element("line", *segment) for segment in segments]
    corners = [_element("corner", point) for point in _meetings(segments, _MEETING * diagonal)]
    return tuple(dict.fromkeys(lines + arcs)), tuple(corners)


def _element(kind: str, *points: complex) -> Element:
    return Element(kind, tuple((point.real, point.imag) for point in points))


def _cover(marks: Sequence[Mark], picture: Pixels) -> NDArray[np.uint16]:
    """For each pixel, the depth of the last filled mark that it lies well inside."""
    cover = np.zeros(picture.shape[:2], np.uint16)
    for depth, mark in enumerate(marks):
        if mark.fill and mark.trace is not Trace.NOTHING:
            cv2.fillPoly(cover, [np.rint(pairs(np.array(mark.points))).astype(np.int32)], (depth,))
    return np.asarray(cv2.erode(cover, np.ones((5, 5), np.uint8)), np.uint16)


def _paths(mark: Mark, shortest: float) -> Iterator[Path]:
    """A mark's curve, or each of its straight sides, evenly sampled."""
    if mark.trace is Trace.NOTHING:
        return
    sides = edges(mark.points) if mark.fill else list(pairwise(mark.points))
    if mark.trace is Trace.LINES:
        for start, end in sides:
            if (length := abs(end - start)) >= shortest:
                steps = math.ceil(length / _STEP)
                yield start + (end - start) / steps * np.arange(steps + 1)
        return
    points = np.array([sides[0][0], *(end for _, end in sides)], complex)
    travelled = np.append(0, np.abs(np.diff(points)).cumsum())
    if travelled[-1] >= shortest:
        yield np.interp(
            np.linspace(0, travelled[-1], math.ceil(travelled[-1] / _STEP) + 1), travelled, points
        )


def _at(image: NDArray[np.uint8] | NDArray[np.uint16], points: Path) -> NDArray[np.int32]:
    rows = np.minimum(np.abs(points.imag).astype(int), image.shape[0] - 1)
    columns = np.minimum(np.abs(points.real).astype(int), image.shape[1] - 1)
    return np.asarray(image[rows, columns], np.int32)


def _seen(path: Path, width: float, picture: Pixels) -> NDArray[np.bool_]:
    """Whether the colour changes across a path, at each of its samples."""
    steps = path[1:] - path[:-1]
    normals = 1j * np.exp(1j * np.angle(np.append(steps, steps[-1])))
    reach = width / 2 + 2
    across = _at(picture, path + np.array([[-reach], [-0.5], [0.5], [reach]]) * normals)
    return np.asarray((across.max(axis=0) - across.min(axis=0)).max(axis=1) >= _CONTRAST)


def _runs(path: Path, seen: NDArray[np.bool_], bridged: float) -> list[Path]:
    """The stretches that are seen, joined across short gaps."""
    places = np.flatnonzero(seen)
    if len(places) == len(path):
        return [path]
    groups = np.split(places, np.flatnonzero(np.diff(places) > 1 + bridged / _STEP) + 1)
    return [path[group[0] : group[-1] + 1] for group in groups if len(group) > 2]


def _arcs(run: Path, shortest: float) -> list[Element]:
    if len(run) < 3:
        return []
    steps = np.diff(run)
    turned = np.degrees(np.abs(np.angle(steps[1:] * steps[:-1].conj())).sum())
    cuts = np.linspace(0, len(run) - 1, max(1, math.ceil(turned / _MOST_SWEEP)) + 1).astype(int)
    return [
        _element("arc", run[start], run[(start + end) // 2], run[end])
        for start, end in pairwise(cuts)
        if (end - start) * _STEP >= shortest
    ]


def _merged(segments: list[Segment], tolerance: float) -> list[Segment]:
    """Segments that overlap along one line become one. Those that only meet end to end stay apart."""
    kept: list[Segment] = []
    for start, end in sorted(segments, key=lambda segment: -abs(segment[1] - segment[0])):
        for i, (first, last) in enumerate(kept):
            way, length = unit(last - first), abs(last - first)
            a, b = (start - first) / way, (end - first) / way
            if abs(a.imag) > tolerance or abs(b.imag) > tolerance:
                continue
            low, high = sorted((a.real, b.real))
            if min(high, length) - max(low, 0) > 2 * tolerance:
                kept[i] = first + min(low, 0) * way, first + max(high, length) * way
                break
        else:
            kept.append((start, end))
    return kept


def _meetings(segments: list[Segment], tolerance: float) -> list[complex]:
    found: list[complex] = []
    least_sine = math.sin(math.radians(_LEAST_TURN))
    for i, (first, last) in enumerate(segments):
        way, length = unit(last - first), abs(last - first)
        for start, end in segments[:i]:
            a, other = (start - first) / way, (end - start) / way
            if abs(other.imag) < least_sine * abs(other):
                continue
            share, slack = -a.imag / other.imag, tolerance / abs(other)
            reach = (a + share * other).real
            if -slack <= share <= 1 + slack and -tolerance <= reach <= length + tolerance:
                point = first + reach * way
                if all(abs(point - known) > tolerance for known in found):
                    found.append(point)
    return found
