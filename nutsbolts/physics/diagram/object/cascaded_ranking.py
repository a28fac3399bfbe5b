"""Cascaded ranking SVMs (Zhang, Warrell and Torr), on normed gradients."""

from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.networks import Example
from nutsbolts.physics.diagram.object.learned import Model, lessons, trained
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.diagram.object.windows import (
    SHAPES,
    Windows,
    hits_and_misses,
    integral_of,
    mined,
    propose,
    slide,
    upright_and_level,
)
from nutsbolts.physics.scene import Element

_KEPT_PER_SHAPE = 8
_FAINT = 0.05  # a cell with this much gradient counts as half full
_PAIRS = 20_000
_FLEXIBILITY = 0.05


def cascaded_ranking(figure: Figure) -> dict[Element, float]:
    """One linear filter ranks the windows of each shape; a second ranks the best of all shapes together."""
    return propose(figure, rank, trained("cascaded_ranking"))


def rank(figure: Figure, model: Model) -> tuple[Array, Array]:
    boxes, features = _shortlist(figure, model["filter"])
    return boxes, features @ model["across_shapes"]


def fit(examples: Sequence[Example], rng: np.random.Generator) -> Model:
    true, easy = mined(lessons(examples), _scan, None, rng)
    first = _ranking_svm(true, easy, rng)
    _, hard = mined(lessons(examples), _scan, lambda cells: cells @ first, rng)
    weights = _ranking_svm(true, np.concatenate([easy, hard]), rng)
    better, worse = [], []
    for lesson in lessons(examples):
        boxes, features = _shortlist(lesson.figure, weights)
        hits, misses = hits_and_misses(lesson, boxes, rng.random(len(boxes)), rng)
        better.append(features[hits])
        worse.append(features[misses])
    return {
        "filter": weights,
        "across_shapes": _ranking_svm(np.concatenate(better), np.concatenate(worse), rng),
    }


def _scan(figure: Figure) -> Windows:
    return slide(figure, integral_of(upright_and_level(figure)), lambda mean: mean / (mean + _FAINT))


def _shortlist(figure: Figure, weights: Array) -> tuple[Array, Array]:
    """The best windows of each shape, with features that give every shape its own gain and bias."""
    boxes, cells, shapes = _scan(figure)
    scores = cells @ weights
    order = np.lexsort((-scores, shapes))
    kept = order[np.arange(len(order)) - np.searchsorted(shapes, shapes) < _KEPT_PER_SHAPE]
    shape, score = np.eye(len(SHAPES))[shapes[kept]], scores[kept, None]
    return boxes[kept], np.hstack([score, shape * score, shape])


def _ranking_svm(better: Array, worse: Array, rng: np.random.Generator) -> Array:
    """Weights that put each better row above each worse one, by a margin."""
    from sklearn.svm import LinearSVC

    sign = np.resize([1, -1], _PAIRS)
    differences = (rng.choice(better, _PAIRS) - rng.choice(worse, _PAIRS)) * sign[:, None]
    svm = LinearSVC(C=_FLEXIBILITY, fit_intercept=False, dual=False).fit(differences, sign)
    return np.asarray(svm.coef_[0], np.float32)
