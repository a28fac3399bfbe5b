"""Regions that the eye groups: by closure, by like colour, and as figure on ground."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from nutsbolts.physics.diagram.figure import Figure, per_figure, resample
from nutsbolts.physics.diagram.object.maps import Array, edges, painted, paper

MIN_AREA = 250
_MIN_CELL_AREA = 40
_MAX_CELLS = 60
_MAX_PAIRS = 40
_MAX_SILHOUETTES = 12
_LIKE_COLOUR = 22
_STROKE_GAP = 14  # the widest stroke that may cut a body in two
_COARSE = 0.5
_OPENINGS = (3, 7, 13)  # in coarse pixels: they shed ropes, arrows and rods in turn
_LIMB_WIDTH = 11
_SMALL_HOLE = 60
_INK_OPENINGS = (7,)
_SOLID_INK = 90
_SCENERY_SPAN = 0.55  # of the figure's width or height
_BORDER = 6


class Region(NamedTuple):
    """The points of a region's contour, the area within it, and the cue that grouped it."""

    contour: Array
    area: float
    cue: str


class _Cell(NamedTuple):
    contour: Array
    area: float
    box: Array
    colour: Array


@per_figure
def regions(figure: Figure) -> list[Region]:
    cells = _cells(figure)
    found = [Region(cell.contour, cell.area, "closure") for cell in cells]
    found += _alike(cells)
    foreground = _foreground(figure, cells)
    found += _silhouettes(foreground, _OPENINGS)
    found += _limbs(foreground)
    found += _silhouettes(resample(figure.gray, _COARSE) < _SOLID_INK, _INK_OPENINGS)
    return [region for region in found if region.area >= MIN_AREA]


def _cells(figure: Figure) -> list[_Cell]:
    """The largest areas that edges enclose."""
    open_space = 255 - cv2.dilate(edges(figure), np.ones((2, 2), np.uint8))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(open_space, connectivity=4)
    cells = []
    for number in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:_MAX_CELLS]:
        left, top, width, height, area = stats[number].tolist()
        if area < _MIN_CELL_AREA:
            break
        window = np.s_[top : top + height, left : left + width]
        mask = (numbers[window] == number).view(np.uint8)
        contour = _contours(mask)[0] + np.array([left, top], np.int32)
        box = np.array([left, top, left + width, top + height])
        colour = np.array(cv2.mean(figure.rgb[window], mask)[:3])
        cells.append(_Cell(contour, _area(contour), box, colour))
    return cells


def _alike(cells: list[_Cell]) -> Iterator[Region]:
    """Neighbouring cells of one colour, in pairs and in whole groups: a body that arrows cut up."""
    links = np.zeros((len(cells), len(cells)), bool)
    boxes, colours = [cell.box.tolist() for cell in cells], [cell.colour.tolist() for cell in cells]
    for i, j in combinations(range(len(cells)), 2):
        a, b = boxes[i], boxes[j]
        if max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) > _STROKE_GAP:
            continue
        if max(abs(p - q) for p, q in zip(colours[i], colours[j], strict=True)) < _LIKE_COLOUR:
            links[i, j] = _side_by_side(cells[i], cells[j])
    if not links.any():
        return
    count, group = connected_components(links, directed=False)
    groups = [members for g in range(count) if len(members := np.flatnonzero(group == g)) > 2]
    for members in [*groups, *np.argwhere(links)[:_MAX_PAIRS]]:
        contour = np.concatenate([cells[i].contour for i in members])
        yield Region(contour, sum(cells[i].area for i in members), "similarity")


def _side_by_side(larger: _Cell, smaller: _Cell) -> bool:
    """Whether the smaller cell comes close to the larger, and is not surrounded by it."""
    if (larger.box[:2] < smaller.box[:2] - _STROKE_GAP).all() and (
        larger.box[2:] > smaller.box[2:] + _STROKE_GAP
    ).all():
        return False
    probes = smaller.contour[:: 1 + len(smaller.contour) // 12].tolist()
    return any(cv2.pointPolygonTest(larger.contour, probe, True) > -_STROKE_GAP for probe in probes)


def _foreground(figure: Figure, cells: list[_Cell]) -> Array:
    """Whatever is painted and is not scenery, with small holes filled, in coarse pixels."""
    mass = resample(painted(figure), _COARSE) > 127
    small = resample(figure.rgb, _COARSE)
    for cell in cells:
        if _is_scenery(figure, cell):
            within = np.zeros(mass.shape, np.uint8)
            cv2.fillPoly(within, [(cell.contour * _COARSE).astype(np.int32)], 1)
            like = cv2.inRange(small, cell.colour - 2 * _LIKE_COLOUR, cell.colour + 2 * _LIKE_COLOUR)
            mass &= (within == 0) | (like == 0)
    _, gaps, stats, _ = cv2.connectedComponentsWithStats((~mass).view(np.uint8), connectivity=4)
    return np.asarray(mass | (stats[:, cv2.CC_STAT_AREA] < _SMALL_HOLE)[gaps.astype(np.intp)])


def _silhouettes(mass: Array, openings: tuple[int, ...]) -> Iterator[Region]:
    """The pieces of a coarse mask that are left as ever thicker attachments are shed."""
    for size in openings:
        yield from _pieces(_opened(mass, size), "silhouette")


def _limbs(mass: Array) -> Iterator[Region]:
    """What is thicker than a rope, once the bulky things that it joins are taken away."""
    return _pieces(_opened(_opened(mass, _OPENINGS[0]) > _opened(mass, _LIMB_WIDTH), _OPENINGS[0]), "limb")


def _opened(mask: Array, size: int) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc)


def _pieces(coarse: Array, cue: str) -> Iterator[Region]:
    for contour in _contours(coarse)[:_MAX_SILHOUETTES]:
        enlarged = ((contour + 0.5) / _COARSE).astype(np.int32)
        yield Region(enlarged, _area(enlarged), cue)


def _is_scenery(figure: Figure, cell: _Cell) -> bool:
    """Floors, slopes, walls and skies are long, and reach the edge of the figure."""
    size = np.array([figure.width, figure.height])
    at_border = cell.box[:2].min() < _BORDER or (size - cell.box[2:]).min() < _BORDER
    long = ((cell.box[2:] - cell.box[:2]) / size).max() > _SCENERY_SPAN
    return bool(at_border and long and np.abs(cell.colour - paper(figure)).max() > _LIKE_COLOUR / 2)


def _contours(mask: Array) -> list[Array]:
    """Outer contours as (point, xy), largest first."""
    found, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return sorted((contour[:, 0] for contour in found), key=_area, reverse=True)


def _area(contour: Array) -> float:
    """In pixels, those on the contour included."""
    return cv2.contourArea(contour) + cv2.arcLength(contour, True) / 2
