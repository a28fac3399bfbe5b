"""Spring: one stroke that crosses its own axis again and again, with its straight leads."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.diagram.high_level.captions import likely_texts
from nutsbolts.physics.diagram.high_level.grouping import closeness, strongest
from nutsbolts.physics.diagram.line.layers import marks
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip
from nutsbolts.physics.geometry import Point, box_corners
from nutsbolts.physics.scene import Element, Text

_INK_LEVEL = 40
_SHRINK = 2
_PITCHES = 5, 11, 21
_NARROWEST = 6
_SHORTEST = 40
_WIDEST_COIL = 70
_LEAST_ASPECT = 1.5
_MOST_BLOBS = 12
_EVEN_ODDS_TURNS = 6
_UNEVENNESS = 0.25
_RAIL = 0.9
_LEAD_NEAR = 10
_MOST = 4


def spring(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Long blobs of ink that turn out to be coils or zigzags."""
    drawn = Segments(each.points for each in straight(line))
    found = [
        (Element("spring", _with_leads(start, end, drawn)), coiling(figure, start, end, width))
        for start, end, width in _blobs(_loose_ink(figure, line, text))
    ]
    return strongest(found, _MOST)


def coiling(figure: Figure, start: Point, end: Point, width: float) -> float:
    """How much the ink along a segment is like a coil: evenly crossed, unbroken, with no straight rail."""
    band = strip(marks(figure), start, end, round(width / 2) + 2)
    ink, axis = band > _INK_LEVEL, band[len(band) // 2]
    onsets = np.array([first for first, _ in runs(axis > axis.mean() + _INK_LEVEL / 4)])
    if len(onsets) < 4:
        return 0.0
    turns = onsets[2:] - onsets[:-2]
    pitch = np.sort(turns)[len(turns) // 2]
    even = int((abs(turns - pitch) <= _UNEVENNESS * pitch).sum())
    unbroken = ink.any(axis=0).mean() ** 8
    railed = ink.mean(axis=1).max() > _RAIL
    return float(even / len(turns) * (1 - closeness(even + 2, _EVEN_ODDS_TURNS)) * unbroken * (not railed))


def _loose_ink(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> Pixels:
    """The ink that is neither text nor a long line, shrunk."""
    ink = (marks(figure)[::_SHRINK, ::_SHRINK] > _INK_LEVEL).astype(np.uint8)
    for each in straight(line, _WIDEST_COIL):
        cv2.polylines(ink, [(np.array(each.points) // _SHRINK).astype(np.int32)], False, (0,), _NARROWEST - 1)
    for words in likely_texts(text):
        cv2.fillPoly(ink, [(np.array(box_corners(words.box)) // _SHRINK).astype(np.int32)], (0,))
    return ink


def _blobs(ink: Pixels) -> Iterator[tuple[Point, Point, float]]:
    """The axes and widths of long regions that are dense with strokes."""
    for pitch in _PITCHES:
        closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, _disc(pitch))
        dense = cv2.morphologyEx(closed, cv2.MORPH_OPEN, _disc(_NARROWEST + pitch // 4))
        blobs = cv2.findContours(dense, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        for blob in sorted(blobs, key=len, reverse=True)[:_MOST_BLOBS]:
            a, b, c, d = cv2.boxPoints(cv2.minAreaRect(blob * _SHRINK)).tolist()
            if math.dist(a, b) > math.dist(b, c):
                a, b, c, d = b, c, d, a
            width = math.dist(a, b)
            if math.dist(b, c) >= max(_SHORTEST, _LEAST_ASPECT * width):
                yield shifted(a, b, width / 2), shifted(d, c, width / 2), width


def _disc(diameter: int) -> Pixels:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter)), np.uint8)


def _with_leads(start: Point, end: Point, drawn: Segments) -> tuple[Point, Point]:
    seen = drawn.seen_from(start, end)
    leads = np.sort(seen.real[drawn.shared(start, end, _LEAD_NEAR) > -2 * _LEAD_NEAR], axis=1)
    length = math.dist(start, end)
    return shifted(start, end, float(leads.min(initial=0))), shifted(
        start, end, float(leads.max(initial=length))
    )
