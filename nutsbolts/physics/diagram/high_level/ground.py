"""Ground: a line with hatching or shading on one side, or a bare one that a body stands on."""

import math
from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import (
    belongs_to,
    closeness,
    gap_between,
    likely_bodies,
    strongest,
)
from nutsbolts.physics.diagram.high_level.sides import both_sides
from nutsbolts.physics.diagram.high_level.stems import stem_of
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.geometry import project, turn
from nutsbolts.physics.scene import Element

_SHORTEST = 50
_MOST_LINES = 30
_UPRIGHT_DEGREES = 3
_EVEN_ODDS_LENGTH = 140
_CONTACT = 11
_FREE_ROOM = 60
_HATCHED = 0.3
_ALONG = 6
_LONGER = 1.3
_PART_DISCOUNT = 0.3
_ANCHOR_ODDS = 0.2
_SHADED_ODDS = 0.55
_UNFACED = 0.7
_BARE_ODDS = 0.6
_WALL_DISCOUNT = 0.6
_MOST = 5


def ground(figure: Figure, line: Sequence[Element], object: Sequence[Element]) -> dict[Element, float]:
    """Level and upright lines, by the side of them that is free."""
    bodies = likely_bodies(object)
    level = [each for each in straight(line, _SHORTEST) if turn(each.heading, 0, 90) <= _UPRIGHT_DEGREES][
        :_MOST_LINES
    ]
    drawn = Segments(each.points for each in straight(line, _SHORTEST))
    found = []
    for surface in level:
        start, end = surface.points
        along = drawn.shared(start, end, _ALONG)
        is_part = (drawn.lengths[along > surface.length / 2] > _LONGER * surface.length).any()
        score = _odds(figure, surface, bodies, drawn) * (_PART_DISCOUNT if is_part else 1)
        found.append((Element("ground", surface.points), score))
    return strongest(found, _MOST)


def _odds(figure: Figure, surface: Element, bodies: Sequence[Element], drawn: Segments) -> float:
    start, end = surface.points
    if belongs_to(surface, bodies):
        return 0.0
    sides = both_sides(figure, start, end)
    best = 0.0
    for way, (free, solid) in ((-1, sides), (1, sides[::-1])):
        x, y = shifted(start, end, surface.length / 2, way * _FREE_ROOM)
        if not (0 <= x < figure.width and 0 <= y < figure.height):
            continue
        facing = [body for body in bodies if way * project(body.center, start, end)[1] > 0]
        touched = closeness(
            min((gap_between(body, start, end) for body in facing), default=math.inf), _CONTACT
        )
        shaded = max(0.0, solid.filled - free.filled)
        odds = 1 - (1 - _SHADED_ODDS * shaded * (1 if facing else _UNFACED)) * (
            1 - touched * max(_BARE_ODDS, shaded)
        )
        odds = max(odds, _ANCHOR_ODDS * _anchors(surface, drawn, way))
        odds *= 1 - closeness(surface.length, _EVEN_ODDS_LENGTH)
        odds *= 1 if turn(surface.heading, 0, 180) <= _UPRIGHT_DEGREES else _WALL_DISCOUNT
        hatched = solid.hatched - free.hatched
        best = max(best, odds, hatched if hatched > _HATCHED else 0.0)
    return best * (1 - max(head.score for head in stem_of(figure, surface).heads)) if best else 0.0


def _anchors(surface: Element, drawn: Segments, way: int) -> bool:
    """Whether a line leaves a surface between its ends, to the right if `way` is 1, else to the left."""
    seen = drawn.seen_from(*surface.points)
    on = (abs(seen.imag) <= _CONTACT) & (seen.real > _CONTACT) & (seen.real < surface.length - _CONTACT)
    return bool((on & (way * seen.imag[:, ::-1] > _SHORTEST)).any())
