"""Arrow: a stem with a head, open or filled, at one end."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.dimension import dimension
from nutsbolts.physics.diagram.high_level.grouping import Scored, closeness, strongest
from nutsbolts.physics.diagram.high_level.heads import FAINTEST_HEAD, SURE_HEAD
from nutsbolts.physics.diagram.high_level.point import dots
from nutsbolts.physics.diagram.high_level.pointers import SHORTEST_STEM, named_as_axis, stems
from nutsbolts.physics.diagram.line.segments import Segments
from nutsbolts.physics.geometry import Point, nearest_on_segment, segment_distance
from nutsbolts.physics.scene import Element, Text

_SURE_DOT = 0.4
_EVEN_ODDS_LENGTH = 34
_ON_STEM = 5
_PART_DOUBT = 0.8
_RIVAL_DISCOUNT = 0.8
_TWO_HEADS_DISCOUNT = 0.3
_MOST = 25


def arrow(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Lines and dashed rows with a head. Less likely where they seem to be axes or dimensions."""
    markers = dimension(figure, line, text)
    measuring, sureness = Segments(marker.points for marker in markers), np.array(list(markers.values()))
    pointers = list(_headed(figure, line, text))
    sure = Segments(pointer.points for pointer, score in pointers if score > SURE_HEAD)
    found = []
    for pointer, score in pointers:
        tail, tip = pointer.points
        in_marker = sureness[measuring.shared(tail, tip, _ON_STEM) > pointer.length / 2].max(initial=0)
        same_tip = abs(sure.ends[:, 1] - complex(*tip)) < SHORTEST_STEM / 2
        is_part = (sure.lengths[same_tip] > pointer.length + SHORTEST_STEM).any()
        doubt = max(in_marker, named_as_axis(pointer, text), _PART_DOUBT * is_part)
        found.append((pointer, score * (1 - _RIVAL_DISCOUNT * doubt)))
    return strongest(found, _MOST)


def _headed(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> Iterator[Scored]:
    """All that points somewhere: vectors, axes, leaders, and halves of dimensions."""
    strokes = stems(figure, line, text)
    origins = [dot.points[0] for dot, score in dots(figure).items() if score > _SURE_DOT]
    sure = Segments(
        stem.tips()[::way] for stem in strokes for way in (-1, 1) if stem.heads[way > 0].score > SURE_HEAD
    )
    tails = [sure.at(i, 0) for i in range(len(sure))]
    for stem in strokes:
        for way in (1, -1):
            (tail, tip), (other, head) = stem.tips()[::way], stem.heads[::way]
            if head.score < FAINTEST_HEAD:
                continue
            score = head.score
            two_headed = other.score > SURE_HEAD
            if origin := _origin(tail, tip, origins + tails * two_headed, head.length):
                yield _scored(origin, tip, score)
                score *= _TWO_HEADS_DISCOUNT
            yield _scored(tail, tip, score * (_TWO_HEADS_DISCOUNT if two_headed else 1))


def _origin(tail: Point, tip: Point, origins: Sequence[Point], head_length: float) -> Point | None:
    """Where an arrow starts if its stem runs on through a dot, or through the tail of another arrow."""
    inner = [
        nearest_on_segment(at, tail, tip)
        for at in origins
        if segment_distance(at, tail, tip) <= _ON_STEM
        and math.dist(at, tail) > SHORTEST_STEM
        and math.dist(at, tip) > SHORTEST_STEM + head_length
    ]
    return min(inner, key=lambda at: math.dist(at, tip), default=None)


def _scored(tail: Point, tip: Point, score: float) -> Scored:
    return Element("arrow", (tail, tip)), score * (1 - closeness(math.dist(tail, tip), _EVEN_ODDS_LENGTH))
