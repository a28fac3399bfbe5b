"""When two elements or texts are the same thing. A cost of 1 or less is a match."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from nutsbolts.physics.geometry import Point, bounds, heading, overlap, sides, turn, unit
from nutsbolts.physics.scene import BODIES, DIRECTED, SEGMENTS, Element, Text

T = TypeVar("T")

# Lengths are shares of the figure's diagonal.
NEAR = 0.03
CORNER_NEAR = 0.01
VERTEX_NEAR = 0.05
END_SLACK = 0.25  # of a segment's own length
SEGMENT_TURN = 15
BISECTOR_TURN = 20
SHAPE_OVERLAP = 0.5
TEXT_OVERLAP = 0.4
POLYGON_SAMPLES = 64
_NO_MATCH = 1e6


@lru_cache(maxsize=4096)
def spelling(text: str) -> str:
    """Fold the differences that don't change what a label says.

    >>> spelling("F_1 = −3 N")
    'F1=-3N'
    """
    text = unicodedata.normalize("NFKC", text.replace("º", "°"))
    return re.sub(r"[\s_^{}]", "", text).translate(str.maketrans("−–×⋅ϕ", "--x·φ"))


def element_cost(gold: Element, found: Element, diagonal: float) -> float:
    """Bodies match across their kinds; all else must be of one kind."""
    kind = gold.kind
    if kind != found.kind:
        return _box_cost(gold, found) if kind in BODIES and found.kind in BODIES else math.inf
    if kind in SEGMENTS:
        return segment_cost(gold.points, found.points, diagonal, directed=kind in DIRECTED)
    match kind:
        case "point":
            return math.dist(gold.points[0], found.points[0]) / (NEAR * diagonal)
        case "corner":
            return math.dist(gold.points[0], found.points[0]) / (CORNER_NEAR * diagonal)
        case "angle":
            apart = math.dist(gold.points[1], found.points[1]) / (VERTEX_NEAR * diagonal)
            return max(apart, turn(bisector(gold), bisector(found)) / BISECTOR_TURN)
        case "wedge":
            return (1 - _polygon_overlap(gold.points, found.points)) / (1 - SHAPE_OVERLAP)
        case "arc":
            ways = (found.points, found.points[::-1])
            return min(max(map(math.dist, gold.points, way)) for way in ways) / (NEAR * diagonal)
    return _box_cost(gold, found)


def text_cost(gold: Text, found: Text) -> float:
    """By place alone, whatever the two say."""
    return (1 - overlap(gold.box, found.box)) / (1 - TEXT_OVERLAP)


def segment_cost(
    gold: Sequence[Point], found: Sequence[Point], diagonal: float, *, directed: bool = False
) -> float:
    ux, uy = unit(gold[0], gold[1])
    vx, vy = unit(found[0], found[1])
    cosine = ux * vx + uy * vy
    if cosine < 0 and not directed:
        found, cosine = found[::-1], -cosine
    if cosine < math.cos(math.radians(SEGMENT_TURN)):
        return math.inf
    reach = max(NEAR * diagonal, END_SLACK * math.dist(gold[0], gold[1]))
    offsets = [(f[0] - g[0], f[1] - g[1]) for g, f in zip(gold, found, strict=True)]
    return max(
        max(abs(dx * ux + dy * uy) / reach, abs(dy * ux - dx * uy) / (NEAR * diagonal)) for dx, dy in offsets
    )


def bisector(angle: Element) -> float:
    """The heading midway between an angle's rays."""
    first, vertex, second = angle.points
    (ax, ay), (bx, by) = unit(vertex, first), unit(vertex, second)
    return heading((0, 0), (ax + bx, ay + by))


def pair(gold: Sequence[T], found: Sequence[T], cost: Callable[[T, T], float]) -> list[tuple[T, T]]:
    """The cheapest one-to-one pairing among the matches."""
    if not gold or not found:
        return []
    costs = np.array([[cost(g, f) for f in found] for g in gold])
    costs[~(costs <= 1)] = _NO_MATCH
    return [
        (gold[i], found[j]) for i, j in zip(*linear_sum_assignment(costs), strict=True) if costs[i, j] <= 1
    ]


def _box_cost(gold: Element, found: Element) -> float:
    return (1 - overlap(gold.box, found.box)) / (1 - SHAPE_OVERLAP)


@lru_cache(maxsize=4096)
def _polygon_overlap(a: tuple[Point, ...], b: tuple[Point, ...]) -> float:
    left, top, right, bottom = bounds(a + b)
    x, y = np.meshgrid(np.linspace(left, right, POLYGON_SAMPLES), np.linspace(top, bottom, POLYGON_SAMPLES))

    def inside(polygon: Sequence[Point]) -> NDArray[np.bool_]:
        mask = np.zeros(x.shape, bool)
        for (x0, y0), (x1, y1) in sides(polygon):
            if y0 != y1:
                mask ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return mask

    in_a, in_b = inside(a), inside(b)
    return float((in_a & in_b).sum() / ((in_a | in_b).sum() or 1))
