"""Large-margin learning: the truth should cost less than any other state, by that state's L1 error.

This is the one-slack cutting-plane method. Each round finds the state that breaks the margin most, by MAP
inference with the error as a reward, and solves a small quadratic program over all such states so far.
"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, minimize

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.learning.lesson import Lesson

ROUNDS = 25
_SLACK_PRICE = 100.0  # C, against ½‖w − stated‖², with the error taken per labelled variable.
_SETTLED = 1e-3


def learn(lesson: Lesson) -> Floats:
    labelled, weights, slack = lesson.labelled, lesson.stated, 0.0
    truth = lesson.truth[labelled]
    rivals: list[Floats] = []
    errors: list[float] = []
    values = lesson.predicted(weights)
    for _ in range(ROUNDS):
        # |x − t| is convex, so as a reward it is replaced by its tangent on the side where x last lay.
        upward = np.where((truth > 0) & (truth < 1), values[labelled] > truth, truth == 0)
        values = lesson.pushed(weights, np.where(upward, 1.0, -1.0))
        rivals.append(lesson.costs(values))
        errors.append(float(abs(values[labelled] - truth).mean()))
        margins = (np.array(rivals) - lesson.costs(lesson.completed(weights))) / len(labelled)
        if len(rivals) > 1 and errors[-1] - margins[-1] @ weights <= slack + _SETTLED:
            break
        weights, slack = _widest(margins, np.array(errors), lesson.stated)
    return weights


def _widest(margins: Floats, errors: Floats, stated: Floats) -> tuple[Floats, float]:
    """Minimise ½‖w − stated‖² + Cξ, where margins·w ≥ errors − ξ, and w and ξ are not negative."""

    def objective(point: Floats) -> tuple[float, Floats]:
        offset = (point[:-1] - stated) / _SLACK_PRICE
        return float(offset @ offset * _SLACK_PRICE / 2 + point[-1]), np.append(offset, 1)

    start = np.append(stated, max(0, (errors - margins @ stated).max()))
    cuts = LinearConstraint(np.column_stack([margins, np.ones(len(errors))]), lb=errors)
    options = {"maxiter": 500, "ftol": 1e-10}
    found = minimize(
        objective, start, jac=True, method="SLSQP", bounds=Bounds(0), constraints=cuts, options=options
    )
    return found.x[:-1].clip(0), float(found.x[-1])
