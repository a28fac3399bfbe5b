"""Leader lines: thin strokes that run from a text to what it names."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from nutsbolts.physics.contact import edges
from nutsbolts.physics.diagram.figure import Figure, Pixels
from nutsbolts.physics.geometry import Point
from nutsbolts.physics.scene import Element, Text

_ERASER = 11
_TEXT_MARGIN = 3
_START_GAP = 16
_LENGTHS = (22, 220)
_MAX_WIDTH = 7
_NOT_ERASED = frozenset({"object", "angle", "point"})


def leader_ends(figure: Figure, texts: Sequence[Text], drawn: Iterable[Element]) -> list[list[Point]]:
    """For each text, the far ends of the strokes that start beside it and are no part of `drawn`."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(_spare_ink(figure, texts, drawn))
    extent = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    thin = (
        (extent > _LENGTHS[0]) & (extent < _LENGTHS[1]) & (stats[:, cv2.CC_STAT_AREA] < _MAX_WIDTH * extent)
    )
    thin[0] = False
    ends: list[list[Point]] = []
    for text in texts:
        left, top, right, bottom = text.box
        beside = np.unique(parts[_window(text, _START_GAP)]).astype(int)
        ends.append([])
        for part in beside[thin[beside]]:
            x, y, width, height = stats[part, :4]
            ys, xs = np.nonzero(parts[y : y + height, x : x + width] == part)
            xs, ys = xs + x, ys + y
            gaps = np.hypot(xs - xs.clip(left, right), ys - ys.clip(top, bottom))
            if np.ptp(gaps) > _LENGTHS[0]:
                ends[-1].append((float(xs[gaps.argmax()]), float(ys[gaps.argmax()])))
    return ends


def _window(text: Text, margin: int) -> tuple[slice, slice]:
    left, top, right, bottom = map(round, text.box)
    rows = slice(max(0, top - margin), max(0, bottom + margin))
    return rows, slice(max(0, left - margin), max(0, right + margin))


def _spare_ink(figure: Figure, texts: Sequence[Text], drawn: Iterable[Element]) -> Pixels:
    ink = figure.ink.copy()
    for text in texts:
        ink[_window(text, _TEXT_MARGIN)] = 0
    for element in drawn:
        if element.kind in _NOT_ERASED:
            continue
        if element.radius:
            cv2.circle(ink, _pixel(element.center), round(element.radius), 0, _ERASER)
        for start, end in edges(element):
            cv2.line(ink, _pixel(start), _pixel(end), 0, _ERASER)
    return ink


def _pixel(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
