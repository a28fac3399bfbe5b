"""Softmax regression on a sum of linear terms, each with a standard normal prior on its parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from nutsbolts.solver.labelling.votes import Floats

_ITERATIONS = 100
_SETTLED = 1e-5
_MEMORY = 6


class Term(Protocol):
    @property
    def size(self) -> int:
        """Its number of parameters."""

    def scores(self, parameters: Floats) -> Floats:
        """By row and class."""

    def slope(self, residuals: Floats) -> Floats:
        """The gradient in its parameters, from that in the scores."""


@dataclass(frozen=True)
class Free:
    """A weight for each class and each of the features, which may be sparse.

    `spread` is their standard deviation: one, or a column with one for each feature.
    """

    features: Any
    classes: int
    spread: float | Floats

    @property
    def size(self) -> int:
        return int(self.features.shape[1]) * self.classes

    def weights(self, parameters: Floats) -> Floats:
        return self.spread * parameters.reshape(-1, self.classes)

    def scores(self, parameters: Floats) -> Floats:
        return np.asarray(self.features @ self.weights(parameters).astype(self.features.dtype))

    def slope(self, residuals: Floats) -> Floats:
        return np.asarray(self.spread * (self.features.T @ residuals.astype(self.features.dtype))).ravel()


@dataclass(frozen=True)
class Tied:
    """Column j of `design` is what parameter j adds to the scores, flattened."""

    design: csr_array
    classes: int

    @property
    def size(self) -> int:
        return int(self.design.shape[1])

    def scores(self, parameters: Floats) -> Floats:
        return np.asarray(self.design @ parameters).reshape(-1, self.classes)

    def slope(self, residuals: Floats) -> Floats:
        return np.asarray(residuals.ravel() @ self.design)


def regress(start: Floats, targets: Floats, terms: Sequence[Term]) -> list[Floats]:
    """Each term's likeliest parameters. Scores add to `start`; a row of `targets` sums to its weight."""
    cuts, mass = np.cumsum([term.size for term in terms]), targets.sum(axis=1, keepdims=True)

    def objective(point: Floats) -> tuple[float, Floats]:
        parts = zip(terms, np.split(point, cuts[:-1]), strict=True)
        logs = log_softmax(sum((term.scores(own) for term, own in parts), start), axis=1)
        residuals = mass * np.exp(logs) - targets
        slope = point + np.concatenate([term.slope(residuals) for term in terms])
        return float(point @ point / 2 - (targets * logs).sum()), slope

    options = {"maxiter": _ITERATIONS, "ftol": _SETTLED, "maxcor": _MEMORY}
    found = minimize(objective, np.zeros(cuts[-1]), jac=True, method="L-BFGS-B", options=options)
    return np.split(found.x, cuts[:-1])
