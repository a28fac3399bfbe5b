"""The strokes that may point somewhere: arrows, axes and dimensions are all made from these."""

from collections.abc import Sequence

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.high_level.captions import places_of, within_text
from nutsbolts.physics.diagram.high_level.dotted_line import dashed_rows
from nutsbolts.physics.diagram.high_level.grouping import closeness
from nutsbolts.physics.diagram.high_level.stems import Stem, stem_of
from nutsbolts.physics.diagram.line.segments import straight
from nutsbolts.physics.diagram.line.strips import shifted
from nutsbolts.physics.geometry import segment_distance
from nutsbolts.physics.scene import Element, Text

SHORTEST_STEM = 22
_MOST_STEMS = 50
_AXIS_LABEL_NEAR = 50


def named_as_axis(pointer: Element, text: Sequence[Text]) -> float:
    """How near to the tip an axis's letter stands, from 0 to 1."""
    last_third = (
        shifted(pointer.points[1], pointer.points[0], min(pointer.length / 3, _AXIS_LABEL_NEAR)),
        pointer.points[1],
    )
    return max(
        (closeness(segment_distance(at, *last_third), _AXIS_LABEL_NEAR) for at in places_of(text, "axis")),
        default=0.0,
    )


def stems(figure: Figure, line: Sequence[Element], text: Sequence[Text]) -> list[Stem]:
    """The strokes, solid or dashed, that are long enough to carry a head."""
    solid = [each for each in straight(line, SHORTEST_STEM) if not within_text(text, *each.points)]
    return [stem_of(figure, each) for each in (*solid[:_MOST_STEMS], *dashed_rows(figure))]
