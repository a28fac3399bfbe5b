"""Coordinate system: arrows that leave one point at right angles, or that bear an axis's letter."""

from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.grouping import strongest
from nutsbolts.physics.diagram.high_level.heads import SURE_HEAD
from nutsbolts.physics.diagram.high_level.pointers import named_as_axis, stems
from nutsbolts.physics.diagram.line.segments import Segments
from nutsbolts.physics.scene import Element, Text

_SQUARE_SINE = 0.98
_MEETING_NEAR = 12
_HEADLESS = 0.2
_UNNAMED = 0.12
_ALONE = 0.6
_MOST = 8


def coordinate_system(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> dict[Element, float]:
    """Each axis, as far as it is drawn."""
    pointers: list[tuple[Element, float]] = []
    for stem in stems(figure, line, text):
        for way in (1, -1):
            axis = Element("axis", stem.tips()[::way])
            other, head = (min(1.0, end.score / SURE_HEAD) for end in stem.heads[::way])
            score = max(head, _HEADLESS * (1 - other)) * max(
                named_as_axis(axis, text), _UNNAMED * (1 - other)
            )
            if score > _HEADLESS * _UNNAMED:
                pointers.append((axis, score))
    segments = Segments(axis.points for axis, _ in pointers)
    along, sines = segments.crossings()
    reached = (along > -_MEETING_NEAR) & (along < segments.lengths[:, None] - _MEETING_NEAR)
    partnered = [row.any() for row in reached & reached.T & (sines > _SQUARE_SINE)]
    return strongest(
        (
            (axis, score * (1 if met else _ALONE))
            for (axis, score), met in zip(pointers, partnered, strict=True)
        ),
        _MOST,
    )
