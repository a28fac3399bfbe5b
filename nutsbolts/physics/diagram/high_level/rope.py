"""Rope: a plain stroke that runs from a body or a pulley to something else."""

from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import (
    belongs_to,
    closeness,
    gap_to,
    likely_bodies,
    strongest,
    without_chords,
)
from nutsbolts.physics.diagram.high_level.pulley import pulley, tangents
from nutsbolts.physics.diagram.high_level.sides import both_sides
from nutsbolts.physics.diagram.high_level.stems import stem_of
from nutsbolts.physics.diagram.line.segments import Segments, straight
from nutsbolts.physics.scene import Element

_SHORTEST = 35
_MOST_LINES = 35
_EVEN_ODDS_LENGTH = 55
_HOOK = 22
_MEETING = 12
_EVEN_ODDS_FILL_STEP = 15
_FILL_DOUBT = 17
_BODY_ODDS = 0.7
_LINE_ODDS = 0.4
_LOOSE_ODDS = 0.1
_MOST = 12


def rope(figure: Figure, line: Sequence[Element], object: Sequence[Element]) -> dict[Element, float]:
    """Lines with no head and the same background on both sides, by what their ends hold."""
    bodies, wheels = likely_bodies(object), pulley(figure, line, object)
    lines = without_chords(figure, straight(line, _SHORTEST, _MOST_LINES))
    drawn = Segments(each.points for each in lines)
    found = []
    for each in lines:
        start, end = each.points
        if belongs_to(each, bodies):
            continue
        others = drawn.shared(start, end, _MEETING) < 0
        holds = [
            max(
                _LOOSE_ODDS,
                _LINE_ODDS * bool((drawn.distances(at)[others] <= _MEETING).any()),
                _BODY_ODDS * closeness(gap_to(at, bodies), _HOOK),
            )
            for at in each.points
        ]
        alone = Segments([each.points])
        over = max((score for wheel, score in wheels.items() if tangents(wheel, alone)), default=0.0)
        left, right = both_sides(figure, start, end)
        plain = closeness(
            min(abs(left.near_shade - right.near_shade), _FILL_DOUBT + abs(left.far_shade - right.far_shade)),
            _EVEN_ODDS_FILL_STEP,
        )
        plain *= (1 - max(left.hatched, right.hatched)) * (
            1 - max(h.score for h in stem_of(figure, each).heads)
        )
        held = max(over, max(holds) ** 2 * min(1.0, min(holds) / _LINE_ODDS) / _BODY_ODDS)
        found.append(
            (Element("rope", each.points), held * plain * (1 - closeness(each.length, _EVEN_ODDS_LENGTH)))
        )
    return strongest(found, _MOST)
