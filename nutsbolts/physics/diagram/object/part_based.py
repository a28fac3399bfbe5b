"""A part-based model (Felzenszwalb et al.): a root filter on oriented gradients, and parts that may shift.

There is one component for each of blocks, balls and other objects. Parts sit on the root's corners and
sides, at twice its resolution, and are placed only in the windows that the root likes best.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.networks import Example
from nutsbolts.physics.diagram.object.boxes import sizes
from nutsbolts.physics.diagram.object.learned import Lesson, Model, lessons, linear, logistic_fit, trained
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.diagram.object.windows import (
    INNER,
    body_overlaps,
    cell_means,
    hits_and_misses,
    integral_of,
    polar_gradient,
    propose,
    slide,
)
from nutsbolts.physics.scene import Element

_KINDS = ("block", "ball", "object")
_ORIENTATIONS = 6
_FAINT = 0.1  # keeps the normalisation from amplifying nearly blank cells
_SHORTLIST = 40
_PART = 4  # fine cells across
_FINE_LINES = np.arange(-3, 2 * INNER + 4) / (2 * INNER)
_ANCHORS = np.array([at for at in product((1, INNER + 1, 2 * INNER + 1), repeat=2) if set(at) != {INNER + 1}])
_SHIFTS = np.array(list(product((-1, 0, 1), repeat=2)))
_SHIFT_COSTS = 0.1 * (_SHIFTS**2).sum(axis=1)
_FLEXIBILITY = 0.05
_LATENT_ROUNDS = 2


def part_based(figure: Figure) -> dict[Element, float]:
    return propose(figure, rank, trained("part_based"))


def rank(figure: Figure, model: Model) -> tuple[Array, Array]:
    boxes, cells, _ = slide(figure, _orientations(figure), _normalised)
    found, scores = [], []
    for root, parts in zip(linear(cells, model["roots"]).T, model["parts"], strict=True):
        best = np.argsort(-root, kind="stable")[:_SHORTLIST]
        found.append(boxes[best])
        scores.append(linear(_placed(root[best], _fine_cells(figure, boxes[best]), parts), parts))
    return np.concatenate(found), np.concatenate(scores)


def fit(examples: Sequence[Example], rng: np.random.Generator) -> Model:
    """Fit the roots, mine their mistakes, then alternate between placing the parts and fitting them."""
    easy = _samples(examples, None, rng)
    hard = _samples(examples, _roots(easy[0], easy[2]), rng)
    false = easy[2] == ""
    cells, fine, kinds = (np.concatenate([h, e[false]]) for h, e in zip(hard, easy, strict=True))
    roots, components = _roots(cells, kinds), []
    for kind, root in zip(_KINDS, linear(cells, roots).T, strict=True):
        own = np.isin(kinds, (kind, ""))
        parts = np.zeros(len(_ANCHORS) * _PART**2 * _ORIENTATIONS + 3, np.float32)
        for _ in range(_LATENT_ROUNDS):
            parts = logistic_fit(_placed(root[own], fine[own], parts), kinds[own] == kind, _FLEXIBILITY)
        components.append(parts)
    return {"roots": roots, "parts": np.array(components)}


@per_figure
def _orientations(figure: Figure) -> Array:
    """An integral histogram of gradients, each shared between its two nearest orientations."""
    norm, angle = polar_gradient(figure)
    position = angle % np.pi * (_ORIENTATIONS / np.pi)
    apart = (np.abs(position - k) for k in range(_ORIENTATIONS))
    return integral_of(norm * (1 - np.minimum(d, _ORIENTATIONS - d)).clip(0) for d in apart)


def _normalised(cells: Array) -> Array:
    return np.asarray(cells / (np.sqrt(np.einsum("...k,...k", cells, cells))[..., None] + _FAINT))


def _fine_cells(figure: Figure, boxes: Array) -> Array:
    lines = boxes[:, :2, None] + sizes(boxes)[..., None] * _FINE_LINES
    return _normalised(cell_means(_orientations(figure), lines[:, 0], lines[:, 1]))


def _placed(root: Array, fine: Array, weights: Array) -> Array:
    """For each window: each part's cells at its best shift, the shifts' cost, and the root's score."""
    filters = weights[:-3].reshape(len(_ANCHORS), -1)
    chosen, cost = [], np.zeros(len(fine), np.float32)
    for anchor, part in zip(_ANCHORS, filters, strict=True):
        options = np.stack([fine[:, y : y + _PART, x : x + _PART] for y, x in anchor + _SHIFTS], axis=1)
        options = options.reshape(len(fine), len(_SHIFTS), len(part))
        best = (options @ part - _SHIFT_COSTS).argmax(axis=1)
        chosen.append(options[np.arange(len(fine)), best])
        cost += _SHIFT_COSTS[best]
    return np.column_stack([*chosen, cost, root])


def _samples(examples: Sequence[Example], roots: Array | None, rng: np.random.Generator) -> list[Array]:
    """Windows' root cells, fine cells, and kinds: empty for false ones, which are hard if given roots."""
    samples = []
    for lesson in lessons(examples):
        boxes, cells, _ = slide(lesson.figure, _orientations(lesson.figure), _normalised)
        hardness = rng.random(len(boxes)) if roots is None else linear(cells, roots).max(axis=1)
        hits, misses = hits_and_misses(lesson, boxes, hardness, rng)
        chosen = np.concatenate([hits, misses])
        kinds = np.array(_kinds(lesson, boxes[hits]) + [""] * len(misses), str)
        samples.append((cells[chosen], _fine_cells(lesson.figure, boxes[chosen]), kinds))
    return [np.concatenate(column) for column in zip(*samples, strict=True)]


def _kinds(lesson: Lesson, boxes: Array) -> list[str]:
    kinds = [body.kind for body in lesson.bodies if body.kind in _KINDS]
    return [kinds[shares.argmax()] for shares in body_overlaps(lesson, boxes)]


def _roots(cells: Array, kinds: Array) -> Array:
    among = [np.isin(kinds, (kind, "")) for kind in _KINDS]
    return np.stack([logistic_fit(cells[own], kinds[own] != "", _FLEXIBILITY) for own in among], axis=1)
