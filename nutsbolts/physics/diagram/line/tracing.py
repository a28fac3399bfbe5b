"""From a rough piece of a line to the whole line: centred on its stroke, and as long as it is drawn."""

import math
from collections.abc import Iterable
from enum import Enum, auto

import numpy as np

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.line.layers import Mask, Plane, hue, shade
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.diagram.line.section import REACH, Section, section
from nutsbolts.physics.diagram.line.strips import runs, shifted, strip, typical
from nutsbolts.physics.geometry import Point, unit
from nutsbolts.physics.scene import Element

Segment = tuple[Point, Point]

SHORTEST_LINE = 0.02 * WORKING_DIAGONAL
_MOST_TRACED = 90
_MOST_LINES = 60
_NEAR = 2.0
_PASSES = 3
_GROWTH = 8
_LEAST_SHARED = 0.35
_SETTLED = 6
_LONGEST_GAP = 2
_LONGEST_HIDDEN = 45
_WIDEST_JUNCTION = 14
_FAINTEST_BOUNDARY = 12
_SWELLING = 0.4
_HUE_CHANGE = 45
_HUE_CHANGE_SHARE = 0.5
_FEWEST_FITTED = 8
_BEND = 0.4
_BEND_SHARE = 0.004
_REFITS = 2
_FIT_TOLERANCE = 0.6
_EVEN_ODDS_LENGTH = 35


class Follow(Enum):
    """How far a line is followed."""

    PART = auto()
    """To the first head, dot or crossing."""
    STROKE = auto()
    """Through those, while its colour and weight last."""
    BOUNDARY = auto()
    """While anything at all changes across it."""


def traced(figure: Figure, pieces: Iterable[Segment], follow: Follow) -> dict[Element, float]:
    """The distinct lines that these pieces belong to. The longer a line, the likelier."""
    waiting = sorted(pieces, key=lambda piece: -math.dist(*piece))
    lines: dict[Element, float] = {}
    for _ in range(_MOST_TRACED):
        if not waiting:
            break
        piece = waiting.pop(0)
        if (found := trace(figure, *piece, follow)) is None:
            continue
        line, cut = found
        waiting = _without(waiting, line, cut.width / 2 + _NEAR)
        if line.length >= SHORTEST_LINE and not any(same_line(line, other) for other in lines):
            lines[line] = likelihood(line.length)
    return dict(sorted(lines.items(), key=lambda scored: -scored[1])[:_MOST_LINES])


def likelihood(length: float) -> float:
    """Short lines are mostly parts of letters, heads and pictures."""
    return length**2 / (length**2 + _EVEN_ODDS_LENGTH**2)


def trace(figure: Figure, start: Point, end: Point, follow: Follow) -> tuple[Element, Section] | None:
    """The line that passes along a piece, with its section; None if there is none."""
    cut = None
    for _ in range(_PASSES):
        if (cut := section(strip(shade(figure), start, end, REACH), _NEAR)) is None:
            return None
        length = math.dist(start, end)
        start, end = shifted(start, end, 0, cut.offset), shifted(start, end, length, cut.offset)
        if (longer := _followed(figure, start, end, cut, follow)) is None:
            return None
        start, end = longer
        if math.dist(start, end) < length + _SETTLED:
            break
    return None if cut is None else (Element("line", tuple(sorted((start, end)))), cut)


def stretches(visible: Mask, inked: Mask) -> list[tuple[int, int]]:
    """Runs of a line, joined across specks of damage and across the heads and strokes that hide it."""
    joined: list[tuple[int, int]] = []
    for first, last in runs(visible):
        gap = first - joined[-1][1] if joined else math.inf
        if gap <= _LONGEST_GAP or (gap <= _LONGEST_HIDDEN and inked[joined[-1][1] : first].all()):
            first = joined.pop()[0]
        joined.append((first, last))
    return joined


def _followed(figure: Figure, start: Point, end: Point, cut: Section, follow: Follow) -> Segment | None:
    """Follow a centred piece both ways, and fit a line to all that shows of it."""
    length = round(math.dist(start, end))
    margin = max(_WIDEST_JUNCTION, min(WORKING_DIAGONAL - length, _GROWTH * length))
    band = strip(shade(figure), start, end, cut.flank + 1, margin, margin)
    visible, inked = cut.seen_in(band)
    if follow is Follow.BOUNDARY:
        found = stretches(visible | _changes_across(band), inked)
    elif cut.width:
        visible &= _same_hue(strip(hue(figure), start, end, 0, margin, margin)[0], margin)
        found = stretches(visible, inked) if follow is Follow.STROKE else _parts(band, visible, cut)
    else:
        found = stretches(visible, inked)
    shared, first, last = max(
        ((min(b, margin + length) - max(a, margin), a, b) for a, b in found), default=(0, 0, 0)
    )
    if shared < _LEAST_SHARED * length or last - first < _FEWEST_FITTED:
        return None
    offset, slope, bend = _drift(band[:, first:last], visible[first:last], cut)
    if bend > max(_BEND, _BEND_SHARE * (last - first)):
        return None
    back = _into_junction(inked[:first][::-1]) if cut.width else 0.0
    on = _into_junction(inked[last:]) if cut.width else 0.0
    tail, tip = (
        shifted(start, end, first - margin + along, offset + slope * along)
        for along in (-back, last - first - 1 + on)
    )
    return tail, tip


def _same_hue(hues: Plane, margin: int) -> Mask:
    """The places along a line that have the hue of the piece between its margins."""
    red, yellow = typical(hues[margin:-margin].T).tolist()
    change: Plane = np.hypot(hues[:, 0] - red, hues[:, 1] - yellow)
    return change < max(_HUE_CHANGE, _HUE_CHANGE_SHARE * math.hypot(red, yellow))


def _parts(band: Plane, visible: Mask, cut: Section) -> list[tuple[int, int]]:
    """Runs of a stroke between the places where it swells on both sides."""
    swollen = np.minimum(band[1], band[-2]) > min(cut.left, cut.right) + _SWELLING * cut.contrast
    mended = visible | (np.roll(visible, _LONGEST_GAP) & np.roll(visible, -_LONGEST_GAP))
    return runs(mended & ~swollen)


def _changes_across(band: Plane) -> Mask:
    """The columns in which the shade changes across a strip, and more so than along it."""
    across = abs(band[2:] - band[:-2]).max(axis=0)
    along = abs(band[1:-1, 2:] - band[1:-1, :-2]).max(axis=0)
    changes: Mask = across > _FAINTEST_BOUNDARY
    changes[1:-1] &= across[1:-1] > 2 * along
    return changes


def _into_junction(inked: Mask) -> float:
    """How far a stroke runs on, unseen, to the middle of the stroke that it meets."""
    beyond = inked[: _WIDEST_JUNCTION + 1]
    return 0.0 if beyond.all() else float(beyond.argmin()) / 2


def _drift(band: Plane, visible: Mask, cut: Section) -> tuple[float, float, float]:
    """A line's offset and slope from the middle row of its strip, and its bulge, by robust fits."""
    along, across = cut.centres(band, visible)
    if len(along) < _FEWEST_FITTED:
        return 0.0, 0.0, 0.0
    offset, slope, weights = 0.0, 0.0, np.ones(len(along))
    for _ in range(_REFITS):
        weights /= weights.sum()
        mean = weights @ along
        spread = along - mean
        slope = float((weights * spread) @ across / (weights @ spread**2))
        offset = float(weights @ across - slope * mean)
        weights = 1 / (1 + ((across - offset - slope * along) / _FIT_TOLERANCE) ** 4)
    errors, quarter = across - offset - slope * along, len(along) // 4
    first, second, third, last = np.sort(errors[: 4 * quarter].reshape(4, quarter))[:, quarter // 2].tolist()
    bulges = (second + third) / 2 - first, (second + third) / 2 - last
    return offset, slope, min(map(abs, bulges)) * (bulges[0] * bulges[1] > 0)


def _without(pieces: list[Segment], line: Element, within: float) -> list[Segment]:
    """The pieces that don't lie on a line."""
    (x, y), (ux, uy), last = line.points[0], unit(*line.points), line.length + _SETTLED

    def is_on(point: Point) -> bool:
        dx, dy = point[0] - x, point[1] - y
        return abs(dy * ux - dx * uy) <= within and -_SETTLED <= dx * ux + dy * uy <= last

    return [(start, end) for start, end in pieces if not (is_on(start) and is_on(end))]
