"""The heat maps that the network learns: a ridge along each segment, and a hill on everything else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.physics.diagram.detector.outlines import KINDS, POLYGONS, RAY, Outline
from nutsbolts.physics.diagram.detector.trunk import STRIDE
from nutsbolts.physics.scene import DIRECTED, SEGMENTS

CHANNELS = (*KINDS, "end", "tip", "corner", "vertex")
"""Nothing decodes the last four: they teach the features that the refiner needs."""

SEEDS_EACH = 4

# Widths are standard deviations, in pixels of the network's input.
_NARROW = 3.0
_WIDE = 4.5
_HILL_SHARE = 0.17  # of a side
_TYPICAL_MASS = 20.0  # cells

Grid = NDArray[np.float32]


@dataclass(frozen=True)
class Heat:
    """Targets and their weights, (rows, columns, channels), and for each outline some (row, column) on it."""

    target: Grid
    weight: Grid
    seeds: NDArray[np.int64]


def heat_maps(
    kinds: Sequence[str], outlines: Outline, shape: tuple[int, int], rng: np.random.Generator
) -> Heat:
    """For an image of this height and width. Small things weigh more by the cell than large ones."""
    rows, columns = shape[0] // STRIDE, shape[1] // STRIDE
    x = (np.arange(columns, dtype=np.float32) + 0.5) * STRIDE
    y = (np.arange(rows, dtype=np.float32)[:, None] + 0.5) * STRIDE
    target = np.zeros((len(CHANNELS), rows, columns), np.float32)
    weight = np.ones_like(target)
    seeds = np.zeros((len(kinds), SEEDS_EACH, 2), np.int64)

    def draw(name: str, shape: Grid) -> None:
        channel = CHANNELS.index(name)
        emphasis = np.sqrt(_TYPICAL_MASS / (1 + shape.sum()))
        np.copyto(weight[channel], 1 + np.sqrt(shape) * (emphasis - 1), where=shape > target[channel])
        np.maximum(target[channel], shape, out=target[channel])

    for i, (kind, points) in enumerate(zip(kinds, outlines, strict=True)):
        body = _body(kind, points, x, y)
        draw(kind, body)
        odds = np.square(body, dtype=float).cumsum()
        seeds[i] = np.transpose(np.divmod(odds.searchsorted(rng.random(SEEDS_EACH) * odds[-1]), columns))
        for name, point in _landmarks(kind, points):
            draw(name, _bell((x - point[0]) / _WIDE) * _bell((y - point[1]) / _WIDE))
    return Heat(target.transpose(1, 2, 0), weight.transpose(1, 2, 0), seeds)


def _body(kind: str, points: Outline, x: Grid, y: Grid) -> Grid:
    if kind in SEGMENTS:
        return _ridge(points[0], points[2], _WIDE if kind in ("rod", "spring") else _NARROW, x, y)
    if kind == "angle":
        bisector = points[0] + points[3] - 2 * points[1]
        bisector *= RAY / (1 + np.hypot(*bisector))
        return _ridge(points[1] + bisector / 4, points[1] + bisector, _WIDE, x, y)
    centre = np.unique(points, axis=0).mean(axis=0)
    widths = np.maximum(_HILL_SHARE * np.ptp(points, axis=0), _NARROW)
    return _bell((x - centre[0]) / widths[0]) * _bell((y - centre[1]) / widths[1])


def _landmarks(kind: str, points: Outline) -> Iterator[tuple[str, Grid]]:
    if kind in SEGMENTS:
        yield "end", points[0]
        yield "tip" if kind in DIRECTED else "end", points[2]
    elif kind in POLYGONS:
        yield from (("corner", point) for point in points)
    elif kind == "angle":
        yield "vertex", points[1]


def _ridge(start: Grid, end: Grid, width: float, x: Grid, y: Grid) -> Grid:
    (dx, dy), x, y = end - start, x - start[0], y - start[1]
    share = ((x * dx + y * dy) / (dx * dx + dy * dy + 1)).clip(0, 1)
    return _bell(np.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2) / width)


def _bell(deviations: Grid) -> Grid:
    """A Gaussian that ends at three deviations."""
    squares = np.square(deviations)
    return np.asarray(np.exp(-np.minimum(squares, 9) / 2) * (squares < 9), np.float32)
