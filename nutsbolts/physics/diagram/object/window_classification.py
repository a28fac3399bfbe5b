"""Window classification (Viola and Jones): a boosted cascade of Haar-like features."""

from collections.abc import Sequence

import numpy as np

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.networks import Example
from nutsbolts.physics.diagram.object.learned import Model, lessons, trained
from nutsbolts.physics.diagram.object.maps import Array, paper
from nutsbolts.physics.diagram.object.windows import (
    GRID,
    Windows,
    coarse_gray,
    integral_of,
    labelled,
    mined,
    propose,
    slide,
    upright_and_level,
)
from nutsbolts.physics.scene import Element

_CHANNELS = 3
_STAGES = (slice(0, 16), slice(16, 48), slice(48, 128))
_LOST_PER_STAGE = 0.02
_REJECTED = -100.0
_POOL = 600
_BINS = 16
_LEARNING_RATE = 0.6


def window_classification(figure: Figure) -> dict[Element, float]:
    return propose(figure, rank, trained("window_classification"))


def rank(figure: Figure, model: Model) -> tuple[Array, Array]:
    boxes, cells, _ = _scan(figure)
    scores = _cascade(cells, model)
    return boxes[scores > _REJECTED], scores[scores > _REJECTED]


def fit(examples: Sequence[Example], rng: np.random.Generator) -> Model:
    """Boost against random windows, then again with the false windows that got through."""
    pool = np.stack([_haar_feature(rng) for _ in range(_POOL)], axis=1)
    true, easy = mined(lessons(examples), _scan, None, rng)
    first = _boost(*labelled(true, easy), pool)
    _, hard = mined(lessons(examples), _scan, lambda cells: _cascade(cells, first), rng)
    return _boost(*labelled(true, easy, hard), pool)


def _scan(figure: Figure) -> Windows:
    """The channels are darkness against the page, and upright and level edges."""
    darkness = (1 - coarse_gray(figure) / max(1, paper(figure).mean())).clip(0)
    return slide(figure, integral_of([darkness, *upright_and_level(figure)]))


def _cascade(cells: Array, model: Model) -> Array:
    scores, alive = np.zeros(len(cells)), np.arange(len(cells))
    for stage, floor in zip(_STAGES, model["floors"], strict=True):
        above = cells @ model["features"][:, stage] > model["thresholds"][stage]
        low, high = model["votes"][stage].T
        scores[alive] += above @ (high - low) + low.sum()
        passed = scores[alive] >= floor
        scores[alive[~passed]] = _REJECTED
        cells, alive = cells[passed], alive[passed]
    return scores


def _haar_feature(rng: np.random.Generator) -> Array:
    """One rectangle's mean, alone or less that of its neighbour, as weights on the cells."""
    weights = np.zeros((GRID, GRID, _CHANNELS), np.float32)
    plane = weights[..., rng.integers(_CHANNELS)]
    plane = plane.T if rng.random() < 0.5 else plane
    top, bottom = np.sort(rng.choice(GRID + 1, 2, replace=False))
    left, middle, right = np.sort(rng.choice(GRID + 1, 3, replace=False))
    strips = [plane[top:bottom, left:middle], plane[top:bottom, middle:right]]
    for strip, sign in zip(strips, rng.permutation([1, rng.choice([0, -1])]), strict=True):
        strip[:] = sign / strip.size
    return weights.ravel()


def _boost(cells: Array, truth: Array, pool: Array) -> Model:
    """Gentle AdaBoost over stumps, with a floor after each stage that few true windows fall below."""
    values = cells @ pool
    cuts = np.quantile(values, np.arange(1, _BINS) / _BINS, axis=0).astype(np.float32)
    bins = (sum(values > cut for cut in cuts) + np.arange(_POOL) * _BINS).astype(np.intp)
    sign, scores = np.where(truth, 1, -1), np.zeros(len(truth))
    balance = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    bins += truth[:, None] * _POOL * _BINS
    stumps, floors = [], []
    for stage in _STAGES:
        for _ in range(stage.start, stage.stop):
            weights = balance * np.exp(-sign * scores)
            mass = np.bincount(bins.ravel(), weights.repeat(_POOL), 2 * _POOL * _BINS).reshape(
                2, _POOL, _BINS
            )
            below = mass.cumsum(axis=2)
            false, true = np.stack([below[..., :-1], below[..., -1:] - below[..., :-1]], axis=-1)
            votes = (true - false) / (true + false + 1e-9)
            feature, cut = np.unravel_index((votes * (true - false)).sum(axis=2).argmax(), votes.shape[:2])
            low, high = _LEARNING_RATE * votes[feature, cut]
            scores += np.where(values[:, feature] > cuts[cut, feature], high, low)
            stumps.append((pool[:, feature], cuts[cut, feature], (low, high)))
        floors.append(np.quantile(scores[truth], _LOST_PER_STAGE))
    features, thresholds, stump_votes = map(np.array, zip(*stumps, strict=True))
    return {
        "features": features.T,
        "thresholds": thresholds,
        "votes": stump_votes,
        "floors": np.array(floors),
    }
