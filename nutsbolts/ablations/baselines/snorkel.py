"""Snorkel's label model (Ratner et al., 2019), and the classifier that is trained on its labels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import hstack
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from nutsbolts.solver.psl.compiled import Floats, Ints

Beliefs = Callable[[Ints], Floats]
"""From a matrix of votes to each row's class probabilities."""

_FIRST_PRECISION = 0.7
_MOMENTUM = 0.9
_LOOSENESS, _STEPS, _MOST_WORDS = 10, 300, 50_000


def label_model(votes: Ints, balance: Floats, rate: float = 0.01, epochs: int = 100) -> Beliefs:
    """Fit μ, each vote's chance under each class, so that μ P μᵀ is the overlap of different functions."""
    classes = len(balance)
    cast = _indicators(votes, classes)
    overlap = cast.T @ cast / len(cast)
    function = np.arange(len(overlap)) // classes
    apart, share = function[:, None] != function, np.diag(overlap)
    own_class = np.arange(len(overlap))[:, None] % classes == np.arange(classes)
    chance = (own_class * share[:, None] * _FIRST_PRECISION / balance).clip(0, 1)
    speed = np.zeros_like(chance)
    with np.errstate(over="ignore", invalid="ignore"):  # Too high a rate diverges, and then loses the tuning.
        for _ in range(epochs):
            joint = chance * balance
            slope = 4 * ((joint @ chance.T - overlap) * apart) @ joint
            speed = _MOMENTUM * speed + slope + 2 * (joint.sum(axis=1) - share)[:, None] * balance
            chance = chance - rate * speed
    least = min(0.01, 10 ** -np.ceil(np.log10(len(votes))))
    odds = np.log(np.nan_to_num(chance).clip(least, 1 - least))
    return lambda given: np.asarray(softmax(_indicators(given, classes) @ odds + np.log(balance), axis=1))


def end_model(views: list[list[str]], labels: Ints, classes: int) -> Callable[[list[list[str]]], Floats]:
    """Logistic regression on TF-IDF. Each view is one way to read all the rows, such as their whole texts."""
    readers = [
        TfidfVectorizer(ngram_range=(1, 2), max_features=_MOST_WORDS, sublinear_tf=True).fit([*view, "none"])
        for view in views
    ]

    def read(given: list[list[str]]) -> Any:
        return hstack([reader.transform(view) for reader, view in zip(readers, given, strict=True)]).tocsr()

    model = LogisticRegression(C=_LOOSENESS, max_iter=_STEPS).fit(read(views), labels)

    def beliefs(given: list[list[str]]) -> Floats:
        found = np.zeros((len(given[0]), classes))
        found[:, model.classes_] = model.predict_proba(read(given))
        return found

    return beliefs


def _indicators(votes: Ints, classes: int) -> Floats:
    return np.asarray(votes[:, :, None] == np.arange(classes), float).reshape(len(votes), -1)
