"""Sliding windows of many sizes, each seen as one small grid of cells."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from nutsbolts.physics.diagram.figure import Figure, per_figure, resample
from nutsbolts.physics.diagram.object.boxes import overlaps, stacked
from nutsbolts.physics.diagram.object.learned import Lesson, Model, linear
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.diagram.object.shapes import best_boxes
from nutsbolts.physics.scene import Element

INNER = 6
GRID = INNER + 2
"""A window is `INNER` cells across, and is seen with one cell of its surround."""
_SIDES = 32 * 1.4 ** np.arange(9)
SHAPES = [(w, h) for w in _SIDES for h in _SIDES if max(w / h, h / w) < 3]
_SCALE = 0.5
_FULL_GRADIENT = 200
_BLANK = 0.02
_HIT, _MISS = 0.6, 0.4  # overlaps with a true body
_HITS_PER_BODY = 4
_MISSES = 24

Ranker = Callable[[Figure, Model], tuple[Array, Array]]
"""Gives boxes and their raw scores."""


class Windows(NamedTuple):
    """For each window: its box, its cells as one row, and its place in `SHAPES`."""

    boxes: Array
    cells: Array
    shapes: Array


@per_figure
def polar_gradient(figure: Figure) -> tuple[Array, Array]:
    """At half size: the gradient's norm, cut at 1, and its angle."""
    dx, dy = cv2.spatialGradient(coarse_gray(figure))
    norm, angle = cv2.cartToPolar(dx.astype(np.float32), dy.astype(np.float32))
    return np.minimum(norm / _FULL_GRADIENT, 1), angle


def upright_and_level(figure: Figure) -> list[Array]:
    """The gradient's norm, shared out between upright edges and level ones."""
    norm, angle = polar_gradient(figure)
    return [norm * np.cos(angle) ** 2, norm * np.sin(angle) ** 2]


def coarse_gray(figure: Figure) -> Array:
    return resample(figure.gray, _SCALE)


def integral_of(channels: Iterable[Array]) -> Array:
    return np.dstack([cv2.integral(channel.astype(np.float32), sdepth=cv2.CV_32F) for channel in channels])


def cell_means(integral: Array, xs: Array, ys: Array) -> Array:
    """Channel means between grid lines given in working pixels, as (..., row, column, channel)."""
    x, y = np.rint(xs * _SCALE).astype(int)[..., None, :], np.rint(ys * _SCALE).astype(int)[..., None]
    sums = integral[y.clip(0, integral.shape[0] - 1), x.clip(0, integral.shape[1] - 1)]
    areas = (np.diff(x, axis=-1) * np.diff(y, axis=-2)).astype(np.float32)
    return cast(Array, np.diff(np.diff(sums, axis=-2), axis=-3).clip(0) / areas[..., None])


def slide(figure: Figure, integral: Array, normalise: Callable[[Array], Array] = np.sqrt) -> Windows:
    """Every window that is not blank, one cell apart."""
    found = [
        Windows(np.empty((0, 4)), np.empty((0, GRID**2 * integral.shape[2]), np.float32), np.empty(0, int))
    ]
    for number, (width, height) in enumerate(SHAPES):
        xs = np.arange(-1, figure.width * INNER / width + 2) * width / INNER
        ys = np.arange(-1, figure.height * INNER / height + 2) * height / INNER
        if min(len(xs), len(ys)) <= GRID:
            continue
        means = cell_means(integral, xs, ys)
        busy = cv2.blur(means.sum(axis=2), (INNER, INNER), anchor=(0, 0))[1:-INNER, 1:-INNER] > _BLANK
        rows, columns = np.nonzero(busy)
        patches = sliding_window_view(normalise(means), (GRID, GRID, means.shape[2]))[rows, columns]
        left, top = xs[columns + 1], ys[rows + 1]
        boxes = np.stack([left, top, left + width, top + height], axis=1)
        found.append(
            Windows(boxes, patches.reshape(-1, found[0].cells.shape[1]), np.full(len(boxes), number))
        )
    return Windows(*map(np.concatenate, zip(*found, strict=True)))


def propose(figure: Figure, rank: Ranker, model: Model) -> dict[Element, float]:
    boxes, scores = rank(figure, model)
    return best_boxes(figure, boxes, expit(linear(scores[:, None], model["calibration"])))


def body_overlaps(lesson: Lesson, boxes: Array) -> Array:
    """As (box, body), over the bodies that a window can hold."""
    return overlaps(boxes, stacked(body.box for body in lesson.bodies if body.kind != "rod"))[2]


def hits_and_misses(
    lesson: Lesson, boxes: Array, hardness: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The numbers of the windows that best hold each body, and of some of the hardest that hold none."""
    shares = body_overlaps(lesson, boxes)
    best = np.argsort(-shares, axis=0)[:_HITS_PER_BODY]
    hits = best[np.take_along_axis(shares, best, axis=0) > _HIT]
    misses = np.flatnonzero(shares.max(axis=1, initial=0) < _MISS)
    hardest = misses[np.argsort(-hardness[misses])[: 8 * _MISSES]]
    return hits, rng.permutation(hardest)[:_MISSES]


def mined(
    lessons: Iterable[Lesson],
    scan: Callable[[Figure], Windows],
    score: Callable[[Array], Array] | None,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """The cells of true windows, and of false ones: those that `score` likes best, or any without it."""
    true, false = [], []
    for lesson in lessons:
        boxes, cells, _ = scan(lesson.figure)
        hits, misses = hits_and_misses(lesson, boxes, score(cells) if score else rng.random(len(boxes)), rng)
        true.append(cells[hits])
        false.append(cells[misses])
    return np.concatenate(true), np.concatenate(false)


def labelled(true: Array, *false: Array) -> tuple[Array, Array]:
    """All the rows, and which are true."""
    rows = np.concatenate([true, *false])
    return rows, np.arange(len(rows)) < len(true)
