"""Reading a graph off a figure."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.graphs.axes import ACROSS, UP, Scale, find_scale
from nutsbolts.physics.graphs.graph import Floats, Graph
from nutsbolts.physics.graphs.titles import unit_across, unit_up
from nutsbolts.physics.language.units import size
from nutsbolts.physics.scene import Text

_Mask = NDArray[np.bool_]
_Window = tuple[slice, slice]

_COLOURED = 18  # distance from the paper's hue, in Lab
_DARK = 60  # grey levels below the paper
_RULED = 0.85  # the share of the numbered span that an axis or a grid line crosses
_SHORTEST = 0.25  # of the plot's width, for a curve
_WHOLE = 0.97
_MOST_FORKED = 0.1  # the share of a curve's columns that may cross more than one stroke

# In pixels:
_MARGIN = 6
_BREAK = 9  # the longest gap in one stroke
_TICK = 14  # the longest tick or dash
_PENS = 4, 3, 2, 1  # the widths by which a black curve may stand out from thinner rules
_GRAIN = 1.5


def read_graph(figure: Figure, texts: Sequence[Text]) -> Graph | None:
    """None unless two numbered axes, each with its unit, hold a single curve. `texts` are the figure's."""
    across, up = find_scale(texts, ACROSS), find_scale(texts, UP)
    if not across or not up:
        return None
    x_unit, y_unit = unit_across(texts, across, up), unit_up(figure, texts, up)
    if not x_unit or not y_unit:
        return None
    across, up = across.snapped(_beside(figure, across, ACROSS)), up.snapped(_beside(figure, up, UP))
    numbered = _span(up), _span(across)
    dark = figure.gray < np.median(figure.gray[numbered]) - _DARK
    for left, top, right, bottom in (map(round, text.box) for text in texts):
        dark[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1] = False
    plot = _span(up, beyond=True), _span(across, beyond=True)
    views = [_long_strokes(ink[plot]) for ink in _inks(figure, dark, numbered)]
    if not (traced := _whole_curve(views[:1] if views[0] else views)):
        return None
    x = (traced[0] + plot[1].start - across.zero) / across.step * size(x_unit)
    y = (traced[1] + plot[0].start - up.zero) / up.step * size(y_unit)
    return Graph(x, y, x_unit, y_unit, _GRAIN * size(y_unit) / abs(up.step))


def _beside(figure: Figure, scale: Scale, axis: int) -> Floats:
    """The darkness along a strip above a row of numbers, or to the right of a column."""
    depth = round(scale.type_height)
    if axis == ACROSS:
        edge = int(np.median([tick.box[1] for tick in scale.ticks])) - 1
        strip = figure.gray[max(0, edge - depth) : max(1, edge)]
    else:
        edge = min(int(np.median([tick.box[2] for tick in scale.ticks])) + 2, figure.width - 1)
        strip = figure.gray[:, edge : edge + depth].T
    return np.asarray(255 - strip.mean(0))


def _span(scale: Scale, beyond: bool = False) -> slice:
    """The pixels between its numbers or, with `beyond`, up to an origin and a last tick that have none."""
    ends = scale.places
    if beyond:
        gap = float(np.diff(ends).min())
        ends += [scale.pixel(max(tick.value for tick in scale.ticks)) + np.sign(scale.step) * gap]
        ends += [scale.zero] * (min(abs(scale.zero - end) for end in ends) < 2 * gap + _MARGIN)
    return slice(max(0, round(min(ends)) - _MARGIN * beyond), round(max(ends)) + _MARGIN * beyond)


def _inks(figure: Figure, dark: _Mask, numbered: _Window) -> Iterator[_Mask]:
    """What may be the curve: colour, and then ever thinner black, less the axes and the grid."""
    hues = cv2.cvtColor(figure.rgb, cv2.COLOR_RGB2LAB)[..., 1:].astype(np.float32)
    colour = np.linalg.norm(hues - np.median(hues[numbered], axis=(0, 1)), axis=2) > _COLOURED
    is_grid = np.diff(_rules(colour, numbered)[0]).sum() > 2  # More edges than one level line has.
    yield _unruled(colour, numbered) if is_grid else colour
    for width in _PENS:
        pen = np.ones((width, width), np.uint8)
        cores = cv2.erode(dark.view(np.uint8), pen)
        yield _unruled(dark & (cv2.dilate(cores, pen, anchor=((width - 1) // 2,) * 2) > 0), numbered)


def _rules(ink: _Mask, numbered: _Window) -> tuple[_Mask, _Mask]:
    """Which rows, and which columns, are ruled right across."""
    return ink[:, numbered[1]].mean(1) > _RULED, ink[numbered[0]].mean(0) > _RULED


def _unruled(ink: _Mask, numbered: _Window) -> _Mask:
    rows, columns = (np.convolve(ruled, np.ones(3), "same") > 0 for ruled in _rules(ink, numbered))
    return np.asarray(ink & ~rows[:, None] & ~columns)


def _long_strokes(ink: _Mask) -> list[_Mask]:
    """Pieces that nearly touch are one stroke. Ticks and dashes are left out."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    kept = ink & (np.asarray(stats)[:, 2:4].max(1) > _TICK)[np.asarray(pieces)]
    joined = cv2.dilate(kept.view(np.uint8), np.ones((_BREAK, _BREAK), np.uint8))
    count, strokes, stats, _ = cv2.connectedComponentsWithStats(joined)
    long = (n for n in range(1, count) if stats[n, cv2.CC_STAT_WIDTH] >= _SHORTEST * ink.shape[1])
    return [kept & (strokes == n) for n in long]


def _whole_curve(views: Sequence[Sequence[_Mask]]) -> tuple[Floats, Floats] | None:
    """From the first view with one stroke that is about as wide as all that any view shows."""
    widths = [np.ptp(np.nonzero(np.any(strokes, axis=(0, 1)))) if strokes else 0 for strokes in views]
    for strokes, width in zip(views, widths, strict=True):
        if len(strokes) == 1 and width >= _WHOLE * max(widths) and (traced := _middle_line(strokes[0])):
            return traced
    return None


def _middle_line(stroke: _Mask) -> tuple[Floats, Floats] | None:
    """The x and y of the middle of each column's ink, unless the stroke forks."""
    crossings = np.diff(stroke, axis=0, prepend=False, append=False).sum(0) // 2
    if (crossings > 1).sum() > _MOST_FORKED * (crossings > 0).sum():
        return None
    columns = np.flatnonzero(crossings == 1)
    heights = np.arange(len(stroke)) @ stroke[:, columns] / stroke[:, columns].sum(0)
    return columns.astype(np.float64) + 0.5, heights + 0.5
