"""Dimension: a stroke with a head or a tick at each end, whole or interrupted by its label."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import likely_texts, places_of
from nutsbolts.physics.diagram.high_level.grouping import Scored, closeness, strongest
from nutsbolts.physics.diagram.high_level.heads import FAINTEST_HEAD, SURE_HEAD
from nutsbolts.physics.diagram.high_level.pointers import stems
from nutsbolts.physics.diagram.high_level.stems import Stem
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.geometry import Point, box_center, project, segment_distance
from nutsbolts.physics.scene import Element, Text

_TICKS_ODDS = 0.15
_RADIUS_ODDS = 0.25
_OFF_LINE = 4
_GAPS = 12, 190
_LABEL_NEAR = 55
_UNLABELLED = 0.2
_SHORTEST = 45
_MOST = 10


def dimension(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Length markers; likelier with a length written near the middle."""
    strokes, lengths = stems(figure, line, text), places_of(text, "length")
    found = []
    for marker, score in (*_whole(strokes), *_interrupted(strokes, text)):
        middle = [shifted(marker.points[0], marker.points[1], share * marker.length) for share in (0.3, 0.7)]
        labelled = max((closeness(segment_distance(at, *middle), _LABEL_NEAR) for at in lengths), default=0.0)
        if marker.length >= _SHORTEST:
            found.append((marker, score * max(labelled, _UNLABELLED)))
    return strongest(found, _MOST)


def _whole(strokes: Sequence[Stem]) -> Iterator[Scored]:
    for stem in strokes:
        weaker, stronger = sorted(min(1.0, head.score / SURE_HEAD) for head in stem.heads)
        yield (
            Element("dimension", stem.tips()),
            max(weaker, _RADIUS_ODDS * stronger, _TICKS_ODDS * min(stem.ticks)),
        )


def _interrupted(strokes: Sequence[Stem], text: Sequence[Text]) -> Iterator[Scored]:
    """Two halves in one line that point away from a text between them."""
    halves = [
        (stem.tips()[::way], min(1.0, head.score / SURE_HEAD))
        for stem in strokes
        for way, head in zip((-1, 1), stem.heads, strict=True)
        if head.score >= FAINTEST_HEAD
    ]
    for ((tail, tip), score), ((other_tail, other_tip), other_score) in combinations(halves, 2):
        (first, aside), (second, other_aside) = (
            project(tail, tip, other_tip),
            project(other_tail, tip, other_tip),
        )
        in_line = (
            max(abs(aside), abs(other_aside)) <= _OFF_LINE
            and first > 0
            and second < math.dist(tip, other_tip)
        )
        if in_line and _GAPS[0] <= second - first <= _GAPS[1] and _holds_text(tail, other_tail, text):
            yield Element("dimension", (tip, other_tip)), (score + other_score) / 2


def _holds_text(start: Point, end: Point, text: Sequence[Text]) -> bool:
    return any(
        segment_distance(box_center(each.box), start, end) <= _LABEL_NEAR for each in likely_texts(text)
    )
