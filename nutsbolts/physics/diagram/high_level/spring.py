"""Spring: one stroke that crosses its own axis again and again, with its straight leads."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import within_text
from nutsbolts.physics.diagram.high_level.grouping import closeness, strongest
from nutsbolts.physics.diagram.line.layers import marks
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element, Text

_INK_LEVEL = 50
_SHRINK = 2
_PITCHES = 7, 15
_NARROWEST = 5
_SHORTEST = 50
_LEAST_ASPECT = 1.8
_MOST_BLOBS = 12
_EVEN_ODDS_TURNS = 6
_UNEVENNESS = 0.25
_RAIL = 0.9
_LEAD_NEAR = 10
_MOST = 4


def spring(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Long blobs of ink that turn out to be coils or zigzags."""
    drawn = Segments(each.points for each in straight(line))
    found = []
    for start, end, width in _blobs(figure):
        if not within_text(text, start, end):
            found.append(
                (Element("spring", _with_leads(start, end, drawn)), coiling(figure, start, end, width))
            )
    return strongest(found, _MOST)


def coiling(figure: Figure, start: Point, end: Point, width: float) -> float:
    """How much the ink along a segment is like a coil: evenly crossed, unbroken, with no straight rail."""
    ink = strip(marks(figure), start, end, round(width / 2) + 2) > _INK_LEVEL
    onsets = np.array([first for first, _ in runs(ink[len(ink) // 2])])
    if len(onsets) < 4:
        return 0.0
    turns = onsets[2:] - onsets[:-2]
    pitch = np.sort(turns)[len(turns) // 2]
    even = np.count_nonzero(abs(turns - pitch) <= _UNEVENNESS * pitch)
    unbroken = ink.any(axis=0).mean() ** 8
    railed = ink.mean(axis=1).max() > _RAIL
    return float(even / len(turns) * (1 - closeness(even + 2, _EVEN_ODDS_TURNS)) * unbroken * (not railed))


def _blobs(figure: Figure) -> Iterator[tuple[Point, Point, float]]:
    """The axes and widths of long regions that are dense with strokes."""
    ink = cv2.dilate((marks(figure) > _INK_LEVEL).astype(np.uint8), np.ones((_SHRINK, _SHRINK), np.uint8))
    small = np.ascontiguousarray(ink[::_SHRINK, ::_SHRINK])
    for pitch in _PITCHES:
        closed = cv2.morphologyEx(
            small, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pitch, pitch))
        )
        gaps = cv2.morphologyEx(closed - small, cv2.MORPH_CLOSE, np.ones((_NARROWEST, _NARROWEST), np.uint8))
        dense = cv2.morphologyEx(gaps, cv2.MORPH_OPEN, np.ones((_NARROWEST, _NARROWEST), np.uint8))
        blobs = cv2.findContours(dense, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        for blob in sorted(blobs, key=len, reverse=True)[:_MOST_BLOBS]:
            a, b, c, d = cv2.boxPoints(cv2.minAreaRect(blob * _SHRINK)).tolist()
            if math.dist(a, b) > math.dist(b, c):
                a, b, c, d = b, c, d, a
            width = math.dist(a, b)
            if math.dist(b, c) >= max(_SHORTEST, _LEAST_ASPECT * width):
                yield shifted(a, b, width / 2), shifted(d, c, width / 2), width


def _with_leads(start: Point, end: Point, drawn: Segments) -> tuple[Point, Point]:
    seen = drawn.seen_from(start, end)
    leads = np.sort(seen.real[drawn.shared(start, end, _LEAD_NEAR) > -2 * _LEAD_NEAR], axis=1)
    length = math.dist(start, end)
    return shifted(start, end, float(leads.min(initial=0))), shifted(
        start, end, float(leads.max(initial=length))
    )
