"""A classifier on a candidate's location, size, and central and Hu moments."""

import warnings
from collections.abc import Sequence

import cv2
import numpy as np
from scipy.special import expit

from nutsbolts.physics.diagram.figure import WORKING_DIAGONAL, Figure
from nutsbolts.physics.diagram.networks import Example
from nutsbolts.physics.diagram.object.learned import Model, lessons, linear, trained
from nutsbolts.physics.diagram.object.maps import Array, edges, painted
from nutsbolts.physics.diagram.object.outline import corners_of
from nutsbolts.physics.diagram.object.perceptual_grouping import perceptual_grouping
from nutsbolts.physics.diagram.object.shapes import shapes
from nutsbolts.physics.matching import element_cost
from nutsbolts.physics.scene import BODIES, Element

_PATCH = 64
_MARGIN = 5
_SQUARE = _MARGIN + (_PATCH - 2 * _MARGIN) * np.array([(0, 0), (1, 0), (1, 1)], np.float32)
_CENTRAL = ("nu20", "nu11", "nu02", "nu30", "nu21", "nu12", "nu03")
_HU_DEGREES = np.array([1, 2, 2, 2, 4, 3, 4])
_STRAY_SHAPES = 6
_HIDDEN = 24
_DECAY = 3.0
_STEPS = 150


def shape_moments(figure: Figure, candidates: Sequence[Element]) -> list[float | None]:
    if not candidates:
        return []
    return list(expit(_log_odds(_describe(figure, candidates), trained("shape_moments"))).tolist())


def fit(examples: Sequence[Example], rng: np.random.Generator) -> Model:
    """A network of one hidden layer, on the true bodies and on shapes that grouping finds."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    rows, truth = [], []
    for figure, bodies in lessons(examples):
        strays = [shapes(figure)[i].body for i in rng.permutation(len(shapes(figure)))[:_STRAY_SHAPES]]
        candidates = [*bodies, *perceptual_grouping(figure), *strays]
        rows += list(_describe(figure, candidates))
        truth += [any(element_cost(b, c, WORKING_DIAGONAL) <= 1 for b in bodies) for c in candidates]
    mean, spread = np.mean(rows, axis=0), np.std(rows, axis=0) + 1e-6
    network = MLPClassifier(
        [_HIDDEN], solver="lbfgs", alpha=_DECAY, max_iter=_STEPS, random_state=rng.integers(1 << 31)
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early
        network.fit((rows - mean) / spread, truth)
    hidden, output = map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))
    return {"mean": mean, "spread": spread, "hidden": hidden, "output": output[:, 0]}


def _log_odds(features: Array, model: Model) -> Array:
    hidden = linear((features - model["mean"]) / model["spread"], model["hidden"])
    return linear(hidden.clip(0), model["output"])


def _describe(figure: Figure, bodies: Sequence[Element]) -> Array:
    pictures = painted(figure), cv2.dilate(edges(figure), np.ones((3, 3), np.uint8))
    rows = []
    for body in bodies:
        corners = corners_of(body).astype(np.float32)
        offset = np.abs(np.divide(body.center, (figure.width, figure.height)) - 0.5)
        lengths = np.sort(np.linalg.norm(np.diff(corners[:3], axis=0), axis=1))
        row = [*(body.kind == kind for kind in sorted(BODIES)), *offset, *np.log1p(lengths)]
        to_figure = cv2.getAffineTransform(_SQUARE, corners[:3])
        for picture in pictures:
            row += _moments(cv2.warpAffine(picture, to_figure, (_PATCH, _PATCH), flags=cv2.WARP_INVERSE_MAP))
        rows.append(row)
    return np.array(rows)


def _moments(patch: Array) -> list[float]:
    """Without their signs, which depend on the corner that a body starts from."""
    moments = cv2.moments(patch, binaryImage=True)
    central = np.abs([moments[name] for name in _CENTRAL])
    hu = np.abs(cv2.HuMoments(moments).ravel()) ** (1 / _HU_DEGREES)
    return [moments["m00"] / patch.size, *np.tanh(central), *np.tanh(hu)]
