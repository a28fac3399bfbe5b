"""Block: four lines that form a rectangle."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import within_text
from nutsbolts.physics.diagram.high_level.grouping import closeness, strongest
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.geometry import Point, box_center, encloses, sides
from nutsbolts.physics.scene import Element, Text

_SHORTEST_SIDE = 22
_MOST_LINES = 50
_SQUARE_SINE = 0.995
_CORNER_NEAR = 15
_ALONG = 7
_EVEN_ODDS_ASPECT = 3.2
_EVEN_ODDS_SIDE = 30
_LARGEST_EVEN_ODDS_SIDE = 330
_UNLABELLED = 0.7
_MOST_RECTANGLES = 150
_MOST = 10


def block(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Rectangles, by how much of their sides is drawn. A side may be part of a longer line."""
    lines = [each for each in straight(line, _SHORTEST_SIDE) if not within_text(text, *each.points)][
        :_MOST_LINES
    ]
    drawn = Segments(each.points for each in lines)
    found = []
    for corners, _ in zip(_rectangles(lines, drawn), range(_MOST_RECTANGLES), strict=False):
        shares = [
            min(1.0, drawn.shared(*side, _ALONG).clip(0).sum() / math.dist(*side)) for side in sides(corners)
        ]
        short, long = sorted(math.dist(*side) for side in sides(corners)[:2])
        shape = closeness(long / short, _EVEN_ODDS_ASPECT) * closeness(long, _LARGEST_EVEN_ODDS_SIDE)
        shape *= 1 - closeness(short, _EVEN_ODDS_SIDE)
        labelled = any(encloses(corners, box_center(each.box)) for each in text)
        found.append(
            (Element("block", corners), math.prod(shares) * shape * (1 if labelled else _UNLABELLED))
        )
    return strongest(found, _MOST)


def _rectangles(lines: Sequence[Element], drawn: Segments) -> Iterator[tuple[Point, ...]]:
    """From each line that has a leg at right angles near each end, both on one side."""
    along, sines = drawn.crossings()
    at_end = np.minimum(abs(along), abs(along - drawn.lengths[:, None])) <= _CORNER_NEAR
    reaches = (along >= -_CORNER_NEAR) & (along <= drawn.lengths[:, None] + _CORNER_NEAR)
    legs = (sines >= _SQUARE_SINE) & reaches & reaches.T & (at_end | at_end.T)
    for i, base in enumerate(lines):
        start, end = base.points
        across = drawn.seen_from(start, end).imag
        for j, k in combinations(legs[i].nonzero()[0].tolist(), 2):
            first, last = sorted((along[i, j], along[i, k]))
            if last - first < _SHORTEST_SIDE or not (at_end[i, j] or at_end[i, k]):
                continue
            for height in (min(across[j].max(), across[k].max()), max(across[j].min(), across[k].min())):
                if abs(height) >= _SHORTEST_SIDE and (height * across[[j, k]]).max(axis=1).min() > 0:
                    places = (first, 0), (last, 0), (last, height), (first, height)
                    yield tuple(shifted(start, end, *place) for place in places)
