"""Point: a small solid disc, or a knot where three strokes end."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.high_level.captions import within_text
from nutsbolts.physics.diagram.high_level.grouping import Scored, closeness, strongest
from nutsbolts.physics.diagram.line.layers import Plane, shade
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.scene import Element, Text

_INK_LEVELS = 110, 205
_RADII = 3.0, 20.0
_EVEN_ODDS_RADIUS = 4.0
_CORE = 0.6
_EVEN_ODDS_EXCESS = 0.22
_APART = 15
_DISTINCT_DEGREES = 15
_MOST_PEAKS = 80
_SHORTEST_ROPE = 45
_MOST_ROPES = 25
_KNOT_NEAR = 8
_KNOT_ODDS = 0.12
_MOST = 8


def point(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Dots outside any text, and knots."""
    found = [(dot, score) for dot, score in dots(figure).items() if not within_text(text, *dot.points)]
    ropes = straight(line, _SHORTEST_ROPE, _MOST_ROPES)
    segments = Segments(rope.points for rope in ropes)
    for rope in ropes:
        for end in rope.points:
            meeting = segments.directions[segments.end_distances(end) <= _KNOT_NEAR]
            if (
                len(set(np.rint(np.angle(meeting, deg=True) / _DISTINCT_DEGREES) % (180 / _DISTINCT_DEGREES)))
                >= 3
            ):
                found.append((Element("point", (end,)), _KNOT_ODDS))
    return strongest(found, _MOST)


@per_figure
def dots(figure: Figure) -> dict[Element, float]:
    """Solid discs, alone or on strokes thinner than they are."""
    return strongest((dot for level in _INK_LEVELS for dot in _discs(figure, level)), 2 * _MOST)


def _discs(figure: Figure, level: float) -> Iterator[Scored]:
    ink = np.pad(shade(figure) > level, 1).astype(np.uint8)
    inset = np.asarray(cv2.distanceTransform(ink, cv2.DIST_L2, 5), np.float32)
    peaks = (inset >= cv2.dilate(inset, np.ones((_APART, _APART), np.uint8))) & (inset >= _RADII[0])
    plateaus = cv2.findContours(peaks.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    places = [plateau[0, 0].tolist() for plateau in plateaus if len(plateau) <= 2 * _RADII[0]]
    for x, y in sorted(places, key=lambda at: -inset[at[1], at[0]])[:_MOST_PEAKS]:
        if (radius := float(inset[y, x])) <= _RADII[1]:
            score = closeness(_excess(inset, x, y), _EVEN_ODDS_EXCESS) * (
                1 - closeness(radius, _EVEN_ODDS_RADIUS)
            )
            yield Element("point", ((x - 1, y - 1),)), score


def _excess(inset: Plane, x: int, y: int) -> float:
    """How much further the core of a blob reaches than a disc's would, in radii."""
    radius = float(inset[y, x])
    reach = round(2 * radius)
    left, top = max(0, x - reach), max(0, y - reach)
    core = inset[top : y + reach + 1, left : x + reach + 1] > _CORE * radius
    parts = cv2.connectedComponents(core.astype(np.uint8))[1]
    pixels = np.argwhere(parts == parts[y - top, x - left]).astype(np.int32)
    return max(0.0, cv2.minEnclosingCircle(pixels)[1] / radius - (1 - _CORE))
