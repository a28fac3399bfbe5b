"""Dotted line: marks of roughly one size, in a straight line and equally spaced."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.high_level.grouping import Scored, closeness, strongest
from nutsbolts.physics.diagram.high_level.stems import stem_of
from nutsbolts.physics.diagram.line.layers import marks
from nutsbolts.physics.diagram.line.segments import Places, point_of
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element

_INK_LEVELS = 35, 110
_THICKEST_DASH = 10
_LONGEST_DASH = 60
_LEAST_SOLIDITY = 0.65
_ELONGATED = 1.8
_ALIGNED_SINE = 0.25
_MOST_DASHES = 250
_PERIODS = 3, 90
_OFF_LINE = 2.0
_UNEVENNESS = 0.15
_GAP_GROWTH = 1.6
_LONGEST_CROSSING = 30
_EVEN_ODDS_LENGTH = 60
_MOST = 10


def dotted_line(figure: Figure) -> dict[Element, float]:
    """Rows of dashes or dots that have no arrowhead."""
    rows = dashed_rows(figure).items()
    return strongest(
        ((row, score * (1 - max(head.score for head in stem_of(figure, row).heads))) for row, score in rows),
        _MOST,
    )


@per_figure
def dashed_rows(figure: Figure) -> dict[Element, float]:
    """Rows of dashes or dots, with a head or without."""
    return strongest((row for level in _INK_LEVELS for row in _rows(figure, level)), _MOST)


def _rows(figure: Figure, level: float) -> Iterator[Scored]:
    centres, axes = _dashes(figure, level)
    if len(centres) < 3:
        return
    spans = centres - centres[:, None]
    apart = abs(spans) + np.diag(np.full(len(centres), np.inf))
    askew = np.maximum(abs((spans * axes.conj()).imag), abs((spans * axes[:, None].conj()).imag))
    apart[askew > _ALIGNED_SINE * apart] = np.inf
    used = np.zeros(len(centres), bool)
    for i, j in enumerate(apart.argmin(axis=1)):
        if used[i] or not _PERIODS[0] <= apart[i, j] <= _PERIODS[1]:
            continue
        step = spans[i, j]
        misses = abs(spans[i] + step)
        if misses.min() > _OFF_LINE + _UNEVENNESS * abs(step):
            continue
        first, last = _longest_row(centres, centres[misses.argmin()], centres[j], abs(step))
        if row := _followed(figure, level, point_of(first), point_of(last)):
            start, end = (complex(*point) for point in row[0].points)
            used |= abs(centres - start) + abs(centres - end) < abs(end - start) + _OFF_LINE / 4
            yield row


def _dashes(figure: Figure, level: float) -> tuple[Places, Places]:
    """The centres of small solid marks, and their long axes, which are 0 for dots."""
    found = []
    ink = (marks(figure) > level).astype(np.uint8)
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][: 10 * _MOST_DASHES]:
        center, (width, height), degrees = cv2.minAreaRect(contour)
        thickness, length = sorted((width + 1, height + 1))
        is_hole = cv2.contourArea(contour, oriented=True) > 0
        if thickness > _THICKEST_DASH or length > _LONGEST_DASH or is_hole:
            continue
        area = cv2.contourArea(contour) + cv2.arcLength(contour, True) / 2 + 1
        if area >= _LEAST_SOLIDITY * thickness * length:
            axis = np.exp(1j * math.radians(degrees + 90 * (height > width)))
            found.append((complex(*center), axis * (length >= _ELONGATED * thickness)))
    centres, axes = np.array(found[:_MOST_DASHES], complex).reshape(-1, 2).T
    return centres, axes


def _longest_row(centres: Places, first: complex, last: complex, period: float) -> tuple[complex, complex]:
    """Lengthen a row of dashes a few at a time, so that its direction grows surer."""
    while True:
        length = abs(last - first)
        seen = (centres - first) * length / (last - first)
        near = (abs(seen.imag) <= _OFF_LINE) & (abs(seen.real - length / 2) <= length / 2 + 3.5 * period)
        along, members = seen.real[near], centres[near]
        if np.ptp(along) <= length + 1:
            return first, last
        first, last = members[along.argmin()], members[along.argmax()]


def _followed(figure: Figure, level: float, start: Point, end: Point) -> Scored | None:
    """Follow a row through the strokes that cross it, for as long as its gaps stay short."""
    margin, length = max(figure.width, figure.height), math.dist(start, end)
    inked = runs(strip(marks(figure), start, end, 1, margin, margin).max(axis=0) > level)
    own = [i for i, (first, last) in enumerate(inked) if last > margin and first <= margin + length]
    if len(own) < 3:
        return None
    sizes = np.array([last - first for first, last in inked])
    gaps = np.array([after[0] - before[1] for before, after in zip(inked, inked[1:], strict=False)])
    dash, gap = float(np.median(sizes[own])), float(np.median(gaps[own[:-1]]))
    fitting = sizes <= 2 * dash + gap + _LONGEST_CROSSING
    linked = (gaps <= _GAP_GROWTH * gap + _OFF_LINE) & (fitting[:-1] | fitting[1:])
    low, high = own[0], own[-1]
    while low > 0 and linked[low - 1] and fitting[low]:
        low -= 1
    while high < len(gaps) and linked[high] and fitting[high]:
        high += 1
    first = inked[low][0] if fitting[low] else inked[low][1]
    last = inked[high][1] if fitting[high] else inked[high][0]
    regular = int((abs(gaps[low:high] - gap) <= 1 + _UNEVENNESS * gap).sum())
    ends = shifted(start, end, first - margin), shifted(start, end, last - margin)
    size = 1 - closeness(last - first, _EVEN_ODDS_LENGTH)
    return Element("dotted_line", tuple(sorted(ends))), size * regular / (high - low + 1.5)
