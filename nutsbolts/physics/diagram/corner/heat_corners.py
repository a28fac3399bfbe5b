"""Corners as the line network sees them."""

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.heat import CORNER, heat
from nutsbolts.physics.diagram.line.heat_peaks import peaks
from nutsbolts.physics.diagram.line.segments import point_of
from nutsbolts.physics.scene import Element

_FAINTEST = 0.05
_SURE = 0.7
_MOST = 50


def heat_corners(figure: Figure) -> dict[Element, float]:
    """The peaks of the map of corners."""
    places, heights = peaks(heat(figure)[CORNER], _FAINTEST, _MOST)
    return {
        Element("corner", (point_of(place),)): min(1.0, float(height) / _SURE)
        for place, height in zip(places, heights, strict=True)
    }
