"""Maximum pseudolikelihood: make each true value likely, given all the others."""

from functools import partial

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array, diags_array

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.conditional import GRID, Conditionals
from nutsbolts.solver.psl.learning.lesson import Lesson

_LATENT_ROUNDS = 5
_ITERATIONS = 60
_SPREAD = 3.0  # Of a Gaussian prior around the stated weights.


def learn(lesson: Lesson) -> Floats:
    """Latent variables are set to their MAP values, by turns with the weights.

    Truth that is all 0 or 1 is weighed against its opposite alone. Against all of [0, 1] it would be
    likeliest with the weights of the rules that it happens to keep as large as can be.
    """
    grid = np.array([0.0, 1.0]) if np.isin(lesson.truth[lesson.labelled], (0, 1)).all() else GRID
    conditionals = partial(Conditionals, lesson.factors, chosen=lesson.labelled, grid=grid, paired=True)
    weights = lesson.stated
    if len(lesson.labelled) == len(lesson.truth):
        return _fitted(conditionals(lesson.truth), lesson, weights)
    for _ in range(_LATENT_ROUNDS):  # Half steps, since how latent values follow is true only near `weights`.
        given = conditionals(lesson.completed(weights), followers=_followers(lesson, weights))
        weights = (weights + _fitted(given, lesson, weights)) / 2
    return weights


def _followers(lesson: Lesson, weights: Floats) -> csr_array:
    """How each latent variable would follow a labelled one, were its rows springs, and the others held.

    If none moved, a rule that has only latent targets would go unlearned. One in a hard row stays put.
    """
    factors, latent = lesson.factors, np.isnan(lesson.truth)
    free = latent & ~np.isin(np.arange(len(latent)), factors.matrix[factors.hard].indices)
    pulled = factors.matrix @ diags_array(free.astype(float))
    stiffness = pulled.T @ diags_array(weights[factors.rule] * factors.scale) @ factors.matrix
    own = stiffness.diagonal()
    return csr_array(diags_array(-1 / np.where(own > 0, own, 1)) @ stiffness @ diags_array(1.0 - latent))


def _fitted(conditionals: Conditionals, lesson: Lesson, start: Floats) -> Floats:
    unit = 1 / np.sqrt(lesson.sizes + 1 / _SPREAD**2)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        loss, slope = conditionals.pseudolikelihood_loss(scaled * unit)
        offset = (scaled * unit - lesson.stated) / _SPREAD
        return loss + float(offset @ offset) / 2, (slope + offset / _SPREAD) * unit

    options = {"maxiter": _ITERATIONS}
    found = minimize(objective, start / unit, jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options)
    return np.asarray(found.x * unit)
