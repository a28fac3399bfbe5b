"""The parameters of the trained approximators, and what their fitting shares."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.networks import Example, network_file
from nutsbolts.physics.diagram.object.maps import Array
from nutsbolts.physics.scene import BODIES, Element

MODEL_FILE = "object.safetensors"

Model = dict[str, Array]


class Lesson(NamedTuple):
    """A figure, and its true bodies in working pixels."""

    figure: Figure
    bodies: list[Element]


def lessons(examples: Sequence[Example]) -> Iterator[Lesson]:
    """Made afresh for each pass, because a figure keeps all that is derived from it."""
    for image, scene in examples:
        figure = Figure(image)
        yield Lesson(figure, [e.scaled(figure.scale) for e in scene.elements if e.kind in BODIES])


def trained(approximator: str) -> Model:
    """The stored parameters of one approximator."""
    return _load(network_file(MODEL_FILE))[approximator]


@cache
def _load(path: Path) -> dict[str, Model]:
    models: dict[str, Model] = {}
    for key, array in load_file(path).items():
        approximator, name = key.split("/")
        models.setdefault(approximator, {})[name] = array
    return models


def logistic_fit(features: Array, truth: Array, flexibility: float = 1.0) -> Array:
    """Logistic regression's weights, and last its bias; all zero unless both classes occur."""
    from sklearn.linear_model import LogisticRegression

    if truth.all() or not truth.any():
        return np.zeros(features.shape[1] + 1, np.float32)
    fitted = LogisticRegression(C=flexibility, max_iter=300, tol=1e-3).fit(features, truth)
    return np.append(fitted.coef_, fitted.intercept_).astype(np.float32)


def linear(features: Array, weights: Array) -> Array:
    """Log odds by weights whose last row is the bias."""
    return np.asarray(features @ weights[:-1] + weights[-1])
