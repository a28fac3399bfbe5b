"""Lines between the ends that the heat maps show."""

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.line.heat import ENDS, LINE, heat
from nutsbolts.physics.diagram.line.heat_judge import line_evidence, wholeness
from nutsbolts.physics.diagram.line.heat_peaks import peaks, read
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.diagram.line.segments import Places, point_of
from nutsbolts.physics.scene import Element

_FAINTEST_END = 0.04
_MOST_ENDS = 40  # of each map
_SHORTEST = 13
_LEAST_AHEAD = 0.8  # for each pixel aside
_GLANCE = np.array([0.25, 0.5, 0.75])
_FAINTEST_LINE = 0.15
_LEAST_SCORE = 0.08
_MOST_TRIED = 200
_MOST = 70


def joined_ends(figure: Figure) -> dict[Element, float]:
    """Pairs of ends that face each other, with the heat of a line all the way between."""
    ends = [peaks(plane, _FAINTEST_END, _MOST_ENDS)[0] for plane in heat(figure)[ENDS]]
    starts, stops = np.concatenate([_facing(ends[0], ends[2], 1), _facing(ends[1], ends[3], 1j)], axis=1)
    glance = read(heat(figure)[LINE], starts[:, None] + (stops - starts)[:, None] * _GLANCE)
    hopeful = glance.min(axis=1) >= _FAINTEST_LINE
    starts, stops = starts[hopeful], stops[hopeful]
    scores = wholeness(line_evidence(figure, starts, stops))
    found: dict[Element, float] = {}
    for i in np.argsort(-scores, kind="stable")[:_MOST_TRIED]:
        if scores[i] < _LEAST_SCORE or len(found) == _MOST:
            break
        line = Element("line", tuple(sorted((point_of(starts[i]), point_of(stops[i])))))
        if not any(same_line(line, other) for other in found):
            found[line] = float(scores[i])
    return found


def _facing(starts: Places, stops: Places, way: complex) -> Places:
    """Two rows: the pairs in which the stop lies more or less this way from the start."""
    spans = (stops - starts[:, None]) / way
    first, second = np.nonzero((abs(spans) >= _SHORTEST) & (spans.real >= _LEAST_AHEAD * abs(spans.imag)))
    return np.stack([starts[first], stops[second]])
