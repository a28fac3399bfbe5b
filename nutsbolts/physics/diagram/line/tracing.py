"""From a rough piece of a line to the whole line: centred on its stroke, and as long as it is drawn."""

import math
from collections.abc import Iterable

import numpy as np

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.line.layers import Mask, Plane, hue, shade
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.diagram.line.section import REACH, Section, section
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip, typical
from nutsbolts.physics.geometry import Point, project
from nutsbolts.physics.scene import Element

Segment = tuple[Point, Point]

SHORTEST_LINE = 0.02 * WORKING_DIAGONAL
_MOST_TRACED = 90
_MOST_LINES = 60
_NEAR = 2.0
_PASSES = 3
_SETTLED = 6
_LONGEST_GAP = 2
_LONGEST_HIDDEN = 45
_WIDEST_JUNCTION = 14
_HUE_CHANGE = 45
_HUE_CHANGE_SHARE = 0.5
_FEWEST_FITTED = 8
_FIT_TOLERANCE = 0.6
_EVEN_ODDS_LENGTH = 35


def traced(figure: Figure, pieces: Iterable[Segment]) -> dict[Element, float]:
    """The distinct lines that these pieces belong to. The longer a line, the likelier."""
    waiting = sorted(pieces, key=lambda piece: -math.dist(*piece))
    lines: dict[Element, float] = {}
    for _ in range(_MOST_TRACED):
        if not waiting:
            break
        if (found := trace(figure, *waiting.pop(0))) is None:
            continue
        line, cut = found
        waiting = [piece for piece in waiting if not _lies_on(piece, line, cut.width / 2 + _NEAR)]
        if line.length >= SHORTEST_LINE and not any(same_line(line, other) for other in lines):
            lines[line] = likelihood(line.length)
    return dict(sorted(lines.items(), key=lambda scored: -scored[1])[:_MOST_LINES])


def likelihood(length: float) -> float:
    """Short lines are mostly parts of letters, heads and pictures."""
    return length**2 / (length**2 + _EVEN_ODDS_LENGTH**2)


def trace(figure: Figure, start: Point, end: Point) -> tuple[Element, Section] | None:
    """The line that passes along a piece, with its section; None if there is none."""
    cut = None
    for _ in range(_PASSES):
        if (cut := section(strip(shade(figure), start, end, REACH), _NEAR)) is None:
            return None
        length = math.dist(start, end)
        start, end = shifted(start, end, 0, cut.offset), shifted(start, end, length, cut.offset)
        if (longer := _followed(figure, start, end, cut)) is None:
            return None
        start, end = longer
        if math.dist(start, end) < length + _SETTLED:
            break
    return cut and (Element("line", tuple(sorted((start, end)))), cut)


def stretches(visible: Mask, inked: Mask) -> list[tuple[int, int]]:
    """Runs of a line, joined across specks of damage and across the heads and strokes that hide it."""
    joined: list[tuple[int, int]] = []
    for first, last in runs(visible):
        gap = first - joined[-1][1] if joined else math.inf
        if gap <= _LONGEST_GAP or (gap <= _LONGEST_HIDDEN and inked[joined[-1][1] : first].all()):
            first = joined.pop()[0]
        joined.append((first, last))
    return joined


def _followed(figure: Figure, start: Point, end: Point, cut: Section) -> Segment | None:
    """Follow a centred piece both ways, and fit a line to all that shows of it."""
    length = round(math.dist(start, end))
    margin = min(WORKING_DIAGONAL - length, 8 * length)
    margin = max(margin, _WIDEST_JUNCTION)
    band = strip(shade(figure), start, end, cut.flank + 1, margin, margin)
    visible, inked = cut.seen_in(band)
    if cut.width:
        hues = strip(hue(figure), start, end, 0, margin, margin)[0]
        own = typical(hues[margin : margin + length + 1].T)
        change = np.hypot(*(hues - own).T)
        visible &= change < max(_HUE_CHANGE, _HUE_CHANGE_SHARE * math.hypot(*own))
    first, last = max(
        stretches(visible, inked),
        key=lambda run: min(run[1], margin + length) - max(run[0], margin),
        default=(0, 0),
    )
    if min(last, margin + length) - max(first, margin) < length / 2 or last - first < _FEWEST_FITTED:
        return None
    offset, slope = _drift(band[:, first:last], visible[first:last], cut)
    back = _into_junction(inked[:first][::-1]) if cut.width else 0.0
    on = _into_junction(inked[last:]) if cut.width else 0.0
    tail, tip = (
        shifted(start, end, first - margin + along, offset + slope * along)
        for along in (-back, last - first - 1 + on)
    )
    return tail, tip


def _into_junction(inked: Mask) -> float:
    """How far a stroke runs on, unseen, to the middle of the stroke that it meets."""
    beyond = inked[: _WIDEST_JUNCTION + 1]
    return 0.0 if beyond.all() else float(beyond.argmin()) / 2


def _drift(band: Plane, visible: Mask, cut: Section) -> tuple[float, float]:
    """The offset and slope of a line from the middle row of its strip, by robust least squares."""
    along, across = cut.centres(band, visible)
    if len(along) < _FEWEST_FITTED:
        return 0.0, 0.0
    offset, slope, weights = 0.0, 0.0, np.ones(len(along))
    for _ in range(_PASSES):
        weights /= weights.sum()
        mean = weights @ along
        spread = along - mean
        slope = float((weights * spread) @ across / (weights @ spread**2))
        offset = float(weights @ across - slope * mean)
        weights = 1 / (1 + ((across - offset - slope * along) / _FIT_TOLERANCE) ** 4)
    return offset, slope


def _lies_on(piece: Segment, line: Element, within: float) -> bool:
    for point in piece:
        along, right = project(point, *line.points)
        if abs(right) > within or not -_SETTLED <= along <= line.length + _SETTLED:
            return False
    return True
