"""Maximum pseudolikelihood: make each true value likely, given all the others."""

import numpy as np
from scipy.optimize import Bounds, minimize

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.conditional import GRID, Conditionals
from nutsbolts.solver.psl.learning.lesson import Lesson

_LATENT_ROUNDS = 3
_ITERATIONS = 60
_SPREAD = 3.0  # Of a Gaussian prior around the stated weights.


def learn(lesson: Lesson) -> Floats:
    """Latent variables are set to their MAP values, by turns with the weights.

    Truth that is all 0 or 1 is weighed against its opposite alone. Against all of [0, 1] it would be
    likeliest with the weights of the rules that it happens to keep as large as can be.
    """
    crisp = np.isin(lesson.truth[lesson.labelled], (0, 1)).all()
    weights = lesson.stated
    for _ in range(1 if len(lesson.labelled) == len(lesson.truth) else _LATENT_ROUNDS):
        grid = np.array([0.0, 1.0]) if crisp else GRID
        conditionals = Conditionals(
            lesson.factors, lesson.completed(weights), lesson.labelled, grid, paired=True
        )
        weights = _fitted(conditionals, lesson, weights)
    return weights


def _fitted(conditionals: Conditionals, lesson: Lesson, start: Floats) -> Floats:
    unit = 1 / np.sqrt(lesson.sizes + 1 / _SPREAD**2)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        loss, slope = conditionals.pseudolikelihood_loss(scaled * unit)
        offset = (scaled * unit - lesson.stated) / _SPREAD
        return loss + float(offset @ offset) / 2, (slope + offset / _SPREAD) * unit

    options = {"maxiter": _ITERATIONS}
    found = minimize(objective, start / unit, jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options)
    return np.asarray(found.x * unit)
